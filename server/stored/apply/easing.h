/* The offsets that keep the old ground in some chunks, and ease it into the new around them. */
#ifndef WG_EASING_H
#define WG_EASING_H

#include "server/stored/reading/workspace.h"

/* A kept chunk's hold on the ground: whole within `level`, and gone at `distance` from that. */
typedef struct wg_hold {
    wg_rect level;
    double distance;
} wg_hold;

typedef WG_LIST(const wg_hold *) wg_holds;

/* The two grounds. Results and scratch go to `old`'s arena, which both functions reset. */
typedef struct wg_easing {
    wg_workspace *old;
    const wg_world *world; /* the new one, which has the same grid */
} wg_easing;

/* The greater the difference in the chunk, the longer the distance. It ends within 256 m of the chunk. */
wg_hold wg_hold_of_chunk(const wg_easing *easing, wg_chunk_coord at, wg_error *error);

/* Whether it has any hold on a chunk. */
bool wg_hold_reaches(const wg_hold *hold, const wg_rect *square);

/* What a chunk's kept offsets become under these holds. Their `steps` are NULL after a failure. */
wg_offsets wg_eased_offsets(const wg_easing *easing, wg_chunk_coord at, const wg_holds *holds,
                            wg_error *error);

wg_rect wg_square_of_chunk(const wg_world *world, wg_chunk_coord at);

#endif
