/* `rooms`: the rooms of buildings and endless rooms around a point, as they were generated. */
#include "server/live/query/room_query.h"

#include "proto/encoding/pack.h"
#include "server/gen/scatter/base/surroundings.h"
#include "server/live/query/queries.h"

#include <stdlib.h>
#include <string.h>

/* Roughly the bytes of one chunk's rooms in a reply. */
enum { CHUNK_COST = 4096 };

static void pack_box(wg_buffer *out, const wg_room *room, wg_rect box)
{
    wg_rect rect = wg_plan_rect_to_world(room->plan, box);
    double floor_y = room->plan->origin.y + room->storey * room->kit->storey_height;
    double top = room->plan->origin.y + (room->storey + 1) * room->kit->storey_height;
    wg_pack_map(out, 2);
    wg_pack_vec3(wg_pack_key(out, "min"), (wg_vec3){rect.min_x, floor_y, rect.min_z});
    wg_pack_vec3(wg_pack_key(out, "max"), (wg_vec3){rect.max_x, top, rect.max_z});
}

static void pack_outline(wg_buffer *out, const wg_plan *plan, wg_rect box)
{
    wg_xz corners[4];
    wg_plan_outline(plan, box, corners);
    wg_pack_array(out, 4);
    for (int i = 0; i < 4; i++)
        wg_pack_doubles(out, (const double[]){corners[i].x, corners[i].z}, 2);
}

/* In degrees, from -45 to 45. */
static double yaw_of(const wg_plan *plan)
{
    wg_quat skew = wg_plan_skew(plan);
    return atan2(skew.y, skew.w) * 360 / 3.141592653589793;
}

static void pack_ways_out(wg_buffer *out, const wg_room *room, const wg_interior *interior)
{
    wg_pack_array(wg_pack_key(out, "doors"), (size_t)room->doors);
    for (const wg_wall_slot *door = interior->doors.items;
         door < interior->doors.items + interior->doors.count; door++)
        if (door->fill == WG_FILL_DOOR)
            wg_pack_vec3(out, wg_plan_to_world(room->plan, (wg_vec3){door->x, interior->floor_y, door->z}));
    wg_pack_array(wg_pack_key(out, "stairs"), interior->stairs.count);
    for (size_t i = 0; i < interior->stairs.count; i++) {
        const wg_rect *square = &interior->stairs.items[i].square;
        wg_vec3 middle = {(square->min_x + square->max_x) / 2, interior->floor_y,
                          (square->min_z + square->max_z) / 2};
        wg_pack_vec3(out, wg_plan_to_world(room->plan, middle));
    }
}

void wg_pack_room(wg_buffer *out, const wg_room *room, bool placed, wg_arena *arena)
{
    wg_interior interior;
    if (!wg_room_interior(room, arena, &interior))
        return;
    char id[WG_ROOM_ID_SIZE];
    wg_pack_map(out, 9);
    wg_pack_text(wg_pack_key(out, "id"), placed ? wg_room_id(room, id) : NULL);
    wg_pack_text(wg_pack_key(out, "structure"), room->kit->name);
    wg_pack_text(wg_pack_key(out, "type"), room->type ? room->type->name : NULL);
    wg_pack_int(wg_pack_key(out, "storey"), room->storey);
    wg_pack_array(wg_pack_key(out, "boxes"), interior.boxes.count);
    for (size_t i = 0; i < interior.boxes.count; i++)
        pack_box(out, room, interior.boxes.items[i]);
    wg_pack_double(wg_pack_key(out, "yaw"), yaw_of(room->plan));
    wg_pack_array(wg_pack_key(out, "outlines"), interior.boxes.count);
    for (size_t i = 0; i < interior.boxes.count; i++)
        pack_outline(out, room->plan, interior.boxes.items[i]);
    pack_ways_out(out, room, &interior);
}

typedef struct match {
    double distance2;
    double floor_y;
    size_t start, size; /* in `packed` */
} match;

typedef struct rooms_request {
    wg_request request;
    wg_disc disc;
    wg_buffer packed;
    WG_LIST(match) matches;
} rooms_request;

static wg_vec3 nearest_point(wg_vec3 to, wg_rect rect)
{
    return (wg_vec3){wg_clamp(to.x, rect.min_x, rect.max_x), 0, wg_clamp(to.z, rect.min_z, rect.max_z)};
}

/* Blocks of endless rooms are measured in the world's frame, so that two that share a wall are equally far.
 */
static double distance2_to(const wg_disc *disc, const wg_room *room)
{
    const wg_plan *plan = room->plan;
    wg_vec3 center = {disc->x, 0, disc->z};
    if (plan->is_askew)
        center = wg_plan_from_world(plan, (wg_vec3){disc->x, plan->origin.y, disc->z});
    double least = INFINITY;
    for (size_t i = 0; i < room->parts.count; i++) {
        wg_rect box = wg_squares_rect(room->parts.items[i].squares, room->kit->module);
        wg_vec3 way = wg_vec3_sub(
            nearest_point(center, plan->is_askew ? box : wg_plan_rect_to_world(plan, box)), center);
        least = wg_min(least, wg_vec3_dot(way, way));
    }
    return least;
}

/* A player is told only of rooms whose walls could all be streamed to them. */
static bool is_in_area(const wg_player_area *area, const wg_rect *rect, double chunk_size)
{
    for (int i = 0; i < 4; i++) {
        wg_chunk_coord at =
            wg_chunk_at(i & 1 ? rect->max_x : rect->min_x, i & 2 ? rect->max_z : rect->min_z, chunk_size);
        if (!wg_player_area_holds_chunk(area, at, chunk_size))
            return false;
    }
    return true;
}

static bool is_in_world(const wg_rect *rect)
{
    return wg_max(rect->min_x, rect->min_z) < WG_WORLD_EXTENT &&
           wg_min(rect->max_x, rect->max_z) > -WG_WORLD_EXTENT;
}

static void consider(rooms_request *self, wg_workspace *workspace, const wg_room *room)
{
    double distance2 = distance2_to(&self->disc, room);
    if (distance2 > self->disc.radius * self->disc.radius || !is_in_world(&room->world_bounds) ||
        !is_in_area(&self->request.area, &room->world_bounds, self->disc.chunk_size))
        return;
    match *all = wg_arena_grow(&self->request.arena, self->matches.items, self->matches.count, sizeof *all);
    if (!all)
        return;
    size_t start = self->packed.size;
    wg_pack_room(&self->packed, room, true, &workspace->arena);
    all[self->matches.count++] =
        (match){distance2, room->plan->origin.y + room->storey * room->kit->storey_height, start,
                self->packed.size - start};
    self->matches.items = all;
}

/* A plan may lie in several chunks. It is searched from the one that holds its point nearest the centre,
 * taken this far within its walls so that no border is in doubt. */
static const double inset = 0.01;

static void search_chunk(rooms_request *self, wg_workspace *workspace, wg_chunk_coord at)
{
    double size = self->disc.chunk_size;
    wg_rect square = {at.x * size, at.z * size, (at.x + 1) * size, (at.z + 1) * size};
    wg_arena_reset(&workspace->arena);
    wg_surroundings around = wg_surroundings_of(&workspace->generator, &square);
    wg_plans plans = wg_surroundings_plans(&around, NULL, &square);
    for (size_t i = 0; i < plans.count; i++) {
        wg_vec3 nearest = nearest_point((wg_vec3){self->disc.x, 0, self->disc.z},
                                        wg_rect_grown(wg_plan_bounds(plans.items[i]), -inset));
        if (!wg_chunk_same(wg_chunk_at(nearest.x, nearest.z, size), at))
            continue;
        wg_room_list rooms = wg_plan_rooms(plans.items[i], &workspace->generator, &workspace->arena);
        for (size_t n = 0; n < rooms.count && !workspace->arena.failed; n++)
            consider(self, workspace, &rooms.items[n]);
    }
}

static int compare_matches(const void *left, const void *right)
{
    const match *a = left, *b = right;
    if (a->distance2 != b->distance2)
        return a->distance2 < b->distance2 ? -1 : 1;
    if (a->floor_y != b->floor_y)
        return a->floor_y < b->floor_y ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static void search(rooms_request *self, wg_workspace *workspace, wg_error *error)
{
    const wg_limits *limits = &workspace->setup->limits;
    wg_disc reach = self->disc;
    reach.radius += 2 * inset;
    for (wg_disc_walk walk = wg_disc_walk_start(&reach, NULL);
         error->status == WG_OK && wg_disc_walk_next(&walk);) {
        search_chunk(self, workspace, walk.at);
        if (workspace->arena.failed || self->request.arena.failed || self->packed.failed)
            wg_fail_memory(error);
        if (self->matches.count > limits->find_features)
            wg_fail(error, WG_LIMIT, "the count of rooms within %g m is over the limit of %zu",
                    self->disc.radius, limits->find_features);
        wg_check_limit("the reply's size in bytes", (double)self->packed.size, limits->unsent_bytes, error);
    }
}

static void run_rooms(wg_job *job, wg_workspace *workspace)
{
    rooms_request *self = (rooms_request *)job;
    wg_buffer *out = &self->request.result;
    self->disc.chunk_size = workspace->setup->world->chunk_size;
    search(self, workspace, &job->error);
    size_t count = job->error.status == WG_OK ? self->matches.count : 0;
    if (count > 1)
        qsort(self->matches.items, count, sizeof(match), compare_matches);
    wg_pack_map(out, 1);
    wg_pack_array(wg_pack_key(out, "rooms"), count);
    for (size_t i = 0; i < count; i++)
        wg_buffer_append(out, self->packed.data + self->matches.items[i].start, self->matches.items[i].size);
    wg_buffer_free(&self->packed);
}

void wg_query_rooms(wg_query_queue *queue, wg_incoming call, const wg_disc *disc)
{
    if (wg_query_queue_check_disc(queue, disc, call.error) != WG_OK)
        return;
    size_t cost = (size_t)wg_min((double)wg_disc_count(disc) * CHUNK_COST, 1 << 20);
    rooms_request *self = wg_query_queue_add(queue, call, sizeof *self, cost, run_rooms);
    if (self)
        self->disc = *disc;
}
