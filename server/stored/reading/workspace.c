#include "server/stored/reading/workspace.h"

#include "server/gen/ground/ground.h"
#include "server/gen/regions/relief.h"

/* No feature is this many chunks from the one that holds it. */
enum { EDGE_CHUNKS = 4 };

void wg_workspace_set_setup(wg_workspace *workspace, const wg_setup *setup)
{
    workspace->setup = setup;
    workspace->generator = (wg_generator){setup->world, setup->kernels, &workspace->arena};
    workspace->ground.uses_left = 0;
}

wg_status wg_workspace_open(wg_workspace *workspace, const wg_setup *setup, wg_access access, wg_error *error)
{
    *workspace = (wg_workspace){0};
    wg_workspace_set_setup(workspace, setup);
    if (error->status != WG_OK || !setup->database)
        return error->status;
    if (wg_registry_open(setup->database, access, &workspace->registry, error) == WG_NOT_FOUND)
        *error = (wg_error){0};
    if (workspace->registry && access == WG_WRITE)
        wg_registry_set_cap(workspace->registry, (int64_t)setup->limits.database_mb << 20);
    return error->status;
}

void wg_workspace_close(wg_workspace *workspace)
{
    wg_registry_close(workspace->registry);
    workspace->registry = NULL;
    wg_arena_free(&workspace->arena);
    wg_arena_free(&workspace->ground.arena);
    wg_buffer_free(&workspace->scratch);
    wg_compressor_free(workspace->compressor);
    workspace->compressor = NULL;
}

wg_earthworks wg_workspace_earthworks(const wg_workspace *workspace, wg_error *error)
{
    wg_earthworks earthworks = wg_earthworks_open(workspace->setup->world, workspace->registry, error);
    earthworks.next_offsets = workspace->next_offsets;
    return earthworks;
}

void wg_workspace_warm(wg_workspace *workspace, double x, double z)
{
    const wg_world *world = workspace->setup->world;
    if (!wg_has_relief(world) && world->places.count + world->paths.count == 0)
        return;
    /* Its corners need the roads and settlements that all of it does. */
    wg_chunk_coord at = wg_chunk_at(x, z, world->chunk_size);
    wg_ground ground;
    wg_arena_reset(&workspace->arena);
    wg_ground_map(&workspace->generator, at.x * world->chunk_size, at.z * world->chunk_size,
                  world->chunk_size, 2, 2, &ground);
    wg_arena_reset(&workspace->arena);
}

/* Marks a row for drop_hidden. No generated feature has a scale of 0. */
static void hide(wg_chunk *chunk, const wg_slot_id *slot)
{
    for (wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        const wg_placement *row = wg_batch_find_slot(batch, slot);
        if (row)
            batch->rows[row - batch->rows].scale = 0;
    }
}

static void drop_hidden(wg_chunk *chunk)
{
    size_t batches = 0;
    for (size_t i = 0; i < chunk->batch_count; i++) {
        wg_batch batch = chunk->batches[i];
        batch.count = 0;
        for (size_t j = 0; j < chunk->batches[i].count; j++)
            if (batch.rows[j].scale != 0)
                batch.rows[batch.count++] = batch.rows[j];
        if (batch.count > 0)
            chunk->batches[batches++] = batch;
    }
    chunk->batch_count = batches;
}

static void hide_within(const wg_outlines *outlines, const wg_batch *batch, wg_chunk_coord home,
                        double chunk_size)
{
    for (wg_placement *row = batch->rows; row < batch->rows + batch->count; row++) {
        wg_vec3 at = wg_row_position(row, home, chunk_size);
        for (size_t i = 0; i < outlines->count && row->scale != 0; i++)
            if (wg_outline_holds(&outlines->items[i], at.x, at.z))
                row->scale = 0;
    }
}

/* The definition knows nothing of a kept building, so its grass would grow through the floor. */
static void clear_kept_yards(wg_workspace *workspace, wg_arena *arena, wg_chunk *chunk, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    wg_outlines yards = {0};
    if (workspace->registry && wg_table_get(world->no_building, wg_chunk_key(chunk->at)))
        wg_registry_get_kept_yards(workspace->registry, chunk->at, arena, &yards, error);
    if (yards.count == 0)
        return;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++)
        if (batch->origin == WG_BATCH_DECORATION &&
            wg_stands_on_terrain(batch->type.source, batch->type.kind))
            hide_within(&yards, batch, chunk->at, world->chunk_size);
    drop_hidden(chunk);
}

wg_status wg_workspace_generate(wg_workspace *workspace, unsigned parts, wg_arena *arena, wg_chunk *chunk,
                                wg_error *error)
{
    const wg_setup *setup = workspace->setup;
    if (error->status != WG_OK || parts == 0)
        return error->status;
    if (!wg_chunk_generate(&(wg_generator){setup->world, setup->kernels, arena}, parts, chunk))
        return wg_fail_memory(error);
    if ((parts & WG_MAKE_DECORATION) == WG_MAKE_DECORATION)
        clear_kept_yards(workspace, arena, chunk, error);
    wg_earthworks earthworks = wg_workspace_earthworks(workspace, error);
    wg_earthworks_lift_chunk(&earthworks, chunk);
    wg_earthworks_close(&earthworks);
    return error->status;
}

wg_status wg_workspace_load(wg_workspace *workspace, wg_chunk_coord at, unsigned parts, wg_chunk *chunk,
                            wg_error *error)
{
    wg_arena_reset(&workspace->arena);
    *chunk = (wg_chunk){.at = at, .rules_run.names = ""};
    if (workspace->registry)
        wg_registry_get_chunk(workspace->registry, parts & WG_MAKE_STORED, &workspace->arena, chunk, error);
    return wg_workspace_generate(workspace, parts, &workspace->arena, chunk, error);
}

/* The last chunks reach past the world's edge, and a group or a prefab may hang over it. No request can name
 * a point out there. Such rows are hidden as they are read, so a stored chunk still equals a fresh one. */
static void hide_beyond_edge(wg_chunk *chunk, double size)
{
    if (wg_max(fabs(chunk->at.x * size), fabs(chunk->at.z * size)) < WG_WORLD_EXTENT - EDGE_CHUNKS * size)
        return;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        for (wg_placement *row = batch->rows; row < batch->rows + batch->count; row++) {
            wg_vec3 at = wg_row_position(row, chunk->at, size);
            if (wg_is_beyond_edge(at.x, at.z))
                row->scale = 0;
        }
    }
    drop_hidden(chunk);
}

wg_status wg_workspace_hide_cleared(wg_workspace *workspace, wg_chunk *chunk, wg_error *error)
{
    double size = workspace->setup->world->chunk_size;
    hide_beyond_edge(chunk, size);
    wg_outlines clearings = {0};
    if (workspace->registry && chunk->batch_count > 0)
        wg_registry_clearings_near(workspace->registry, chunk->at, &workspace->arena, &clearings, error);
    if (clearings.count == 0)
        return error->status;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++)
        if (!wg_is_piece(batch->type.kind))
            hide_within(&clearings, batch, chunk->at, size);
    drop_hidden(chunk);
    return WG_OK;
}

wg_status wg_workspace_overlay(wg_workspace *workspace, wg_chunk *chunk, wg_error *error)
{
    wg_workspace_hide_cleared(workspace, chunk, error);
    /* A feature's first edit touches the chunk that generated it, so a chunk at rev 0 has nothing to hide. */
    wg_edited_list edited;
    if (chunk->rev == 0 ||
        wg_registry_edited_around(workspace->registry, chunk->at, &workspace->arena, &edited, error) != WG_OK)
        return error->status;
    chunk->features = WG_ARRAY(&workspace->arena, wg_feature, edited.count);
    if (!chunk->features)
        return wg_fail_memory(error);
    for (const wg_edited *item = edited.items; item < edited.items + edited.count; item++) {
        wg_slot_id slot;
        if (wg_id_parse(item->feature.id, &slot) && wg_chunk_same(slot.home, chunk->at))
            hide(chunk, &slot);
        if (!item->removed && wg_chunk_same(item->chunk, chunk->at))
            chunk->features[chunk->feature_count++] = item->feature;
    }
    drop_hidden(chunk);
    return WG_OK;
}

wg_status wg_workspace_view(wg_workspace *workspace, wg_chunk_coord at, unsigned parts, wg_chunk *chunk,
                            wg_error *error)
{
    wg_workspace_load(workspace, at, parts, chunk, error);
    return parts & WG_MAKE_STORED ? wg_workspace_overlay(workspace, chunk, error) : error->status;
}

bool wg_chunk_needs_storing(const wg_world *world, const wg_chunk *chunk)
{
    return !chunk->stored || wg_rules_pending(world, chunk->rules_run.names);
}
