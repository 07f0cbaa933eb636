/* For one client: the chunks with lights that it holds, and the viewers that are near each. Both are kept by
 * blocks of 8 by 8 chunks, so that neither a chunk nor a viewer has to look at all of the others. */
#ifndef WG_LIGHT_GRID_H
#define WG_LIGHT_GRID_H

#include "proto/base/list.h"
#include "proto/base/table.h"
#include "proto/space/coords.h"

/* Starts zeroed. */
typedef struct wg_light_grid {
    wg_table blocks;
} wg_light_grid;

typedef struct wg_grid_seat wg_grid_seat;

/* A viewer's place in the grid. Starts zeroed, and must not be moved while it is in one. */
typedef struct wg_grid_watch {
    wg_disc disc;
    wg_chunk_coord first, last; /* the corners of the chunks around the disc */
    wg_grid_seat *seats;        /* one in each block from `first` to `last` */
    size_t seat_count;
} wg_grid_watch;

/* Every watch must have left the grid. The grid may be used again afterwards. */
void wg_light_grid_free(wg_light_grid *grid);

/* Adds a chunk, or changes whether its near batches are held. False if memory runs out, which can happen only
 * for a new chunk. */
bool wg_light_grid_add(wg_light_grid *grid, wg_chunk_coord at, bool with_near);
void wg_light_grid_remove(wg_light_grid *grid, wg_chunk_coord at);
bool wg_light_grid_has(const wg_light_grid *grid, wg_chunk_coord at);
bool wg_light_grid_has_near(const wg_light_grid *grid, wg_chunk_coord at);

/* Moves a watch to a disc, which may hold nothing. If memory runs out it returns false, and the watch has
 * left the grid. */
bool wg_light_grid_watch(wg_light_grid *grid, wg_grid_watch *watch, const wg_disc *disc);
void wg_light_grid_leave(wg_light_grid *grid, wg_grid_watch *watch);

/* A visitor must not change the grid. */
typedef void wg_grid_visitor(void *context, wg_grid_watch *watch, wg_chunk_coord at);

/* Visits each of the grid's chunks that the watch's disc holds. */
void wg_light_grid_each_chunk(wg_grid_watch *watch, wg_grid_visitor *visit, void *context);

/* Visits each watch whose disc holds the chunk. */
void wg_light_grid_each_watch(const wg_light_grid *grid, wg_chunk_coord at, wg_grid_visitor *visit,
                              void *context);

#endif
