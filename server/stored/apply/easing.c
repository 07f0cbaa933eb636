#include "server/stored/apply/easing.h"

#include "server/gen/ground/stages.h"

/* In metres. What is built at a chunk's edge sticks out, so the ground is kept for a rim beyond it. Even the
 * rim's corner and the longest distance stay within 256. */
enum { RIM = 4, LEAST_DISTANCE = 32, MOST_DISTANCE = 250 };

/* Easing is half as steep again as a straight ramp, so this adds a slope of at most 1 in 5. */
static const double distance_per_height = 7.5;

wg_rect wg_square_of_chunk(const wg_world *world, wg_chunk_coord at)
{
    double size = world->chunk_size;
    return (wg_rect){at.x * size, at.z * size, (at.x + 1) * size, (at.z + 1) * size};
}

/* A chunk's own samples, as its offsets have them. */
typedef struct samples {
    wg_grid grid;
    wg_offsets kept; /* by earlier changes */
    double *above;   /* the old ground, with those offsets but not the players', less the new */
} samples;

typedef bool sampler(const wg_generator *generator, const wg_grid *grid, wg_ground *ground);

static bool unbuilt_ground(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    return wg_unbuilt_ground(generator, grid, WG_CACHE_BLOCKS, ground);
}

static bool compare_grounds(const wg_easing *easing, wg_chunk_coord at, sampler *sample_new, samples *out,
                            wg_error *error)
{
    const wg_world *world = easing->world;
    wg_arena *arena = &easing->old->arena;
    int32_t side = world->quads_per_side;
    size_t count = (size_t)side * (size_t)side;
    wg_arena_reset(arena);
    *out = (samples){{wg_grid_positions(arena, 0, at.x * side, world->sample_size, (size_t)side),
                      wg_grid_positions(arena, 0, at.z * side, world->sample_size, (size_t)side),
                      (size_t)side, (size_t)side},
                     {at, side, WG_ARRAY(arena, int32_t, count)},
                     WG_ZEROED(arena, double, count)};
    wg_ground before, after;
    if (arena->failed || !wg_ground_grid(&easing->old->generator, &out->grid, &before) ||
        !sample_new(&(wg_generator){world, easing->old->setup->kernels, arena}, &out->grid, &after)) {
        wg_fail_memory(error);
        return false;
    }
    wg_registry_get_kept_offsets(easing->old->registry, &out->kept, error);
    for (size_t i = 0; i < count && world->terrain.exists; i++)
        out->above[i] =
            (double)before.heights[i] + (double)out->kept.steps[i] / WG_POSITION_STEPS - after.heights[i];
    return error->status == WG_OK;
}

wg_hold wg_hold_of_chunk(const wg_easing *easing, wg_chunk_coord at, wg_error *error)
{
    samples chunk;
    double most = 0;
    /* The bare ground, since no new building will level it. */
    if (compare_grounds(easing, at, unbuilt_ground, &chunk, error))
        for (size_t i = 0; i < chunk.grid.columns * chunk.grid.rows; i++)
            most = wg_max(most, fabs(chunk.above[i]));
    return (wg_hold){wg_rect_grown(wg_square_of_chunk(easing->world, at), RIM),
                     wg_clamp(most * distance_per_height, LEAST_DISTANCE, MOST_DISTANCE)};
}

/* The square of how far out a rectangle is: 0 where the hold is whole, and 1 where it ends. */
static double remoteness2(const wg_hold *hold, const wg_rect *rect)
{
    double dx = wg_max(wg_max(hold->level.min_x - rect->max_x, rect->min_x - hold->level.max_x), 0);
    double dz = wg_max(wg_max(hold->level.min_z - rect->max_z, rect->min_z - hold->level.max_z), 0);
    return (dx * dx + dz * dz) / (hold->distance * hold->distance);
}

bool wg_hold_reaches(const wg_hold *hold, const wg_rect *square)
{
    return remoteness2(hold, square) < 1;
}

/* The strongest hold decides, so their order does not matter. */
static double weight_at(const wg_holds *holds, double x, double z)
{
    double least = 1;
    for (size_t i = 0; i < holds->count && least > 0; i++)
        least = wg_min(least, remoteness2(holds->items[i], &(wg_rect){x, z, x, z}));
    double t = sqrt(least);
    return 1 - t * t * (3 - 2 * t);
}

wg_offsets wg_eased_offsets(const wg_easing *easing, wg_chunk_coord at, const wg_holds *holds,
                            wg_error *error)
{
    samples chunk;
    if (!compare_grounds(easing, at, wg_ground_grid, &chunk, error))
        return (wg_offsets){0};
    for (size_t row = 0, i = 0; row < chunk.grid.rows; row++) {
        for (size_t column = 0; column < chunk.grid.columns; column++, i++) {
            double metres = chunk.above[i] * weight_at(holds, chunk.grid.xs[column], chunk.grid.zs[row]);
            if (fabs(metres) > WG_WORLD_HEIGHT) {
                wg_fail(error, WG_LIMIT,
                        "the ground to be kept lies %.0f m from the new, over the limit of %.0f",
                        fabs(metres), WG_WORLD_HEIGHT);
                return (wg_offsets){0};
            }
            chunk.kept.steps[i] = wg_steps_in(metres, WG_POSITION_STEPS);
        }
    }
    return chunk.kept;
}
