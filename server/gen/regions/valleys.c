/* The broad shapes that water gives the land: plains of silt, then valleys, then the basins of lakes. */
#include "server/gen/base/float_rows.h"
#include "server/gen/regions/courses.h"
#include "server/gen/regions/lattice.h"
#include "server/gen/regions/shores.h"
#include "server/gen/terrain/land.h"

typedef struct shaping {
    const wg_swath_kernels *kernels;
    const wg_grid *grid;
    wg_rect extent;
    double spacing;
    wg_floors valleys, plains;
    const float *land;
    const float *swells; /* a noise, so that no floor is dead flat */
    float *heights, *upland;
} shaping;

static void add_pieces(const shaping *self, const wg_floor_piece *pieces, size_t count, const wg_floors *to)
{
    for (const wg_floor_piece *piece = pieces; piece < pieces + count; piece++) {
        /* Most are far off, which one axis shows sooner than their bounds. */
        double reach = piece->reach + fabsf(piece->line.dz) + 1;
        if (piece->line.z + reach < self->extent.min_z || piece->line.z - reach > self->extent.max_z)
            continue;
        wg_rect bounds = wg_segment_bounds(&piece->line, piece->reach);
        wg_swath swath;
        if (wg_rects_meet(&bounds, &self->extent) && wg_swath_on(self->grid, bounds, &swath))
            self->kernels->add_floor(&swath, *piece, *to);
    }
}

static void add_courses(void *context, const wg_courses *courses)
{
    shaping *self = context;
    if (!wg_rects_meet(&courses->shaped, &self->extent))
        return;
    add_pieces(self, courses->valleys.items, courses->valleys.count, &self->valleys);
    add_pieces(self, courses->plains.items, courses->plains.count, &self->plains);
}

static void shape_point(shaping *self, size_t i, double sea_level)
{
    double height = self->land[i];
    double upland = 1;
    /* Nothing is built out into the sea. */
    double ashore = wg_ease_between(-4, 0, wg_min(height - sea_level, 0));
    if (self->plains.weight[i] > 0) {
        double depth = self->plains.weighted_height[i] / self->plains.weight[i] - height;
        double hold = wg_ease_between(0, 1, self->plains.hold[i]) * ashore;
        height += hold * wg_soft_positive(depth, 4);
        upland -= hold * wg_ease_between(-6, 4, depth);
    }
    if (self->valleys.weight[i] > 0) {
        double depth = self->valleys.weighted_height[i] / self->valleys.weight[i] - height;
        double hold = self->valleys.hold[i];
        /* A valley is cut wide, but is built up only near its floor. */
        height += depth * (depth > 0 ? hold * hold * hold * ashore : hold);
        upland *= 1 - hold * hold * hold;
    }
    self->heights[i] = (float)(height + 1.5 * self->swells[i] * (1 - upland) * ashore);
    self->upland[i] = (float)upland;
}

/* In spacings: how far from its shore a lake shapes the land. */
static const double basin_reach = 0.9;

static void shape_basin(void *context, float level, const wg_grid_window *window, const float *outside)
{
    shaping *self = context;
    double reach = basin_reach * self->spacing;
    for (size_t row = window->first_row; row < window->end_row; row++) {
        for (size_t column = window->first_column; column < window->end_column; column++) {
            size_t i = row * self->grid->columns + column;
            double out = *outside++;
            if (out >= reach)
                continue;
            double shore = level + (out < 0 ? 8 * out / (60 - out) : 2 * out / (20 + out));
            double height = out < 0 ? wg_min(self->land[i], shore) : self->heights[i];
            /* The farther the land is from the height of the shore, the longer it takes to get there. */
            double beach = wg_min(reach / 4 + 8 * fabs(height - shore), reach);
            self->heights[i] = (float)(shore + (height - shore) * wg_ease_between(0, beach, fabs(out)));
            self->upland[i] *= (float)wg_ease_between(0, reach / 2, out);
        }
    }
}

static wg_floors make_floors(wg_arena *arena, size_t count, double blur)
{
    return (wg_floors){(float)blur, wg_filled(arena, count, 0), wg_filled(arena, count, 0),
                       wg_filled(arena, count, 0)};
}

bool wg_shape_valleys(const wg_generator *generator, const wg_grid *grid, float *heights, float *upland)
{
    const wg_terrain *terrain = &generator->world->terrain;
    size_t count = grid->columns * grid->rows;
    for (size_t i = 0; i < count; i++)
        upland[i] = 1;
    if (!terrain->rivers || count == 0)
        return true;
    shaping self = {.kernels = generator->kernels->swaths,
                    .grid = grid,
                    .extent = wg_grid_extent(grid),
                    .spacing = terrain->rivers->spacing,
                    .upland = upland};
    self.heights = heights;
    wg_noise swells = {.wavelength = 130, .octaves = 4, .gain = 0.55, .seed = terrain->rivers->seed + 2};
    self.swells = wg_even_noise(generator, &swells, grid);
    self.valleys = make_floors(generator->arena, count, self.spacing / 16);
    self.plains = make_floors(generator->arena, count, self.spacing);
    self.land = wg_arena_copy(generator->arena, heights, count, sizeof *heights);
    if (generator->arena->failed ||
        !wg_visit_courses(generator, self.extent, grid, WG_VALLEY_REACH * self.spacing, add_courses, &self))
        return false;
    for (size_t i = 0; i < count; i++)
        shape_point(&self, i, terrain->sea_level);
    return wg_visit_lakes(generator, grid, basin_reach * self.spacing, shape_basin, &self);
}
