/* The rivers and valleys that leave the nodes of a square, as lines with levels. */
#ifndef WG_COURSES_H
#define WG_COURSES_H

#include "server/gen/regions/grid_window.h"
#include "server/gen/regions/rivers.h"

typedef struct wg_courses {
    WG_LIST(wg_stretch) stretches;
    WG_LIST(wg_floor_piece) valleys, plains;
    wg_rect shaped; /* all that those reach */
} wg_courses;

typedef void wg_courses_visitor(void *context, const wg_courses *courses);

/* In spacings: the greatest `reach` of a piece. */
#define WG_VALLEY_REACH 2.6

/* In metres: how far a river's current goes on into a lake. */
enum { WG_CURRENT_INTO_LAKE = 10 };

/* Visits at least the squares with a line or water within `reach` of the rectangle, always in the same order.
 * If there is a grid, squares that are out of reach of all its points may be left out. False if memory runs
 * out. */
bool wg_visit_courses(const wg_generator *generator, wg_rect rect, const wg_grid *grid, double reach,
                      wg_courses_visitor *visit, void *context);

#endif
