/* Methods that read the world. */
#include "server/rpc/methods.h"

#include "proto/encoding/pack.h"
#include "server/live/query/queries.h"

enum { MOST_FILTER_NAMES = 256 };

void wg_method_get_chunk(wg_rpc *rpc)
{
    wg_chunk_coord at;
    at.x = (int32_t)wg_read_int(wg_param(rpc, "cx"), INT32_MIN, INT32_MAX);
    at.z = (int32_t)wg_read_int(wg_param(rpc, "cz"), INT32_MIN, INT32_MAX);
    unsigned layers = wg_read_layers(wg_param(rpc, "layers"), WG_ALL_LAYERS);
    if (!wg_chunk_in_world(at, rpc->setup->world->chunk_size))
        wg_fail(&rpc->error, WG_INVALID, "chunk %d, %d is beyond the world's edge at %.0f m", at.x, at.z,
                WG_WORLD_EXTENT);
    if (!wg_player_area_holds_chunk(wg_rpc_area(rpc), at, rpc->setup->world->chunk_size))
        wg_player_area_refuse(wg_rpc_area(rpc), "the chunk", &rpc->error);
    if (wg_params_end(rpc))
        wg_stream_get_chunk(rpc->caller->session->stream, wg_rpc_incoming(rpc), at, layers);
}

static wg_map_query read_grid(wg_rpc *rpc)
{
    wg_map_query query = {0};
    wg_read_numbers(wg_param(rpc, "origin"), query.origin, 2);
    wg_value size = wg_param(rpc, "size");
    if (wg_read_array(size) != 2)
        wg_read_refuse(size, "[columns, rows]");
    double columns = (double)wg_read_int(wg_item(size, 0), 1, WG_INTEGER_MAX);
    double rows = (double)wg_read_int(wg_item(size, 1), 1, WG_INTEGER_MAX);
    wg_value step = wg_param(rpc, "step");
    query.step = wg_read_number(step);
    if (query.step <= 0)
        wg_read_refuse(step, "more than 0");
    wg_check_limit("the count of samples", columns * rows, rpc->setup->limits.biome_map_samples, &rpc->error);
    double far_x = query.origin[0] + (columns - 1) * query.step;
    double far_z = query.origin[1] + (rows - 1) * query.step;
    wg_rpc_check_point(rpc, "origin", query.origin[0], query.origin[1]);
    wg_rpc_check_point(rpc, "the far corner", far_x, far_z);
    wg_rpc_check_point(rpc, "a corner", far_x, query.origin[1]);
    wg_rpc_check_point(rpc, "a corner", query.origin[0], far_z);
    query.columns = (size_t)columns;
    query.rows = (size_t)rows;
    return query;
}

void wg_method_biome_map(wg_rpc *rpc)
{
    wg_map_query query = read_grid(rpc);
    wg_value packed = wg_param(rpc, "packed");
    query.packed = wg_given(packed) && wg_read_bool(packed);
    if (wg_params_end(rpc))
        wg_query_biome_map(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

void wg_method_field(wg_rpc *rpc)
{
    wg_map_query query = read_grid(rpc);
    query.field = wg_read_text(wg_param(rpc, "name"), WG_NAME_MAX, &rpc->arena);
    if (wg_params_end(rpc))
        wg_query_field(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

void wg_method_paths(wg_rpc *rpc)
{
    wg_line_query query;
    wg_rpc_ground_point(rpc, wg_param(rpc, "center"), &query.x, &query.z);
    query.radius = wg_min(wg_read_distance(wg_param(rpc, "radius")),
                          wg_player_area_farthest_edge(wg_rpc_area(rpc), query.x, query.z));
    wg_check_limit("radius", query.radius, rpc->setup->limits.path_radius, &rpc->error);
    wg_value kind = wg_param(rpc, "kind");
    query.kinds = wg_given(kind) ? 1U << wg_read_choice(kind, wg_line_kind_names) : ~0U;
    if (wg_params_end(rpc))
        wg_query_paths(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

void wg_method_sample(wg_rpc *rpc)
{
    wg_sample_query query;
    wg_value list = wg_param(rpc, "points");
    double *points =
        wg_rpc_array(rpc, list, rpc->setup->limits.sample_points, 2 * sizeof *points, &query.count);
    for (size_t i = 0; i < query.count; i++)
        wg_rpc_ground_point(rpc, wg_item(list, i), &points[2 * i], &points[2 * i + 1]);
    query.points = points;
    if (wg_params_end(rpc))
        wg_query_sample(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

static const char **read_texts(wg_rpc *rpc, wg_value list, size_t limit, size_t *count)
{
    const char **texts = wg_rpc_array(rpc, list, limit, sizeof *texts, count);
    for (size_t i = 0; i < *count; i++)
        texts[i] = wg_read_text(wg_item(list, i), WG_ID_SIZE, &rpc->arena);
    return texts;
}

/* One name, or an array of them. */
static wg_name_filter read_filter(wg_rpc *rpc, const char *key)
{
    wg_value value = wg_param(rpc, key);
    wg_name_filter filter = {0};
    if (wg_is_text(value)) {
        const char *name = wg_read_text(value, WG_ID_SIZE, &rpc->arena);
        filter = (wg_name_filter){wg_arena_copy(&rpc->arena, &name, 1, sizeof name), 1};
        if (!filter.names)
            wg_fail_memory(&rpc->error);
    } else if (wg_given(value)) {
        filter.names = read_texts(rpc, value, MOST_FILTER_NAMES, &filter.count);
        if (filter.count == 0)
            wg_read_refuse(value, "at least one name");
    }
    return filter;
}

void wg_method_find(wg_rpc *rpc)
{
    wg_find_query query = {0};
    wg_rpc_position(rpc, wg_param(rpc, "position"), query.position);
    query.radius =
        wg_min(wg_read_distance(wg_param(rpc, "radius")),
               wg_player_area_farthest_edge(wg_rpc_area(rpc), query.position[0], query.position[2]));
    query.rules = read_filter(rpc, "rule");
    query.assets = read_filter(rpc, "asset");
    query.kinds = read_filter(rpc, "kind");
    for (size_t i = 0; i < query.kinds.count && rpc->error.status == WG_OK; i++)
        if (wg_text_index(wg_kind_names, query.kinds.names[i]) < 0)
            wg_fail(&rpc->error, WG_INVALID, "kind: \"%s\" is not prop, light or a class of piece",
                    query.kinds.names[i]);
    wg_value limit = wg_param(rpc, "limit");
    query.most =
        wg_given(limit) ? (size_t)wg_read_int(limit, 1, INT32_MAX) : rpc->setup->limits.find_features;
    wg_check_limit("limit", (double)query.most, rpc->setup->limits.find_features, &rpc->error);
    if (wg_params_end(rpc))
        wg_query_find(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

void wg_method_locate(wg_rpc *rpc)
{
    wg_locate_query query = {.max_distance = WG_USUAL_LOCATE_DISTANCE, .count = 1};
    size_t kinds = 0;
    for (wg_sought sought = 0; sought < WG_SOUGHT_COUNT; sought++) {
        wg_name_filter filter = read_filter(rpc, wg_sought_names[sought]);
        if (filter.count == 0)
            continue;
        query.sought = sought;
        query.names = filter.names;
        query.name_count = filter.count;
        kinds++;
    }
    wg_rpc_ground_point(rpc, wg_param(rpc, "from"), &query.x, &query.z);
    wg_value distance = wg_param(rpc, "max_distance"), count = wg_param(rpc, "count");
    if (wg_given(distance))
        query.max_distance = wg_min(wg_read_distance(distance), 3 * WG_WORLD_EXTENT);
    if (wg_given(count))
        query.count = (size_t)wg_read_int(count, 1, INT32_MAX);
    if (!wg_params_end(rpc))
        return;
    if (kinds == 1)
        wg_query_locate(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
    else
        wg_fail(&rpc->error, WG_INVALID, "give one of place, structure and biome");
}

void wg_method_get(wg_rpc *rpc)
{
    wg_get_query query;
    query.ids = read_texts(rpc, wg_param(rpc, "ids"), rpc->setup->limits.find_features, &query.count);
    if (wg_params_end(rpc))
        wg_query_get(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}
