/* A set of biomes, such as those that a rule appears in. */
#ifndef WG_BIOME_SET_H
#define WG_BIOME_SET_H

#include <stdbool.h>
#include <stdint.h>

/* A bit for each biome id. */
typedef struct wg_biome_set {
    uint64_t bits[4];
} wg_biome_set;

#define WG_EVERY_BIOME                                     \
    {                                                      \
        {                                                  \
            UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX \
        }                                                  \
    }

static inline bool wg_biome_set_has(const wg_biome_set *set, uint8_t id)
{
    return set->bits[id >> 6] >> (id & 63) & 1;
}

static inline void wg_biome_set_add(wg_biome_set *set, uint8_t id)
{
    set->bits[id >> 6] |= UINT64_C(1) << (id & 63);
}

static inline bool wg_biome_set_is_all(const wg_biome_set *set)
{
    return (set->bits[0] & set->bits[1] & set->bits[2] & set->bits[3]) == UINT64_MAX;
}

static inline bool wg_biome_sets_meet(const wg_biome_set *a, const wg_biome_set *b)
{
    return (a->bits[0] & b->bits[0]) | (a->bits[1] & b->bits[1]) | (a->bits[2] & b->bits[2]) |
           (a->bits[3] & b->bits[3]);
}

#endif
