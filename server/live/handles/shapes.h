/* What a world file has that can be dragged, and what looks as if it could be. */
#ifndef WG_SHAPES_H
#define WG_SHAPES_H

#include "server/world/definition/world.h"
#include "server/world/schema/node.h"

typedef struct wg_handle_shape_number {
    const wg_node *node;
    double value;
    const char *locked; /* why it cannot be changed, or NULL */
} wg_handle_shape_number;

typedef struct wg_handle_shape {
    const char *name; /* as in problems: "zones.glade.areas[0]" */
    const char *kind; /* "sphere", "circle", "box", "polygon", "place", "path" or "tube" */
    uint32_t line;
    WG_LIST(wg_handle_shape_number) numbers; /* its points' coordinates, and then any radius */
} wg_handle_shape;

/* Something that has a position, but no numbers for it in the world file. */
typedef struct wg_shapeless {
    const char *name, *why;
} wg_shapeless;

typedef struct wg_handle_shapes {
    WG_LIST(wg_handle_shape) shapes;
    WG_LIST(wg_shapeless) others;
} wg_handle_shapes;

/* `root` need not be a valid world: what is malformed is left out. `served` tells of the rules in tables. All
 * lives in `arena`, which the caller checks for failure. */
wg_handle_shapes wg_find_shapes(const wg_node *root, const wg_world *served, wg_arena *arena);

#endif
