/* A slot is one try at placing a feature. Its key, which ends the feature's id, names it within its chunk,
 * rule and target. Since the key tells where it is, a stored chunk is occupied exactly as the fresh one was.
 *
 *     member (6 bits) | level (5) | face (3) | try * cells in a chunk + cell (18) */
#ifndef WG_SLOT_H
#define WG_SLOT_H

#include "server/world/definition/rule.h"

enum { WG_FACE_SHIFT = 18, WG_LEVEL_SHIFT = 21, WG_MEMBER_SHIFT = 26, WG_LEVEL_COUNT = 32 };
_Static_assert(WG_MAX_TRIES_PER_CHUNK == 1 << WG_FACE_SHIFT && WG_MAX_STOREYS < (int)WG_LEVEL_COUNT &&
                   WG_MAX_MEMBERS == 64,
               "the key's fields");

/* Which way the slot's ray goes. The first two are their wg_surface; a wall's is WG_ON_WALL + quarter turns
 * from +Z. */
enum { WG_FACE_COUNT = WG_ON_WALL + 4 };

/* The last two are for a mesh's floor and its ceiling where they are steep enough to be met from the side. */
enum { WG_STEEP_FLOOR = WG_FACE_COUNT, WG_STEEP_CEILING };

/* The direction of the ray for one of the four faces of walls. */
static inline wg_vec3 wg_face_direction(int face)
{
    static const wg_vec3 directions[] = {{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}};
    return directions[face - WG_ON_WALL];
}

/* These three read the fields of a slot's key. */
static inline int wg_slot_face(uint32_t key)
{
    return (int)(key >> WG_FACE_SHIFT & 7);
}

static inline int wg_slot_level(uint32_t key)
{
    return (int)(key >> WG_LEVEL_SHIFT & 31);
}

/* Its level and surface, as one number. */
static inline int wg_slot_layer(uint32_t key)
{
    static const uint8_t surfaces[] = {WG_ON_FLOOR, WG_ON_CEILING, WG_ON_WALL,  WG_ON_WALL,
                                       WG_ON_WALL,  WG_ON_WALL,    WG_ON_FLOOR, WG_ON_CEILING};
    return wg_slot_level(key) * 4 + surfaces[wg_slot_face(key)];
}

/* Each use of a slot's hash has its own number, so that changing one key of a rule leaves the others' draws
 * alone. */
enum { WG_DRAW_JITTER, WG_DRAW_ROTATION, WG_DRAW_SCALE, WG_DRAW_MEMBERS, WG_DRAW_OFFSET, WG_DRAW_TILT };

#endif
