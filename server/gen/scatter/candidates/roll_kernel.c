/* Every rule rolls in every cell, and mostly loses. So this is kept free of all else. */
#include "server/gen/scatter/base/slot_lanes.h"
#include "server/gen/scatter/candidates/sweep.h"

static const uint64_t first_factor = 0xbf58476d1ce4e5b9U, second_factor = 0x94d049bb133111ebU;

/* The hash of a row of cells. */
static inline uint64_t row_of(const wg_sweep *sweep, int32_t z)
{
    return wg_hash_number(sweep->seed, (uint32_t)z);
}

static inline uint64_t slot_of(uint64_t row, int32_t x)
{
    uint64_t slot = (row ^ (uint32_t)x) * first_factor;
    return (slot ^ slot >> 32) * second_factor;
}

/* It is written in any case, but counted only if it has won. */
static inline void roll_one(wg_sweep *sweep, uint64_t slot, int32_t x, int32_t z)
{
    sweep->slots[sweep->count] = slot;
    sweep->cells[sweep->count] = (wg_cell_coord){x, z};
    sweep->count += slot <= sweep->highest;
}

#if WG_LANES == 1

/* It branches only if a win is `rare`, which is a constant wherever this is inlined. */
static inline void roll_each(wg_sweep *sweep, wg_cells cells, bool rare)
{
    for (int32_t z = cells.first.z; z <= cells.last.z; z += sweep->every) {
        uint64_t row = row_of(sweep, z);
#pragma GCC unroll 4
        for (int32_t x = cells.first.x; x <= cells.last.x; x += sweep->every)
            if (!rare || __builtin_expect(slot_of(row, x) <= sweep->highest, false))
                roll_one(sweep, slot_of(row, x), x, z);
    }
}

static inline void roll(wg_sweep *sweep, wg_cells cells)
{
    if (sweep->highest < UINT64_MAX / 16)
        roll_each(sweep, cells, true);
    else
        roll_each(sweep, cells, false);
}

#else

/* A band is some rows of cells, with a byte for each vector of them, and a bit for each cell that may have
 * won. */
enum { BAND_ROWS = 24, MOST_VECTORS = 32 };

typedef struct band {
    uint64_t rows[BAND_ROWS];  /* row_of */
    uint64_t terms[BAND_ROWS]; /* what the upper half of that adds to the upper half of the first product */
    uint8_t bytes[BAND_ROWS * MOST_VECTORS + sizeof(uint64_t)];
    uint32_t row_count;
    uint32_t row_shift; /* a row has 2 to this power of the bytes */
} band;

/* The upper half of each slot_of, too low by less than 2^18: of the product of the lower halves it takes only
 * the highest bits. With halves, a vector has twice the lanes. */
static inline wu rough_rolls(const band *self, size_t row, wi xs)
{
    wu start = (wu)xs ^ (uint32_t)self->rows[row];
    __m256i factor = _mm256_set1_epi32((int32_t)(uint32_t)first_factor);
    wl even = (wl)_mm256_mul_epu32((__m256i)start, factor);
    wl odd = (wl)_mm256_mul_epu32((__m256i)((wl)start >> 32), factor);
    wu low = (wu)_mm256_blend_epi32((__m256i)even, (__m256i)(odd << 32), 0xaa);
    wu high = (wu)_mm256_blend_epi32((__m256i)(even >> 32), (__m256i)odd, 0xaa) +
              start * (uint32_t)(first_factor >> 32) + (uint32_t)self->terms[row];
    low ^= high;
    wu carried = (wu)_mm256_mulhi_epu16((__m256i)low,
                                        _mm256_set1_epi32((int32_t)(uint32_t)(second_factor & 0xffff0000U)));
    return low * (uint32_t)(second_factor >> 32) + high * (uint32_t)second_factor + carried;
}

static inline void roll_band_roughly(const wg_sweep *sweep, wg_cells cells, band *self)
{
    for (uint32_t i = 0; i < self->row_count; i += WG_SLOT_LANES) {
        wl_int zs = cells.first.z + ((int32_t)i + (wl_int){0, 1, 2, 3}) * sweep->every;
        wl rows = wl_hash_numbers(sweep->seed + (wl){0}, (wl)_mm256_cvtepu32_epi64((__m128i)zs));
        wl terms = (wl)_mm256_mul_epu32((__m256i)(rows >> 32), (__m256i)(first_factor + (wl){0}));
        memcpy(self->rows + i, &rows, sizeof rows);
        memcpy(self->terms + i, &terms, sizeof terms);
    }
    const uint32_t slack = 1U << 18, highest = (uint32_t)(sweep->highest >> 32) + slack;
    const size_t row_count = self->row_count, stride = (size_t)1 << self->row_shift;
    wi xs = cells.first.x + (wi){0, 1, 2, 3, 4, 5, 6, 7} * sweep->every;
    for (size_t vector = 0; vector < stride; vector++, xs += WG_LANES * sweep->every) {
        unsigned within = wi_bits(xs <= cells.last.x);
        for (size_t row = 0; row < row_count; row++)
            self->bytes[row * stride + vector] =
                within ? (uint8_t)(wi_bits(rough_rolls(self, row, xs) + slack <= highest) & within) : 0;
    }
    memset(self->bytes + row_count * stride, 0, sizeof(uint64_t));
}

/* Only those that may have won are rolled in full. */
static inline void roll_band(wg_sweep *sweep, wg_cells cells, band *self)
{
    roll_band_roughly(sweep, cells, self);
    const uint32_t shift = self->row_shift + 3;
    for (uint32_t at = 0; at < self->row_count << self->row_shift; at += sizeof(uint64_t)) {
        uint64_t bits;
        memcpy(&bits, self->bytes + at, sizeof bits);
        for (; bits != 0; bits &= bits - 1) {
            uint32_t bit = at * 8 + (uint32_t)__builtin_ctzll(bits), row = bit >> shift;
            int32_t x = cells.first.x + (int32_t)(bit - (row << shift)) * sweep->every;
            roll_one(sweep, slot_of(self->rows[row], x), x, cells.first.z + (int32_t)row * sweep->every);
        }
    }
}

static inline void roll_for_few(wg_sweep *sweep, wg_cells cells)
{
    band self; /* too large to zero */
    self.row_shift = 0;
    while ((WG_LANES * sweep->every << self.row_shift) <= cells.last.x - cells.first.x)
        self.row_shift++;
    for (; cells.first.z <= cells.last.z; cells.first.z += BAND_ROWS * sweep->every) {
        int32_t left = (cells.last.z - cells.first.z) / sweep->every + 1;
        self.row_count = (uint32_t)(left < BAND_ROWS ? left : BAND_ROWS);
        roll_band(sweep, cells, &self);
    }
}

/* Writes a whole vector, which starts with the lanes that have a bit. */
static inline void store_chosen(void *to, wl v, unsigned bits)
{
    /* The halves of the lanes to take, for each value of `bits`. */
    static const wi halves[] = {{0, 1},
                                {0, 1},
                                {2, 3},
                                {0, 1, 2, 3},
                                {4, 5},
                                {0, 1, 4, 5},
                                {2, 3, 4, 5},
                                {0, 1, 2, 3, 4, 5},
                                {6, 7},
                                {0, 1, 6, 7},
                                {2, 3, 6, 7},
                                {0, 1, 2, 3, 6, 7},
                                {4, 5, 6, 7},
                                {0, 1, 4, 5, 6, 7},
                                {2, 3, 4, 5, 6, 7},
                                {0, 1, 2, 3, 4, 5, 6, 7}};
    _mm256_storeu_si256(to, _mm256_permutevar8x32_epi32((__m256i)v, (__m256i)halves[bits]));
}

/* Each pair of lanes is a wg_cell_coord. */
static inline void roll_row_for_many(wg_sweep *sweep, wg_cells cells, int32_t z)
{
    uint64_t row = row_of(sweep, z);
    wi step = (wi){1, 0, 1, 0, 1, 0, 1, 0} * (WG_SLOT_LANES * sweep->every);
    wi at = (wi)(wg_pair(cells.first.x, z) + (wl){0}) + (wi){0, 0, 1, 0, 2, 0, 3, 0} * sweep->every;
    for (int32_t x = cells.first.x; x <= cells.last.x; x += WG_SLOT_LANES * sweep->every, at += step) {
        wl slots = (((wl)at & UINT32_MAX) ^ row) * first_factor;
        slots = (slots ^ slots >> 32) * second_factor;
        wl is_beyond = (wl)(at > cells.last.x) << 32;
        unsigned won =
            wh_bits((wh_mask)((wl)(slots > sweep->highest) | is_beyond)) ^ wh_first_bits(WG_SLOT_LANES);
        store_chosen(sweep->slots + sweep->count, slots, won);
        store_chosen(sweep->cells + sweep->count, (wl)at, won);
        sweep->count += (size_t)__builtin_popcount(won);
    }
}

static inline void roll(wg_sweep *sweep, wg_cells cells)
{
    if (sweep->highest < UINT64_MAX / 5 && cells.last.x - cells.first.x < WG_LANES * MOST_VECTORS)
        roll_for_few(sweep, cells);
    else
        for (int32_t z = cells.first.z; z <= cells.last.z; z += sweep->every)
            roll_row_for_many(sweep, cells, z);
}

#endif

void WG_KERNEL(roll)(wg_sweep *shared, const wg_cells *cells)
{
    /* A copy that the stores cannot alias. */
    wg_sweep sweep = *shared;
    roll(&sweep, *cells);
    shared->count = sweep.count;
}
