/* Lists in an arena that are added to, and cut back, many times over. */
#ifndef WG_GROWING_H
#define WG_GROWING_H

#include "proto/base/arena.h"

#include <string.h>

/* Makes room for one more item in a WG_LIST. False if memory runs out. */
#define WG_RESERVE_ONE(arena, list, capacity)                                                           \
    ((list).count < (capacity) ||                                                                       \
     ((list).items = wg_enlarged(arena, (list).items, (list).count, &(capacity), sizeof *(list).items), \
      (list).count < (capacity)))

/* If memory runs out, the items stay as they are. */
static inline void *wg_enlarged(wg_arena *arena, void *items, size_t count, size_t *capacity,
                                size_t item_size)
{
    void *larger = wg_arena_alloc(arena, 2 * count + 16, item_size);
    if (!larger)
        return items;
    *capacity = 2 * count + 16;
    return count > 0 ? memcpy(larger, items, count * item_size) : larger;
}

#endif
