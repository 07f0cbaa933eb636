#include "server/gen/regions/shores.h"

#include "server/gen/base/float_rows.h"
#include "server/gen/regions/drainage.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/terrain/land.h"

/* A tile has distances at the middle of each of its cells, and of a ring of cells around it. */
enum { CELLS = 32, SIDE = CELLS + 2 };

typedef struct lake {
    float level;
    float outside[SIDE * SIDE];
} lake;

typedef struct wg_shore_tile {
    size_t count;
    lake lakes[]; /* from the lowest */
} wg_shore_tile;

static double cell_size(const wg_rivers *rivers)
{
    return wg_max(8, floor(rivers->spacing / 10));
}

double wg_shore_reach(const wg_rivers *rivers)
{
    return wg_max(WG_WATER_DISTANCE_MAX + 6, rivers->spacing);
}

/* A tile and all around it that is within reach. */
typedef struct survey {
    const wg_generator *generator;
    const wg_rivers *rivers;
    wg_node_reader drains;
    wg_node_box box; /* the nodes that bear on it */
    wg_grid grid;
    wg_grid own; /* the tile's part of that */
    size_t margin;
    /* Distances to nodes and the ways between them: of this lake, not of it, and of other lakes. */
    float *to_wet, *to_dry, *to_other;
    float *above;      /* negative in the lake */
    wg_rect near_lake; /* has every cell that the lake touches. `above` is known only here */
} survey;

/* In spacings: every point has a node this near, and a lake ends this near to one of its own. */
static const double node_reach = 1.4;

/* A lake ends within this share of the way to another. */
static const double share_of_gap = 0.7;

static wg_rect overlap_of(const wg_rect *a, const wg_rect *b)
{
    return (wg_rect){wg_max(a->min_x, b->min_x), wg_max(a->min_z, b->min_z), wg_min(a->max_x, b->max_x),
                     wg_min(a->max_z, b->max_z)};
}

static void lower_to_distance(const survey *self, wg_segment segment, float *distances)
{
    wg_rect bounds = wg_segment_bounds(&segment, node_reach * self->rivers->spacing);
    const wg_rect *known = &self->near_lake;
    if (!wg_rects_meet(&bounds, known))
        return;
    bounds = overlap_of(&bounds, known);
    wg_swath swath;
    if (wg_swath_on(&self->grid, bounds, &swath))
        self->generator->kernels->swaths->lower_to_distance(&swath, segment, 0, distances);
}

static bool is_in_lake(survey *self, wg_lattice_node node, float level)
{
    const wg_node_drainage *drain = wg_drain_at(&self->drains, node);
    return drain->cover == WG_IN_LAKE && drain->level == level;
}

/* The part of a survey that is near one lake, with a cell more all round. */
typedef struct lakeside {
    wg_grid grid;
    const float *land;
    const float *bays; /* a noise */
} lakeside;

/* Of the land above a lake's shore, but changed so that the shore has bays, and stays where it may be. The
 * cell is `i` in the survey, and `own` in the lakeside. */
static float height_above(const survey *self, size_t i, const lakeside *side, size_t own, float shore)
{
    const float *land = side->land + own;
    double rise_x = land[1] - land[-1];
    double rise_z = land[side->grid.columns] - *(land - side->grid.columns);
    float bay = side->bays[own];
    double spacing = self->rivers->spacing;
    double slope = sqrt(rise_x * rise_x + rise_z * rise_z) / (2 * cell_size(self->rivers));
    double above = *land - shore + slope * spacing * (0.6 - bay);
    double dryness = self->to_wet[i] / wg_max(self->to_wet[i] + self->to_dry[i], 1e-3);
    above = wg_clamp(above, (dryness - 0.42 - 0.26 * bay) * spacing, (dryness - 0.2 - 0.15 * bay) * spacing);
    return (float)wg_max(above, self->to_wet[i] - share_of_gap * self->to_other[i]);
}

/* How far from a lake's nodes, and the ways between them, a cell that it touches may have a corner. */
static double water_reach(const wg_rivers *rivers)
{
    return share_of_gap * node_reach * rivers->spacing + 2 * cell_size(rivers);
}

/* From a node to the next downstream, if both are in the lake or neither is; or else just the node. */
static wg_segment way_from(survey *self, wg_lattice_node node, float level)
{
    wg_lattice_node next = wg_node_beside(node, wg_drain_at(&self->drains, node)->way);
    wg_xz from = wg_node_position(self->rivers, node);
    bool is_alike = is_in_lake(self, node, level) == is_in_lake(self, next, level);
    wg_xz to = is_alike ? wg_node_position(self->rivers, next) : from;
    return wg_segment_from(from.x, from.z, to.x, to.z);
}

/* Sets `near_lake`, and returns the height of the lake's shore. */
static float bound_lake(survey *self, float level)
{
    float shore = level;
    wg_rect extent = wg_grid_extent(&self->grid);
    self->near_lake = (wg_rect){INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (wg_lattice_node node = self->box.first; node.row <= self->box.last.row; node.row++) {
        for (node.column = self->box.first.column; node.column <= self->box.last.column; node.column++) {
            if (!is_in_lake(self, node, level))
                continue;
            shore = wg_drain_at(&self->drains, node)->shore;
            wg_segment way = way_from(self, node, level);
            wg_rect bounds = wg_segment_bounds(&way, water_reach(self->rivers));
            if (wg_rects_meet(&bounds, &extent))
                self->near_lake = wg_rect_union(&self->near_lake, &bounds);
        }
    }
    return shore;
}

/* Sets `above` in a window, which leaves out the grid's outermost cells. */
static void survey_lakeside(survey *self, wg_grid_window window, float shore)
{
    lakeside side = {.grid = {self->grid.xs + window.first_column - 1, self->grid.zs + window.first_row - 1,
                              window.end_column - window.first_column + 2,
                              window.end_row - window.first_row + 2}};
    wg_noise bays = {
        .wavelength = 1.6 * self->rivers->spacing, .octaves = 3, .gain = 0.5, .seed = self->rivers->seed + 3};
    wg_ground land;
    side.bays = wg_even_noise(self->generator, &bays, &side.grid);
    if (!side.bays || !wg_land_sample(self->generator, &side.grid, &land))
        return;
    side.land = land.heights;
    double reach = water_reach(self->rivers);
    for (size_t row = 1; row + 1 < side.grid.rows; row++) {
        size_t i = (window.first_row + row - 1) * self->grid.columns + window.first_column;
        for (size_t column = 1; column + 1 < side.grid.columns; column++, i++)
            if (self->to_wet[i] < reach)
                self->above[i] = height_above(self, i, &side, row * side.grid.columns + column, shore);
    }
}

/* Returns the part of the grid outside which all is dry. */
static wg_grid_window find_water(survey *self, float level)
{
    float shore = bound_lake(self, level);
    for (size_t i = 0; i < self->grid.columns * self->grid.rows; i++)
        self->to_wet[i] = self->to_dry[i] = self->to_other[i] = self->above[i] =
            (float)(node_reach * self->rivers->spacing);
    /* The outermost cells are out of the tile's reach, and serve only for their neighbours' slopes. */
    wg_rect inner = wg_rect_grown(wg_grid_extent(&self->grid), -cell_size(self->rivers) / 2);
    wg_grid_window window = wg_window_on(&self->grid, overlap_of(&self->near_lake, &inner));
    if (wg_window_is_empty(window))
        return (wg_grid_window){0};
    for (wg_lattice_node node = self->box.first; node.row <= self->box.last.row; node.row++) {
        for (node.column = self->box.first.column; node.column <= self->box.last.column; node.column++) {
            bool is_wet = is_in_lake(self, node, level);
            wg_segment way = way_from(self, node, level);
            lower_to_distance(self, way, is_wet ? self->to_wet : self->to_dry);
            if (!is_wet && wg_drain_at(&self->drains, node)->cover == WG_IN_LAKE)
                lower_to_distance(self, wg_segment_from(way.x, way.z, way.x, way.z), self->to_other);
        }
    }
    survey_lakeside(self, window, shore);
    return window;
}

/* Marching squares: the shore crosses the sides of a cell whose corners are not all wet or all dry. */
static void measure_from_cell(const survey *self, size_t column, size_t row, float *outside)
{
    const size_t columns[] = {column, column + 1, column + 1, column, column};
    const size_t rows[] = {row, row, row + 1, row + 1, row};
    wg_xz crossings[4];
    size_t count = 0;
    for (size_t i = 0; i < 4; i++) {
        double from = self->above[rows[i] * self->grid.columns + columns[i]];
        double to = self->above[rows[i + 1] * self->grid.columns + columns[i + 1]];
        if ((from < 0) == (to < 0))
            continue;
        const double *xs = self->grid.xs, *zs = self->grid.zs;
        double along = from / (from - to);
        crossings[count++] = (wg_xz){xs[columns[i]] + (xs[columns[i + 1]] - xs[columns[i]]) * along,
                                     zs[rows[i]] + (zs[rows[i + 1]] - zs[rows[i]]) * along};
    }
    for (const wg_xz *at = crossings; at + 1 < crossings + count; at += 2) {
        wg_segment piece = wg_segment_from(at->x, at->z, at[1].x, at[1].z);
        wg_rect bounds = wg_segment_bounds(&piece, wg_shore_reach(self->rivers));
        wg_swath swath;
        if (wg_swath_on(&self->own, bounds, &swath))
            self->generator->kernels->swaths->lower_to_distance(&swath, piece, 0, outside);
    }
}

static bool has_shore_in_cell(const survey *self, size_t column, size_t row)
{
    const float *near = self->above + row * self->grid.columns + column, *far = near + self->grid.columns;
    return ((near[0] < 0) + (near[1] < 0) + (far[0] < 0) + (far[1] < 0)) % 4 != 0;
}

/* False if the lake is out of reach of the whole tile. */
static bool measure_lake(survey *self, lake *out)
{
    wg_grid_window window = find_water(self, out->level);
    float reach = (float)wg_shore_reach(self->rivers), outside[SIDE * SIDE + WG_MAX_LANES];
    for (size_t i = 0; i < WG_COUNT(outside); i++)
        outside[i] = reach;
    for (size_t row = window.first_row; row + 1 < window.end_row; row++)
        for (size_t column = window.first_column; column + 1 < window.end_column; column++)
            if (has_shore_in_cell(self, column, row))
                measure_from_cell(self, column, row, outside);
    bool is_near = false;
    for (size_t row = 0, i = 0; row < SIDE; row++) {
        const float *above = self->above + (row + self->margin) * self->grid.columns + self->margin;
        for (size_t column = 0; column < SIDE; column++, i++) {
            out->outside[i] = above[column] < 0 ? -outside[i] : outside[i];
            is_near |= out->outside[i] < reach;
        }
    }
    return is_near;
}

/* The lowest level of a lake in the box that is above `floor`, or infinity. */
static float next_level(survey *self, wg_node_box box, float floor)
{
    float level = INFINITY;
    for (int32_t row = box.first.row; row <= box.last.row; row++) {
        for (int32_t column = box.first.column; column <= box.last.column; column++) {
            const wg_node_drainage *drain = wg_drain_at(&self->drains, (wg_lattice_node){column, row});
            if (drain->cover == WG_IN_LAKE && drain->level > floor && drain->level < level)
                level = drain->level;
        }
    }
    return level;
}

static bool make_room(survey *self)
{
    wg_arena *arena = self->generator->arena;
    size_t count = self->grid.columns * self->grid.rows;
    self->to_wet = wg_filled(arena, count, 0);
    self->to_dry = wg_filled(arena, count, 0);
    self->to_other = wg_filled(arena, count, 0);
    self->above = WG_ARRAY(arena, float, count);
    return !arena->failed;
}

static const void *build_tile(const wg_region_work *work)
{
    const wg_generator *generator = work->generator;
    const wg_rivers *rivers = generator->world->terrain.rivers;
    double size = cell_size(rivers);
    int32_t margin = wg_floor(wg_shore_reach(rivers) / size) + 3;
    size_t side = SIDE + 2 * (size_t)margin;
    survey self = {.generator = generator,
                   .rivers = rivers,
                   .drains = wg_drain_reader(generator),
                   .margin = (size_t)margin};
    self.grid =
        (wg_grid){wg_grid_positions(generator->arena, size / 2, work->at.x * CELLS - 1 - margin, size, side),
                  wg_grid_positions(generator->arena, size / 2, work->at.z * CELLS - 1 - margin, size, side),
                  side, side};
    if (generator->arena->failed)
        return NULL;
    self.own = (wg_grid){self.grid.xs + margin, self.grid.zs + margin, SIDE, SIDE};
    wg_node_box near =
        wg_nodes_in(rivers, wg_rect_grown(wg_grid_extent(&self.grid), node_reach * rivers->spacing));
    self.box =
        (wg_node_box){{near.first.column - 1, near.first.row - 1}, {near.last.column + 1, near.last.row + 1}};
    size_t count = 0;
    for (float level = -INFINITY; (level = next_level(&self, near, level)) < INFINITY;)
        count++;
    wg_shore_tile *tile = wg_arena_zeroed(generator->arena, 1, sizeof *tile + count * sizeof(lake));
    if (!tile || (count > 0 && !make_room(&self)))
        return NULL;
    for (float level = -INFINITY; count > 0; count--) {
        tile->lakes[tile->count].level = level = next_level(&self, near, level);
        tile->count += measure_lake(&self, &tile->lakes[tile->count]);
    }
    return wg_region_copy(work, tile, 1, sizeof *tile + tile->count * sizeof(lake));
}

static const wg_shore_tile *tile_at(const wg_generator *generator, int32_t x, int32_t z)
{
    static const wg_region_kind kind = {.build = build_tile};
    return wg_region(generator, &kind, (wg_region_at){x, z, 0});
}

/* Along one axis: a position's tile, the first of the three distances around it there, and their weights in
 * a quadratic B-spline. */
typedef struct taps {
    int32_t tile;
    size_t first;
    float weights[3];
} taps;

static taps taps_at(double position, double size)
{
    int32_t cell = wg_floor(position / size);
    int32_t own = cell & (CELLS - 1);
    float t = (float)(position / size - cell);
    return (taps){
        (cell - own) / CELLS, (size_t)own, {0.5F * (1 - t) * (1 - t), 0.5F + t * (1 - t), 0.5F * t * t}};
}

static float interpolate(const lake *from, const taps *x, const taps *z)
{
    float sum = 0;
    for (size_t row = 0; row < 3; row++) {
        const float *line = from->outside + (z->first + row) * SIDE + x->first;
        sum +=
            z->weights[row] * (x->weights[0] * line[0] + x->weights[1] * line[1] + x->weights[2] * line[2]);
    }
    return sum;
}

static bool comes_within(const lake *from, const taps *xs, const taps *zs, const wg_grid_window *window,
                         double reach)
{
    for (size_t row = zs[window->first_row].first; row < zs[window->end_row - 1].first + 3; row++)
        for (size_t column = xs[window->first_column].first; column < xs[window->end_column - 1].first + 3;
             column++)
            if (from->outside[row * SIDE + column] < reach + 1)
                return true;
    return false;
}

static taps *taps_along(wg_arena *arena, const double *positions, size_t count, double size)
{
    taps *all = WG_ARRAY(arena, taps, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = taps_at(positions[i], size);
    return all;
}

/* The end of the run from `first` that is in one tile, and at most a kernel's tile long. */
static size_t end_of_run(const taps *all, size_t first, size_t count)
{
    size_t end = first + 1;
    while (end < count && end < first + WG_TILE_SIDE && all[end].tile == all[first].tile)
        end++;
    return end;
}

bool wg_visit_lakes(const wg_generator *generator, const wg_grid *grid, double reach, wg_lake_visitor *visit,
                    void *context)
{
    double size = cell_size(generator->world->terrain.rivers);
    const taps *xs = taps_along(generator->arena, grid->xs, grid->columns, size);
    const taps *zs = taps_along(generator->arena, grid->zs, grid->rows, size);
    if (!xs || !zs)
        return false;
    float outside[WG_TILE_SIDE * WG_TILE_SIDE];
    for (wg_grid_window window = {0}; window.end_row < grid->rows;) {
        window = (wg_grid_window){0, 0, window.end_row, end_of_run(zs, window.end_row, grid->rows)};
        while (window.end_column < grid->columns) {
            window.first_column = window.end_column;
            window.end_column = end_of_run(xs, window.first_column, grid->columns);
            const wg_shore_tile *tile =
                tile_at(generator, xs[window.first_column].tile, zs[window.first_row].tile);
            if (!tile)
                return false;
            for (const lake *from = tile->lakes; from < tile->lakes + tile->count; from++) {
                if (!comes_within(from, xs, zs, &window, reach))
                    continue;
                float *out = outside;
                for (size_t row = window.first_row; row < window.end_row; row++)
                    for (size_t column = window.first_column; column < window.end_column; column++)
                        *out++ = interpolate(from, &xs[column], &zs[row]);
                visit(context, from->level, &window, outside);
            }
        }
    }
    return true;
}

float wg_outside_lakes(wg_shore_reader *reader, double x, double z)
{
    const wg_rivers *rivers = reader->generator->world->terrain.rivers;
    taps along_x = taps_at(x, cell_size(rivers));
    taps along_z = taps_at(z, cell_size(rivers));
    if (!reader->tile || reader->x != along_x.tile || reader->z != along_z.tile)
        *reader = (wg_shore_reader){reader->generator, along_x.tile, along_z.tile,
                                    tile_at(reader->generator, along_x.tile, along_z.tile)};
    double least = wg_shore_reach(rivers);
    for (size_t i = 0; reader->tile && i < reader->tile->count; i++)
        least = wg_min(least, interpolate(&reader->tile->lakes[i], &along_x, &along_z));
    return (float)least;
}
