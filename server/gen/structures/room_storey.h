/* One storey of one block of endless rooms, on its own: its rooms and corridors, and the doors between them.
 * Running out of memory fails the arena. */
#ifndef WG_ROOM_STOREY_H
#define WG_ROOM_STOREY_H

#include "server/gen/structures/plan.h"

typedef struct wg_block_room {
    wg_squares squares;
    /* One more than its kit's index among the joined rooms' `members`. 0 where the biome has no kit, and
     * so there is no room. */
    uint8_t member;
    bool corridor;
    int group; /* the same for rooms that can reach each other without leaving the storey of the block */
} wg_block_room;

/* Where two rooms share a wall. */
typedef struct wg_shared_wall {
    int low, high; /* the rooms on either side */
    int across, column, row, length;
    uint64_t draw;
    bool open;  /* two corridors of one kit run into each other, with no wall */
    bool joins; /* it is open, or has a door */
} wg_shared_wall;

typedef struct wg_storey {
    const wg_joined_rooms *joined;
    int side;
    uint64_t seed;
    const uint8_t *biome_ids; /* at the middle of each square; NULL if the biome makes no difference */
    /* The caller fills in those above. */
    WG_LIST(wg_block_room) rooms;
    uint16_t *room_at; /* for each square */
    WG_LIST(struct wg_cut) cuts;
    WG_LIST(wg_shared_wall) junctions;
} wg_storey;

static inline const wg_block_room *wg_storey_room(const wg_storey *storey, int column, int row)
{
    return &storey->rooms.items[storey->room_at[row * storey->side + column]];
}

/* The kit whose sizes the whole storey follows. */
const wg_rooms *wg_storey_pattern(const wg_storey *storey);

/* What an upper storey has in common with the ground floor: the rooms that overlap `kept`, and the cuts that
 * lead to them. */
typedef struct wg_storey_guide {
    const wg_storey *ground;
    WG_LIST(wg_squares) kept;
} wg_storey_guide;

/* Cuts it into rooms. `guide` is NULL for the ground floor. */
void wg_storey_divide(wg_storey *storey, const wg_storey_guide *guide, wg_arena *arena);

/* Works out its junctions and groups afresh. No junction lies along a stairwell, each of which is in a corner
 * of its room. */
void wg_storey_join(wg_storey *storey, wg_stairwells stairwells, wg_arena *arena);

/* Fills in `open`, and `joins` as far as chance decides it. */
void wg_junction_roll(wg_shared_wall *junction, const wg_joined_rooms *joined, const wg_block_room *low,
                      const wg_block_room *high);

#endif
