#include "server/live/stream/interests.h"

#include "proto/base/list.h"

#include <assert.h>
#include <string.h>

enum { SIDE = 4, PLACES = SIDE * SIDE };

/* A square of chunks. It lasts while it has a block. */
typedef struct square {
    wg_link blocks;
    uint32_t interests[PLACES]; /* how many each chunk has */
} square;

/* One stream's interests in one square. It lasts while it has any. */
typedef struct block {
    wg_link in_square;
    square *square;
    size_t count;
    wg_interest places[PLACES]; /* one without a stream is free */
} block;

static uint64_t square_key(wg_chunk_coord at)
{
    return wg_pair((int32_t)((uint32_t)at.x / SIDE), (int32_t)((uint32_t)at.z / SIDE));
}

static size_t place_of(wg_chunk_coord at)
{
    return (uint32_t)at.z % SIDE * SIDE + (uint32_t)at.x % SIDE;
}

static block *block_of(wg_interest *interest)
{
    return WG_OWNER(interest - place_of(interest->at), block, places);
}

/* Squares and blocks outlast cached chunks. From malloc they would lie among those, and keep the gaps that
 * chunks leave from joining. So they come from an arena, and are used again. */
typedef struct wg_spare {
    struct wg_spare *next;
} wg_spare;

/* Returns zeroed memory, or NULL if there is none. */
static void *take(wg_interest_index *index, wg_spare **spares, size_t size)
{
    wg_spare *spare = *spares;
    if (!spare)
        return wg_arena_zeroed(&index->memory, 1, size);
    *spares = spare->next;
    return memset(spare, 0, size);
}

static void give_back(wg_spare **spares, void *memory)
{
    if (!memory)
        return;
    memcpy(memory, &(wg_spare){*spares}, sizeof(wg_spare));
    *spares = memory;
}

/* ---- By chunk ---- */

void wg_interest_index_free(wg_interest_index *index)
{
    assert(index->squares.count == 0);
    wg_table_free(&index->squares);
    wg_arena_free(&index->memory);
    index->spare_squares = index->spare_blocks = NULL;
}

bool wg_interest_index_has(const wg_interest_index *index, wg_chunk_coord at)
{
    const square *found = wg_table_get(&index->squares, square_key(at));
    return found && found->interests[place_of(at)] > 0;
}

/* The first interest at that place, in the blocks that follow `link`. */
static wg_interest *next_at(const square *within, const wg_link *link, size_t place)
{
    while ((link = link->next) != &within->blocks) {
        wg_interest *interest = &WG_OWNER(link, block, in_square)->places[place];
        if (interest->stream)
            return interest;
    }
    return NULL;
}

wg_interest *wg_interest_index_first(const wg_interest_index *index, wg_chunk_coord at)
{
    const square *found = wg_table_get(&index->squares, square_key(at));
    return found ? next_at(found, &found->blocks, place_of(at)) : NULL;
}

wg_interest *wg_interest_after(wg_interest *interest)
{
    const block *own = block_of(interest);
    return next_at(own->square, &own->in_square, place_of(interest->at));
}

/* NULL if memory runs out. */
static square *enter_square(wg_interest_index *index, uint64_t key)
{
    square *found = wg_table_get(&index->squares, key);
    if (found)
        return found;
    square *made = take(index, &index->spare_squares, sizeof *made);
    if (!made || !wg_table_put(&index->squares, key, made)) {
        give_back(&index->spare_squares, made);
        return NULL;
    }
    wg_list_init(&made->blocks);
    return made;
}

/* ---- By stream ---- */

wg_interest *wg_interests_find(const wg_interests *interests, wg_chunk_coord at)
{
    block *found = wg_table_get(&interests->blocks, square_key(at));
    return found && found->places[place_of(at)].stream ? &found->places[place_of(at)] : NULL;
}

/* NULL if memory runs out. */
static block *enter_block(wg_interests *interests, uint64_t key)
{
    block *found = wg_table_get(&interests->blocks, key);
    if (found)
        return found;
    block *made = take(interests->index, &interests->index->spare_blocks, sizeof *made);
    if (!made || !wg_table_put(&interests->blocks, key, made) ||
        !(made->square = enter_square(interests->index, key))) {
        wg_table_remove(&interests->blocks, key);
        give_back(&interests->index->spare_blocks, made);
        return NULL;
    }
    wg_list_push(&made->square->blocks, &made->in_square);
    return made;
}

wg_interest *wg_interests_enter(wg_interests *interests, wg_chunk_coord at)
{
    block *own = enter_block(interests, square_key(at));
    wg_interest *interest = own ? &own->places[place_of(at)] : NULL;
    if (!interest || interest->stream)
        return interest;
    *interest = (wg_interest){.stream = interests->stream, .at = at};
    own->square->interests[place_of(at)]++;
    own->count++;
    interests->count++;
    return interest;
}

/* Returns whether that was the last of its block, which is then given back, but is still in the stream's
 * table. */
static bool vacate(wg_interests *interests, wg_interest *interest)
{
    assert(interest->stream == interests->stream);
    block *own = block_of(interest);
    interest->stream = NULL;
    own->square->interests[place_of(interest->at)]--;
    interests->count--;
    if (--own->count > 0)
        return false;
    wg_link_remove(&own->in_square);
    if (wg_list_empty(&own->square->blocks)) {
        wg_table_remove(&interests->index->squares, square_key(interest->at));
        give_back(&interests->index->spare_squares, own->square);
    }
    give_back(&interests->index->spare_blocks, own);
    return true;
}

void wg_interests_remove(wg_interests *interests, wg_interest *interest)
{
    uint64_t key = square_key(interest->at);
    if (vacate(interests, interest))
        wg_table_remove(&interests->blocks, key);
}

/* The cursor counts places, in all the slots of the table. */
wg_interest *wg_interests_next(const wg_interests *interests, size_t *cursor)
{
    for (; *cursor < interests->blocks.capacity * PLACES; ++*cursor) {
        block *own = interests->blocks.slots[*cursor / PLACES].value;
        if (own && own->places[*cursor % PLACES].stream)
            return &own->places[(*cursor)++ % PLACES];
    }
    return NULL;
}

void wg_interests_free(wg_interests *interests,
                       void (*on_removed)(struct wg_stream *stream, wg_chunk_coord at))
{
    size_t cursor = 0;
    for (block *own; (own = wg_table_next(&interests->blocks, &cursor));) {
        bool freed = false;
        for (wg_interest *interest = own->places; !freed; interest++) {
            if (!interest->stream)
                continue;
            wg_chunk_coord at = interest->at;
            freed = vacate(interests, interest);
            on_removed(interests->stream, at);
        }
    }
    assert(interests->count == 0);
    wg_table_free(&interests->blocks);
    if (interests->index->squares.count == 0)
        wg_interest_index_free(interests->index);
}
