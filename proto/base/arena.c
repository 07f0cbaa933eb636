#include "proto/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* With its header, the first block is just small enough for glibc to keep some in each thread. */
enum { ALIGNMENT = 16, FIRST_BLOCK = 1008, LARGEST_KEPT_BLOCK = 4 << 20, FIRST_CAPACITY = 8 };

typedef struct wg_arena_block {
    struct wg_arena_block *older;
    size_t size;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} wg_arena_block;

typedef struct wg_arena_deferred {
    struct wg_arena_deferred *older;
    void (*release)(void *thing);
    void *thing;
} wg_arena_deferred;

static bool add_block(wg_arena *arena, size_t needed)
{
    size_t size = arena->block ? arena->block->size * 2 : FIRST_BLOCK;
    if (size > LARGEST_KEPT_BLOCK)
        size = LARGEST_KEPT_BLOCK;
    if (size < needed || WG_EXACT_ALLOCATION)
        size = needed;
    wg_arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return false;
    block->older = arena->block;
    block->size = size;
    arena->block = block;
    arena->used = 0;
    return true;
}

void *wg_arena_alloc(wg_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    bool possible = !__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2;
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    bool fits = arena->block && size <= arena->block->size - arena->used;
    if (!possible || (!fits && !add_block(arena, size))) {
        arena->failed = true;
        return NULL;
    }
    void *memory = arena->block->bytes + arena->used;
    arena->used += size;
    return memory;
}

void *wg_arena_zeroed(wg_arena *arena, size_t count, size_t item_size)
{
    void *memory = wg_arena_alloc(arena, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *wg_arena_copy(wg_arena *arena, const void *items, size_t count, size_t item_size)
{
    void *memory = wg_arena_alloc(arena, count, item_size);
    return memory && count ? memcpy(memory, items, count * item_size) : memory;
}

void *wg_arena_grow(wg_arena *arena, void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return wg_arena_alloc(arena, FIRST_CAPACITY, item_size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    void *larger = wg_arena_alloc(arena, count * 2, item_size);
    return larger ? memcpy(larger, items, count * item_size) : NULL;
}

char *wg_arena_text(wg_arena *arena, const char *text, size_t size)
{
    char *copy = wg_arena_alloc(arena, size + 1, 1);
    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

char *wg_arena_string(wg_arena *arena, const char *text)
{
    return text ? wg_arena_text(arena, text, strlen(text)) : NULL;
}

char *wg_arena_format(wg_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = wg_arena_alloc(arena, size, 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool wg_arena_defer(wg_arena *arena, void (*release)(void *thing), void *thing)
{
    wg_arena_deferred *deferred = WG_ARRAY(arena, wg_arena_deferred, 1);
    if (!deferred)
        return false;
    *deferred = (wg_arena_deferred){arena->deferred, release, thing};
    arena->deferred = deferred;
    return true;
}

static void run_deferred(wg_arena *arena)
{
    for (; arena->deferred; arena->deferred = arena->deferred->older)
        arena->deferred->release(arena->deferred->thing);
}

static void free_blocks(wg_arena_block *block)
{
    while (block) {
        wg_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void wg_arena_reset(wg_arena *arena)
{
    run_deferred(arena);
    wg_arena_block *kept = arena->block;
    if (!kept || kept->size > LARGEST_KEPT_BLOCK) {
        wg_arena_free(arena);
        return;
    }
    free_blocks(kept->older);
    kept->older = NULL;
    *arena = (wg_arena){.block = kept};
}

void wg_arena_free(wg_arena *arena)
{
    run_deferred(arena);
    free_blocks(arena->block);
    *arena = (wg_arena){0};
}
