/* A chunk that the daemon compresses is the same chunk once the client has read it. */
#include "client/c/decode.h"
#include "proto/compress.h"
#include "proto/encoding/pack.h"
#include "proto/encoding/planes.h"
#include "tests/unit/support/wire.h"

#include <stdlib.h>

enum { SIDE = 5, SAMPLES = SIDE * SIDE, ROWS = 40 };

static const wg_client_world world = {.chunk_size = SIDE - 1, .sample_size = 1};

/* Every bit is random, so its heights include NaNs and its differences overflow. */
static void scramble(void *bytes, size_t size, uint64_t seed)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)wg_hash_number(seed, i);
}

static void pack_both(wg_buffer *plain, wg_buffer *compressed)
{
    float heights[SAMPLES], water[SAMPLES];
    int8_t flow[2 * SAMPLES];
    uint8_t biomes[2][SAMPLES * WG_BIOMES_PER_SAMPLE];
    wg_placement rows[ROWS];
    scramble(heights, sizeof heights, 1);
    scramble(biomes, sizeof biomes, 2);
    scramble(water, sizeof water, 4);
    scramble(flow, sizeof flow, 5);
    scramble(rows, sizeof rows, 3);
    for (size_t i = 0; i < ROWS; i++) {
        rows[i].scale = (int32_t)((uint32_t)rows[i].scale % 1000000000U >> i % 12);
        rows[i].position[0] /= 1 << i % 30;
    }
    wg_batch batch = {{"oak", "oak", "oak", WG_PROP}, .rows = rows, .count = ROWS};
    wg_chunk chunk = {.ground = {SIDE, SIDE, heights, biomes[0], biomes[1], water, flow},
                      .batches = &batch,
                      .batch_count = 1};
    wg_buffer scratch = {0};
    wg_compressor *compressor = NULL;
    wg_encoded_chunk *encoded = wg_chunk_encode(&chunk, WG_ALL_LAYERS, &scratch);
    wg_encoded_chunk *small = wg_chunk_compress(&compressor, encoded, encoded->parts, &(wg_error){0});
    wg_pack_chunk(plain, encoded, WG_ALL_LAYERS);
    wg_pack_compressed_chunk_start(compressed, small, WG_ALL_LAYERS);
    wg_pack_chunk_layers(compressed, small, WG_ALL_LAYERS);
    free(encoded);
    free(small);
    wg_compressor_free(compressor);
    wg_buffer_free(&scratch);
}

static const wg_client_chunk *decode(const wg_buffer *bytes, wg_arena *arena, wg_error *error)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    const wg_client_chunk *chunk = NULL;
    if (msgpack_unpack_next(&unpacked, (const char *)bytes->data, bytes->size, NULL) ==
        MSGPACK_UNPACK_SUCCESS)
        chunk = wg_decode_chunk(wg_value_of(&unpacked.data, "chunk", error), &world, arena);
    else
        wg_fail(error, WG_INVALID, "not msgpack");
    msgpack_unpacked_destroy(&unpacked);
    return chunk;
}

static void any_bits_come_back(void **state)
{
    (void)state;
    wg_buffer plain = {0}, compressed = {0};
    wg_arena arena = {0};
    wg_error error = {0};
    pack_both(&plain, &compressed);
    const wg_client_chunk *a = decode(&plain, &arena, &error), *b = decode(&compressed, &arena, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(b->layers, WG_ALL_LAYERS);
    assert_memory_equal(a->ground->heights, b->ground->heights, SAMPLES * sizeof(float));
    assert_memory_equal(a->ground->water, b->ground->water, SAMPLES * sizeof(float));
    assert_memory_equal(a->ground->flow, b->ground->flow, SAMPLES * sizeof(int8_t[2]));
    assert_memory_equal(a->ground->biome_ids, b->ground->biome_ids, SAMPLES * sizeof(uint32_t));
    assert_memory_equal(a->ground->biome_weights, b->ground->biome_weights, SAMPLES * sizeof(uint32_t));
    assert_memory_equal(a->batches[0]->keys, b->batches[0]->keys, ROWS * sizeof(uint32_t));
    assert_memory_equal(a->batches[0]->positions, b->batches[0]->positions, ROWS * sizeof(float[3]));
    assert_memory_equal(a->batches[0]->rotations, b->batches[0]->rotations, ROWS * sizeof(float[4]));
    assert_memory_equal(a->batches[0]->scales, b->batches[0]->scales, ROWS * sizeof(float));
    wg_buffer_free(&plain);
    wg_buffer_free(&compressed);
    wg_arena_free(&arena);
}

/* Small numbers are counted by a quicker loop than large ones. */
static void every_count_of_steps_comes_back(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        float steps;
    } columns[] = {
        {"positions", WG_POSITION_STEPS}, {"rotations", WG_ROTATION_STEPS}, {"scales", WG_SCALE_STEPS}};
    enum { RUN = 1200 };
    wg_buffer layer = {0}, scratch = {0};
    for (size_t i = 0; i < WG_COUNT(columns); i++) {
        for (int bits = 0; bits <= 26; bits++) {
            float values[RUN];
            for (int at = 0; at < RUN; at++) {
                int count = (1 << bits) - at / 2;
                values[at] = (float)(at % 2 ? count : -count) / columns[i].steps;
            }
            wg_error error = {0};
            msgpack_object map;
            wg_buffer_clear(&layer);
            wg_pack_map(&layer, 1);
            wg_pack_bin(wg_pack_key(&layer, columns[i].name), values, sizeof values);
            unpack_first(layer.data, layer.size, &map);
            assert_int_equal(wg_planes_split(&map, &scratch, &error), WG_OK);
            assert_int_equal(wg_planes_join(&map, &scratch, &error), WG_OK);
            assert_memory_equal(map.via.map.ptr[0].val.via.bin.ptr, values, sizeof values);
        }
    }
    wg_buffer_free(&layer);
    wg_buffer_free(&scratch);
}

static void a_damaged_byte_gives_a_whole_chunk_or_an_error(void **state)
{
    (void)state;
    wg_buffer plain = {0}, compressed = {0};
    pack_both(&plain, &compressed);
    size_t refused = 0;
    for (size_t i = 0; i < compressed.size; i++) {
        wg_arena arena = {0};
        wg_error error = {0};
        compressed.data[i] ^= 1;
        const wg_client_chunk *chunk = decode(&compressed, &arena, &error);
        compressed.data[i] ^= 1;
        assert_int_equal(chunk != NULL, error.status == WG_OK);
        refused += strstr(error.message, "compressed layer") != NULL;
        wg_arena_free(&arena);
    }
    assert_true(refused > 10);
    wg_buffer_free(&plain);
    wg_buffer_free(&compressed);
}

static void broken_rows_and_floats_off_the_grid_are_refused(void **state)
{
    (void)state;
    wg_buffer layer = {0}, scratch = {0};
    wg_error error = {0};
    msgpack_object map;
    wg_pack_map(&layer, 1);
    wg_pack_bin(wg_pack_key(&layer, "positions"), (uint8_t[16]){0}, 16);
    unpack_first(layer.data, layer.size, &map);
    assert_int_equal(wg_planes_join(&map, &scratch, &error), WG_INVALID);
    wg_buffer_clear(&layer);
    wg_pack_map(&layer, 1);
    wg_pack_bin(wg_pack_key(&layer, "positions"), (float[3]){0, 0.1F, 0}, sizeof(float[3]));
    unpack_first(layer.data, layer.size, &map);
    assert_int_equal(wg_planes_split(&map, &scratch, &(wg_error){0}), WG_INVALID);
    wg_buffer_free(&layer);
    wg_buffer_free(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bits_come_back),
        cmocka_unit_test(every_count_of_steps_comes_back),
        cmocka_unit_test(a_damaged_byte_gives_a_whole_chunk_or_an_error),
        cmocka_unit_test(broken_rows_and_floats_off_the_grid_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
