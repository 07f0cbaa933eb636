#include "proto/base/text.h"
#include "server/live/handles/handles.h"
#include "server/rpc/methods.h"

/* The largest shape is a polygon of 4,096 corners. */
enum { MOST_NUMBERS = 2 * 4096, LONGEST_TEXT = 512 };

static bool is_watching(wg_rpc *rpc)
{
    if (!wg_live_get_context(rpc->caller->service->live)->watched_file)
        wg_fail(&rpc->error, WG_INVALID, "handles need a daemon that was started with --watch");
    return rpc->error.status == WG_OK;
}

void wg_method_handles(wg_rpc *rpc)
{
    if (is_watching(rpc) && wg_params_end(rpc))
        wg_query_handles(rpc->caller->session->queries, wg_rpc_incoming(rpc));
}

/* A number as it will be written. It may come as text, so that an undo brings back the old spelling. */
static const char *read_spelling(wg_rpc *rpc, wg_value value)
{
    char spelling[WG_NUMBER_TEXT_SIZE];
    const char *text = wg_is_text(value)
                           ? wg_read_text(value, LONGEST_TEXT, &rpc->arena)
                           : wg_arena_string(&rpc->arena, wg_number_format(wg_read_number(value), spelling));
    if (!text)
        wg_fail_memory(&rpc->error);
    else if (!wg_number_parse(text, &(double){0}))
        wg_read_refuse(value, "a number");
    return text;
}

void wg_method_drag(wg_rpc *rpc)
{
    if (!is_watching(rpc))
        return;
    wg_drag drag = {0};
    drag.version = wg_read_text(wg_param(rpc, "version"), LONGEST_TEXT, &rpc->arena);
    drag.name = wg_read_text(wg_param(rpc, "name"), LONGEST_TEXT, &rpc->arena);
    wg_value given = wg_param(rpc, "numbers");
    const char **numbers = wg_rpc_array(rpc, given, MOST_NUMBERS, sizeof *numbers, &drag.count);
    for (size_t i = 0; i < drag.count; i++)
        numbers[i] = read_spelling(rpc, wg_item(given, i));
    drag.numbers = numbers;
    if (wg_params_end(rpc))
        wg_query_drag(rpc->caller->session->queries, wg_rpc_incoming(rpc), &drag);
}
