/* Rivers, roads, streets and paths in the one form in which clients and exports get them. */
#ifndef WG_PATH_LINES_H
#define WG_PATH_LINES_H

#include "server/gen/base/generator.h"

typedef enum wg_line_kind { WG_LINE_RIVER, WG_LINE_ROAD, WG_LINE_STREET, WG_LINE_PATH } wg_line_kind;

/* By kind, and ending with NULL. */
extern const char *const wg_line_kind_names[];

typedef struct wg_line_point {
    wg_vec3 at;
    double width;
    bool is_bridged; /* from here to the next point */
} wg_line_point;

enum { WG_LINE_ID_SIZE = 24 };

/* One stretch. */
typedef struct wg_path_line {
    wg_line_kind kind;
    char id[WG_LINE_ID_SIZE], next[WG_LINE_ID_SIZE]; /* `next` may be empty */
    const char *name, *end;                          /* or NULL */
    bool is_tube;
    const wg_line_point *points;
    size_t count;
} wg_path_line;

typedef struct wg_line_query {
    double x, z, radius;
    unsigned kinds; /* a bit for each wg_line_kind */
} wg_line_query;

typedef void wg_line_visitor(void *context, const wg_path_line *line);

/* Visits the stretches whose surface comes within the radius, each whole. False if memory runs out. */
bool wg_each_line(const wg_generator *generator, const wg_line_query *query, wg_line_visitor *visit,
                  void *context);

/* Finds the next bridge, as the indices of its first and last point. `ends` starts zeroed. */
bool wg_line_next_bridge(const wg_path_line *line, size_t ends[2]);

#endif
