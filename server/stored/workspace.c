#include "server/stored/workspace.h"

#include "server/gen/raycast.h"
#include "server/gen/terrain/ground.h"

#include <string.h>

void wg_workspace_set_setup(wg_workspace *workspace, const wg_setup *setup)
{
    workspace->setup = setup;
    workspace->generator = (wg_generator){setup->world, setup->kernels, &workspace->arena};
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
    wg_buffer_free(&workspace->scratch);
    wg_compressor_free(workspace->compressor);
    workspace->compressor = NULL;
}

wg_status wg_workspace_load(wg_workspace *workspace, wg_chunk_coord at, unsigned parts, wg_chunk *chunk,
                            wg_error *error)
{
    wg_arena_reset(&workspace->arena);
    *chunk = (wg_chunk){.at = at, .rules_run.names = ""};
    if (workspace->registry)
        wg_registry_get_chunk(workspace->registry, parts & WG_MAKE_STORED, &workspace->arena, chunk, error);
    if (error->status == WG_OK && !wg_chunk_generate(&workspace->generator, parts, chunk))
        wg_fail_memory(error);
    return error->status;
}

static void hide(wg_chunk *chunk, const wg_slot_id *slot)
{
    for (wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        const wg_placement *row = wg_batch_find_slot(batch, slot);
        if (!row)
            continue;
        size_t index = (size_t)(row - batch->rows);
        memmove(batch->rows + index, row + 1, (--batch->count - index) * sizeof *row);
    }
}

wg_status wg_workspace_overlay(wg_workspace *workspace, wg_chunk *chunk, wg_error *error)
{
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
    size_t kept = 0;
    for (size_t i = 0; i < chunk->batch_count; i++)
        if (chunk->batches[i].count > 0)
            chunk->batches[kept++] = chunk->batches[i];
    chunk->batch_count = kept;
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

static bool find_generated(wg_workspace *workspace, const wg_slot_id *slot, char id[WG_ID_SIZE],
                           wg_edited *found, wg_error *error)
{
    double chunk_size = workspace->setup->world->chunk_size;
    wg_chunk chunk;
    *found = (wg_edited){.chunk = slot->home};
    return wg_chunk_in_world(slot->home, chunk_size) &&
           wg_workspace_load(workspace, slot->home, WG_MAKE_STORED, &chunk, error) == WG_OK &&
           wg_chunk_find(&chunk, chunk_size, slot, id, &found->feature);
}

wg_status wg_workspace_find(wg_workspace *workspace, const char *id, wg_arena *arena, wg_edited *found,
                            wg_error *error)
{
    wg_edited_list edited = {0};
    if (workspace->registry &&
        wg_registry_get_edited(workspace->registry, id, arena, &edited, error) != WG_OK)
        return error->status;
    if (edited.count > 0) {
        *found = edited.items[0];
        return WG_OK;
    }
    wg_slot_id slot;
    char own_id[WG_ID_SIZE];
    bool generated = wg_id_parse(id, &slot);
    if (generated && find_generated(workspace, &slot, own_id, found, error))
        return wg_feature_keep(&found->feature, arena) ? WG_OK : wg_fail_memory(error);
    if (generated)
        slot.source[strcspn(slot.source, "@")] = '\0';
    const wg_placer *placer = generated ? WG_FIND(workspace->setup->world->placers, slot.source) : NULL;
    if (placer && !wg_placer_persists(placer))
        return wg_fail(error, WG_NOT_FOUND, "\"%s\" is not stored: its rule is decoration (persist: false)",
                       id);
    return wg_fail(error, WG_NOT_FOUND, "no feature has the id \"%s\"", id);
}

double wg_workspace_ground(wg_workspace *workspace, const double position[3], wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    /* From a little above, for what is sunk into its floor. */
    const double headroom = 0.1;
    wg_ray down = {{position[0], position[1] + headroom, position[2]}, {0, -1, 0}, 2 * WG_WORLD_HEIGHT};
    wg_hit hit;
    wg_patch patch;
    wg_spot spot;
    double height = NAN;
    wg_arena_reset(&workspace->arena);
    if (world->buildings.count + world->rooms.count + world->meshes.count > 0 &&
        wg_raycast(&workspace->generator, down, &hit))
        height = hit.point.y;
    else if (world->terrain.exists &&
             wg_spot_under(&workspace->generator, position[0], position[2], NULL, &patch, &spot))
        height = wg_spot_slant(&spot).y;
    if (workspace->arena.failed)
        wg_fail_memory(error);
    return height;
}
