#include "server/gen/structures/windows.h"

#include "proto/space/geometry.h"

#include <assert.h>
#include <string.h>

enum { ALIGNMENT_ATTEMPTS = 16 };

static int count_of(const uint8_t *slots, int length, wg_kind kind)
{
    int count = 0;
    for (int i = 0; i < length; i++)
        count += slots[i] == kind;
    return count;
}

/* Whether the two slots before `at`, going by `step`, are both `kind`. */
static bool follows_two(const uint8_t *slots, int length, int at, int step, wg_kind kind)
{
    return at - 2 * step >= 0 && at - 2 * step < length && slots[at - step] == kind &&
           slots[at - 2 * step] == kind;
}

static void place_streak(const wg_windows *windows, wg_dice *dice, uint8_t *slots, int length)
{
    for (int i = 0; i < length; i++) {
        double chance =
            follows_two(slots, length, i, 1, WG_WALL) ? windows->chance * windows->boost : windows->chance;
        if (wg_throw_chance(dice, chance) && slots[i] == WG_WALL &&
            !follows_two(slots, length, i, 1, WG_WINDOW))
            slots[i] = WG_WINDOW;
    }
}

/* Tossing a coin for each slot uses up a small quota near the start, so half of all facades are walked
 * from the other end. */
static void place_quota(wg_dice *dice, uint8_t *slots, int length, int count)
{
    int free = count_of(slots, length, WG_WALL);
    int step = wg_throw_chance(dice, 0.5) ? 1 : -1;
    for (int i = step > 0 ? 0 : length - 1; count > 0; i += step) {
        if (slots[i] != WG_WALL)
            continue;
        bool coin = wg_throw_chance(dice, 0.5);
        bool wanted = follows_two(slots, length, i, step, WG_WALL) ||
                      (coin && !follows_two(slots, length, i, step, WG_WINDOW));
        if (count == free-- || wanted) {
            slots[i] = WG_WINDOW;
            count--;
        }
    }
}

/* The most windows that fit from `from` on without three in a row, after `run` of them. Taking every slot
 * that is allowed gives the most. */
static int capacity(const uint8_t *slots, int length, int from, int run)
{
    int most = 0;
    for (int i = from; i < length; i++) {
        run = slots[i] == WG_WALL && run < 2 ? run + 1 : 0;
        most += run > 0;
    }
    return most;
}

static void place_balanced(wg_dice *dice, uint8_t *slots, int length, int count)
{
    bool possible = count <= capacity(slots, length, 0, 0);
    int free = count_of(slots, length, WG_WALL);
    for (int i = 0, run = 0; count > 0; i++) {
        bool window = slots[i] == WG_WALL && wg_throw_between(dice, 1, free--) <= count;
        if (possible && slots[i] == WG_WALL)
            window = run < 2 && (window || count > capacity(slots, length, i + 1, 0));
        if (window)
            slots[i] = WG_WINDOW;
        count -= window;
        run = window ? run + 1 : 0;
    }
}

static int quota_of(const wg_windows *windows, int free, int variation)
{
    /* The nudge keeps an exact half, such as 35% of 10, from falling just short. */
    return (int)wg_clamp(wg_round(windows->chance * free + 1e-9) + variation, 0, free);
}

static void place_storey(const wg_windows *windows, wg_dice *dice, uint8_t *slots, int length, int variation)
{
    int count = quota_of(windows, count_of(slots, length, WG_WALL), variation);
    if (windows->algorithm == WG_STREAK)
        place_streak(windows, dice, slots, length);
    else if (windows->algorithm == WG_QUOTA)
        place_quota(dice, slots, length, count);
    else
        place_balanced(dice, slots, length, count);
}

static bool has_three(const uint8_t *slots, int length)
{
    for (int i = 2; i < length; i++)
        if (slots[i] == WG_WINDOW && follows_two(slots, length, i, 1, WG_WINDOW))
            return true;
    return false;
}

/* The storey above has the ground floor's windows, and as many more over its doors as its quota asks for.
 * False if that cannot be done without three in a row, where the algorithm forbids it. */
static bool extend_upward(const wg_windows *windows, const uint8_t *ground, uint8_t *upper, int length,
                          int variation)
{
    for (int i = 0; i < length; i++)
        upper[i] = ground[i] == WG_WINDOW ? WG_WINDOW : WG_WALL;
    if (windows->algorithm == WG_STREAK)
        return true;
    int quota = quota_of(windows, length, variation);
    int missing = quota - count_of(upper, length, WG_WINDOW);
    bool careful =
        windows->algorithm == WG_BALANCED && quota <= length - length / 3 && !has_three(upper, length);
    for (int i = 0; i < length && missing > 0; i++) {
        if (ground[i] != WG_DOOR)
            continue;
        upper[i] = WG_WINDOW;
        if (careful && has_three(upper, length))
            upper[i] = WG_WALL;
        else
            missing--;
    }
    return missing == 0 &&
           (windows->algorithm != WG_BALANCED || quota > length - length / 3 || !has_three(upper, length));
}

static int throw_variation(const wg_windows *windows, wg_dice *dice)
{
    return windows->chance > 0 ? wg_throw_between(dice, -windows->variation, windows->variation) : 0;
}

static void place_aligned(const wg_windows *windows, wg_dice *dice, uint8_t *slots, int length, int storeys)
{
    size_t size = (size_t)length;
    uint8_t *upper = slots + length;
    uint8_t bare[WG_MAX_BUILDING_SIDE];
    memcpy(bare, slots, size);
    int variation = throw_variation(windows, dice);
    bool lined_up = false;
    for (int attempt = 0; attempt < ALIGNMENT_ATTEMPTS && !lined_up; attempt++) {
        memcpy(slots, bare, size);
        place_storey(windows, dice, slots, length, variation);
        lined_up = extend_upward(windows, slots, upper, length, variation);
    }
    /* The algorithm's own promises come before alignment. */
    if (!lined_up)
        place_storey(windows, dice, memset(upper, WG_WALL, size), length, variation);
    for (int storey = 2; storey < storeys; storey++)
        memcpy(slots + storey * length, upper, size);
}

void wg_place_windows(const wg_windows *windows, wg_dice dice, uint8_t *slots, int length, int storeys)
{
    assert(length <= WG_MAX_BUILDING_SIDE);
    if (windows->aligned && storeys > 1)
        place_aligned(windows, &dice, slots, length, storeys);
    else
        for (int storey = 0; storey < storeys; storey++)
            place_storey(windows, &dice, slots + storey * length, length, throw_variation(windows, &dice));
}
