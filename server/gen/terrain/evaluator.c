#include "server/gen/terrain/evaluator.h"

#include "server/gen/terrain/painted.h"
#include "server/gen/terrain/step_range.h"

#include <assert.h>
#include <string.h>

/* One step, in the current tile. */
typedef struct step_state {
    wg_values values;
    wg_range range; /* holds them all. It may be found without them */
    uint16_t uses_left;
    bool known, has_range;
} step_state;

/* The start of a buffer that is not in use. */
typedef union spare {
    union spare *next;
    double first_value;
} spare;

struct wg_evaluator {
    const wg_kernels *kernels;
    wg_arena *arena;
    const wg_formula *formula;
    size_t capacity;
    spare *spares; /* the last to be given back is the first to be taken, while it is still in the cache */
    float *floats; /* what a kernel writes before it is widened; NULL until it is needed */

    wg_point_set tile;
    size_t count;
    bool uses_ranges; /* the tile is a grid, and large enough for them to pay */
    const wg_givens *givens;
    size_t first;
    step_state states[];
};

wg_evaluator *wg_evaluator_make(const wg_generator *generator, const wg_formula *formula, size_t capacity)
{
    wg_evaluator *self =
        wg_arena_zeroed(generator->arena, 1, sizeof *self + formula->step_count * sizeof *self->states);
    if (self) {
        self->kernels = generator->kernels;
        self->arena = generator->arena;
        self->formula = formula;
        self->capacity = capacity;
    }
    return self;
}

/* NULL if memory runs out. Buffers start on a cache line, so that no vector lies across two. */
static double *take_buffer(wg_evaluator *self)
{
    enum { LINE = 64 };
    spare *buffer = self->spares;
    if (buffer) {
        self->spares = buffer->next;
        return &buffer->first_value;
    }
    char *bytes = wg_arena_alloc(self->arena, (self->capacity + WG_MAX_LANES) * sizeof(double) + LINE, 1);
    if (!bytes)
        return NULL;
    double *values = (void *)(bytes + -(uintptr_t)bytes % LINE);
    /* Kernels also work on the lanes past the last sample. */
    memset(values + self->count, 0, (self->capacity - self->count + WG_MAX_LANES) * sizeof *values);
    return values;
}

static void give_back(wg_evaluator *self, double *values)
{
    spare *buffer = (void *)values;
    if (buffer) {
        buffer->next = self->spares;
        self->spares = buffer;
    }
}

void wg_evaluator_start(wg_evaluator *self, const wg_point_set *tile, const wg_givens *givens, size_t first)
{
    self->tile = *tile;
    self->count = wg_point_set_size(tile);
    self->uses_ranges = !tile->scattered && self->count >= 128;
    self->givens = givens;
    self->first = first;
    assert(self->count > 0 && self->count <= self->capacity);
    for (size_t i = 0; i < self->formula->step_count; i++) {
        give_back(self, self->states[i].values.each);
        self->states[i] = (step_state){.range = WG_ANY_VALUE, .uses_left = self->formula->steps[i].uses};
    }
}

static void release(wg_evaluator *self, size_t index);

static void release_operands(wg_evaluator *self, const wg_step *step)
{
    for (size_t i = 0; i < wg_step_operand_count(step->kind); i++)
        release(self, step->operands[i]);
}

/* Ends one use of a step. If that was the last and nothing needed it, it will not need its operands. */
static void release(wg_evaluator *self, size_t index)
{
    step_state *state = &self->states[index];
    assert(state->uses_left > 0);
    if (--state->uses_left > 0)
        return;
    give_back(self, state->values.each);
    state->values.each = NULL;
    if (!state->known)
        release_operands(self, &self->formula->steps[index]);
}

static void work_out(wg_evaluator *self, size_t index);

static inline wg_values values_of(wg_evaluator *self, size_t index)
{
    if (!self->states[index].known)
        work_out(self, index);
    return self->states[index].values;
}

/* A step's values, with one for each sample even if they are all the same. NULL if memory runs out. */
static const double *each_value_of(wg_evaluator *self, size_t index)
{
    wg_values values = values_of(self, index);
    if (values.each)
        return values.each;
    double *each = self->states[index].values.each = take_buffer(self);
    for (size_t i = 0; each && i < self->count; i++)
        each[i] = values.all;
    return each;
}

/* Where a step of noise, cells or a picture looks. The samples stay a grid only if `keep_grid`, and only if
 * the formula has not moved them. False if memory runs out. */
static bool find_places(wg_evaluator *self, const wg_step *step, bool keep_grid, wg_point_set *places)
{
    const wg_step *steps = self->formula->steps;
    *places = self->tile;
    if (steps[step->operands[0]].kind == WG_STEP_X && steps[step->operands[1]].kind == WG_STEP_Z &&
        (keep_grid || self->tile.scattered))
        return true;
    wg_points points = {each_value_of(self, step->operands[0]), each_value_of(self, step->operands[1]),
                        self->count};
    *places = wg_point_set_of_points(&points);
    return points.xs && points.zs;
}

/* Noise or cells. Returns their bounds, or those of all 0..1 where finding them would take another pass. */
static wg_bounds draw_pattern(wg_evaluator *self, const wg_step *step, const wg_point_set *places,
                              float *values)
{
    if (!places->scattered)
        return self->kernels->noise(step->noise, &places->grid, values);
    wg_points points = {places->grid.xs, places->grid.zs, self->count};
    if (step->kind == WG_STEP_NOISE)
        self->kernels->noise_at_points(step->noise, &points, values);
    else
        self->kernels->cells(step->cells, &points, values);
    return (wg_bounds){0, 1};
}

static void write_positions(const wg_point_set *tile, bool along_x, double *out)
{
    const wg_grid *grid = &tile->grid;
    for (size_t row = 0; row < grid->rows; row++, out += grid->columns) {
        if (along_x || tile->scattered) {
            memcpy(out, along_x ? grid->xs : grid->zs, grid->columns * sizeof *out);
            continue;
        }
        double z = grid->zs[row];
        for (size_t column = 0; column < grid->columns; column++)
            out[column] = z;
    }
}

static wg_values read_input(wg_evaluator *self, const wg_step *step)
{
    double *out = take_buffer(self);
    if (out && (step->kind == WG_STEP_X || step->kind == WG_STEP_Z)) {
        write_positions(&self->tile, step->kind == WG_STEP_X, out);
    } else if (out) {
        assert(self->givens);
        const float *given = step->kind == WG_STEP_BIOME ? self->givens->biomes[step->index]
                                                         : self->givens->values[step->index];
        for (size_t i = 0; i < self->count; i++)
            out[i] = wg_held_finite(given[self->first + i]);
    }
    return (wg_values){out, 0};
}

/* For noise and cells it sets `range` too. */
static wg_values look_up(wg_evaluator *self, const wg_step *step, wg_range *range)
{
    wg_point_set places;
    double *out = find_places(self, step, step->kind != WG_STEP_CELLS, &places) ? take_buffer(self) : NULL;
    if (!self->floats)
        self->floats = WG_ARRAY(self->arena, float, self->capacity + WG_MAX_LANES);
    if (!out || !self->floats)
        return (wg_values){0};
    if (step->kind == WG_STEP_PICTURE) {
        wg_picture_values(step->picture, &places, out);
    } else if (step->kind != WG_STEP_PRESENCE) {
        wg_bounds bounds = draw_pattern(self, step, &places, self->floats);
        *range = wg_range_scaled((wg_range){bounds.min, bounds.max}, step);
        self->kernels->widen(step, self->floats, self->count, out);
    } else if (!wg_picture_presence(step->picture, &places, out)) {
        give_back(self, out);
        out = NULL;
    }
    return (wg_values){out, 0};
}

static wg_values follow_curve(wg_evaluator *self, const wg_step *step)
{
    wg_values in = values_of(self, step->operands[0]);
    wg_values out = {in.each ? take_buffer(self) : NULL, 0};
    if (out.each)
        self->kernels->spline(step->spline, in.each, self->count, out.each);
    else
        self->kernels->spline(step->spline, &in.all, 1, &out.all);
    return out;
}

static bool is_all(wg_values values, double number)
{
    return !values.each && values.all == number;
}

static wg_range range_of_positions(const double *positions, size_t count)
{
    wg_range range = {positions[0], positions[0]};
    for (size_t i = 1; i < count; i++)
        range = (wg_range){wg_min(range.min, positions[i]), wg_max(range.max, positions[i])};
    return range;
}

static wg_range range_of(wg_evaluator *self, size_t index);

/* It draws no noise that `calculate` would not. */
static wg_range range_of_arithmetic(wg_evaluator *self, const wg_step *step)
{
    wg_range a = range_of(self, step->operands[0]);
    if (step->kind == WG_STEP_MULTIPLY && wg_range_holds(a, 0) &&
        is_all(values_of(self, step->operands[0]), 0))
        return (wg_range){step->shift, step->shift};
    return wg_range_calculated(
        step, a, wg_step_operand_count(step->kind) == 2 ? range_of(self, step->operands[1]) : a);
}

/* Across one tile a formula is often level, or has one side of a minimum throughout. Ranges show that before
 * its arithmetic has been done for each sample. */
static wg_range range_of(wg_evaluator *self, size_t index)
{
    step_state *state = &self->states[index];
    const wg_step *step = &self->formula->steps[index];
    const wg_grid *grid = &self->tile.grid;
    if (state->has_range || !self->uses_ranges)
        return state->range;
    if (step->kind == WG_STEP_X)
        state->range = range_of_positions(grid->xs, grid->columns);
    else if (step->kind == WG_STEP_Z)
        state->range = range_of_positions(grid->zs, grid->rows);
    else if (wg_step_is_arithmetic(step->kind))
        state->range = range_of_arithmetic(self, step);
    else
        values_of(self, index);
    state->has_range = true;
    return state->range;
}

/* One that a minimum or a maximum never takes is not worked out. */
static wg_values operand_of(wg_evaluator *self, const wg_step *step, size_t which)
{
    wg_range own = self->states[step->operands[which]].range;
    if (step->kind == WG_STEP_MIN && own.min > self->states[step->operands[!which]].range.max)
        return (wg_values){NULL, own.min};
    if (step->kind == WG_STEP_MAX && own.max < self->states[step->operands[!which]].range.min)
        return (wg_values){NULL, own.max};
    return values_of(self, step->operands[which]);
}

static wg_values calculate(wg_evaluator *self, const wg_step *step, wg_range range)
{
    if (range.min == range.max)
        return (wg_values){NULL, range.min};
    bool multiplies = step->kind == WG_STEP_MULTIPLY;
    wg_values a = operand_of(self, step, 0);
    bool needs_b = wg_step_operand_count(step->kind) == 2 && !(multiplies && is_all(a, 0));
    wg_values b = needs_b ? operand_of(self, step, 1) : (wg_values){0};
    if (multiplies && is_all(b, 0))
        return (wg_values){NULL, step->shift};
    if (!a.each && !b.each)
        return (wg_values){NULL,
                           wg_step_scaled(wg_calculate(step->kind, a.all, b.all), step->scale, step->shift)};
    double *out = take_buffer(self);
    bool may_overflow = wg_max(-range.min, range.max) >= WG_LARGEST_VALUE;
    if (out)
        self->kernels->calculate(step, a, b, may_overflow, self->count, out);
    return (wg_values){out, 0};
}

/* Turns values that are all the same into one. */
static wg_values levelled(wg_evaluator *self, wg_values values)
{
    double *each = values.each;
    if (!each || memcmp(each, each + 1, (self->count - 1) * sizeof *each) != 0)
        return values;
    double all = each[0];
    give_back(self, each);
    return (wg_values){NULL, all};
}

static void work_out(wg_evaluator *self, size_t index)
{
    step_state *state = &self->states[index];
    const wg_step *step = &self->formula->steps[index];
    wg_values values = step->kind == WG_STEP_NUMBER             ? (wg_values){NULL, step->number}
                       : wg_step_operand_count(step->kind) == 0 ? read_input(self, step)
                       : wg_step_is_arithmetic(step->kind)      ? calculate(self, step, range_of(self, index))
                       : step->kind == WG_STEP_CURVE            ? follow_curve(self, step)
                                                                : look_up(self, step, &state->range);
    state->values = wg_step_levels_off(step->kind) ? levelled(self, values) : values;
    if (!state->values.each)
        state->range = (wg_range){state->values.all, state->values.all};
    state->known = true;
    release_operands(self, step);
}

wg_bounds wg_evaluator_result(wg_evaluator *self, size_t result, wg_bounds limits, float *values)
{
    size_t index = self->formula->results[result];
    const wg_step *step = &self->formula->steps[index];
    wg_point_set places;
    /* Noise that nothing else uses need not pass through doubles. */
    if (step->kind == WG_STEP_NOISE && step->uses == 1 && step->scale == 1 && step->shift == 0)
        return find_places(self, step, true, &places) ? draw_pattern(self, step, &places, values) : limits;
    const double *each = each_value_of(self, index);
    return each ? self->kernels->narrow(each, self->count, limits, values) : limits;
}
