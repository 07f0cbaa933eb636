#include "server/live/tiles/making.h"

#include "server/stored/reading/sculpted_ground.h"

typedef struct maker {
    wg_workspace *workspace;
    const wg_visibilities *visibilities;
    wg_arena *arena;
    wg_tile *tile;
} maker;

static void keep_batch(const maker *m, wg_chunk_coord home, const wg_batch *batch)
{
    wg_tile *tile = m->tile;
    wg_tile_batch kept = {home, *batch};
    kept.batch.type.source = wg_arena_string(m->arena, batch->type.source);
    kept.batch.type.rule = wg_arena_string(m->arena, batch->type.rule);
    kept.batch.type.asset = wg_arena_string(m->arena, batch->type.asset);
    kept.batch.rows = wg_arena_copy(m->arena, batch->rows, batch->count, sizeof *batch->rows);
    wg_tile_batch *batches = wg_arena_grow(m->arena, tile->batches, tile->batch_count, sizeof kept);
    if (m->arena->failed)
        return;
    wg_chunk_coord first = wg_tile_first_chunk(tile->at);
    int32_t chunk_steps = wg_steps_in(m->workspace->setup->world->chunk_size, WG_POSITION_STEPS);
    for (wg_placement *row = kept.batch.rows; row < kept.batch.rows + batch->count; row++) {
        row->position[0] += (home.x - first.x) * chunk_steps;
        row->position[2] += (home.z - first.z) * chunk_steps;
    }
    batches[tile->batch_count++] = kept;
    tile->batches = batches;
}

static void keep_feature(const maker *m, wg_feature feature)
{
    wg_tile *tile = m->tile;
    wg_feature *features = wg_arena_grow(m->arena, tile->features, tile->feature_count, sizeof feature);
    if (!features || !wg_feature_keep(&feature, m->arena))
        return;
    features[tile->feature_count++] = feature;
    tile->features = features;
}

static void keep_far_features(const maker *m, const wg_chunk *chunk)
{
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++)
        if (wg_visibility_of(m->visibilities, batch->type.rule, batch->type.kind) == WG_VISIBLE_FAR)
            keep_batch(m, chunk->at, batch);
    for (const wg_feature *one = chunk->features; one < chunk->features + chunk->feature_count; one++)
        if (wg_visibility_of(m->visibilities, one->rule, one->kind) == WG_VISIBLE_FAR)
            keep_feature(m, *one);
}

/* Decoration is most of a chunk's cost, and is seldom far. */
static unsigned parts_with_far_features(const wg_world *world)
{
    for (const wg_placer *placer = world->placers.items; placer < world->placers.items + world->placers.count;
         placer++)
        if (!wg_placer_persists(placer) && wg_placer_visibility(placer) == WG_VISIBLE_FAR)
            return WG_MAKE_DECORATION;
    return WG_MAKE_STORED;
}

static void gather_features(const maker *m, wg_error *error)
{
    const wg_world *world = m->workspace->setup->world;
    unsigned parts = parts_with_far_features(world);
    wg_chunk_coord first = wg_tile_first_chunk(m->tile->at);
    int32_t across = wg_tile_chunks_across(m->tile->at);
    for (int32_t i = 0; i < across * across && error->status == WG_OK; i++) {
        wg_chunk_coord at = {first.x + i % across, first.z + i / across};
        wg_chunk chunk;
        if (wg_chunk_in_world(at, world->chunk_size) &&
            wg_workspace_view(m->workspace, at, parts, &chunk, error) == WG_OK)
            keep_far_features(m, &chunk);
    }
    if (m->arena->failed)
        wg_fail_memory(error);
}

/* Doubling is exact, so these are the very points at which chunks are sampled. */
static void sample_ground(wg_workspace *workspace, wg_tile *tile, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    int32_t quads = world->quads_per_side;
    double step = world->sample_size * wg_tile_chunks_across(tile->at);
    size_t side = (size_t)quads + 1;
    wg_arena_reset(&workspace->arena);
    wg_grid grid = {wg_grid_positions(&workspace->arena, 0, tile->at.x * quads, step, side),
                    wg_grid_positions(&workspace->arena, 0, tile->at.z * quads, step, side), side, side};
    wg_workspace_grid(workspace, &grid, &tile->ground, error);
}

wg_status wg_tile_make(wg_workspace *workspace, const wg_visibilities *visibilities, wg_arena *arena,
                       wg_tile *tile, wg_error *error)
{
    wg_registry_begin(workspace->registry, error);
    wg_registry_get_rev(workspace->registry, &tile->rev, error);
    if (tile->layers & WG_LAYER_FEATURES && wg_visibility_is_used(visibilities, WG_VISIBLE_FAR))
        gather_features(&(maker){workspace, visibilities, arena, tile}, error);
    sample_ground(workspace, tile, error);
    return wg_registry_end(workspace->registry, error);
}
