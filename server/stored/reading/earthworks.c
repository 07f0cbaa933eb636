#include "server/stored/reading/earthworks.h"

#include <stdio.h>
#include <string.h>

/* A coarse grid may touch a great many chunks, and keeps no more than 16 MiB of their offsets. */
enum { MOST_STEPS_HELD = 4 << 20 };

static void lift_surveyed(wg_sculpting *sculpting, const wg_grid *grid, float *heights);

wg_earthworks wg_earthworks_open(const wg_world *world, wg_registry *registry, wg_error *error)
{
    return (wg_earthworks){
        .sculpting = {lift_surveyed}, .world = world, .registry = registry, .error = error};
}

void wg_earthworks_close(wg_earthworks *earthworks)
{
    wg_table_free(&earthworks->chunks);
    wg_arena_free(&earthworks->arena);
    wg_arena_free(&earthworks->steps);
}

bool wg_stands_on_terrain(const char *source, wg_kind kind)
{
    return !wg_is_piece(kind) && !strchr(source, '@');
}

bool wg_follows_terrain(const wg_world *world, const char *source, wg_kind kind)
{
    if (!wg_stands_on_terrain(source, kind))
        return false;
    char name[WG_SOURCE_MAX + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(source, (char[]){WG_SERIES_MARK, '\0'}), source);
    const wg_placer *placer = WG_FIND(world->placers, name);
    return !placer || !placer->rule || placer->rule->water != WG_AFLOAT;
}

static wg_chunk_coord nearest_chunk(const wg_world *world, double x, double z)
{
    return wg_chunk_at(wg_clamp(x, -WG_WORLD_EXTENT, WG_WORLD_EXTENT),
                       wg_clamp(z, -WG_WORLD_EXTENT, WG_WORLD_EXTENT), world->chunk_size);
}

wg_chunk_block wg_chunks_under(const wg_world *world, const wg_rect *rect)
{
    return (wg_chunk_block){nearest_chunk(world, rect->min_x, rect->min_z),
                            nearest_chunk(world, rect->max_x, rect->max_z)};
}

static wg_offsets *enter(wg_earthworks *self, wg_chunk_coord at)
{
    wg_offsets *offsets = wg_table_get(&self->chunks, wg_chunk_key(at));
    if (offsets)
        return offsets;
    offsets =
        wg_arena_copy(&self->arena, &(wg_offsets){at, self->world->quads_per_side, NULL}, 1, sizeof *offsets);
    if (offsets && wg_table_put(&self->chunks, wg_chunk_key(at), offsets))
        return offsets;
    wg_fail_memory(self->error);
    return NULL;
}

bool wg_earthworks_survey(wg_earthworks *earthworks, const wg_rect *rect)
{
    const wg_world *world = earthworks->world;
    if (!earthworks->registry || !world->terrain.exists)
        return false;
    /* A quad's corners lie up to a sample beyond the points in it. */
    wg_rect sampled = wg_rect_grown(*rect, 1.01 * world->sample_size);
    wg_chunk_block block = wg_chunks_under(world, &sampled);
    wg_chunk_coord *chunks;
    size_t count;
    wg_registry_list_sculpted(earthworks->registry, block, &earthworks->arena, &chunks, &count,
                              earthworks->error);
    for (size_t i = 0; i < count; i++)
        enter(earthworks, chunks[i]);
    for (wg_chunk_coord at = block.first; earthworks->next_offsets && at.z <= block.last.z; at.z++)
        for (at.x = block.first.x; at.x <= block.last.x; at.x++)
            if (earthworks->next_offsets->covers(earthworks->next_offsets, at))
                enter(earthworks, at);
    return earthworks->chunks.count > 0;
}

/* Passes NULL through. */
static wg_offsets *with_steps(wg_earthworks *self, wg_offsets *offsets)
{
    if (!offsets || offsets->steps)
        return offsets;
    size_t count = (size_t)offsets->side * (size_t)offsets->side;
    if (self->error->status == WG_OK)
        offsets->steps = WG_ARRAY(&self->steps, int32_t, count);
    if (!offsets->steps) {
        wg_fail_memory(self->error);
        return NULL;
    }
    self->steps_held += count;
    wg_registry_get_offsets(self->registry, offsets, self->error);
    if (self->next_offsets && self->next_offsets->covers(self->next_offsets, offsets->at))
        self->next_offsets->amend(self->next_offsets, offsets, self->error);
    return offsets;
}

static void forget_steps(wg_earthworks *self)
{
    size_t cursor = 0;
    for (wg_offsets *offsets; (offsets = wg_table_next(&self->chunks, &cursor));)
        offsets->steps = NULL;
    wg_arena_reset(&self->steps);
    self->steps_held = 0;
}

wg_offsets *wg_earthworks_chunk(wg_earthworks *earthworks, wg_chunk_coord at)
{
    wg_offsets *offsets = with_steps(earthworks, enter(earthworks, at));
    return earthworks->error->status == WG_OK ? offsets : NULL;
}

/* A sample's offset, where that is kept; NULL if its chunk has none. `*inside` tells whether the rest of its
 * quad is kept there too. */
static const int32_t *find_sample(wg_earthworks *self, int32_t x, int32_t z, bool *inside)
{
    int32_t side = self->world->quads_per_side;
    wg_chunk_coord at = {wg_floor_div(x, side), wg_floor_div(z, side)};
    int32_t column = x - at.x * side, row = z - at.z * side;
    *inside = column + 1 < side && row + 1 < side;
    const wg_offsets *offsets = with_steps(self, wg_table_get(&self->chunks, wg_chunk_key(at)));
    return offsets ? &offsets->steps[row * side + column] : NULL;
}

int32_t wg_earthworks_sample(wg_earthworks *earthworks, int32_t x, int32_t z)
{
    const int32_t *steps = find_sample(earthworks, x, z, &(bool){0});
    return steps ? *steps : 0;
}

/* Where a coordinate lies among the samples. */
typedef struct between {
    int32_t sample;
    double beyond; /* from 0 to 1 */
} between;

/* A coordinate that misses a sample only by rounding is on it. */
static between locate(const wg_world *world, double metres)
{
    const double slack = 1e-6;
    double place = metres / world->sample_size;
    int32_t sample = wg_floor(place + slack);
    return (between){sample, place - sample < slack ? 0 : place - sample};
}

/* In steps, on the triangles that wg_spot_slant uses. */
static double offset_at(wg_earthworks *self, between x, between z)
{
    bool inside;
    const int32_t *near = find_sample(self, x.sample, z.sample, &inside);
    double first = near ? *near : 0;
    if ((x.beyond == 0 && z.beyond == 0) || (inside && !near))
        return first;
    int32_t side = self->world->quads_per_side;
    bool by_x = x.beyond >= z.beyond;
    double middle =
        inside ? near[by_x ? 1 : side] : wg_earthworks_sample(self, x.sample + by_x, z.sample + !by_x);
    double last = inside ? near[side + 1] : wg_earthworks_sample(self, x.sample + 1, z.sample + 1);
    return first + (middle - first) * wg_max(x.beyond, z.beyond) +
           (last - middle) * wg_min(x.beyond, z.beyond);
}

int32_t wg_earthworks_lift_at(wg_earthworks *earthworks, double x, double z)
{
    const wg_world *world = earthworks->world;
    return (int32_t)wg_nearest(offset_at(earthworks, locate(world, x), locate(world, z)));
}

/* The coordinates of a grid from `first` up to `end`, which lie in one chunk. */
typedef struct run {
    size_t first, end;
    int32_t chunk;
} run;

/* `*of` starts zeroed. */
static bool next_run(const wg_world *world, const double *coordinates, size_t count, run *of)
{
    for (of->first = of->end; of->end < count; of->end++) {
        int32_t chunk = wg_floor_div(locate(world, coordinates[of->end]).sample, world->quads_per_side);
        if (of->end > of->first && chunk != of->chunk)
            break;
        of->chunk = chunk;
    }
    return of->end > of->first;
}

static void lift_block(wg_earthworks *self, const wg_grid *grid, run columns, run rows, float *heights)
{
    bool sculpted = false;
    for (int32_t i = 0; i < 4; i++)
        sculpted |= wg_table_get(&self->chunks, wg_pair(columns.chunk + i % 2, rows.chunk + i / 2)) != NULL;
    if (!sculpted)
        return;
    /* A point on a sample needs only the block's own chunk, and most are. */
    const wg_offsets *own = with_steps(self, wg_table_get(&self->chunks, wg_pair(columns.chunk, rows.chunk)));
    int32_t side = self->world->quads_per_side;
    for (size_t row = rows.first; row < rows.end; row++) {
        between z = locate(self->world, grid->zs[row]);
        for (size_t column = columns.first; column < columns.end; column++) {
            between x = locate(self->world, grid->xs[column]);
            int32_t index = (z.sample - rows.chunk * side) * side + (x.sample - columns.chunk * side);
            bool is_on_sample = x.beyond == 0 && z.beyond == 0;
            double steps = own && is_on_sample ? own->steps[index] : offset_at(self, x, z);
            float *height = &heights[row * grid->columns + column];
            if (steps != 0)
                *height = (float)(*height + steps / WG_POSITION_STEPS);
        }
    }
}

static void lift_surveyed(wg_sculpting *sculpting, const wg_grid *grid, float *heights)
{
    wg_earthworks *self = (wg_earthworks *)sculpting;
    for (run rows = {0}; next_run(self->world, grid->zs, grid->rows, &rows);) {
        for (run columns = {0}; next_run(self->world, grid->xs, grid->columns, &columns);) {
            if (self->steps_held > MOST_STEPS_HELD)
                forget_steps(self);
            lift_block(self, grid, columns, rows, heights);
        }
    }
}

void wg_earthworks_lift_grid(wg_earthworks *earthworks, const wg_grid *grid, float *heights)
{
    if (heights && grid->columns > 0 && grid->rows > 0 &&
        wg_earthworks_survey(earthworks, &(wg_rect){grid->xs[0], grid->zs[0], grid->xs[grid->columns - 1],
                                                    grid->zs[grid->rows - 1]}))
        lift_surveyed(&earthworks->sculpting, grid, heights);
}

static void lift_heights(wg_earthworks *self, wg_chunk *chunk)
{
    int32_t quads = self->world->quads_per_side;
    size_t side = (size_t)quads + 1;
    double size = self->world->sample_size;
    wg_grid grid = {wg_grid_positions(&self->arena, 0, chunk->at.x * quads, size, side),
                    wg_grid_positions(&self->arena, 0, chunk->at.z * quads, size, side), side, side};
    if (grid.xs && grid.zs)
        lift_surveyed(&self->sculpting, &grid, chunk->ground.heights);
    else
        wg_fail_memory(self->error);
}

static void lift_apron(wg_earthworks *earthworks, wg_chunk *chunk)
{
    for (size_t side = 0; side < WG_APRON_SIDES; side++) {
        wg_grid grid = wg_apron_side(earthworks->world, chunk->at, side, &earthworks->arena);
        if (grid.xs && grid.zs)
            lift_surveyed(&earthworks->sculpting, &grid, chunk->apron + side * chunk->ground.columns);
        else
            wg_fail_memory(earthworks->error);
    }
}

void wg_earthworks_lift_chunk(wg_earthworks *earthworks, wg_chunk *chunk)
{
    double size = earthworks->world->chunk_size;
    double x = chunk->at.x * size, z = chunk->at.z * size;
    /* A row may overhang its chunk by a chunk's size. */
    if (!wg_earthworks_survey(earthworks, &(wg_rect){x - size, z - size, x + 2 * size, z + 2 * size}))
        return;
    if (chunk->ground.heights)
        lift_heights(earthworks, chunk);
    if (chunk->apron)
        lift_apron(earthworks, chunk);
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        if (batch->origin == WG_BATCH_STORED ||
            !wg_follows_terrain(earthworks->world, batch->type.source, batch->type.kind))
            continue;
        for (wg_placement *row = batch->rows; row < batch->rows + batch->count; row++) {
            wg_vec3 at = wg_row_position(row, chunk->at, size);
            row->position[1] += wg_earthworks_lift_at(earthworks, at.x, at.z);
        }
    }
}
