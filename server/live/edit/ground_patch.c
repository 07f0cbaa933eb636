#include "server/live/edit/ground_patch.h"

#include "proto/encoding/pack.h"
#include "server/stored/reading/sculpted_ground.h"

/* A patch goes to every role. */
static bool fits_a_patch(const wg_world *world, const wg_batch *batch)
{
    const wg_placer *placer = WG_FIND(world->placers, batch->type.rule);
    return placer->rule->visibility != WG_VISIBLE_EDITORS;
}

void wg_ground_patch_add_row(wg_ground_patch *patch, const wg_world *world, const wg_batch *batch,
                             uint32_t key, int32_t y, wg_arena *arena)
{
    size_t count = patch->lifted.count;
    patch->needs_whole_chunk |= !fits_a_patch(world, batch);
    if (count == 0 || patch->lifted.items[count - 1].source != batch->type.source) {
        wg_lifted_rows *items = wg_arena_grow(arena, patch->lifted.items, count, sizeof *items);
        if (!items)
            return;
        items[patch->lifted.count++] = (wg_lifted_rows){.source = batch->type.source};
        patch->lifted.items = items;
    }
    wg_lifted_rows *rows = &patch->lifted.items[patch->lifted.count - 1];
    uint32_t *keys = wg_arena_grow(arena, rows->keys, rows->count, sizeof *keys);
    float *ys = wg_arena_grow(arena, rows->ys, rows->count, sizeof *ys);
    if (!keys || !ys)
        return;
    keys[rows->count] = key;
    ys[rows->count] = (float)y / WG_POSITION_STEPS;
    *rows = (wg_lifted_rows){rows->source, keys, ys, rows->count + 1};
}

static size_t count_samples(const wg_ground_patch *patch)
{
    return wg_block_columns(&patch->samples) * wg_block_rows(&patch->samples);
}

bool wg_ground_patch_is_empty(const wg_ground_patch *patch)
{
    return count_samples(patch) == 0 && patch->lifted.count == 0;
}

static void pack_pair(wg_buffer *out, int64_t first, int64_t second)
{
    wg_pack_array(out, 2);
    wg_pack_int(out, first);
    wg_pack_int(out, second);
}

static void pack_samples(wg_buffer *out, const wg_ground_patch *patch, wg_workspace *writer, wg_error *error)
{
    const wg_world *world = writer->setup->world;
    wg_ground ground = {0};
    bool any = count_samples(patch) > 0;
    wg_arena_reset(&writer->arena);
    if (any) {
        wg_grid grid = wg_block_grid(world, &patch->samples, &writer->arena);
        if (wg_workspace_grid(writer, &grid, &ground, error) != WG_OK)
            return;
    }
    pack_pair(wg_pack_key(out, "first"),
              any ? patch->samples.first_x - patch->at.x * world->quads_per_side : 0,
              any ? patch->samples.first_z - patch->at.z * world->quads_per_side : 0);
    pack_pair(wg_pack_key(out, "size"), (int64_t)ground.columns, (int64_t)ground.rows);
    wg_pack_bin(wg_pack_key(out, "heights"), any ? (const void *)ground.heights : "",
                count_samples(patch) * sizeof(float));
}

void wg_ground_patch_encode(const wg_ground_patch *patch, wg_workspace *writer, wg_arena *arena,
                            wg_delta_chunk *chunk, wg_error *error)
{
    if (patch->needs_whole_chunk || error->status != WG_OK)
        return;
    wg_buffer *out = &writer->scratch;
    wg_buffer_clear(out);
    wg_pack_map(out, WG_DELTA_CHUNK_KEYS + 1);
    wg_pack_map(wg_pack_key(out, "ground"), 4);
    pack_samples(out, patch, writer, error);
    wg_pack_array(wg_pack_key(out, "lifted"), patch->lifted.count);
    for (size_t i = 0; i < patch->lifted.count; i++) {
        const wg_lifted_rows *rows = &patch->lifted.items[i];
        char prefix[WG_ID_SIZE];
        wg_pack_map(out, 3);
        wg_pack_text(wg_pack_key(out, "prefix"), wg_id_prefix(rows->source, patch->at, prefix));
        wg_pack_bin(wg_pack_key(out, "keys"), rows->keys, rows->count * sizeof *rows->keys);
        wg_pack_bin(wg_pack_key(out, "ys"), rows->ys, rows->count * sizeof *rows->ys);
    }
    chunk->patch = wg_arena_copy(arena, out->data, out->size, 1);
    chunk->patch_size = out->size;
    if (out->failed || !chunk->patch)
        wg_fail_memory(error);
}
