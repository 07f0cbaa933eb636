#include "client/c/held_chunks.h"

#include "client/c/decode.h"

#include <stdlib.h>

static wg_held_chunk *find_held(const wg_client *client, int32_t cx, int32_t cz)
{
    return wg_table_get(&client->held, wg_pair(cx, cz));
}

static void drop_near(wg_client *client, wg_chunk_coord at)
{
    wg_held_chunk *held = find_held(client, at.x, at.z);
    if (!held || !held->has_near)
        return;
    held->has_near = false;
    wg_mirror_drop(&client->mirror, WG_NEAR_PORTION, at.x, at.z);
    if (client->options.on_drop_near)
        client->options.on_drop_near(client->options.user, at.x, at.z);
}

static wg_status remember_chunk(wg_client *client, const wg_client_chunk *chunk, wg_error *error)
{
    wg_chunk_coord at = {chunk->cx, chunk->cz};
    if (!chunk->near_follows)
        drop_near(client, at);
    wg_held_chunk *held = find_held(client, at.x, at.z);
    if (!held) {
        held = calloc(1, sizeof *held);
        if (!held || !wg_table_put(&client->held, wg_chunk_key(at), held)) {
            free(held);
            return wg_fail_memory(error);
        }
    }
    /* Its near batches are older than it, until the `near` that follows it. */
    *held = (wg_held_chunk){at, chunk->rev, chunk->layers, held->has_near, .near_is_stale = held->has_near};
    return WG_OK;
}

static wg_status remember_near(wg_client *client, const wg_client_chunk *near_part, wg_error *error)
{
    wg_held_chunk *held = find_held(client, near_part->cx, near_part->cz);
    if (!held || near_part->feature_count > 0)
        return wg_fail(error, WG_INVALID, "near must have only batches, of a chunk that is held");
    held->has_near = true;
    held->near_is_stale = false;
    return WG_OK;
}

static void receive_portion(wg_client *client, wg_portion portion, wg_value params)
{
    const wg_client_options *options = &client->options;
    bool is_near = portion == WG_NEAR_PORTION;
    void (*tell)(void *, const wg_client_chunk *) = is_near ? options->on_near : options->on_chunk;
    wg_arena own = {0};
    const wg_client_chunk *chunk =
        wg_decode_chunk(params, client->world, options->mirror ? &own : &client->scratch);
    if (chunk && (is_near ? remember_near : remember_chunk)(client, chunk, params.error) == WG_OK) {
        if (options->mirror)
            wg_mirror_put(&client->mirror, portion, chunk, &own);
        if (tell)
            tell(options->user, chunk);
    }
    wg_arena_free(&own);
}

void wg_receive_chunk(wg_client *client, wg_value params)
{
    receive_portion(client, WG_MAIN_PORTION, params);
}

void wg_receive_near(wg_client *client, wg_value params)
{
    receive_portion(client, WG_NEAR_PORTION, params);
}

static void drop(wg_client *client, wg_chunk_coord at)
{
    wg_held_chunk *held = find_held(client, at.x, at.z);
    if (!held)
        return;
    drop_near(client, at);
    wg_table_remove(&client->held, wg_chunk_key(at));
    free(held);
    wg_mirror_drop(&client->mirror, WG_MAIN_PORTION, at.x, at.z);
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

static void drop_each(wg_client *client, wg_value params, void (*drop_one)(wg_client *, wg_chunk_coord))
{
    wg_fields fields = wg_read_map(params);
    wg_value chunks = wg_field(&fields, "chunks");
    size_t count = wg_read_array(chunks);
    for (size_t i = 0; i < count; i++) {
        wg_chunk_coord at = {wg_decode_coordinate(wg_item(wg_item(chunks, i), 0)),
                             wg_decode_coordinate(wg_item(wg_item(chunks, i), 1))};
        if (params.error->status == WG_OK)
            drop_one(client, at);
    }
}

void wg_receive_drop(wg_client *client, wg_value params)
{
    drop_each(client, params, drop);
}

void wg_receive_drop_near(wg_client *client, wg_value params)
{
    drop_each(client, params, drop_near);
}

void wg_receive_delta(wg_client *client, wg_value params)
{
    const wg_client_delta *delta = wg_decode_delta(params, &client->scratch);
    if (!delta)
        return;
    for (size_t i = 0; i < delta->chunk_count; i++) {
        wg_held_chunk *held = find_held(client, delta->chunks[i]->cx, delta->chunks[i]->cz);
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
    return wg_mirror_get(&client->mirror, WG_MAIN_PORTION, cx, cz);
}

const wg_client_chunk *wg_client_near_at(const wg_client *client, int32_t cx, int32_t cz)
{
    return wg_mirror_get(&client->mirror, WG_NEAR_PORTION, cx, cz);
}
