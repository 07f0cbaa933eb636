#include "server/cli/shared/project.h"

#include "server/export/output.h"
#include "server/world/formats/bundle.h"

#include <stdio.h>

typedef struct bundling {
    const char *path;
    bool as_json;
} bundling;

static wg_status bundle(const wg_project *project, void *context, wg_error *error)
{
    const bundling *self = context;
    wg_buffer bytes = {0};
    if (wg_project_check_output(project, self->path, error) == WG_OK)
        wg_bundle_write(project->setup.world, &bytes, error);
    size_t size = bytes.size, files = project->setup.world->inputs.count + 1;
    wg_output output = wg_output_open(self->path, error);
    wg_output_drain(&output, &bytes);
    wg_buffer_free(&bytes);
    if (wg_output_close(&output) != WG_OK)
        return error->status;
    if (self->as_json)
        return wg_print_json(json_pack("{ss sI sI}", "file", self->path, "files", (json_int_t)files, "bytes",
                                       (json_int_t)size),
                             error);
    printf("wrote %s: %zu file%s in %zu bytes\n", self->path, files, wg_plural(files), size);
    return WG_OK;
}

static int run(wg_arguments *arguments)
{
    bundling self = {wg_argument_output(arguments), wg_argument(arguments, &wg_json_option)};
    return wg_project_run_whole(arguments, bundle, &self);
}

const wg_command wg_bundle_command = {
    .name = "bundle",
    .summary = "Write a world and all that it names as one file",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&wg_output_option, &wg_meshes_db_option, &wg_limit_option, &wg_json_option},
    .run = run,
};
