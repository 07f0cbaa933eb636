/* Surveys roads as a client would find them: the lines that are published, against the triangles of chunks.
 */
#ifndef WG_TEST_ROAD_SURVEY_H
#define WG_TEST_ROAD_SURVEY_H

#include "server/gen/ground/ground.h"
#include "server/gen/paths/paths.h"
#include "tests/unit/support/scene.h"

wg_ways paths_in(scene *s, wg_rect rect);

/* From the middle of a way, seen from above. `heading` is the way's angle at the nearest point. */
double distance_to_way(const wg_way *way, double x, double z, double *heading);

/* Reads the triangles of chunks, and keeps a few. It starts with only `s`. */
typedef struct walker {
    scene *s;
    struct held_chunk {
        wg_arena arena;
        wg_chunk_coord at;
        wg_patch patch;
    } held[4];
} walker;

typedef struct footing {
    double y, rise_x, rise_z;
    double water; /* the level of any water over a corner of its triangle */
    uint8_t biome;
} footing;

footing stand(walker *self, double x, double z);
void walker_close(walker *self);

typedef struct findings {
    double metres, side_by_side, steepest; /* the last as a share of the grade */
    size_t steep, wet, off_line, unpainted, bad_bridges;
    size_t bridges, junctions, links, failed, unjoined;
} findings;

/* Walks the ways that meet a rectangle, and prints where each fault is. */
void walk_ways(scene *s, const wg_ways *ways, wg_rect rect, findings *found);

/* The same, and follows every link in the rectangle to both its places. It frees the scene. */
void survey_roads(scene *s, wg_rect rect, findings *found);

/* Prints the figures, and fails the test if there was any fault. */
void assert_sound(const findings *found);

#endif
