/* A swath is gone through in strips, each one vector wide, so that what depends on x is worked out once. */
#include "server/gen/base/swaths.h"

#include "proto/base/wide.h"
#include "server/gen/base/kernels.h"

typedef struct strip {
    wf from_x;     /* the piece's start */
    wi is_in;      /* the other lanes are past the swath's last column */
    size_t sample; /* the first of its first row */
} strip;

static inline strip strip_at(const wg_swath *swath, size_t column, double x)
{
    strip found = {.sample = swath->first + column};
    for (size_t lane = 0; lane < WG_LANES; lane++) {
        bool is_in = column + lane < swath->columns;
        found.from_x[lane] = (float)(swath->xs[is_in ? column + lane : column] - x);
        found.is_in[lane] = -(int32_t)is_in;
    }
    return found;
}

static inline wf magnitude(wf v)
{
    return (wf)((wi)v & INT32_MAX);
}

/* As wg_unit_clamp. */
static inline wf unit_clamp(wf v)
{
    return 0.5F * (magnitude(v) - magnitude(v - 1) + 1);
}

/* As wg_segment_distance. */
static inline wf distance_to(const wg_segment *line, wf from_x, float from_z, wf *along)
{
    *along = unit_clamp((from_x * line->dx + from_z * line->dz) * line->per_length_squared);
    wf x = from_x - *along * line->dx, z = from_z - *along * line->dz;
    return wf_sqrt(x * x + z * z);
}

static inline void set_where(wi mask, float *to, wf value)
{
    wf_store(to, wf_pick(mask, value, wf_load(to)));
}

static inline void add_where(wi mask, float *to, wf value)
{
    set_where(mask, to, wf_load(to) + value);
}

/* Both return the lanes that they have changed. */
static inline wi lower_where(wi mask, float *to, wf value)
{
    mask &= value < wf_load(to);
    set_where(mask, to, value);
    return mask;
}

static inline wi raise_where(wi mask, float *to, wf value)
{
    mask &= value > wf_load(to);
    set_where(mask, to, value);
    return mask;
}

static void lower_to_distance(const wg_swath *shared, wg_segment line, float half_width, float *distances)
{
    const wg_swath swath = *shared; /* a copy that the stores cannot alias */
    for (size_t column = 0; column < swath.columns; column += WG_LANES) {
        strip at = strip_at(&swath, column, line.x);
        for (size_t row = 0, i = at.sample; row < swath.rows; row++, i += swath.stride) {
            wf along, distance = distance_to(&line, at.from_x, (float)(swath.zs[row] - line.z), &along);
            lower_where(at.is_in, distances + i, distance - half_width);
        }
    }
}

static void add_floor(const wg_swath *shared, wg_floor_piece piece, wg_floors to)
{
    const wg_swath swath = *shared;
    float per_slope = 1 / (piece.reach - piece.flat);
    for (size_t column = 0; column < swath.columns; column += WG_LANES) {
        strip at = strip_at(&swath, column, piece.line.x);
        for (size_t row = 0, i = at.sample; row < swath.rows; row++, i += swath.stride) {
            wf along;
            wf distance = distance_to(&piece.line, at.from_x, (float)(swath.zs[row] - piece.line.z), &along);
            wf left = (piece.reach - distance) * per_slope;
            /* With nothing left, a lane adds nothing. */
            left = (wf)((wi)unit_clamp(wf_max(left, wf_all(0))) & at.is_in);
            wf spread = distance * distance + to.blur * to.blur;
            wf weight = left * left / (spread * spread);
            wf_store(to.weight + i, wf_load(to.weight + i) + weight);
            wf_store(to.weighted_height + i,
                     wf_load(to.weighted_height + i) + weight * (piece.height + piece.rise * along));
            wf_store(to.hold + i, wf_max(piece.strength * left * left * (2 - left), wf_load(to.hold + i)));
        }
    }
}

static void add_channel(const wg_swath *shared, wg_channel river, wg_waters to)
{
    const wg_swath swath = *shared;
    for (size_t column = 0; column < swath.columns; column += WG_LANES) {
        strip at = strip_at(&swath, column, river.line.x);
        for (size_t row = 0, i = at.sample; row < swath.rows; row++, i += swath.stride) {
            wf along;
            wf distance = distance_to(&river.line, at.from_x, (float)(swath.zs[row] - river.line.z), &along);
            wf width = river.width + river.widening * along;
            wf half_width = width / 2 - wf_load(to.ragged + i) * WG_BANK_BULGE *
                                            unit_clamp((width - river.narrowest) * 0.08F);
            wf outside = distance - half_width;
            wf level = river.level - river.fall * along;
            wf weight = WG_NEARNESS(outside, river.reach, magnitude);
            weight = (weight * weight) * (weight * weight);
            add_where(at.is_in, to.weight + i, weight);
            add_where(at.is_in, to.weighted_rise + i, weight * (level - wf_load(to.heights + i)));
            wf inward = 1 - distance * distance / (half_width * half_width);
            wf pace = 0.5F + 0.25F * (inward + magnitude(inward));
            lower_where(at.is_in & (outside < 0), to.bed + i, level - river.depth * inward);
            wi is_nearest = lower_where(at.is_in, to.outside + i, outside);
            set_where(is_nearest, to.level + i, level);
            set_where(is_nearest, to.flow_x + i, river.flow_x * pace);
            set_where(is_nearest, to.flow_z + i, river.flow_z * pace);
        }
    }
}

static void add_way(const wg_swath *shared, wg_way_piece way, wg_way_banks to)
{
    const wg_swath swath = *shared;
    float steepness = __builtin_fabsf(way.rise) / way.length;
    for (size_t column = 0; column < swath.columns; column += WG_LANES) {
        strip at = strip_at(&swath, column, way.x);
        for (size_t row = 0, i = at.sample; row < swath.rows; row++, i += swath.stride) {
            float from_z = (float)(swath.zs[row] - way.z);
            wf ahead = at.from_x * way.ahead_x + from_z * way.ahead_z;
            wf aside = from_z * way.ahead_x - at.from_x * way.ahead_z;
            wf past = wf_max(wf_max(-ahead, ahead - way.length), wf_all(0));
            wf distance = wf_sqrt(aside * aside + past * past);
            wi is_near = at.is_in & (distance - way.shelf < WG_BANK_REACH - 0.1F);
            wf out = wf_clamp(distance - way.shelf, 0, WG_BANK_REACH - 0.1F), leeway = WG_LEEWAY_AT(out);

            /* Segments are mitred, so that the surface has no step at a bend. */
            aside = wf_clamp(aside, -way.shelf, way.shelf);
            wf run = ahead - aside * way.first_bend;
            wf span = wf_max(way.length - aside * way.both_bends, wf_all(0.01F));
            wf along = wf_clamp(run / span, 0, 1);
            wf y = way.y + (way.rise * along + (way.tilt + way.twist * along) * aside);

            /* Past its ends a sloping segment gives way to the next, or each would leave a rib on a tall
             * bank. */
            wf room = leeway + steepness * wf_min(past, out);
            lower_where(is_near, to.ceiling + i, y + room);
            if (!way.is_on_ground)
                continue;
            raise_where(is_near, to.floor + i, y - room);

            /* Outside a bend two segments are equally near, and the mitre decides. */
            wf outside = distance - way.half_width + 0.01F * magnitude(run - along * span);
            wi is_nearest = lower_where(is_near, to.outside + i, outside);
            set_where(is_nearest, to.y + i, y);
            set_where(is_nearest, to.leeway + i, leeway);
            if (way.is_painted)
                set_where(lower_where(is_near, to.unpainted + i, outside), to.biome + i, wf_all(way.biome));
        }
    }
}

const wg_swath_kernels WG_KERNEL(swaths) = {lower_to_distance, add_floor, add_channel, add_way};
