/* `stand_in`: what to draw for an asset that has no model. */
#include "server/live/query/queries.h"

#include "proto/encoding/pack.h"
#include "server/stand_ins/stand_in.h"
#include "server/stored/reading/stand_in_specs.h"

#include <string.h>

enum { USUAL_REPLY_BYTES = 32 * 1024 };

typedef struct stand_in_request {
    wg_request request;
    wg_stand_in_query query;
} stand_in_request;

static void pack_detail(wg_buffer *out, const wg_buffer *detail)
{
    static const struct {
        const char *name;
        size_t offset, floats;
    } columns[] = {
        {"positions", offsetof(wg_shape_vertex, position), 3},
        {"colors", offsetof(wg_shape_vertex, color), 3},
        {"finishes", offsetof(wg_shape_vertex, finish), 2},
        {"patterns", offsetof(wg_shape_vertex, pattern), 4},
    };
    size_t count;
    const wg_shape_vertex *corners = wg_corners_in(detail, &count);
    wg_pack_map(out, WG_COUNT(columns));
    for (size_t column = 0; column < WG_COUNT(columns); column++) {
        size_t size = columns[column].floats * sizeof(float);
        uint8_t *room = wg_pack_bin_room(wg_pack_key(out, columns[column].name), count * size);
        for (size_t i = 0; room && i < count; i++)
            memcpy(room + i * size, (const uint8_t *)&corners[i] + columns[column].offset, size);
    }
}

static void pack_stand_in(wg_buffer *out, const wg_stand_in *stand_in)
{
    const wg_traits *traits = &stand_in->traits;
    wg_pack_map(out, 6);
    wg_pack_array(wg_pack_key(out, "lods"), WG_DETAIL_COUNT);
    for (size_t i = 0; i < WG_DETAIL_COUNT; i++)
        pack_detail(out, &stand_in->details[i]);
    wg_pack_array(wg_pack_key(out, "solids"), traits->solid_count);
    for (const wg_hull *solid = traits->solids; solid < traits->solids + traits->solid_count; solid++)
        wg_pack_bin(out, solid->triangles, solid->count * sizeof solid->triangles[0]);
    wg_pack_vec3(wg_pack_key(out, "bulb"), traits->bulb);
    wg_pack_bool(wg_pack_key(out, "halo"), traits->halo);
    wg_pack_bool(wg_pack_key(out, "ground_color"), traits->ground_color);
    wg_pack_double(wg_pack_key(out, "variety"), traits->variety);
}

static void run_stand_in(wg_job *job, wg_workspace *workspace)
{
    stand_in_request *self = (stand_in_request *)job;
    const wg_stand_in_query *query = &self->query;
    wg_stand_in_spec spec =
        wg_stand_in_spec_in(workspace->setup->world, query->rule, query->asset, query->kind);
    wg_stand_in stand_in;
    if (wg_stand_in_make(&spec, &stand_in))
        pack_stand_in(&self->request.result, &stand_in);
    else
        wg_fail_memory(&job->error);
    wg_stand_in_free(&stand_in);
}

void wg_query_stand_in(wg_query_queue *queue, wg_incoming call, const wg_stand_in_query *query)
{
    stand_in_request *self = wg_query_queue_add(queue, call, sizeof *self, USUAL_REPLY_BYTES, run_stand_in);
    if (self)
        self->query = *query;
}
