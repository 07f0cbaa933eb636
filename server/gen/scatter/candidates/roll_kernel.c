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

/* The upper half of each slot_of, too low by less than 2^18: of the product of the lower halves it takes only
 * the highest bits. With halves, a vector has twice the lanes. */
static inline wu rough_rolls(uint64_t row, wi xs)
{
    wu start = (wu)xs ^ (uint32_t)row;
    __m256i factor = _mm256_set1_epi32((int32_t)(uint32_t)first_factor);
    wl even = (wl)_mm256_mul_epu32((__m256i)start, factor);
    wl odd = (wl)_mm256_mul_epu32((__m256i)((wl)start >> 32), factor);
    wu low = (wu)_mm256_blend_epi32((__m256i)even, (__m256i)(odd << 32), 0xaa);
    wu high = (wu)_mm256_blend_epi32((__m256i)(even >> 32), (__m256i)odd, 0xaa) +
              start * (uint32_t)(first_factor >> 32) + (uint32_t)((row >> 32) * first_factor);
    low ^= high;
    wu carried = (wu)_mm256_mulhi_epu16((__m256i)low,
                                        _mm256_set1_epi32((int32_t)(uint32_t)(second_factor & 0xffff0000U)));
    return low * (uint32_t)(second_factor >> 32) + high * (uint32_t)second_factor + carried;
}

/* The cells of one vector. */
typedef struct stretch {
    uint64_t row;
    wg_cell_coord first;
} stretch;

/* `bits` has a byte for each stretch. */
static inline void roll_chosen(wg_sweep *sweep, const stretch *stretches, uint64_t bits)
{
    for (; bits != 0; bits &= bits - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(bits);
        const stretch *own = &stretches[bit / WG_LANES];
        int32_t x = own->first.x + (int32_t)(bit % WG_LANES) * sweep->every;
        roll_one(sweep, slot_of(own->row, x), x, own->first.z);
    }
}

/* Only those that may have won are rolled in full. They are collected 64 cells at a time, to spare branches.
 */
static inline void roll_for_few(wg_sweep *sweep, wg_cells cells)
{
    const uint32_t slack = 1U << 18, highest = (uint32_t)(sweep->highest >> 32) + slack;
    const int32_t step = WG_LANES * sweep->every;
    const wi first_xs = cells.first.x + (wi){0, 1, 2, 3, 4, 5, 6, 7} * sweep->every;
    stretch stretches[64 / WG_LANES];
    size_t count = 0;
    uint64_t bits = 0;
    for (int32_t z = cells.first.z; z <= cells.last.z; z += sweep->every) {
        uint64_t row = row_of(sweep, z);
        wi xs = first_xs;
        for (int32_t x = cells.first.x; x <= cells.last.x; x += step, xs += step) {
            wi may_win = (rough_rolls(row, xs) + slack <= highest) & ~(xs > cells.last.x);
            bits |= (uint64_t)wi_bits(may_win) << WG_LANES * count;
            stretches[count++] = (stretch){row, {x, z}};
            if (count == WG_COUNT(stretches)) {
                roll_chosen(sweep, stretches, bits);
                bits = count = 0;
            }
        }
    }
    roll_chosen(sweep, stretches, bits);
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
    if (sweep->highest < UINT64_MAX / 5)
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
