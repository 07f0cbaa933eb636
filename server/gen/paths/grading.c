#include "server/gen/paths/grading.h"

#include "server/gen/base/float_rows.h"
#include "server/gen/regions/banks.h"
#include "server/gen/regions/lattice.h"

typedef struct grading {
    const wg_generator *generator;
    wg_grid grid;                 /* the window */
    WG_LIST(wg_way_piece) pieces; /* those within WG_BANK_REACH */
    wg_way_banks near;            /* made when the first is needed */
} grading;

double wg_grading_reach(const wg_world *world)
{
    return wg_shelf_of(world, 0) + WG_BANK_REACH;
}

static bool prepare(grading *self)
{
    wg_arena *arena = self->generator->arena;
    size_t count = self->grid.columns * self->grid.rows;
    if (!self->near.floor && !arena->failed)
        self->near = (wg_way_banks){wg_filled(arena, count, -INFINITY),  wg_filled(arena, count, INFINITY),
                                    wg_filled(arena, count, INFINITY),   wg_filled(arena, count, 0),
                                    wg_filled(arena, count, INFINITY),   wg_filled(arena, count, INFINITY),
                                    wg_filled(arena, count, WG_NO_BIOME)};
    return !arena->failed;
}

static void list_segment(grading *self, const wg_way *way, const wg_way_point *from, double shelf)
{
    const wg_way_point *to = from + 1;
    wg_xz start = wg_way_xz(from), ahead = wg_direction(start, wg_way_xz(to));
    float length = (float)wg_xz_distance(start, wg_way_xz(to));
    if (length == 0)
        return;
    wg_way_piece piece = {
        .x = start.x,
        .z = start.z,
        .ahead_x = (float)ahead.x,
        .ahead_z = (float)ahead.z,
        .length = length,
        .y = (float)from->y,
        .rise = (float)(to->y - from->y),
        .tilt = from->tilt,
        .twist = to->tilt - from->tilt,
        .first_bend = from->bend,
        .both_bends = from->bend + to->bend,
        .shelf = (float)shelf,
        .half_width = (float)(way->width / 2),
        .biome = way->biome_id,
        .is_on_ground = !from->is_bridged,
        .is_painted = way->biome_id != WG_NO_BIOME,
    };
    wg_way_piece *pieces =
        wg_arena_grow(self->generator->arena, self->pieces.items, self->pieces.count, sizeof piece);
    if (!pieces)
        return;
    pieces[self->pieces.count++] = piece;
    self->pieces.items = pieces;
}

static bool spans_meet(double a, double b, double min, double max)
{
    return wg_max(a, b) >= min && wg_min(a, b) <= max;
}

/* Lists the segments whose shelves may be within `reach` of the grid. */
static void list_pieces(grading *self, const wg_ways *ways, double reach)
{
    wg_rect extent = wg_grid_extent(&self->grid);
    wg_rect near = wg_rect_grown(extent, wg_grading_reach(self->generator->world));
    for (const wg_way *way = ways->items; way < ways->items + ways->count; way++) {
        if (way->is_tube || !wg_rects_meet(&way->bounds, &near))
            continue;
        double shelf = wg_shelf_of(self->generator->world, way->width);
        wg_rect rect = wg_rect_grown(extent, shelf + reach);
        for (const wg_way_point *at = way->points; at + 1 < way->points + way->count; at++)
            if (spans_meet(at->x, at[1].x, rect.min_x, rect.max_x) &&
                spans_meet(at->z, at[1].z, rect.min_z, rect.max_z))
                list_segment(self, way, at, shelf);
    }
}

/* To at least the samples within `reach` of their shelves. */
static void add_pieces(grading *self, double reach)
{
    for (const wg_way_piece *piece = self->pieces.items; piece < self->pieces.items + self->pieces.count;
         piece++) {
        wg_segment line = {piece->x, piece->z, piece->ahead_x * piece->length, piece->ahead_z * piece->length,
                           0};
        wg_swath swath;
        if (wg_swath_on(&self->grid, wg_segment_bounds(&line, piece->shelf + reach), &swath) && prepare(self))
            self->generator->kernels->swaths->add_way(&swath, *piece, self->near);
    }
}

const float *wg_shelf_heights(const wg_generator *generator, const wg_ways *ways, const wg_grid *grid)
{
    grading self = {generator, .grid = *grid};
    list_pieces(&self, ways, 1);
    add_pieces(&self, 1);
    return prepare(&self) ? self.near.y : NULL;
}

/* In metres: a bank's brow and foot are rounded over this much at most, and over a quarter of the room
 * between the floor and the ceiling. */
static const double most_rounding = 1;

/* How far from their shelves the pieces can matter. Beyond that, their banks leave more room than the whole
 * range of the ground and the ways, and than any rounding of it. On gentle land that saves most of the work.
 */
static double reach_needed(const grading *self, const float *heights, size_t stride)
{
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t row = 0; row < self->grid.rows; row++, heights += stride) {
        for (size_t column = 0; column < self->grid.columns; column++) {
            lowest = wg_lower(heights[column], lowest);
            highest = wg_higher(heights[column], highest);
        }
    }
    for (const wg_way_piece *piece = self->pieces.items; piece < self->pieces.items + self->pieces.count;
         piece++) {
        float sway = (fabsf(piece->tilt) + fabsf(piece->twist)) * piece->shelf;
        lowest = wg_lower(piece->y + wg_lower(piece->rise, 0) - sway, lowest);
        highest = wg_higher(piece->y + wg_higher(piece->rise, 0) + sway, highest);
    }
    float reach = 1;
    while (reach < WG_BANK_REACH && WG_LEEWAY_AT(reach) < highest - lowest + 4 * most_rounding + 0.5)
        reach++;
    return reach;
}

static double graded_height(const wg_way_banks *near, size_t own, double height)
{
    double floor = near->floor[own], ceiling = near->ceiling[own];
    if (floor > ceiling)
        floor = ceiling = (floor + ceiling) / 2;
    /* The brow and the foot of a bank are rounded. */
    double rounding = wg_min((ceiling - floor) / 4, most_rounding) + 1e-6;
    height += wg_soft_positive(floor - height, rounding) - wg_soft_positive(height - ceiling, rounding);
    return wg_clamp(height, near->y[own] - near->leeway[own], near->y[own] + near->leeway[own]);
}

/* The sample is `own` in the window, and `i` in the ground. */
static void settle(const grading *self, size_t own, wg_ground *ground, size_t i)
{
    const wg_way_banks *near = &self->near;
    float water = ground->water ? ground->water[i] : WG_NO_WATER;
    bool is_offshore =
        near->leeway[own] > 0 && ground->heights[i] < self->generator->world->terrain.sea_level;
    if (near->ceiling[own] == INFINITY || water > ground->heights[i] || is_offshore)
        return;
    ground->heights[i] = (float)wg_max(graded_height(near, own, ground->heights[i]), water);
    double cover = wg_clamp(0.65 - near->unpainted[own] / self->generator->world->sample_size, 0, 1);
    if (255 * cover >= 1)
        wg_paint_sample(ground, i, (uint8_t)near->biome[own], (unsigned)(255 * cover));
}

bool wg_grade_window(const wg_generator *generator, const wg_ways *ways, const wg_grid *grid,
                     wg_grid_window window, wg_ground *ground)
{
    if (ways->count == 0 || wg_window_is_empty(window) || !ground->heights)
        return true;
    grading self = {generator,
                    .grid = {grid->xs + window.first_column, grid->zs + window.first_row,
                             window.end_column - window.first_column, window.end_row - window.first_row}};
    list_pieces(&self, ways, WG_BANK_REACH);
    const float *heights = ground->heights + window.first_row * grid->columns + window.first_column;
    if (self.pieces.count > 0)
        add_pieces(&self, reach_needed(&self, heights, grid->columns));
    if (generator->arena->failed)
        return false;
    for (size_t row = window.first_row, own = 0; self.near.floor && row < window.end_row; row++)
        for (size_t column = window.first_column; column < window.end_column; column++)
            settle(&self, own++, ground, row * grid->columns + column);
    return true;
}

bool wg_grade_ways(const wg_generator *generator, const wg_ways *ways, const wg_grid *grid, wg_ground *ground)
{
    return wg_grade_window(generator, ways, grid, (wg_grid_window){0, grid->columns, 0, grid->rows}, ground);
}
