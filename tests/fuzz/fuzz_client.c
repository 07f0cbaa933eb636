/* A daemon's bytes, through the whole client library. This file takes the place of its transport, and reads
 * all that the library hands out. */
#include "client/c/state.h"
#include "tests/fuzz/fuzz.h"

enum { PIECE_SIZE = 500 };

/* In the input it stands for a break, after which the client connects again. */
static const char break_mark[] = "BREAK";

static wg_bytes unread;
static volatile size_t sum;

wg_status wg_transport_open(wg_transport *transport, const wg_client_options *options, wg_error *error)
{
    (void)transport, (void)options;
    return error->status;
}

void wg_transport_close(wg_transport *transport)
{
    (void)transport;
}

void wg_transport_free(wg_transport *transport)
{
    (void)transport;
}

void wg_transport_send(wg_transport *transport, wg_buffer *out)
{
    (void)transport;
    wg_buffer_clear(out);
}

wg_status wg_transport_exchange(wg_transport *transport, int timeout_ms, wg_buffer *out, wg_buffer *in,
                                wg_error *error)
{
    (void)transport, (void)timeout_ms, (void)out;
    const char *start = unread.data;
    const char *mark = memmem(start, unread.size, break_mark, strlen(break_mark));
    size_t size = mark ? (size_t)(mark - start) : unread.size;
    size = size < PIECE_SIZE ? size : PIECE_SIZE;
    wg_buffer_append(in, start, size);
    size += mark == start ? strlen(break_mark) : 0;
    unread = (wg_bytes){start + size, unread.size - size};
    return mark == start ? wg_fail(error, WG_NETWORK, "a break") : WG_OK;
}

uint64_t wg_transport_nonce(void)
{
    return 1;
}

static void touch(const void *data, size_t size)
{
    if (data && size > 0)
        sum += ((const uint8_t *)data)[0] + ((const uint8_t *)data)[size - 1];
}

static void touch_feature(const wg_client_feature *feature)
{
    sum += strlen(feature->id) + strlen(feature->asset) + strlen(feature->kind);
    touch(feature->state.data, feature->state.size);
    touch(feature->private_state.data, feature->private_state.size);
}

static void touch_ground(const wg_client_ground *ground)
{
    size_t size = 4 * ground->columns * ground->rows;
    touch(ground->heights, size);
    touch(ground->water, size);
    touch(ground->flow, size / 2);
    touch(ground->biome_ids, size);
    touch(ground->biome_weights, size);
    touch(ground->packed, 4 * size);
    touch(ground->apron, 8 * (ground->columns + ground->rows));
}

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)user;
    touch_ground(chunk->ground);
    for (size_t i = 0; i < chunk->batch_count; i++) {
        const wg_client_batch *batch = chunk->batches[i];
        sum += strlen(batch->rule) + strlen(batch->asset) + strlen(batch->kind) + strlen(batch->prefix);
        touch(batch->keys, 4 * batch->count);
        touch(batch->positions, 12 * batch->count);
        touch(batch->rotations, 16 * batch->count);
        touch(batch->scales, 4 * batch->count);
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        touch_feature(chunk->features[i]);
}

static void on_tile(void *user, const wg_client_tile *tile)
{
    on_chunk(user, &(wg_client_chunk){.ground = tile->ground,
                                      .batches = tile->batches,
                                      .batch_count = tile->batch_count,
                                      .features = tile->features,
                                      .feature_count = tile->feature_count});
    sum += wg_client_tile_over(*(wg_client **)user, tile->tx, tile->tz) != NULL;
}

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    (void)event;
    touch_feature(feature);
    const wg_client_light *light = wg_client_light_of(*(wg_client **)user, feature->rule, feature->asset);
    touch(light, sizeof *light);
}

static void on_light(void *user, int64_t viewer, const char *id, wg_client_tier tier)
{
    (void)user, (void)viewer, (void)tier;
    sum += strlen(id);
}

static void touch_result(const wg_result *result)
{
    touch(result->raw.data, result->raw.size);
    if (result->chunk)
        on_chunk(NULL, result->chunk);
    if (result->ground)
        touch_ground(result->ground);
    for (size_t i = 0; i < result->sample_count; i++)
        for (size_t j = 0; j < result->samples[i]->biome_count; j++)
            sum += strlen(result->samples[i]->biomes[j]);
    for (size_t i = 0; i < result->feature_count; i++)
        touch_feature(result->features[i]);
    for (size_t i = 0; i < result->id_count; i++)
        sum += strlen(result->ids[i]);
    for (size_t i = 0; i < result->conflict_count; i++)
        sum += strlen(result->conflicts[i]->id) + strlen(result->conflicts[i]->op);
    touch(result->values, sizeof(float[2][2]));
    for (size_t i = 0; i < result->path_count; i++) {
        const wg_client_path *path = result->paths[i];
        sum += strlen(path->id) + strlen(path->kind);
        touch(path->points, path->count * sizeof(double[3]));
        touch(path->widths, path->count * sizeof(double));
        for (size_t k = 0; k < 2 * path->bridge_count; k++)
            touch(path->widths + path->bridges[k], sizeof(double));
    }
    for (size_t i = 0; i < result->found_count; i++)
        sum += strlen(result->found[i]->name);
    if (result->hit)
        sum += strlen(result->hit->surface) + strlen(result->hit->target);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wg_client *client;
    wg_client_options options = wg_client_options_default();
    options.reconnect = true;
    options.user = &client;
    options.on_chunk = options.on_near = on_chunk;
    options.on_tile = on_tile;
    options.on_feature = on_feature;
    options.on_light = on_light;
    client = wg_client_create(&options);

    /* seeds.py makes the same calls in the same order, so that their replies have these ids. */
    const double point[3] = {0};
    wg_client_search search = wg_client_search_default();
    wg_client_op op = wg_client_op_default(WG_REMOVE, "id");
    wg_call *calls[11];
    calls[0] = wg_client_get_chunk(client, 0, 0, WG_ALL_LAYERS);
    calls[1] = wg_client_biome_map(client, 0, 0, 2, 2, 1, true);
    calls[2] = wg_client_sample_points(client, point, 1);
    calls[3] = wg_client_raycast(client, point, point, 1);
    calls[4] = wg_client_building(client, "hut", NULL, NULL);
    calls[5] = wg_client_find(client, &search);
    calls[6] = wg_client_edit(client, &op, 1, NULL, NULL);
    calls[7] = wg_client_revert(client, "actor", 0, false);
    calls[8] = wg_client_field(client, "ramp", 0, 0, 2, 2, 1);
    calls[9] = wg_client_paths(client, 0, 0, 16, "river");
    wg_client_locate_query hut = wg_client_locate_query_default();
    hut.structure = "hut";
    calls[10] = wg_client_locate(client, &hut);
    wg_client_view view = wg_client_view_default();
    view.near_radius = 1;
    wg_client_set_view(client, &view);

    for (unread = (wg_bytes){data, size}; unread.size > 0 && client->phase != WG_PHASE_ENDED;) {
        if (client->phase == WG_PHASE_WAITING)
            client->deadline_ms = 0;
        wg_client_poll(client, 0);
        if (wg_client_chunk_at(client, 0, 0))
            on_chunk(NULL, wg_client_chunk_at(client, 0, 0));
        sum += wg_client_water_at(client, 1, 2, &(double){0});
        if (wg_client_near_at(client, 0, 0))
            on_chunk(NULL, wg_client_near_at(client, 0, 0));
    }
    wg_client_destroy(client);
    for (size_t i = 0; i < WG_COUNT(calls); i++) {
        if (wg_call_result(calls[i]))
            touch_result(wg_call_result(calls[i]));
        wg_call_free(calls[i]);
    }
    return 0;
}
