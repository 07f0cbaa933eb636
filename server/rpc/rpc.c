#include "server/rpc/rpc.h"

#include "proto/encoding/pack.h"

#include <stdio.h>

wg_buffer *wg_rpc_reply(wg_rpc *rpc)
{
    wg_buffer *out = wg_channel_out(rpc->caller->session->channel);
    wg_pack_reply(out, rpc->id);
    return out;
}

bool wg_rpc_has_definition(wg_rpc *rpc)
{
    const wg_error *refusal = wg_live_not_followed(rpc->caller->service->live);
    if (refusal && rpc->error.status == WG_OK)
        rpc->error = *refusal;
    return rpc->error.status == WG_OK;
}

bool wg_rpc_wait_for_rev(wg_rpc *rpc, int64_t rev)
{
    wg_caller *caller = rpc->caller;
    rpc->is_put_off =
        !caller->has_waited && wg_live_hold_until_rev(caller->service->live, caller->session, rpc->id, rev);
    return !rpc->is_put_off;
}

void *wg_rpc_array(wg_rpc *rpc, wg_value array, size_t limit, size_t item_size, size_t *count)
{
    char what[64];
    snprintf(what, sizeof what, "the count of %s", array.name);
    *count = wg_read_array(array);
    void *items = wg_check_limit(what, (double)*count, limit, &rpc->error) == WG_OK
                      ? wg_arena_zeroed(&rpc->arena, *count, item_size)
                      : NULL;
    if (!items) {
        wg_fail_memory(&rpc->error);
        *count = 0;
    }
    return items;
}

void wg_read_position(wg_value value, double position[3])
{
    wg_read_numbers(value, position, 3);
    wg_check_in_world(value.name, position[0], position[2], value.error);
    if (fabs(position[1]) > WG_WORLD_HEIGHT)
        wg_fail(value.error, WG_INVALID, "%s: y %.12g is beyond %.0f m", value.name, position[1],
                WG_WORLD_HEIGHT);
}

double wg_read_distance(wg_value value)
{
    double distance = wg_read_number(value);
    if (distance < 0)
        wg_read_refuse(value, "0 or more");
    return wg_max(distance, 0);
}

static void read_ground_point(wg_value value, double *x, double *z)
{
    double numbers[3];
    size_t size = wg_read_array(value) == 3 ? 3 : 2;
    wg_read_numbers(value, numbers, size);
    *x = numbers[0];
    *z = numbers[size - 1];
    wg_check_in_world(value.name, *x, *z, value.error);
}

void wg_rpc_check_point(wg_rpc *rpc, const char *what, double x, double z)
{
    if (wg_check_in_world(what, x, z, &rpc->error) == WG_OK)
        wg_player_area_check_point(wg_rpc_area(rpc), what, x, z, &rpc->error);
}

void wg_rpc_ground_point(wg_rpc *rpc, wg_value value, double *x, double *z)
{
    read_ground_point(value, x, z);
    wg_rpc_check_point(rpc, value.name, *x, *z);
}

void wg_rpc_position(wg_rpc *rpc, wg_value value, double position[3])
{
    wg_read_position(value, position);
    wg_rpc_check_point(rpc, value.name, position[0], position[2]);
}
