/* Requests that read the world on a worker, and neither cache nor store what they generate.
 * Each takes over `params`, the arena that its arguments live in, unless it fails. */
#ifndef WG_QUERIES_H
#define WG_QUERIES_H

#include "server/gen/base/hit.h"
#include "server/gen/structures/building.h"
#include "server/live/live.h"

typedef struct wg_map_query {
    double origin[2];
    size_t columns, rows;
    double step;
    bool packed;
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
    const char *id; /* of a placed piece; or NULL, for `spec` */
    wg_building_spec spec;
} wg_building_query;

wg_status wg_session_building(wg_session *session, int64_t request, const wg_building_query *query,
                              wg_arena *params, wg_error *error);
wg_status wg_session_raycast(wg_session *session, int64_t request, const wg_ray *ray, wg_arena *params,
                             wg_error *error);
wg_status wg_session_zones(wg_session *session, int64_t request, const wg_rect *rect, wg_arena *params,
                           wg_error *error);
wg_status wg_session_explain(wg_session *session, int64_t request, const wg_rule *rule, const wg_disc *area,
                             wg_arena *params, wg_error *error);
wg_status wg_session_biome_map(wg_session *session, int64_t request, const wg_map_query *query,
                               wg_arena *params, wg_error *error);
wg_status wg_session_sample(wg_session *session, int64_t request, const wg_sample_query *query,
                            wg_arena *params, wg_error *error);
wg_status wg_session_find(wg_session *session, int64_t request, const wg_find_query *query, wg_arena *params,
                          wg_error *error);
wg_status wg_session_get(wg_session *session, int64_t request, const wg_get_query *query, wg_arena *params,
                         wg_error *error);

#endif
