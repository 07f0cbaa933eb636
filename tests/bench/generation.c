/* Generation on one thread, with no database and no socket. */
#include "tests/bench/bench.h"

#include "server/gen/generate.h"
#include "server/gen/ground.h"
#include "server/gen/pieces.h"
#include "server/gen/simd.h"

#include <stdio.h>
#include <stdlib.h>

/* Every fourth chunk of 6 km square around the origin, so that all the demo's biomes have their share. */
enum { SIDE = 48, STRIDE = 4 };

typedef struct job {
    wg_generator generator;
    wg_arena arena;
    wg_buffer scratch;
    double stored, decorative, bytes; /* for each chunk */
} job;

static wg_chunk_coord nth_chunk(int32_t i)
{
    return (wg_chunk_coord){(i % SIDE - SIDE / 2) * STRIDE, (i / SIDE - SIDE / 2) * STRIDE};
}

static double make_chunks(void *context)
{
    job *self = context;
    const double count = SIDE * SIDE;
    self->stored = self->decorative = self->bytes = 0;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        wg_chunk chunk = {.at = nth_chunk(i), .rules_run.names = ""};
        wg_arena_reset(&self->arena);
        wg_encoded_chunk *encoded = wg_chunk_generate(&self->generator, WG_MAKE_ALL, &chunk)
                                        ? wg_chunk_encode(&chunk, WG_ALL_LAYERS, &self->scratch)
                                        : NULL;
        if (!encoded)
            abort();
        for (const wg_batch *batch = chunk.batches; batch < chunk.batches + chunk.batch_count; batch++)
            *(batch->origin == WG_BATCH_DECORATION ? &self->decorative : &self->stored) +=
                (double)batch->count / count;
        self->bytes += (double)wg_encoded_chunk_size(encoded) / count;
        free(encoded);
    }
    return count;
}

static double make_ground(void *context)
{
    job *self = context;
    size_t samples = 0;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        wg_patch patch;
        wg_arena_reset(&self->arena);
        if (!wg_patch_of_chunk(&self->generator, nth_chunk(i), NULL, &patch))
            abort();
        samples += patch.ground.columns * patch.ground.rows;
    }
    return (double)samples;
}

/* `kernels` is NULL for those that the daemon would choose. */
static double rate_of(const char *example, const char *kernels, double (*work)(void *), job *self)
{
    wg_error error = {0};
    wg_world *world = bench_example(example);
    *self = (job){.generator = {world, wg_kernels_named(kernels ? kernels : getenv("WORLDGEN_SIMD"), &error),
                                &self->arena}};
    if (!self->generator.kernels) {
        fprintf(stderr, "WORLDGEN_SIMD: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
    double rate = bench_rate(work, self);
    wg_buffer_free(&self->scratch);
    wg_arena_free(&self->arena);
    wg_world_free(world);
    return rate;
}

static bench_result chunks_of(const char *example)
{
    job self;
    bench_result result = {.value = rate_of(example, NULL, make_chunks, &self)};
    snprintf(result.note, sizeof result.note,
             "%s, generated and encoded: %.0f stored and %.0f decorative features, %.1f KB", example,
             self.stored, self.decorative, self.bytes / 1000);
    return result;
}

static bench_result measure_chunks(void)
{
    return chunks_of("demo");
}

static bench_result speed_up(double (*work)(void *), const char *what, double per_unit, const char *unit)
{
    job self;
    double scalar = rate_of("demo", "scalar", work, &self);
    double vector = rate_of("demo", NULL, work, &self);
    bench_result result = {.value = vector / scalar};
    snprintf(result.note, sizeof result.note, "%s: %s %.1f, scalar %.1f %s", what,
             self.generator.kernels->name, vector / per_unit, scalar / per_unit, unit);
    return result;
}

static bench_result measure_vector(void)
{
    return speed_up(make_chunks, "whole demo chunks", 1e3, "thousand a second");
}

static bench_result measure_ground(void)
{
    return speed_up(make_ground, "the demo's biomes and heights", 1e6, "M samples/s");
}

static bench_result measure_rooms(void)
{
    return chunks_of("rooms");
}

typedef struct village {
    const wg_style *style;
    wg_arena arena;
    double chunk_size;
    size_t pieces;
} village;

enum { COTTAGES = 2000 };

static void count_piece(void *context, const wg_piece *piece)
{
    village *self = context;
    wg_chunk_coord home;
    self->pieces += wg_piece_row(piece, self->chunk_size, &home).scale > 0;
}

static double make_cottages(void *context)
{
    village *self = context;
    self->pieces = 0;
    for (uint64_t seed = 0; seed < COTTAGES; seed++) {
        wg_building_spec spec = wg_building_spec_of(self->style, seed);
        spec.storeys = 2;
        wg_arena_reset(&self->arena);
        const wg_building *building = wg_building_lay_out(&spec, &self->arena);
        if (!building)
            abort();
        wg_plan_pieces(&building->plan, count_piece, self);
    }
    return COTTAGES;
}

static bench_result measure_cottages(void)
{
    wg_world *world = bench_example("demo");
    village self = {.style = WG_FIND(world->buildings, "cottage"), .chunk_size = world->chunk_size};
    bench_result result = {.value = bench_rate(make_cottages, &self)};
    snprintf(result.note, sizeof result.note,
             "the demo's, with two storeys, laid out and made into %zu pieces", self.pieces / COTTAGES);
    wg_arena_free(&self.arena);
    wg_world_free(world);
    return result;
}

const bench_row generation_rows[] = {
    {"chunks", "chunks/s", 10000, measure_chunks}, {"vector", "x scalar", 2, measure_vector},
    {"ground", "x scalar", 2, measure_ground},     {"cottages", "cottages/s", 20000, measure_cottages},
    {"rooms", "chunks/s", 0, measure_rooms},       {0},
};
