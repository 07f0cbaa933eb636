/* The prefabs that places carry. Each stands as it was made, whatever any filter would say, and each of its
 * members belongs to the chunk in which it lies. Running out of memory fails the generator's arena. */
#ifndef WG_PLACE_PREFABS_H
#define WG_PLACE_PREFABS_H

#include "server/gen/scatter/base/chunk_work.h"
#include "server/gen/scatter/placing/body.h"

/* Adds the chunk's share, for a rule that has a `place`. */
void wg_add_place_prefabs(wg_chunk_work *work, const wg_rule *rule);

typedef struct wg_bodies {
    const wg_body **items;
    size_t count;
} wg_bodies;

/* Those of all such prefabs whose solids may reach into the chunk's surroundings. */
wg_bodies wg_bodies_of_places(const wg_chunk_work *work);

#endif
