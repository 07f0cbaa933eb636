#include "tests/sim/model/earth.h"

static int32_t steps_at(const field *self, int32_t x, int32_t z)
{
    bool within = x >= -FIELD_REACH && x < FIELD_REACH && z >= -FIELD_REACH && z < FIELD_REACH;
    return within ? self->steps[z + FIELD_REACH][x + FIELD_REACH] : 0;
}

static double distance_beyond(const wg_outline *outline, double x, double z)
{
    double dx = x - wg_clamp(x, outline->min_x, outline->max_x);
    double dz = z - wg_clamp(z, outline->min_z, outline->max_z);
    return sqrt(dx * dx + dz * dz) - outline->radius;
}

static double height_in_steps(const field *offsets, definition *under, int32_t x, int32_t z)
{
    return (double)definition_sample(under, x, z) * WG_POSITION_STEPS + steps_at(offsets, x, z);
}

/* The height, in steps, that the brush would give a sample at its full strength. */
static double goal_of(const wg_brush *brush, const field *offsets, definition *under, int32_t x, int32_t z)
{
    double height = height_in_steps(offsets, under, x, z), smooth = 0;
    for (int32_t dz = -1; dz <= 1; dz++)
        for (int32_t dx = -1; dx <= 1; dx++)
            smooth += height_in_steps(offsets, under, x + dx, z + dz) * (dx ? 1 : 2) * (dz ? 1 : 2) / 16;
    const double goals[] = {[WG_RAISE] = height + brush->level * WG_POSITION_STEPS,
                            [WG_FLATTEN] = brush->level * WG_POSITION_STEPS,
                            [WG_SMOOTH] = smooth,
                            [WG_RESET] = height - steps_at(offsets, x, z)};
    return goals[brush->mode];
}

field field_of_brush(const wg_brush *brush, const field *offsets, definition *under)
{
    field moves = {0};
    for (int32_t z = -FIELD_REACH; z < FIELD_REACH; z++) {
        for (int32_t x = -FIELD_REACH; x < FIELD_REACH; x++) {
            double beyond = distance_beyond(&brush->outline, x * SAMPLE_M, z * SAMPLE_M);
            if (beyond > brush->falloff)
                continue;
            double t = beyond > 0 ? 1 - beyond / brush->falloff : 1;
            double whole = goal_of(brush, offsets, under, x, z) - height_in_steps(offsets, under, x, z);
            moves.steps[z + FIELD_REACH][x + FIELD_REACH] =
                (int32_t)wg_nearest(whole * (t * t * (3 - 2 * t)));
        }
    }
    return moves;
}

void field_add(field *self, const field *more, int sign)
{
    for (size_t z = 0; z < WG_COUNT(self->steps); z++)
        for (size_t x = 0; x < WG_COUNT(self->steps); x++)
            self->steps[z][x] += sign * more->steps[z][x];
}

bool fields_overlap(const field *a, const field *b)
{
    for (size_t z = 0; z < WG_COUNT(a->steps); z++)
        for (size_t x = 0; x < WG_COUNT(a->steps); x++)
            if (a->steps[z][x] != 0 && b->steps[z][x] != 0)
                return true;
    return false;
}

double field_lift(const field *self, const double position[3])
{
    int32_t x = (int32_t)floor(position[0] / SAMPLE_M), z = (int32_t)floor(position[2] / SAMPLE_M);
    double u = position[0] / SAMPLE_M - x, v = position[2] / SAMPLE_M - z;
    double steps = steps_at(self, x, z) * (1 - wg_max(u, v)) + steps_at(self, x + 1, z + 1) * wg_min(u, v) +
                   (u >= v ? steps_at(self, x + 1, z) : steps_at(self, x, z + 1)) * fabs(u - v);
    return wg_nearest(steps) / WG_POSITION_STEPS;
}

float field_height(const field *self, definition *under, int32_t x, int32_t z)
{
    return (float)(height_in_steps(self, under, x, z) / WG_POSITION_STEPS);
}

bool fields_differ_in(const field *a, const field *b, const definition *under, wg_chunk_coord at)
{
    int32_t side = under->chunk_size / SAMPLE_M;
    for (int32_t row = -1; row <= side + 1; row++) {
        int32_t apron = row >= 0 && row <= side;
        for (int32_t x = at.x * side - apron; x <= (at.x + 1) * side + apron; x++)
            if (steps_at(a, x, at.z * side + row) != steps_at(b, x, at.z * side + row))
                return true;
    }
    return false;
}

bool outline_holds(const wg_outline *outline, const double position[3])
{
    return distance_beyond(outline, position[0], position[2]) <= 0;
}

bool earth_is_cleared(const earth *self, const double position[3])
{
    for (const clearing *one = self->clearings; one < self->clearings + self->clearing_count; one++)
        if (!one->lifted && outline_holds(&one->outline, position))
            return true;
    return false;
}
