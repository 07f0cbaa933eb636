#include "client/c/held_tiles.h"

#include "client/c/held_chunks.h"

#include <stdlib.h>

static wg_held_tile *find_held(const wg_client *client, wg_tile_coord at)
{
    return wg_table_get(&client->held_tiles, wg_tile_key(at));
}

/* Takes `arena`, which has the tile if it is to be mirrored. */
static wg_status remember(wg_client *client, const wg_client_tile *tile, wg_arena *arena, wg_error *error)
{
    wg_tile_coord at = {tile->level, tile->tx, tile->tz};
    wg_held_tile *held = find_held(client, at);
    if (!held) {
        held = calloc(1, sizeof *held);
        if (!held || !wg_table_put(&client->held_tiles, wg_tile_key(at), held)) {
            free(held);
            return wg_fail_memory(error);
        }
    }
    wg_arena_free(&held->arena);
    unsigned layers = (tile->ground->heights || !client->world->has_terrain ? WG_LAYER_TERRAIN : 0U) |
                      (tile->ground->biome_ids ? WG_LAYER_BIOMES : 0U);
    *held = (wg_held_tile){at, tile->rev, layers, 0, client->options.mirror ? tile : NULL, *arena};
    *arena = (wg_arena){0};
    return WG_OK;
}

void wg_receive_tile(wg_client *client, wg_value params)
{
    const wg_client_options *options = &client->options;
    wg_arena own = {0};
    const wg_client_tile *tile =
        wg_decode_tile(params, client->world, options->mirror ? &own : &client->scratch);
    if (tile && remember(client, tile, &own, params.error) == WG_OK && options->on_tile)
        options->on_tile(options->user, tile);
    wg_arena_free(&own);
}

static void free_held(wg_held_tile *held)
{
    wg_arena_free(&held->arena);
    free(held);
}

static void drop(wg_client *client, wg_tile_coord at)
{
    wg_held_tile *held = find_held(client, at);
    if (!held)
        return;
    wg_table_remove(&client->held_tiles, wg_tile_key(at));
    free_held(held);
    if (client->options.on_drop_tile)
        client->options.on_drop_tile(client->options.user, at.level, at.x, at.z);
}

void wg_receive_drop_tiles(wg_client *client, wg_value params)
{
    wg_fields fields = wg_read_map(params);
    wg_value tiles = wg_field(&fields, "tiles");
    size_t count = wg_read_array(tiles);
    for (size_t i = 0; i < count; i++) {
        wg_value item = wg_item(tiles, i);
        wg_tile_coord at = wg_read_tile_coord(wg_item(item, 0), wg_item(item, 1), wg_item(item, 2));
        if (params.error->status == WG_OK)
            drop(client, at);
    }
}

void wg_held_tiles_drop_claimed(wg_client *client, int64_t call, wg_error *error)
{
    wg_buffer found = {0};
    size_t cursor = 0;
    for (const wg_held_tile *held; (held = wg_table_next(&client->held_tiles, &cursor));)
        if (held->claimed_by == call || call == WG_ANY_CLAIM)
            wg_buffer_append(&found, &held->at, sizeof held->at);
    if (found.failed)
        wg_fail_memory(error);
    const wg_tile_coord *tiles = (const wg_tile_coord *)(const void *)found.data;
    for (size_t i = 0; i < found.size / sizeof *tiles; i++)
        drop(client, tiles[i]);
    wg_buffer_free(&found);
}

void wg_held_tiles_outdate(wg_client *client)
{
    size_t cursor = 0;
    for (wg_held_tile *held; (held = wg_table_next(&client->held_tiles, &cursor));)
        held->rev = -1;
}

void wg_held_tiles_free(wg_client *client)
{
    size_t cursor = 0;
    for (wg_held_tile *held; (held = wg_table_next(&client->held_tiles, &cursor));)
        free_held(held);
    wg_table_free(&client->held_tiles);
}

const wg_client_tile *wg_client_tile_at(const wg_client *client, int32_t level, int32_t tx, int32_t tz)
{
    const wg_held_tile *held = find_held(client, (wg_tile_coord){level, tx, tz});
    /* Coordinates beyond the world may share a key with those of a tile in it. */
    return held && held->at.level == level && held->at.x == tx && held->at.z == tz ? held->mirror : NULL;
}

const wg_client_tile *wg_client_tile_over(const wg_client *client, int32_t cx, int32_t cz)
{
    const wg_client_tile *tile = NULL;
    for (int32_t level = 0; !tile && level <= WG_MAX_TILE_LEVEL; level++) {
        wg_tile_coord at = wg_tile_over((wg_chunk_coord){cx, cz}, level);
        tile = wg_client_tile_at(client, level, at.x, at.z);
    }
    return tile;
}
