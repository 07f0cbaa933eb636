/* Beds and banks, sample by sample. The ground takes its shape from the distance to the nearest water, of
 * whatever kind, so no bank stands in a lake or across another river. */
#include "proto/space/water.h"
#include "server/gen/base/float_rows.h"
#include "server/gen/regions/banks.h"
#include "server/gen/regions/courses.h"
#include "server/gen/regions/meanders.h"
#include "server/gen/regions/shores.h"
#include "server/gen/terrain/land.h"

/* In metres: the least height of a bank above its water. */
static const float lip = 0.3F;

/* In metres a second: the most that `flow` can say. */
static const double fastest = 127.0 / WG_FLOW_STEPS;

typedef struct carving {
    const wg_generator *generator;
    const wg_grid *grid;
    wg_rect extent;
    wg_ground *ground;
    float margin; /* from the water's edge: how far its level is given, and its bank is at full height */
    float reach;  /* how far it moves the ground */
    float sight;  /* how far distances are needed */
    /* These are made when the first water is found. */
    wg_waters near;
    float *to_water; /* roughly, as far as `sight` */
} carving;

static bool prepare(carving *self)
{
    wg_arena *arena = self->generator->arena;
    if (self->near.ragged || arena->failed)
        return !arena->failed;
    size_t count = self->grid->columns * self->grid->rows;
    wg_noise ragged = {.wavelength = 56, .octaves = 4, .gain = 0.55};
    ragged.seed = self->generator->world->terrain.rivers->seed + 1;
    self->to_water = wg_filled(arena, count, self->sight);
    self->near = (wg_waters){self->ground->heights,
                             wg_even_noise(self->generator, &ragged, self->grid),
                             wg_filled(arena, count, self->reach),
                             wg_filled(arena, count, 0),
                             wg_filled(arena, count, 0),
                             wg_filled(arena, count, 0),
                             wg_filled(arena, count, INFINITY),
                             wg_filled(arena, count, 0),
                             wg_filled(arena, count, 0)};
    return !arena->failed;
}

/* Water is quick on a slope, and also just above and below one. */
static double speed_along(const wg_stretch *stretch, size_t index)
{
    double steepest = 0;
    for (size_t i = index > 0 ? index - 1 : 0; i <= index + 1 && i + 1 < stretch->count; i++) {
        const wg_river_point *from = &stretch->points[i], *to = from + 1;
        double length = wg_xz_distance((wg_xz){from->x, from->z}, (wg_xz){to->x, to->z});
        steepest = wg_max(steepest, (from->level - to->level) / (length + 1e-6));
    }
    return wg_min(0.4 + 9 * sqrt(steepest), fastest);
}

static void carve_segment(carving *self, const wg_stretch *stretch, size_t index)
{
    const wg_river_point *from = &stretch->points[index], *to = from + 1;
    wg_segment line = wg_segment_from(from->x, from->z, to->x, to->z);
    wg_rect bounds = wg_segment_bounds(&line, wg_higher(from->width, to->width) / 2 + self->reach + 0.1);
    wg_swath swath;
    if (!wg_rects_meet(&bounds, &self->extent) || !wg_swath_on(self->grid, bounds, &swath) || !prepare(self))
        return;
    float to_flow = (float)(WG_FLOW_STEPS * speed_along(stretch, index)) * sqrtf(line.per_length_squared);
    wg_channel river = {
        .line = line,
        .level = from->level,
        .fall = from->level - to->level,
        .width = from->width,
        .widening = to->width - from->width,
        .depth = 0.25F + 0.35F * sqrtf(from->width),
        .flow_x = line.dx * to_flow,
        .flow_z = line.dz * to_flow,
        .narrowest = (float)(WG_NARROWEST_RIVER * self->generator->world->sample_size),
        .reach = self->reach,
    };
    self->generator->kernels->swaths->add_channel(&swath, river, self->near);
}

/* The banks' biome reaches farther than the carving, but a rougher line will do for it. */
static void sight_segment(carving *self, const wg_river_point *from, const wg_river_point *to)
{
    wg_segment line = wg_segment_from(from->x, from->z, to->x, to->z);
    float half_width = (from->width + to->width) / 4;
    wg_swath swath;
    if (wg_swath_on(self->grid, wg_segment_bounds(&line, half_width + self->sight + 0.1), &swath) &&
        prepare(self))
        self->generator->kernels->swaths->lower_to_distance(&swath, line, half_width, self->to_water);
}

static void carve_rivers(void *context, const wg_courses *courses)
{
    carving *self = context;
    wg_rect sighted = wg_rect_grown(self->extent, self->sight + 1);
    for (size_t i = 0; i < courses->stretches.count; i++) {
        const wg_stretch *stretch = &courses->stretches.items[i];
        if (!wg_rects_meet(&stretch->bounds, &sighted))
            continue;
        size_t last = stretch->count - 1;
        for (size_t at = 0; at < last; at++)
            carve_segment(self, stretch, at);
        for (size_t at = 0; at < last && self->generator->world->terrain.rivers->biome; at += 3)
            sight_segment(self, &stretch->points[at], &stretch->points[at + 3 < last ? at + 3 : last]);
    }
}

static void carve_lake(void *context, float level, const wg_grid_window *window, const float *outsides)
{
    carving *self = context;
    if (!prepare(self))
        return;
    wg_waters near = self->near;
    for (size_t row = window->first_row; row < window->end_row; row++) {
        for (size_t column = window->first_column; column < window->end_column; column++) {
            size_t i = row * self->grid->columns + column;
            float outside = *outsides++ + WG_BANK_BULGE * self->near.ragged[i];
            self->to_water[i] = wg_lower(outside, self->to_water[i]);
            float nearness = WG_NEARNESS(outside, self->reach, fabsf);
            float weight = (nearness * nearness) * (nearness * nearness);
            near.weight[i] += weight;
            near.weighted_rise[i] += weight * (level - self->ground->heights[i]);
            if (outside < 0)
                near.bed[i] = wg_lower(near.bed[i], level - 2 * outside / (outside - 12));
            if (outside >= 0 && outside >= near.outside[i])
                continue;
            /* A river's current dies away in the lake. */
            float current = near.outside[i] < self->margin ? 1 + outside / WG_CURRENT_INTO_LAKE : 0;
            near.flow_x[i] *= wg_higher(wg_lower(current, 1), 0);
            near.flow_z[i] *= wg_higher(wg_lower(current, 1), 0);
            near.level[i] = level;
            near.outside[i] = wg_lower(outside, near.outside[i]);
        }
    }
}

/* The height of a sample that is within reach of water. */
static float carved_height(const carving *self, size_t i, float sea_level)
{
    float height = self->ground->heights[i];
    float outside = self->near.outside[i];
    float level = height + self->near.weighted_rise[i] / self->near.weight[i];
    /* A river that has come down to the sea needs no bank. */
    float banked = wg_unit_clamp(5 * wg_lower(level - sea_level, 1));
    if (outside < 0) {
        float shallows = banked * wg_higher(1 + outside / self->reach, 0);
        return wg_lower(height + wg_higher(self->near.bed[i] - height, 0) * shallows, self->near.bed[i]);
    }
    /* At the very edge, the nearest water must be held in whatever others are near. */
    level += wg_higher(self->near.level[i] - level, 0) * wg_unit_clamp(3 * (1 - outside / self->margin));
    /* Where the bank bulges it shelves, and elsewhere it is steep. */
    float steepness = (1 - self->near.ragged[i]) * (1 - self->near.ragged[i]);
    float rise = outside * (0.07F + 0.9F * steepness + 0.015F * outside);
    /* The top of the bank is rounded. */
    float bank = height - (float)wg_soft_positive(height - level - rise, 0.6F * rise + 1e-3F);
    bank += wg_higher(level + wg_lower(rise, lip) - bank, 0) * banked;
    return bank + (height - bank) * (float)wg_ease_between(self->margin, self->reach, outside);
}

static bool settle(const carving *self)
{
    wg_ground *ground = self->ground;
    wg_waters near = self->near;
    size_t count = ground->columns * ground->rows;
    float sea_level = (float)self->generator->world->terrain.sea_level;
    float *water = wg_filled(self->generator->arena, count, WG_NO_WATER);
    int8_t *flow = WG_ZEROED(self->generator->arena, int8_t, 2 * count);
    if (!water || !flow)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (near.weight[i] == 0)
            continue;
        ground->heights[i] = carved_height(self, i, sea_level);
        self->to_water[i] = wg_lower(near.outside[i] < 0 ? 0 : self->sight, self->to_water[i]);
        if (near.outside[i] >= self->margin)
            continue;
        /* Beside a fall the bank may be lower than the water, which must not hang over it. */
        water[i] = near.outside[i] < 0 ? near.level[i]
                                       : wg_lower(near.level[i], wg_higher(ground->heights[i], sea_level));
        flow[2 * i] = (int8_t)near.flow_x[i];
        flow[2 * i + 1] = (int8_t)near.flow_z[i];
        ground->water = water;
        ground->flow = flow;
    }
    return true;
}

bool wg_carve_water(const wg_generator *generator, const wg_grid *grid, wg_ground *ground)
{
    const wg_world *world = generator->world;
    const wg_rivers *rivers = world->terrain.rivers;
    if (!rivers || grid->columns == 0 || grid->rows == 0)
        return true;
    carving self = {.generator = generator, .grid = grid, .extent = wg_grid_extent(grid), .ground = ground};
    self.margin = (float)(2 * world->sample_size);
    self.reach = 1.5F * self.margin + 8;
    self.sight = (float)wg_max(self.reach, rivers->biome ? rivers->bank_width : 0);
    if (!wg_visit_courses(generator, self.extent, grid, self.sight, carve_rivers, &self) ||
        !wg_visit_lakes(generator, grid, self.sight, carve_lake, &self) || generator->arena->failed)
        return false;
    if (!self.near.ragged)
        return true;
    return settle(&self) && (!rivers->biome || wg_paint_banks(generator, grid, self.to_water, ground));
}
