#include "client/c/held_chunks.h"

#include "client/c/decode.h"

#include <stdlib.h>

static bool remember(wg_client *client, const wg_client_chunk *chunk)
{
    wg_held_chunk now = {{chunk->cx, chunk->cz}, chunk->rev, chunk->layers, .claimed_by = 0};
    wg_held_chunk *held = wg_table_get(&client->held, wg_chunk_key(now.at));
    if (!held) {
        held = malloc(sizeof *held);
        if (!held || !wg_table_put(&client->held, wg_chunk_key(now.at), held)) {
            free(held);
            return false;
        }
    }
    *held = now;
    return true;
}

void wg_receive_chunk(wg_client *client, wg_value params)
{
    const wg_client_options *options = &client->options;
    wg_arena own = {0};
    const wg_client_chunk *chunk =
        wg_decode_chunk(params, client->world, options->mirror ? &own : &client->scratch);
    if (chunk && !remember(client, chunk))
        wg_fail_memory(params.error);
    if (chunk && params.error->status == WG_OK) {
        if (options->mirror)
            wg_mirror_put(&client->mirror, chunk, &own);
        if (options->on_chunk)
            options->on_chunk(options->user, chunk);
    }
    wg_arena_free(&own);
}

static void drop(wg_client *client, wg_chunk_coord at)
{
    wg_held_chunk *held = wg_table_get(&client->held, wg_chunk_key(at));
    if (!held)
        return;
    wg_table_remove(&client->held, wg_chunk_key(at));
    free(held);
    wg_mirror_drop(&client->mirror, at.x, at.z);
    if (client->options.on_drop)
        client->options.on_drop(client->options.user, at.x, at.z);
}

void wg_held_drop_claimed(wg_client *client, int64_t call, wg_error *error)
{
    wg_buffer found = {0};
    size_t cursor = 0;
    for (const wg_held_chunk *held; (held = wg_table_next(&client->held, &cursor));)
        if (held->claimed_by == call || call == WG_ANY_CLAIM)
            wg_buffer_append(&found, &held->at, sizeof held->at);
    if (found.failed)
        wg_fail_memory(error);
    const wg_chunk_coord *chunks = (const wg_chunk_coord *)(const void *)found.data;
    for (size_t i = 0; i < found.size / sizeof *chunks; i++)
        drop(client, chunks[i]);
    wg_buffer_free(&found);
}

void wg_receive_drop(wg_client *client, wg_value params)
{
    wg_fields fields = wg_read_map(params);
    wg_value chunks = wg_field(&fields, "chunks");
    size_t count = wg_read_array(chunks);
    for (size_t i = 0; i < count; i++) {
        wg_chunk_coord at = {wg_decode_coordinate(wg_item(wg_item(chunks, i), 0)),
                             wg_decode_coordinate(wg_item(wg_item(chunks, i), 1))};
        if (params.error->status == WG_OK)
            drop(client, at);
    }
}

void wg_receive_delta(wg_client *client, wg_value params)
{
    const wg_client_delta *delta = wg_decode_delta(params, &client->scratch);
    if (!delta)
        return;
    for (size_t i = 0; i < delta->chunk_count; i++) {
        wg_held_chunk *held =
            wg_table_get(&client->held, wg_pair(delta->chunks[i]->cx, delta->chunks[i]->cz));
        if (held)
            held->rev = delta->rev;
    }
    wg_mirror_apply(&client->mirror, delta);
    if (client->options.on_delta)
        client->options.on_delta(client->options.user, delta);
}

void wg_held_outdate(wg_client *client)
{
    size_t cursor = 0;
    for (wg_held_chunk *held; (held = wg_table_next(&client->held, &cursor));)
        held->rev = -1;
}

void wg_held_free(wg_client *client)
{
    size_t cursor = 0;
    for (wg_held_chunk *held; (held = wg_table_next(&client->held, &cursor));)
        free(held);
    wg_table_free(&client->held);
    wg_mirror_free(&client->mirror);
}

const wg_client_chunk *wg_client_chunk_at(const wg_client *client, int32_t cx, int32_t cz)
{
    return wg_mirror_get(&client->mirror, cx, cz);
}
