/* `biome_map`, `field`, `sample` and `raycast`. */
#include "server/live/query/queries.h"

#include "proto/base/text.h"
#include "proto/encoding/pack.h"
#include "server/gen/terrain/named_fields.h"
#include "server/stored/reading/region_work.h"
#include "server/stored/reading/sculpted_ground.h"

typedef struct map_request {
    wg_request request;
    wg_map_query query;
} map_request;

static void run_biome_map(wg_job *job, wg_workspace *workspace)
{
    map_request *self = (map_request *)job;
    const wg_map_query *query = &self->query;
    wg_rect rect = {query->origin[0], query->origin[1],
                    query->origin[0] + (double)(query->columns - 1) * query->step,
                    query->origin[1] + (double)(query->rows - 1) * query->step};
    if (wg_check_region_work_in(workspace->setup, rect, query->columns, query->rows, &job->error) != WG_OK)
        return;
    size_t slots = query->columns * query->rows * WG_BIOMES_PER_SAMPLE;
    wg_arena_reset(&workspace->arena);
    float *packed = WG_ARRAY(&workspace->arena, float, query->packed ? slots : 0);
    wg_ground ground;
    if (!packed) {
        wg_fail_memory(&job->error);
        return;
    }
    wg_registry_begin(workspace->registry, &job->error);
    wg_workspace_map(workspace, query->origin[0], query->origin[1], query->step, query->columns, query->rows,
                     &ground, &job->error);
    if (wg_registry_end(workspace->registry, &job->error) != WG_OK)
        return;
    wg_buffer *out = &self->request.result;
    wg_pack_map(out, 2U + wg_terrain_entries(&ground) + query->packed);
    wg_pack_terrain(out, &ground);
    wg_pack_biomes(out, &ground);
    if (query->packed) {
        workspace->generator.kernels->pack(ground.biome_ids, ground.biome_weights, slots, packed);
        wg_pack_bin(wg_pack_key(out, "packed"), packed, slots * sizeof *packed);
    }
}

void wg_query_biome_map(wg_query_queue *queue, wg_incoming call, const wg_map_query *query)
{
    map_request *self = wg_query_queue_add(
        queue, call, sizeof *self, query->columns * query->rows * (query->packed ? 34 : 18), run_biome_map);
    if (self)
        self->query = *query;
}

static void refuse_field(const wg_world *world, const char *name, wg_error *error)
{
    wg_suggestion suggestion = {.word = name};
    size_t cursor = 0;
    for (const char *known; (known = wg_next_field_name(world, &cursor));)
        wg_suggestion_offer(&suggestion, known);
    if (suggestion.best)
        wg_fail(error, WG_NOT_FOUND, "no field is named \"%s\"; did you mean \"%s\"?", name, suggestion.best);
    else
        wg_fail(error, WG_NOT_FOUND, "no field is named \"%s\"", name);
}

static void run_field(wg_job *job, wg_workspace *workspace)
{
    map_request *self = (map_request *)job;
    const wg_map_query *query = &self->query;
    if (!wg_has_field(workspace->setup->world, query->field)) {
        refuse_field(workspace->setup->world, query->field, &job->error);
        return;
    }
    wg_arena *arena = &workspace->arena;
    wg_arena_reset(arena);
    wg_grid grid = {wg_grid_positions(arena, query->origin[0], 0, query->step, query->columns),
                    wg_grid_positions(arena, query->origin[1], 0, query->step, query->rows), query->columns,
                    query->rows};
    const float *values =
        arena->failed ? NULL : wg_named_field_on_grid(&workspace->generator, query->field, &grid);
    if (!values) {
        wg_fail_memory(&job->error);
        return;
    }
    wg_pack_map(&self->request.result, 1);
    wg_pack_bin(wg_pack_key(&self->request.result, "values"), values,
                grid.columns * grid.rows * sizeof *values);
}

void wg_query_field(wg_query_queue *queue, wg_incoming call, const wg_map_query *query)
{
    map_request *self = wg_query_queue_add(queue, call, sizeof *self,
                                           query->columns * query->rows * sizeof(float), run_field);
    if (self)
        self->query = *query;
}

typedef struct sample_request {
    wg_request request;
    wg_sample_query query;
} sample_request;

static void pack_biome_shares(wg_buffer *out, const wg_world *world, const wg_ground *ground, size_t sample)
{
    const uint8_t *ids = ground->biome_ids + sample * WG_BIOMES_PER_SAMPLE;
    const uint8_t *weights = ground->biome_weights + sample * WG_BIOMES_PER_SAMPLE;
    size_t count = 0;
    while (count < WG_BIOMES_PER_SAMPLE && weights[count] > 0)
        count++;
    wg_pack_map(out, count);
    for (size_t i = 0; i < count; i++)
        wg_pack_double(wg_pack_key(out, world->biomes.items[ids[i]].name), weights[i] / 255.0);
}

static void pack_water(wg_buffer *out, const wg_world *world, const wg_spot *spot)
{
    const wg_ground *ground = &spot->patch->ground;
    wg_water_spot place = {ground->heights, ground->water, ground->columns, spot->sample, spot->u, spot->v};
    double level;
    if (wg_water_over(&place, world->terrain.sea_level, &level))
        wg_pack_double(out, level);
    else
        wg_pack_nil(out);
}

static bool find_point(const void *points, size_t index, double chunk_size, double *x, double *z)
{
    (void)chunk_size;
    *x = ((const double *)points)[2 * index];
    *z = ((const double *)points)[2 * index + 1];
    return true;
}

static void run_sample(wg_job *job, wg_workspace *workspace)
{
    sample_request *self = (sample_request *)job;
    const wg_world *world = workspace->setup->world;
    if (wg_check_region_work_at(workspace->setup, self->query.points, self->query.count, find_point,
                                &job->error) != WG_OK)
        return;
    static const char *const keys[] = {"biomes", "heights", "normals", "water"};
    wg_buffer columns[WG_COUNT(keys)] = {{0}};
    size_t column_count = world->terrain.exists ? WG_COUNT(keys) : 1;
    wg_registry_begin(workspace->registry, &job->error);
    for (size_t i = 0; i < self->query.count; i++) {
        double x = self->query.points[2 * i];
        double z = self->query.points[2 * i + 1];
        wg_patch patch;
        wg_spot spot;
        wg_arena_reset(&workspace->arena);
        if (wg_workspace_spot(workspace, x, z, &patch, &spot, &job->error) != WG_OK)
            break;
        pack_biome_shares(&columns[0], world, &patch.ground, wg_spot_nearest(&spot));
        if (!world->terrain.exists)
            continue;
        wg_slant slant = wg_spot_slant(&spot);
        wg_pack_double(&columns[1], slant.y);
        wg_pack_vec3(&columns[2], wg_slant_normal(slant, world->sample_size));
        pack_water(&columns[3], world, &spot);
    }
    wg_registry_end(workspace->registry, &job->error);
    wg_pack_map(&self->request.result, column_count);
    for (size_t i = 0; i < column_count; i++) {
        wg_pack_array(wg_pack_key(&self->request.result, keys[i]), self->query.count);
        wg_buffer_join(&self->request.result, &columns[i]);
        wg_buffer_free(&columns[i]);
    }
}

void wg_query_sample(wg_query_queue *queue, wg_incoming call, const wg_sample_query *query)
{
    sample_request *self = wg_query_queue_add(queue, call, sizeof *self, query->count * 100, run_sample);
    if (self)
        self->query = *query;
}

typedef struct ray_request {
    wg_request request;
    wg_ray ray;
} ray_request;

static void run_raycast(wg_job *job, wg_workspace *workspace)
{
    ray_request *self = (ray_request *)job;
    wg_buffer *out = &self->request.result;
    wg_hit hit;
    wg_registry_begin(workspace->registry, &job->error);
    bool found = wg_workspace_raycast(workspace, self->ray, &hit, &job->error);
    wg_registry_end(workspace->registry, &job->error);
    wg_pack_map(out, found ? 7 : 1);
    wg_pack_bool(wg_pack_key(out, "hit"), found);
    if (!found)
        return;
    wg_pack_double(wg_pack_key(out, "distance"), hit.distance);
    wg_pack_vec3(wg_pack_key(out, "position"), hit.point);
    wg_pack_vec3(wg_pack_key(out, "normal"), hit.normal);
    /* The ground and roofs are floors, however steep. */
    bool by_tilt = hit.mesh || (hit.kit && hit.normal.y <= 0);
    wg_surface surface = by_tilt ? wg_surface_of(hit.normal, WG_DEFAULT_TOLERANCE) : WG_ON_FLOOR;
    wg_pack_text(wg_pack_key(out, "surface"), wg_surface_names[surface]);
    wg_pack_text(wg_pack_key(out, "target"), hit.kit ? hit.kit->name : hit.mesh ? hit.mesh->name : "terrain");
    wg_pack_text(wg_pack_key(out, "kind"), hit.kit ? wg_kind_names[hit.kind] : NULL);
}

void wg_query_raycast(wg_query_queue *queue, wg_incoming call, const wg_ray *ray)
{
    ray_request *self = wg_query_queue_add(queue, call, sizeof *self, 0, run_raycast);
    if (self)
        self->ray = *ray;
}
