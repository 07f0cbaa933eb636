/* Memory that is handed out piecemeal and released all at once. One thread at a time. */
#ifndef WG_ARENA_H
#define WG_ARENA_H

#include "proto/base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. Every function that allocates returns NULL, and sets `failed`, when memory runs out. */
typedef struct wg_arena {
    struct wg_arena_block *block;
    size_t used; /* of the newest block */
    struct wg_arena_deferred *deferred;
    bool failed;
} wg_arena;

/* Room for `count` items, aligned for any type and not cleared. Not NULL for a count of 0. */
void *wg_arena_alloc(wg_arena *arena, size_t count, size_t item_size);
void *wg_arena_zeroed(wg_arena *arena, size_t count, size_t item_size);
void *wg_arena_copy(wg_arena *arena, const void *items, size_t count, size_t item_size);

#define WG_ARRAY(arena, type, count) ((type *)wg_arena_alloc(arena, count, sizeof(type)))
#define WG_ZEROED(arena, type, count) ((type *)wg_arena_zeroed(arena, count, sizeof(type)))

/* Makes room for one more item in an array of `count` that began as NULL and has only grown through this
 * function. Returns the array, which moves whenever the count reaches a power of two. */
void *wg_arena_grow(wg_arena *arena, void *items, size_t count, size_t item_size);

/* Copies that end with a NUL. wg_arena_string passes NULL through. */
char *wg_arena_text(wg_arena *arena, const char *text, size_t size);
char *wg_arena_string(wg_arena *arena, const char *text);
char *wg_arena_format(wg_arena *arena, const char *format, ...) WG_PRINTF(2);

/* Has `release` called when the arena is next reset or freed, so that something else can last as long as its
 * memory does. False, with no call to come, if memory runs out. */
bool wg_arena_defer(wg_arena *arena, void (*release)(void *thing), void *thing);

/* Forgets every allocation, and keeps the newest block for the next round. It clears `failed` too, so pass
 * that on first. */
void wg_arena_reset(wg_arena *arena);
void wg_arena_free(wg_arena *arena);

#endif
