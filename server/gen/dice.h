/* A run of random numbers from one seed. Each stage has its own, so that changing one leaves the others
 * alone. */
#ifndef WG_DICE_H
#define WG_DICE_H

#include "proto/base/hash.h"
#include "server/world/parts.h"

typedef struct wg_dice {
    uint64_t seed;
    uint64_t throws;
} wg_dice;

static inline wg_dice wg_dice_for(uint64_t seed, uint64_t purpose)
{
    return (wg_dice){wg_hash_number(seed, purpose), 0};
}

/* C leaves the order of arguments and initialisers open, so no expression throws twice. */
static inline uint64_t wg_throw(wg_dice *dice)
{
    return wg_hash_number(dice->seed, dice->throws++);
}

static inline bool wg_throw_chance(wg_dice *dice, double chance)
{
    return wg_hash_unit(wg_throw(dice)) < chance;
}

/* Both ends are included. */
static inline int wg_throw_between(wg_dice *dice, int least, int most)
{
    return least + (int)wg_hash_below(wg_throw(dice), (uint32_t)(most - least + 1));
}

static inline int wg_throw_count(wg_dice *dice, wg_range range)
{
    return wg_throw_between(dice, (int)range.min, (int)range.max);
}

static inline double wg_spread(wg_range range, uint64_t hash)
{
    return range.min + (range.max - range.min) * wg_hash_unit(hash);
}

#endif
