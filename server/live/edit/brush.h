/* What a `sculpt` does to each sample. Lengths are in metres. */
#ifndef WG_BRUSH_H
#define WG_BRUSH_H

#include "server/live/edit/sample_block.h"
#include "server/stored/reading/earthworks.h"
#include "server/stored/reading/workspace.h"

typedef enum wg_sculpt_mode { WG_RAISE, WG_FLATTEN, WG_SMOOTH, WG_RESET } wg_sculpt_mode;

/* What becomes of generated props on ground that moves. */
typedef enum wg_props_fate { WG_PROPS_FOLLOW, WG_PROPS_REMOVE, WG_PROPS_STAY } wg_props_fate;

/* By value, and ending with NULL. */
extern const char *const wg_sculpt_mode_names[];
extern const char *const wg_props_fate_names[];

typedef struct wg_brush {
    wg_sculpt_mode mode;
    wg_outline outline;
    double falloff;
    double level; /* the `amount` of a raise, or the `height` of a flatten */
    wg_props_fate props;
} wg_brush;

static inline wg_rect wg_outline_bounds(const wg_outline *outline)
{
    return wg_rect_grown((wg_rect){outline->min_x, outline->min_z, outline->max_x, outline->max_z},
                         outline->radius);
}

/* The samples of the world that the brush may move. There may be none. */
wg_sample_block wg_brush_samples(const wg_world *world, const wg_brush *brush);

/* Fills `steps` with how far the brush moves each sample of wg_brush_samples, in rows along x, on ground that
 * has the offsets of `earthworks`. It resets the workspace's arena. WG_LIMIT if that takes a sample past
 * `sculpt_depth`. */
wg_status wg_brush_steps(const wg_brush *brush, wg_workspace *workspace, wg_earthworks *earthworks,
                         int32_t *steps, wg_error *error);

#endif
