/* `zones`: where the zones lie, for an overlay. */
#include "server/live/query/queries.h"

#include "proto/pack.h"
#include "server/gen/scatter/zones.h"
#include "server/live/request.h"

typedef struct zones_request {
    wg_request request;
    wg_rect rect;
} zones_request;

static void pack_area(wg_buffer *out, const wg_area *area)
{
    wg_pack_map(out, 2);
    wg_pack_text(wg_pack_key(out, "zone"), area->zone->name);
    if (area->circle) {
        wg_pack_map(wg_pack_key(out, "circle"), 2);
        wg_pack_doubles(wg_pack_key(out, "center"), area->circle->center, 2);
        wg_pack_double(wg_pack_key(out, "radius"), area->circle->radius);
    } else if (area->box) {
        wg_pack_map(wg_pack_key(out, "box"), 2);
        wg_pack_doubles(wg_pack_key(out, "min"), area->box->min, 2);
        wg_pack_doubles(wg_pack_key(out, "max"), area->box->max, 2);
    } else {
        wg_pack_array(wg_pack_key(out, "polygon"), area->polygon.count);
        for (size_t i = 0; i < area->polygon.count; i++)
            wg_pack_doubles(out, area->polygon.items + 2 * i, 2);
    }
}

static void run_zones(wg_job *job, wg_workspace *workspace)
{
    zones_request *self = (zones_request *)job;
    wg_buffer *out = &self->request.result;
    wg_arena_reset(&workspace->arena);
    wg_zones_near near = wg_zones_find(&workspace->generator, &self->rect);
    if (workspace->arena.failed)
        wg_fail_memory(&job->error);
    if (wg_check_limit("the count of areas", (double)near.areas.count, workspace->setup->limits.find_features,
                       &job->error) != WG_OK)
        return;
    wg_pack_map(out, 1);
    wg_pack_array(wg_pack_key(out, "areas"), near.areas.count);
    for (size_t i = 0; i < near.areas.count; i++)
        pack_area(out, near.areas.items[i]);
}

wg_status wg_session_zones(wg_session *session, int64_t request, const wg_rect *rect, wg_arena *params,
                           wg_error *error)
{
    zones_request *self = wg_request_make(session, request, sizeof *self, 0, params, error);
    if (!self)
        return error->status;
    self->rect = *rect;
    wg_request_queue_query(session, &self->request, run_zones);
    return WG_OK;
}
