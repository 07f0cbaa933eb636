/* Hashes that are the same on every machine. Stored worlds depend on their exact values. */
#ifndef WG_HASH_H
#define WG_HASH_H

#include <stddef.h>
#include <stdint.h>

/* A bijection in which every input bit reaches every output bit: the finaliser of SplitMix64. */
static inline uint64_t wg_mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* Extends `hash` with one more number. */
static inline uint64_t wg_hash_number(uint64_t hash, uint64_t number)
{
    return wg_mix(hash + (number + 1) * 0x9e3779b97f4a7c15U);
}

static inline uint64_t wg_pair(int32_t x, int32_t z)
{
    return (uint64_t)(uint32_t)z << 32 | (uint32_t)x;
}

/* In [0, 1). */
static inline double wg_hash_unit(uint64_t hash)
{
    return (double)(int64_t)(hash >> 11) * 0x1p-53;
}

/* In [0, count). */
static inline uint32_t wg_hash_below(uint64_t hash, uint32_t count)
{
    return (uint32_t)((hash >> 32) * count >> 32);
}

uint64_t wg_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t wg_hash_text(uint64_t hash, const char *text);

#endif
