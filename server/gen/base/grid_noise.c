/* Noise on a tile of a grid, where whole rows share the corners of the lattice. */
#include "server/gen/base/lattice.h"

/* Where the columns or rows of a tile fall on one octave's lattice. */
typedef struct axis {
    int32_t cell[WG_TILE_SIDE + WG_MAX_LANES]; /* find_crossings reads one past the end */
    float within[WG_TILE_SIDE];
    float eased[WG_TILE_SIDE];
} axis;

static void locate(const double *positions, size_t count, double frequency, double phase, axis *out)
{
    size_t i = 0;
    for (; i < count; i += WG_LANES) {
        located at = split(wd_scaled(wd_load(positions + i), wd_all(frequency), wd_all(phase)));
        wf_store(out->cell + i, (wf)at.cell);
        wf_store(out->within + i, at.within);
        wf_store(out->eased + i, at.eased);
    }
    out->cell[i] = 0;
}

/* Noise is made a row at a time, in bands of this many vectors, which is few enough that their sums stay
 * in registers. */
enum { BAND = 8 };

/* Between two lines of the lattice, noise is level + slope * t + (level_change + slope_change * t) * eased.
 */
typedef struct lattice_span {
    wf level, slope, level_change, slope_change;
} lattice_span;

typedef struct octave {
    axis x, z;
    uint32_t seed;
    float strength;
    lattice_span spans[BAND]; /* those that the band's current row lies in */
    lattice_line far[BAND];   /* the lines that end them */
} octave;

typedef struct noise_tile {
    octave octaves[WG_MAX_OCTAVES];
    size_t octave_count, columns, rows;
    uint32_t
        crossings[WG_TILE_SIDE + 1]; /* for each row, a bit for each octave that is in a new span there */
    folding fold;
    wf least, most;
} noise_tile;

/* Lattice cells are mostly many samples wide, so a vector can often keep the corners of the one before. */
static void trace_line(const octave *self, int32_t cell_z, size_t column, size_t vectors, lattice_line *line)
{
    uint32_t z_hash = (uint32_t)cell_z * z_prime + self->seed;
    z_hash ^= z_hash >> 15;
    wf strength = wf_all(self->strength);
    for (const lattice_line *end = line + vectors; line < end;) {
        wu cells = (wu)wf_load(self->x.cell + column);
        corner left = corner_of(cells * x_prime ^ z_hash);
        corner right = corner_of((cells * x_prime + x_prime) ^ z_hash);
        do {
            *line++ = line_between(&left, &right, wf_load(self->x.within + column),
                                   wf_load(self->x.eased + column), strength);
            column += WG_LANES;
        } while (line < end && !wi_any((wu)wf_load(self->x.cell + column) != cells));
    }
}

/* Each line is worked out once: the far line of one span is the near line of the next. */
static void enter_spans(octave *self, size_t row, size_t column, size_t vectors)
{
    int32_t cell = self->z.cell[row];
    if (row == 0 || cell != self->z.cell[row - 1] + 1)
        trace_line(self, cell, column, vectors, self->far);
    lattice_line beyond[BAND];
    trace_line(self, cell + 1, column, vectors, beyond);
    /* Field by field: GCC copies a struct in halves of vectors, and loading one whole then stalls. */
    for (size_t i = 0; i < vectors; i++) {
        lattice_span *span = &self->spans[i];
        span->level = self->far[i].level;
        span->slope = self->far[i].slope;
        span->level_change = beyond[i].level - beyond[i].slope - span->level;
        span->slope_change = beyond[i].slope - span->slope;
        self->far[i].level = beyond[i].level;
        self->far[i].slope = beyond[i].slope;
    }
}

static inline wf octave_at(const octave *self, size_t row, size_t vector)
{
    const lattice_span *span = &self->spans[vector];
    float t = self->z.within[row];
    return span->level + span->slope * t + (span->level_change + span->slope_change * t) * self->z.eased[row];
}

/* `vectors` is a constant wherever this is inlined. */
static inline __attribute__((always_inline)) void fill_band_of(noise_tile *tile, size_t column,
                                                               size_t vectors, float *restrict values)
{
    wf least = tile->least;
    wf most = tile->most;
    for (size_t row = 0; row < tile->rows; row++) {
        for (uint32_t bits = tile->crossings[row]; bits != 0; bits &= bits - 1)
            enter_spans(&tile->octaves[__builtin_ctz(bits)], row, column, vectors);
        wf sums[BAND];
#pragma GCC unroll 8
        for (size_t i = 0; i < vectors; i++)
            sums[i] = octave_at(tile->octaves, row, i);
        for (const octave *next = tile->octaves + 1; next < tile->octaves + tile->octave_count; next++) {
#pragma GCC unroll 8
            for (size_t i = 0; i < vectors; i++)
                sums[i] += octave_at(next, row, i);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < vectors; i++) {
            wf value = spread_evenly(sums[i]);
            least = wf_min(least, value);
            most = wf_max(most, value);
            wf_store(values + row * tile->columns + column + i * WG_LANES, value);
        }
    }
    tile->least = least;
    tile->most = most;
}

static void fill_folded_band(noise_tile *tile, size_t column, size_t vectors, float *restrict values)
{
    for (size_t row = 0; row < tile->rows; row++) {
        for (uint32_t bits = tile->crossings[row]; bits != 0; bits &= bits - 1)
            enter_spans(&tile->octaves[__builtin_ctz(bits)], row, column, vectors);
        for (size_t i = 0; i < vectors; i++) {
            folded_sum total = {.detail = wf_all(1)};
            for (size_t k = 0; k < tile->octave_count; k++)
                add_folded(&tile->fold, k, octave_at(&tile->octaves[k], row, i), &total);
            wf value = finish_folded(&tile->fold, total.sum);
            tile->least = wf_min(tile->least, value);
            tile->most = wf_max(tile->most, value);
            wf_store(values + row * tile->columns + column + i * WG_LANES, value);
        }
    }
}

static void fill_band(noise_tile *tile, size_t column, float *values)
{
    size_t vectors = (tile->columns - column + WG_LANES - 1) / WG_LANES;
    if (tile->fold.style != WG_NOISE_SMOOTH) {
        fill_folded_band(tile, column, vectors < BAND ? vectors : BAND, values);
        return;
    }
    /* Unrolled, this is a copy of the loops for each width. */
#pragma GCC unroll 8
    for (size_t width = 1; width <= BAND; width++)
        if (width == (vectors < BAND ? vectors : BAND))
            fill_band_of(tile, column, width, values);
}

/* The lanes past the end repeat the last position, so they add no new extreme. */
static void pad(const double *positions, size_t count, double *padded)
{
    memcpy(padded, positions, count * sizeof *padded);
    for (size_t i = count; i % WG_LANES != 0; i++)
        padded[i] = positions[count - 1];
}

static void lay_lattices(const wg_styled_noise *styled, const wg_grid *grid, noise_tile *tile)
{
    const wg_noise *noise = &styled->noise;
    double xs[WG_TILE_SIDE], zs[WG_TILE_SIDE];
    pad(grid->xs, grid->columns, xs);
    pad(grid->zs, grid->rows, zs);
    double frequency = 1 / noise->wavelength;
    float strengths[WG_MAX_OCTAVES] = {0};
    weigh_octaves(styled, strengths, &tile->fold);
    size_t i = 0;
    do {
        uint64_t seed = wg_hash_number(noise->seed, i);
        octave *self = &tile->octaves[i];
        locate(xs, grid->columns, frequency, x_phase_of(seed), &self->x);
        locate(zs, grid->rows, frequency, z_phase_of(seed), &self->z);
        self->seed = (uint32_t)seed;
        self->strength = strengths[i];
        frequency *= 2;
    } while (++i < tile->octave_count);
}

static void find_crossings(noise_tile *tile)
{
    tile->crossings[0] = (1U << tile->octave_count) - 1;
    for (size_t row = 1; row < tile->rows; row += WG_LANES) {
        wi bits = {0};
        for (size_t i = 0; i < tile->octave_count; i++) {
            const int32_t *cell = tile->octaves[i].z.cell + row;
            bits |= ((wi)wf_load(cell) != (wi)wf_load(cell - 1)) & (int32_t)(1U << i);
        }
        wf_store(tile->crossings + row, (wf)bits);
    }
}

/* ---- Noise at a few points, such as one quad or a building's site. A row would leave most lanes idle, so
 * here each lane is an octave. The operations are the same, and so are the bits. ---- */

enum { FEW_SIDE = 3 };

typedef struct octave_lanes {
    double frequency[WG_LANES], x_phase[WG_LANES], z_phase[WG_LANES];
    wu seed;
    wf strength;
} octave_lanes;

/* Adds `count` octaves to each of the grid's sums. */
static void add_octaves(const octave_lanes *self, size_t count, const wg_grid *grid, float *sums)
{
    located xs[FEW_SIDE];
    wd frequency = wd_load(self->frequency);
    for (size_t column = 0; column < grid->columns; column++)
        xs[column] = split(wd_scaled(wd_all(grid->xs[column]), frequency, wd_load(self->x_phase)));
    corner corners[4] = {0};
    wi known_x = {0}, known_z = {0};
    for (size_t row = 0; row < grid->rows; row++) {
        located z = split(wd_scaled(wd_all(grid->zs[row]), frequency, wd_load(self->z_phase)));
        for (size_t column = 0; column < grid->columns; column++, sums++) {
            const located *x = &xs[column];
            if (row + column == 0 || wi_any((x->cell != known_x) | (z.cell != known_z))) {
                known_x = x->cell;
                known_z = z.cell;
                wu hashes[4];
                hash_corners(x->cell, z.cell, self->seed, hashes);
                for (size_t i = 0; i < 4; i++)
                    corners[i] = corner_from(mix_again(hashes[i]));
            }
            wf value = octave_between(corners, x, &z, self->strength);
            float sum = *sums;
            for (size_t lane = 0; lane < count; lane++)
                sum += value[lane];
            *sums = sum;
        }
    }
}

static wg_bounds noise_at_few(const wg_noise *noise, float reach, const wg_grid *grid, float *values)
{
    float sums[FEW_SIDE * FEW_SIDE] = {0};
    double frequency = 1 / noise->wavelength;
    double strength = first_strength(noise) / reach;
    for (size_t i = 0; i < (size_t)noise->octaves;) {
        octave_lanes lanes = {0};
        size_t count = 0;
        for (; count < WG_LANES && i < (size_t)noise->octaves; count++, i++) {
            uint64_t seed = wg_hash_number(noise->seed, i);
            lanes.frequency[count] = frequency;
            lanes.x_phase[count] = x_phase_of(seed);
            lanes.z_phase[count] = z_phase_of(seed);
            lanes.seed[count] = (uint32_t)seed;
            lanes.strength[count] = (float)strength;
            frequency *= 2;
            strength *= noise->gain;
        }
        add_octaves(&lanes, count, grid, sums);
    }
    wg_bounds bounds = {1, 0};
    size_t count = grid->columns * grid->rows;
    for (size_t i = 0; i < count; i++) {
        values[i] = spread_evenly(wf_all(sums[i]))[0];
        bounds.min = values[i] < bounds.min ? values[i] : bounds.min;
        bounds.max = values[i] > bounds.max ? values[i] : bounds.max;
    }
    wf_store(values + count, wf_all(values[0]));
    return bounds;
}

wg_bounds WG_KERNEL(noise)(const wg_styled_noise *styled, const wg_grid *grid, float *values)
{
    const wg_noise *noise = &styled->noise;
    if (grid->columns <= FEW_SIDE && grid->rows <= FEW_SIDE && styled->style == WG_NOISE_SMOOTH)
        return noise_at_few(noise, styled->reach, grid, values);
    noise_tile tile; /* far too large to zero */
    tile.octave_count = (size_t)noise->octaves;
    tile.columns = grid->columns;
    tile.rows = grid->rows;
    tile.least = wf_all(1);
    tile.most = wf_all(0);
    lay_lattices(styled, grid, &tile);
    find_crossings(&tile);
    /* Last band first: what spills past a row's end lands at the start of the next, to be overwritten. */
    const size_t width = (size_t)BAND * WG_LANES;
    for (size_t band = (grid->columns + width - 1) / width; band-- > 0;)
        fill_band(&tile, band * width, values);
    wf_store(values + grid->rows * grid->columns, wf_all(values[0]));
    return bounds_of_lanes(tile.least, tile.most);
}
