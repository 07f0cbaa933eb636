/* What each stream wants of each chunk. An interest can be found from its stream, and from its chunk.
 *
 * Every player keeps hundreds of chunks, and they lie side by side. So interests are allocated, and entered
 * in tables, a square of chunks at a time. */
#ifndef WG_INTERESTS_H
#define WG_INTERESTS_H

#include "proto/base/table.h"
#include "proto/chunk.h"

/* To a view, a chunk's near batches are one more layer, which is only ever wanted and held with its features.
 */
enum { WG_LAYER_NEAR = WG_PART_NEAR, WG_VIEW_LAYER_COUNT = WG_LAYER_COUNT + 1 };

/* What a stream wants of one chunk. It exists while the chunk is within the keep margin of one of its
 * viewers, and does not move meanwhile. */
typedef struct wg_interest {
    struct wg_stream *stream;
    wg_chunk_coord at;
    int64_t claimed_rev; /* what the client says that it has; -1 if that is from another epoch */
    int64_t sent_rev;    /* of the chunk that it was last sent whole, or whose claim was confirmed */
    uint16_t keeps;      /* viewers that keep it */
    uint16_t near_keeps; /* viewers that keep its near batches */
    uint16_t wants[WG_VIEW_LAYER_COUNT]; /* viewers that want each layer */
    uint8_t held;                        /* layers that the client is known to have */
    uint8_t claimed;                     /* layers that it says that it has, until that has been checked */
} wg_interest;

/* The union of the layers that its viewers want. */
static inline unsigned wg_interest_wanted(const wg_interest *interest)
{
    return wg_layers_counted(interest->wants, WG_VIEW_LAYER_COUNT);
}

/* ---- By chunk ---- */

/* The interests of all streams. It starts zeroed. */
typedef struct wg_interest_index {
    wg_table squares;
    wg_arena memory;
    struct wg_spare *spare_squares, *spare_blocks;
} wg_interest_index;

/* No interest may be left. It can be used again. */
void wg_interest_index_free(wg_interest_index *index);

/* Whether any stream has an interest in the chunk. */
bool wg_interest_index_has(const wg_interest_index *index, wg_chunk_coord at);

/* The first interest in a chunk, and another stream's in the same chunk; NULL at the end. */
wg_interest *wg_interest_index_first(const wg_interest_index *index, wg_chunk_coord at);
wg_interest *wg_interest_after(wg_interest *interest);

/* The body may neither add nor remove interests. */
#define WG_EACH_INTEREST(interest, index, at)                                       \
    for (wg_interest * (interest) = wg_interest_index_first(index, at); (interest); \
         (interest) = wg_interest_after(interest))

/* ---- By stream ---- */

/* Its owner sets the first two fields, and zeroes the rest. */
typedef struct wg_interests {
    struct wg_stream *stream;
    wg_interest_index *index;
    wg_table blocks;
    size_t count;
} wg_interests;

/* NULL if the stream has none in that chunk. */
wg_interest *wg_interests_find(const wg_interests *interests, wg_chunk_coord at);

/* Finds the interest, or makes one that nobody keeps or wants yet. NULL if memory runs out. */
wg_interest *wg_interests_enter(wg_interests *interests, wg_chunk_coord at);

void wg_interests_remove(wg_interests *interests, wg_interest *interest);

/* Returns each in turn, then NULL. `cursor` starts at 0, and none may be added or removed meanwhile. */
wg_interest *wg_interests_next(const wg_interests *interests, size_t *cursor);

/* Removes them all, and calls `on_removed` after each. */
void wg_interests_free(wg_interests *interests,
                       void (*on_removed)(struct wg_stream *stream, wg_chunk_coord at));

#endif
