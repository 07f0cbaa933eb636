/* The few facts about a world that the writers need, so that they do not depend on its definition. */
#ifndef WG_SCENERY_H
#define WG_SCENERY_H

#include <stdint.h>

typedef struct wg_scenery {
    double chunk_size, sample_size;
    double sea_level;           /* minus infinity without a sea */
    uint32_t biome_colors[256]; /* by id */
} wg_scenery;

/* The dimensions of a piece's kit, in metres. */
typedef struct wg_piece_size {
    double module, height, wall_thickness, floor_thickness;
} wg_piece_size;

#endif
