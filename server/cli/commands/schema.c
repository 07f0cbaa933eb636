#include "proto/base/command.h"
#include "server/world/load.h"

#include <stdio.h>

static int run(wg_arguments *arguments)
{
    wg_error error = {0};
    wg_buffer text = {0};
    json_t *schema = wg_world_json_schema();
    wg_json_print(&text, schema, JSON_INDENT(2));
    if (text.failed)
        wg_fail_memory(&error);
    else
        puts(wg_buffer_text(&text));
    wg_buffer_free(&text);
    json_decref(schema);
    return wg_exit_with(arguments, &error);
}

const wg_command wg_schema_command = {
    .name = "schema",
    .summary = "Print the world file's JSON Schema, for completion in editors",
    .operands = "",
    .run = run,
};
