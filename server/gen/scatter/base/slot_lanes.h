/* Vectors with a slot in each lane, for the kernels that roll, land and pose them. Each function gives the
 * bits of the plain one that it names. Include it before any other header of vectors. */
#ifndef WG_SLOT_LANES_H
#define WG_SLOT_LANES_H

/* SSE2 and NEON cannot multiply lanes of 64 bits, so they take one slot at a time. */
#if WG_LANES == 4
#undef WG_LANES
#define WG_LANES 1
#endif

#include "server/gen/base/kernels.h"
#include "server/gen/base/wide_doubles.h"

enum { WG_SLOT_LANES = WG_HALF_LANES };

/* As many lanes as a `wh` has doubles: of hashes, of signed and unsigned 32-bit integers, and of floats. */
typedef uint64_t wl __attribute__((vector_size(WG_SLOT_LANES * 8)));
typedef int32_t wl_int __attribute__((vector_size(WG_SLOT_LANES * 4)));
typedef uint32_t wl_word __attribute__((vector_size(WG_SLOT_LANES * 4)));
typedef float wl_float __attribute__((vector_size(WG_SLOT_LANES * 4)));

/* A vector of `type`: with WG_GATHER, of one member of the first few items, as `->slot` or `.x`; with
 * WG_LOOK_UP, likewise of the items whose indices are in the vector `at`. The member may be left empty. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#if WG_LANES == 1
#define WG_GATHER(type, items, member) ((type){(items)[0] member})
#define WG_LOOK_UP(type, items, at, member) ((type){(items)[(at)[0]] member})
#else
#define WG_GATHER(type, items, member) \
    ((type){(items)[0] member, (items)[1] member, (items)[2] member, (items)[3] member})
#define WG_LOOK_UP(type, items, at, member)                                            \
    ((type){(items)[(at)[0]] member, (items)[(at)[1]] member, (items)[(at)[2]] member, \
            (items)[(at)[3]] member})
#endif
// NOLINTEND(bugprone-macro-parentheses)

static inline wl wl_load(const void *from)
{
    wl v;
    memcpy(&v, from, sizeof v);
    return v;
}

/* wh_bits gives a bit for each lane in which a comparison holds. wl_store_across writes each lane's four
 * numbers together, `stride` bytes after those of the lane before. */

#if WG_LANES == 1

static inline unsigned wh_bits(wh_mask holds)
{
    return holds[0] & 1;
}
static inline wh wh_pick(wh_mask holds, wh yes, wh no)
{
    return holds[0] ? yes : no;
}
static inline wh wh_floor(wh v)
{
    return (wh){wg_floor(v[0])};
}
static inline wh wh_from_ints(wl_int v)
{
    return (wh){v[0]};
}
static inline wh wh_from_floats(wl_float v)
{
    return (wh){v[0]};
}
static inline void wl_store_across(void *to, size_t stride, const wl_int four[4])
{
    (void)stride;
    memcpy(to, (int32_t[]){four[0][0], four[1][0], four[2][0], four[3][0]}, 4 * sizeof(int32_t));
}

#else

static inline unsigned wh_bits(wh_mask holds)
{
    return (unsigned)_mm256_movemask_pd((wh)holds);
}
static inline wh wh_pick(wh_mask holds, wh yes, wh no)
{
    return _mm256_blendv_pd(no, yes, (wh)holds);
}
static inline wh wh_floor(wh v)
{
    return _mm256_floor_pd(v);
}
static inline wh wh_from_ints(wl_int v)
{
    return _mm256_cvtepi32_pd((__m128i)v);
}
static inline wh wh_from_floats(wl_float v)
{
    return _mm256_cvtps_pd(v);
}
static inline void wl_store_across(void *to, size_t stride, const wl_int four[4])
{
    __m128 a = (__m128)four[0], b = (__m128)four[1], c = (__m128)four[2], d = (__m128)four[3];
    _MM_TRANSPOSE4_PS(a, b, c, d);
    memcpy(to, &a, sizeof a);
    memcpy((char *)to + stride, &b, sizeof b);
    memcpy((char *)to + 2 * stride, &c, sizeof c);
    memcpy((char *)to + 3 * stride, &d, sizeof d);
}

#endif

/* A bit for each of the first `count` lanes. */
static inline unsigned wh_first_bits(size_t count)
{
    return (1U << (count < WG_SLOT_LANES ? count : WG_SLOT_LANES)) - 1;
}

/* wg_hash_number. */
static inline wl wl_hash_numbers(wl hashes, wl numbers)
{
    wl x = hashes + (numbers + 1) * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static inline wl wl_hash_number(wl hashes, uint64_t number)
{
    return wl_hash_numbers(hashes, number + (wl){0});
}

/* Numbers under 2^52, times `unit`, which is a power of two. They are set as the fraction of a double. */
static inline wh wl_times(wl numbers, double unit)
{
    return (wh)(numbers | (wl)wh_all(unit * 0x1p52)) - unit * 0x1p52;
}

/* wg_hash_unit. */
static inline wh wl_hash_unit(wl hash)
{
    return wl_times(hash >> 32, 0x1p-32) + wl_times(hash & 0xfffff800U, 0x1p-64);
}

/* wg_nearest. */
static inline wh wh_nearest(wh v)
{
    return v + 0x1.8p52 - 0x1.8p52;
}

/* wg_vec3. */
typedef struct wh_vec3 {
    wh x, y, z;
} wh_vec3;

/* wg_vec3_unit. */
static inline wh_vec3 wh_vec3_unit(wh_vec3 v)
{
    wh factor = 1 / wh_sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    return (wh_vec3){v.x * factor, v.y * factor, v.z * factor};
}

#endif
