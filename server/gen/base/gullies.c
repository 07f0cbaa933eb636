/* Each octave is a pattern of stripes that run downhill, blended from the nearest anchors of a jittered
 * lattice. The next octave runs down the sides of those stripes, so gullies branch, and it fades out on their
 * crests and floors, so those carry on. */
#include "server/gen/base/kernels.h"

#include "proto/base/hash.h"
#include "proto/base/wide.h"

enum { MOST_OCTAVES = 8, ANCHORS = 9 };

/* Metres between the finest ridges that nodes 8 m apart can show. */
static const double finest_size = 24;

/* Where a column or row falls on one octave's lattice. */
typedef struct place {
    uint32_t cell;
    float within; /* from the cell's centre: -0.5 to 0.5 */
} place;

/* One octave, under a strip of WG_LANES columns. Its rows mostly share their anchors with the row before. */
typedef struct strip {
    wu cell_x;
    wf within_x;
    place z;
    struct anchor {
        wf dx;      /* from it to the column */
        wf stray_z; /* from its cell's centre */
        wf turns;   /* its own phase */
    } anchors[ANCHORS];
} strip;

typedef struct octave {
    double frequency, shift_x, shift_z;
    uint32_t seed;
    float depth; /* metres from the middle to a crest, on a slope of 1 */
} octave;

/* A point on the unit circle, or nearer the centre where stripes fork. */
typedef struct phase {
    wf cosine, sine;
} phase;

static inline wf magnitude(wf v)
{
    return (wf)((wi)v & INT32_MAX);
}

/* Two parabolas, for `turns` from -0.5 to 0.5. */
static inline wf sine_of(wf turns)
{
    return turns * (8 - 16 * magnitude(turns));
}

/* Less the nearest whole number: adding 1.5 × 2^23 rounds a float to that. */
static inline wf wrapped(wf turns)
{
    return turns - ((turns + 12582912.0F) - 12582912.0F);
}

static inline wf eased(wf t)
{
    return t * (2 - t);
}

/* An anchor reaches 1.25 cells and strays by up to 0.25 from its cell's centre, so nine are enough. Each has
 * a phase of its own, or some directions would be deeper. */
static void find_anchors(strip *self, uint32_t seed)
{
    struct anchor *anchor = self->anchors;
    for (int row = -1; row <= 1; row++) {
        uint32_t z_hash = (self->z.cell + (uint32_t)row) * 0x85ebca77U + seed;
        z_hash ^= z_hash >> 15;
        for (int column = -1; column <= 1; column++, anchor++) {
            wu hash = (self->cell_x + (uint32_t)column) * 0x9e3779b1U ^ z_hash;
            hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
            hash = (hash ^ hash >> 13) * 0x297a2d39U;
            hash ^= hash >> 16;
            anchor->dx = self->within_x - (float)column - wf_from((wi)hash >> 22) * 0x1p-11F;
            anchor->stray_z = wf_from((wi)(hash << 10) >> 22) * 0x1p-11F;
            anchor->turns = wf_from((wi)(hash & 0xfff)) * 0x1p-12F;
        }
    }
}

/* `across` is a unit vector, along which there is one stripe to a cell. */
static inline phase stripes(const strip *self, wf across_x, wf across_z)
{
    wf cosine = {0}, sine = {0}, total = {0};
    const struct anchor *anchor = self->anchors;
    for (int row = -1; row <= 1; row++) {
        for (int column = -1; column <= 1; column++, anchor++) {
            wf dx = anchor->dx, dz = self->z.within - (float)row - anchor->stray_z;
            wf weight = wf_max(1 - 0.64F * (dx * dx + dz * dz), wf_all(0));
            weight = weight * weight * weight;
            wf turns = wrapped(dx * across_x + dz * across_z + anchor->turns);
            cosine += weight * sine_of(0.25F - magnitude(turns));
            sine += weight * sine_of(turns);
            total += weight;
        }
    }
    wf scale = 1 / wf_sqrt(cosine * cosine + sine * sine + 0.3F * total * total);
    return (phase){cosine * scale, sine * scale};
}

static wf erode(const wg_gully_task *task, size_t at, const octave *octaves, size_t count,
                const strip *strips)
{
    wf rise_x = wf_load(task->rise_x + at), rise_z = wf_load(task->rise_z + at);
    wf around2 = wf_load(task->steepness + at);
    wf around = wf_sqrt(around2);
    /* Level land has no gullies, and those of a cliff are no deeper than a mountainside's. */
    wf steepness = around2 / ((around + 0.04F) * wf_sqrt(1 + 2 * around2));
    /* The land's own crests and floors, where there is no downhill, count as those of an octave before the
     * first. */
    wf bulge = wf_load(task->bulge + at) * (float)(30 / task->erosion->size);
    wf crest = bulge / wf_sqrt(bulge * bulge + around2 + 1e-6F); /* from -1 on a floor to 1 on a crest */
    wf slope = wf_sqrt(rise_x * rise_x + rise_z * rise_z);
    wf open = eased(wf_min(slope / (around + 1e-6F), wf_all(1))); /* how much say the next octave has */
    wf offset = {0};
    for (size_t i = 0; i < count; i++) {
        wf inverse = 1 / wf_sqrt(rise_x * rise_x + rise_z * rise_z + 1e-12F);
        wf across_x = 0 - rise_z * inverse;
        wf across_z = rise_x * inverse;
        phase wave = stripes(&strips[i], across_x, across_z);
        /* Straighter flanks than a cosine's make a V of each floor and crest. */
        wf shape = wave.cosine * (1 - 0.3F * magnitude(wave.sine));
        crest += (shape - crest) * open;
        offset += crest * octaves[i].depth;
        wf turn = wave.sine * open * around * 1.15F;
        rise_x -= across_x * turn;
        rise_z -= across_z * turn;
        /* A crest that finer gullies could not notch at all would be a smooth fin. */
        open = eased(open) * (0.4F + 0.6F * magnitude(wave.sine));
    }
    return offset * steepness;
}

static size_t lay_octaves(const wg_erosion *erosion, octave *octaves)
{
    size_t count = 0;
    double size = erosion->size;
    double depth = 0.26 * size * erosion->strength;
    do {
        uint64_t seed = wg_hash_number(erosion->seed, count);
        octaves[count++] = (octave){.frequency = 1 / size,
                                    .shift_x = (double)(seed >> 48) / 65536,
                                    .shift_z = (double)(seed >> 32 & 0xffff) / 65536,
                                    .seed = (uint32_t)seed,
                                    .depth = (float)depth};
        size /= 2;
        depth *= 0.44;
    } while (count < MOST_OCTAVES && size >= finest_size);
    return count;
}

/* Doubles hold the position until it is split, so distant land loses nothing. */
static inline place locate(double position)
{
    int32_t cell = wg_floor(position);
    return (place){(uint32_t)cell, (float)(position - cell - 0.5)};
}

/* Up to WG_LANES columns, from `first`. */
static void erode_strip(const wg_gully_task *task, const octave *octaves, size_t count, size_t first)
{
    size_t width = task->columns - first < WG_LANES ? task->columns - first : WG_LANES;
    strip strips[MOST_OCTAVES];
    for (size_t i = 0; i < count; i++) {
        for (size_t lane = 0; lane < WG_LANES; lane++) {
            place x = locate(task->xs[first + (lane < width ? lane : 0)] * octaves[i].frequency +
                             octaves[i].shift_x);
            strips[i].cell_x[lane] = x.cell;
            strips[i].within_x[lane] = x.within;
        }
    }
    for (size_t row = 0; row < task->rows; row++) {
        for (size_t i = 0; i < count; i++) {
            place z = locate(task->zs[row] * octaves[i].frequency + octaves[i].shift_z);
            bool has_moved = row == 0 || z.cell != strips[i].z.cell;
            strips[i].z = z;
            if (has_moved)
                find_anchors(&strips[i], octaves[i].seed);
        }
        size_t at = row * task->columns + first;
        wf offsets = erode(task, at, octaves, count, strips);
        memcpy(task->offsets + at, &offsets, width * sizeof(float));
    }
}

void WG_KERNEL(gullies)(const wg_gully_task *task)
{
    octave octaves[MOST_OCTAVES];
    size_t count = lay_octaves(task->erosion, octaves);
    for (size_t first = 0; first < task->columns; first += WG_LANES)
        erode_strip(task, octaves, count, first);
}
