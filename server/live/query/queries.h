/* Requests that read the world on a worker, and neither cache nor store what they generate. Each is answered
 * later, unless it leaves a failure in `call`. */
#ifndef WG_QUERIES_H
#define WG_QUERIES_H

#include "server/gen/base/hit.h"
#include "server/gen/locate.h"
#include "server/live/query/query_queue.h"
#include "server/stored/reading/path_lines.h"

typedef struct wg_map_query {
    double origin[2];
    size_t columns, rows;
    double step;
    bool packed;       /* of a biome map */
    const char *field; /* whose values are asked for instead */
} wg_map_query;

typedef struct wg_sample_query {
    const double *points; /* x and z */
    size_t count;
} wg_sample_query;

/* Matches any of the names; everything if there are none. */
typedef struct wg_name_filter {
    const char **names;
    size_t count;
} wg_name_filter;

typedef struct wg_find_query {
    double position[3];
    double radius;
    wg_name_filter rules, assets, kinds;
    size_t most;
} wg_find_query;

typedef struct wg_get_query {
    const char **ids;
    size_t count;
} wg_get_query;

typedef struct wg_building_query {
    const char *id; /* of a placed piece; or NULL to use the fields below */
    const char *style, *seed;
    int width, depth, storeys; /* or 0, for what the seed gives */
} wg_building_query;

typedef struct wg_stand_in_query {
    const char *asset;
    const char *rule; /* or NULL */
    wg_kind kind;
} wg_stand_in_query;

void wg_query_stand_in(wg_query_queue *queue, wg_incoming call, const wg_stand_in_query *query);
void wg_query_building(wg_query_queue *queue, wg_incoming call, const wg_building_query *query);
void wg_query_rooms(wg_query_queue *queue, wg_incoming call, const wg_disc *disc);
void wg_query_raycast(wg_query_queue *queue, wg_incoming call, const wg_ray *ray);
void wg_query_zones(wg_query_queue *queue, wg_incoming call, const wg_rect *rect);
void wg_query_explain(wg_query_queue *queue, wg_incoming call, const char *rule, const wg_disc *area);
void wg_query_biome_map(wg_query_queue *queue, wg_incoming call, const wg_map_query *query);
void wg_query_field(wg_query_queue *queue, wg_incoming call, const wg_map_query *query);
void wg_query_paths(wg_query_queue *queue, wg_incoming call, const wg_line_query *query);
void wg_query_locate(wg_query_queue *queue, wg_incoming call, const wg_locate_query *query);
void wg_query_sample(wg_query_queue *queue, wg_incoming call, const wg_sample_query *query);
void wg_query_find(wg_query_queue *queue, wg_incoming call, const wg_find_query *query);
void wg_query_get(wg_query_queue *queue, wg_incoming call, const wg_get_query *query);

#endif
