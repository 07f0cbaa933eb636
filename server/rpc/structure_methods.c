/* Methods about buildings, surfaces and rules. */
#include "server/rpc/methods.h"

#include "proto/encoding/pack.h"
#include "server/live/query/mesh_query.h"
#include "server/live/query/queries.h"

/* As in the world file, 7 and "7" are one seed. */
static const char *read_seed(wg_rpc *rpc)
{
    wg_value seed = wg_param(rpc, "seed");
    char number[WG_NUMBER_TEXT_SIZE];
    if (wg_is_text(seed))
        return wg_read_text(seed, SIZE_MAX, &rpc->arena);
    const char *text =
        wg_arena_string(&rpc->arena, wg_number_format(wg_given(seed) ? wg_read_number(seed) : 0, number));
    if (!text)
        wg_fail_memory(&rpc->error);
    return text;
}

static int read_size(wg_rpc *rpc, const char *key, int most)
{
    wg_value value = wg_param(rpc, key);
    return wg_given(value) ? (int)wg_read_int(value, 1, most) : 0;
}

static void read_spec(wg_rpc *rpc, wg_building_query *query)
{
    query->style = wg_read_text(wg_param(rpc, "style"), WG_NAME_MAX, &rpc->arena);
    query->seed = read_seed(rpc);
    query->width = read_size(rpc, "width", WG_MAX_BUILDING_SIDE);
    query->depth = read_size(rpc, "depth", WG_MAX_BUILDING_SIDE);
    query->storeys = read_size(rpc, "storeys", WG_MAX_STOREYS);
}

void wg_method_building(wg_rpc *rpc)
{
    wg_building_query query = {0};
    wg_value id = wg_param(rpc, "id");
    if (wg_given(id))
        query.id = wg_read_text(id, WG_ID_SIZE, &rpc->arena);
    else
        read_spec(rpc, &query);
    if (wg_params_end(rpc))
        wg_query_building(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

void wg_method_rooms(wg_rpc *rpc)
{
    wg_disc disc = {.chunk_size = rpc->setup->world->chunk_size};
    wg_rpc_ground_point(rpc, wg_param(rpc, "center"), &disc.x, &disc.z);
    disc.radius = wg_min(wg_read_distance(wg_param(rpc, "radius")),
                         wg_player_area_farthest_edge(wg_rpc_area(rpc), disc.x, disc.z));
    if (wg_params_end(rpc))
        wg_query_rooms(rpc->caller->session->queries, wg_rpc_incoming(rpc), &disc);
}

void wg_method_mesh(wg_rpc *rpc)
{
    const char *name = wg_read_text(wg_param(rpc, "name"), WG_NAME_MAX, &rpc->arena);
    const wg_mesh *mesh = WG_FIND(rpc->setup->world->meshes, name);
    if (!mesh) {
        wg_fail(&rpc->error, WG_NOT_FOUND, "no mesh is named \"%s\"", name);
        return;
    }
    wg_value given = wg_param(rpc, "first");
    int64_t first = wg_given(given) ? wg_read_int(given, 0, (double)mesh->form->triangles.count) : 0;
    if (wg_params_end(rpc))
        wg_query_mesh(rpc->caller->session->queries, wg_rpc_incoming(rpc), name, (size_t)first);
}

void wg_method_stand_in(wg_rpc *rpc)
{
    wg_value asset = wg_param(rpc, "asset"), kind = wg_param(rpc, "kind"), rule = wg_param(rpc, "rule");
    wg_stand_in_query query = {.asset = wg_read_text(asset, WG_ASSET_MAX, &rpc->arena), .kind = WG_PROP};
    if (!wg_asset_valid(query.asset))
        wg_read_refuse(asset, "a name without control characters");
    if (wg_given(kind))
        query.kind = (wg_kind)wg_read_choice(kind, wg_kind_names);
    if (wg_given(rule))
        query.rule = wg_read_text(rule, WG_SOURCE_MAX, &rpc->arena);
    if (wg_params_end(rpc))
        wg_query_stand_in(rpc->caller->session->queries, wg_rpc_incoming(rpc), &query);
}

void wg_method_raycast(wg_rpc *rpc)
{
    double o[3], d[3];
    wg_rpc_position(rpc, wg_param(rpc, "origin"), o);
    wg_read_numbers(wg_param(rpc, "direction"), d, 3);
    double largest = wg_max(wg_max(fabs(d[0]), fabs(d[1])), fabs(d[2]));
    if (largest == 0)
        wg_fail(&rpc->error, WG_INVALID, "direction is zero");
    wg_value distance = wg_param(rpc, "max_distance");
    size_t limit = rpc->setup->limits.radius;
    double reach = wg_given(distance) ? wg_read_distance(distance) : 4 * WG_WORLD_HEIGHT;
    if (!wg_params_end(rpc))
        return;

    /* What a ray costs is the ground that it crosses, so the limit is on that. */
    wg_ray ray = {{o[0], o[1], o[2]},
                  wg_vec3_unit((wg_vec3){d[0] / largest, d[1] / largest, d[2] / largest}),
                  wg_min(reach, 4 * WG_WORLD_HEIGHT)};
    double sideways = sqrt(ray.direction.x * ray.direction.x + ray.direction.z * ray.direction.z);
    if (!wg_given(distance) && ray.reach * sideways > (double)limit)
        ray.reach = (double)limit / sideways;
    else if (wg_check_limit("the ray's horizontal length", floor(reach * sideways * 1000) / 1000, limit,
                            &rpc->error) != WG_OK)
        return;
    ray.reach = wg_min(ray.reach,
                       wg_player_area_exit(wg_rpc_area(rpc), o[0], o[2], ray.direction.x, ray.direction.z));
    wg_query_raycast(rpc->caller->session->queries, wg_rpc_incoming(rpc), &ray);
}

void wg_method_zones(wg_rpc *rpc)
{
    double x, z;
    wg_rpc_ground_point(rpc, wg_param(rpc, "center"), &x, &z);
    double radius = wg_min(wg_read_distance(wg_param(rpc, "radius")),
                           wg_player_area_farthest_edge(wg_rpc_area(rpc), x, z));
    wg_check_limit("radius", radius, rpc->setup->limits.radius, &rpc->error);
    wg_rect rect = wg_rect_grown((wg_rect){x, z, x, z}, radius);
    if (wg_params_end(rpc))
        wg_query_zones(rpc->caller->session->queries, wg_rpc_incoming(rpc), &rect);
}

void wg_method_explain(wg_rpc *rpc)
{
    const wg_world *world = rpc->setup->world;
    const char *name = wg_read_text(wg_param(rpc, "rule"), WG_SOURCE_MAX, &rpc->arena);
    wg_disc area = {.chunk_size = world->chunk_size};
    wg_rpc_ground_point(rpc, wg_param(rpc, "center"), &area.x, &area.z);
    area.radius = wg_min(wg_read_distance(wg_param(rpc, "radius")),
                         wg_player_area_nearest_edge(wg_rpc_area(rpc), area.x, area.z));
    if (wg_params_end(rpc))
        wg_query_explain(rpc->caller->session->queries, wg_rpc_incoming(rpc), name, &area);
}
