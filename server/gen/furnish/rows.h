/* Turns the things that one rule has placed in rooms into a chunk's rows. A thing belongs to the chunk that
 * holds its middle, and its id comes from the cell there. */
#ifndef WG_FURNISH_ROWS_H
#define WG_FURNISH_ROWS_H

#include "server/gen/furnish/arrange.h"
#include "server/gen/scatter/base/chunk_work.h"

/* Starts zeroed, but for `work`. */
typedef struct wg_furniture_rows {
    wg_chunk_work *work;
    wg_batch_owner owner;
    wg_growing_batch **batches; /* for each of the rule's products, once it is needed */
} wg_furniture_rows;

/* An arranger's `on_tried`, whose context is a wg_furniture_rows. It also counts for the trace. */
void wg_keep_furniture(wg_arranger *arranger, wg_filter fate, wg_anchor anchor,
                       const wg_candidate *candidate);

#endif
