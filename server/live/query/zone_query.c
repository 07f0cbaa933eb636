/* `zones`: where the zones lie, for an overlay. */
#include "server/live/query/queries.h"

#include "proto/encoding/pack.h"
#include "server/gen/scatter/base/zones.h"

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
    size_t count = 0;
    for (size_t i = 0; i < near.areas.count; i++) {
        const wg_rect *bounds = &near.areas.items[i]->bounds;
        if (wg_player_area_touches(&self->request.area, bounds->min_x, bounds->min_z, bounds->max_x,
                                   bounds->max_z))
            near.areas.items[count++] = near.areas.items[i];
    }
    near.areas.count = count;
    if (wg_check_limit("the count of areas", (double)near.areas.count, workspace->setup->limits.find_features,
                       &job->error) != WG_OK)
        return;
    wg_pack_map(out, 1);
    wg_pack_array(wg_pack_key(out, "areas"), near.areas.count);
    for (size_t i = 0; i < near.areas.count; i++)
        pack_area(out, near.areas.items[i]);
}

void wg_query_zones(wg_query_queue *queue, wg_incoming call, const wg_rect *rect)
{
    zones_request *self = wg_query_queue_add(queue, call, sizeof *self, 0, run_zones);
    if (self)
        self->rect = *rect;
}
