/* `paths`: the lines of rivers, roads, streets and paths. */
#include "server/live/query/queries.h"

#include "proto/encoding/pack.h"
#include "server/stored/reading/region_work.h"

typedef struct paths_request {
    wg_request request;
    wg_line_query query;
    wg_buffer packed;
    size_t count;
} paths_request;

static void pack_bridges(wg_buffer *out, const wg_path_line *line)
{
    size_t count = 0;
    for (size_t ends[2] = {0}; wg_line_next_bridge(line, ends);)
        count++;
    wg_pack_array(out, count);
    for (size_t ends[2] = {0}; wg_line_next_bridge(line, ends);) {
        wg_pack_array(out, 2);
        wg_pack_int(out, (int64_t)ends[0]);
        wg_pack_int(out, (int64_t)ends[1]);
    }
}

/* A stretch is never cut, since its id names its points. So one that leaves a token's area is left out. */
static void pack_line(void *context, const wg_path_line *line)
{
    paths_request *self = context;
    for (size_t i = 0; i < line->count; i++)
        if (!wg_player_area_holds_point(&self->request.area, line->points[i].at.x, line->points[i].at.z))
            return;
    wg_buffer *out = &self->packed;
    self->count++;
    wg_pack_map(out, 9);
    wg_pack_text(wg_pack_key(out, "id"), line->id);
    wg_pack_text(wg_pack_key(out, "name"), line->name);
    wg_pack_text(wg_pack_key(out, "kind"), wg_line_kind_names[line->kind]);
    wg_pack_array(wg_pack_key(out, "points"), line->count);
    for (size_t i = 0; i < line->count; i++)
        wg_pack_vec3(out, line->points[i].at);
    wg_pack_array(wg_pack_key(out, "widths"), line->count);
    for (size_t i = 0; i < line->count; i++)
        wg_pack_double(out, line->points[i].width);
    wg_pack_text(wg_pack_key(out, "next"), *line->next ? line->next : NULL);
    wg_pack_text(wg_pack_key(out, "end"), line->end);
    pack_bridges(wg_pack_key(out, "bridges"), line);
    wg_pack_bool(wg_pack_key(out, "tube"), line->is_tube);
}

static void run_paths(wg_job *job, wg_workspace *workspace)
{
    paths_request *self = (paths_request *)job;
    const wg_line_query *query = &self->query;
    wg_rect bounds = wg_rect_grown((wg_rect){query->x, query->z, query->x, query->z}, query->radius);
    wg_arena_reset(&workspace->arena);
    if (wg_check_region_work_in(workspace->setup, bounds, SIZE_MAX, SIZE_MAX, &job->error) == WG_OK &&
        !wg_each_line(&workspace->generator, query, pack_line, self))
        wg_fail_memory(&job->error);
    if (wg_check_limit("the reply's size in bytes", (double)self->packed.size,
                       workspace->setup->limits.unsent_bytes, &job->error) == WG_OK) {
        wg_buffer *out = &self->request.result;
        wg_pack_map(out, 1);
        wg_pack_array(wg_pack_key(out, "paths"), self->count);
        wg_buffer_join(out, &self->packed);
    }
    wg_buffer_free(&self->packed);
}

void wg_query_paths(wg_query_queue *queue, wg_incoming call, const wg_line_query *query)
{
    const double bytes_per_m2 = 0.005;
    size_t cost = (size_t)wg_min(4 * query->radius * query->radius * bytes_per_m2, 1 << 20);
    paths_request *self = wg_query_queue_add(queue, call, sizeof *self, cost, run_paths);
    if (self)
        self->query = *query;
}
