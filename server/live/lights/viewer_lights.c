#include "server/live/lights/viewer_lights.h"

#include "proto/encoding/pack.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* What a sight and a change of tier cost, in lights looked at. */
enum { SIGHT_WORK = 8, CHANGE_WORK = 8 };

/* A viewer in the dark watches so many metres more than it must, and can then go as far without looking. */
enum { MOST_LEEWAY = 16 };
static const double least_leeway = 0.01; /* more than any rounding */

/* A light that was on, and has been put into a chunk that the client holds. */
typedef struct wanderer {
    const wg_chunk_lights *lights;
    uint64_t key;
} wanderer;

typedef struct update {
    wg_viewer_lights *viewer;
    wg_tier_changes *out;
    wg_buffer changed; /* of wg_mark_ref: those whose tier may not be what was told; some more than once */
    wg_buffer wanderers;
    size_t work;
    double leeway;
} update;

/* How far past a boundary a light keeps its tier, so that a viewer who wavers there sees no flicker. */
static double slack(double distance)
{
    return wg_max(distance / 10, 1);
}

static double distance_to(const wg_viewer_lights *viewer, const wg_placed_light *light)
{
    double x = light->position[0] - viewer->at.position[0];
    double y = light->position[1] - viewer->at.position[1];
    double z = light->position[2] - viewer->at.position[2];
    return sqrt(x * x + y * y + z * z);
}

/* A light that is high counts as nearer, both against its own boundary and against its rivals. But not one
 * that got there only because this view's other chunks are still to come. */
static double rank_of(const wg_viewer_lights *viewer, const wg_light_mark *mark, const wg_placed_light *light,
                      double distance)
{
    bool established = mark->told == WG_LIGHT_HIGH && (!mark->provisional || viewer->ready);
    return established ? distance - slack(light->distances.high) : distance;
}

/* ---- Sights ---- */

void wg_viewer_lights_init(wg_viewer_lights *viewer, const wg_light_index *index, wg_light_grid *grid)
{
    *viewer = (wg_viewer_lights){.index = index, .grid = grid};
    wg_list_init(&viewer->stale);
}

static void free_sight(wg_sight *sight)
{
    free(sight->marks);
    free(sight);
}

void wg_viewer_lights_free(wg_viewer_lights *viewer)
{
    size_t cursor = 0;
    for (wg_sight *sight; (sight = wg_table_next(&viewer->sights, &cursor));)
        free_sight(sight);
    wg_table_free(&viewer->sights);
    wg_shadows_free(&viewer->shadows);
    wg_light_grid_leave(viewer->grid, &viewer->watch);
}

static void spend_leeway(wg_viewer_lights *viewer, const wg_viewpoint *to, double chunk_size)
{
    double squared = 0;
    for (size_t i = 0; i < 3; i++)
        squared += (to->position[i] - viewer->at.position[i]) * (to->position[i] - viewer->at.position[i]);
    bool sees_alike = to->reach == viewer->at.reach && chunk_size == viewer->chunk_size;
    viewer->leeway = sees_alike && wg_list_empty(&viewer->stale) ? viewer->leeway - sqrt(squared) : 0;
}

bool wg_viewer_lights_move(wg_viewer_lights *viewer, const wg_viewpoint *to, double chunk_size)
{
    spend_leeway(viewer, to, chunk_size);
    viewer->at = *to;
    viewer->chunk_size = chunk_size;
    viewer->moved |= viewer->leeway <= least_leeway;
    viewer->ready = false;
    return viewer->moved;
}

void wg_viewer_lights_note_change(wg_viewer_lights *viewer, wg_chunk_coord at)
{
    wg_sight *sight = wg_table_get(&viewer->sights, wg_chunk_key(at));
    if (!sight) {
        sight = calloc(1, sizeof *sight);
        if (!sight || !wg_table_put(&viewer->sights, wg_chunk_key(at), sight)) {
            free(sight);
            viewer->failed = true;
            return;
        }
        sight->at = at;
    }
    double reach = viewer->at.reach;
    sight->near = true;
    sight->fringe = wg_chunk_distance2(at, viewer->chunk_size, viewer->at.position[0],
                                       viewer->at.position[2]) > reach * reach;
    wg_list_push_once(&viewer->stale, &sight->in_stale);
}

void wg_viewer_lights_note_drop(wg_viewer_lights *viewer, wg_chunk_coord at)
{
    wg_sight *sight = wg_table_get(&viewer->sights, wg_chunk_key(at));
    if (!sight)
        return;
    sight->near = false;
    sight->dropped = true;
    wg_list_push_once(&viewer->stale, &sight->in_stale);
}

static void put_out(wg_viewer_lights *viewer, wg_sight *sight, wg_light_mark *mark)
{
    wg_shadows_leave(&viewer->shadows, mark);
    *mark = (wg_light_mark){0};
    sight->lit--;
}

/* This cannot wait for the update: by then an edit may have taken a light out of its batch. A mark that is
 * older than the light in its slot is left to the update. */
void wg_viewer_lights_note_near_drop(wg_viewer_lights *viewer, wg_chunk_coord at)
{
    wg_sight *sight = wg_table_get(&viewer->sights, wg_chunk_key(at));
    const wg_chunk_lights *lights = wg_light_index_find(viewer->index, at);
    if (!sight)
        return;
    sight->has_near_batches = false;
    if (!lights || lights->indexed > sight->seen)
        return;
    for (uint32_t slot = 0; sight->lit > 0 && slot < sight->mark_count && slot < lights->slot_count; slot++)
        if (sight->marks[slot].told != WG_LIGHT_OFF && lights->slots[slot].visibility == WG_VISIBLE_NEAR &&
            lights->slots[slot].arrived <= sight->seen)
            put_out(viewer, sight, &sight->marks[slot]);
}

static void note_near(void *viewer, wg_grid_watch *watch, wg_chunk_coord at)
{
    (void)watch;
    wg_viewer_lights_note_change(viewer, at);
}

/* After a move, every sight is stale, and only those in the new disc are near. Returns the metres that the
 * viewer can go before it needs another disc. */
static double look_around(wg_viewer_lights *viewer)
{
    wg_shadows_leave_all(&viewer->shadows);
    size_t cursor = 0;
    for (wg_sight *sight; (sight = wg_table_next(&viewer->sights, &cursor));) {
        sight->near = false;
        wg_list_push_once(&viewer->stale, &sight->in_stale);
    }
    double farthest = wg_light_index_types(viewer->index)->farthest;
    double reach = viewer->at.reach;
    wg_disc shining = {viewer->at.position[0], viewer->at.position[2], farthest + slack(farthest),
                       viewer->chunk_size};
    wg_disc near = wg_disc_of_owners(&shining);
    /* Only if no chunk of the disc can get into the fringe meanwhile. */
    double leeway = near.radius + 2 * MOST_LEEWAY < reach ? MOST_LEEWAY : 0;
    near.radius = reach < 0 ? -1 : wg_min(near.radius + leeway, reach + slack(reach));
    viewer->failed |= !wg_light_grid_watch(viewer->grid, &viewer->watch, &near);
    wg_light_grid_each_chunk(&viewer->watch, note_near, viewer);
    return leeway;
}

/* ---- Choosing tiers ---- */

/* The light has left its slot, or the client has lost its chunk. Either way it is off, with no message. */
static void let_go(update *u, wg_sight *sight, uint32_t slot)
{
    wg_light_mark *mark = &sight->marks[slot];
    if (mark->told == WG_LIGHT_OFF)
        return;
    const wg_chunk_lights *lights = wg_light_index_find_arrival(u->viewer->index, mark->key, sight->seen);
    if (lights && wg_light_grid_has(u->viewer->grid, lights->at))
        wg_buffer_append(&u->wanderers, &(wanderer){lights, mark->key}, sizeof(wanderer));
    put_out(u->viewer, sight, mark);
}

static void let_all_go(update *u, wg_sight *sight)
{
    for (uint32_t slot = 0; sight->lit > 0; slot++, u->work++)
        let_go(u, sight, slot);
}

static bool is_held(const wg_viewer_lights *viewer, const wg_sight *sight, const wg_placed_light *light)
{
    return light->visibility == WG_VISIBLE_NEAR
               ? sight->has_near_batches
               : light->visibility != WG_VISIBLE_EDITORS || !viewer->at.censored;
}

/* Gives a light its tier; or, if that depends on the budget, enters it for the contest. */
static inline void weigh(update *u, wg_mark_ref ref, const wg_placed_light *light)
{
    wg_viewer_lights *viewer = u->viewer;
    wg_light_mark *mark = wg_mark_of(ref);
    double distance = distance_to(viewer, light);
    double low = light->distances.low;
    bool on = mark->told == WG_LIGHT_OFF ? distance <= low && !ref.sight->fringe
                                         : distance <= low || distance <= low + slack(low);
    if (!on || !ref.sight->near || !is_held(viewer, ref.sight, light)) {
        mark->tier = WG_LIGHT_OFF;
    } else {
        mark->key = light->key;
        mark->provisional &= !viewer->moved;
        double rank = rank_of(viewer, mark, light, distance);
        bool wants_high = rank <= light->distances.high;
        bool contends = wants_high && viewer->at.shadow_budget != SIZE_MAX;
        mark->tier = (contends ? mark->told == WG_LIGHT_HIGH : wants_high) ? WG_LIGHT_HIGH : WG_LIGHT_LOW;
        if (contends)
            wg_shadows_enter(&viewer->shadows, ref, rank);
    }
    if (mark->tier != mark->told)
        wg_buffer_append(&u->changed, &ref, sizeof ref);
}

static bool make_marks(wg_sight *sight, const wg_chunk_lights *lights)
{
    if (sight->mark_count >= lights->slot_count)
        return true;
    wg_light_mark *marks = realloc(sight->marks, lights->capacity * sizeof *marks);
    if (!marks)
        return false;
    memset(marks + sight->mark_count, 0, (lights->capacity - sight->mark_count) * sizeof *marks);
    sight->marks = marks;
    sight->mark_count = lights->capacity;
    return true;
}

/* Weighs the chunk's lights: `all` of them, or those that have changed since they were seen. */
static void weigh_chunk(update *u, wg_sight *sight, const wg_chunk_lights *lights, bool all)
{
    const wg_placed_light *slots = lights->slots;
    for (uint32_t slot = lights->newest; slot != WG_NO_SLOT && slots[slot].changed > sight->seen;
         slot = slots[slot].older, u->work++) {
        if (slots[slot].arrived > sight->seen)
            let_go(u, sight, slot);
        wg_shadows_leave(&u->viewer->shadows, &sight->marks[slot]);
        if (!all && slots[slot].id)
            weigh(u, (wg_mark_ref){sight, slot}, &slots[slot]);
    }
    if (!all)
        return;
    for (uint32_t slot = 0; slot < lights->slot_count; slot++)
        if (slots[slot].id)
            weigh(u, (wg_mark_ref){sight, slot}, &slots[slot]);
    u->work += lights->slot_count;
}

/* The near batches have come. Their lights are off, and those that have changed have just been weighed. */
static void weigh_near_batches(update *u, wg_sight *sight, const wg_chunk_lights *lights)
{
    for (uint32_t slot = 0; slot < lights->slot_count; slot++) {
        const wg_placed_light *light = &lights->slots[slot];
        if (light->id && light->visibility == WG_VISIBLE_NEAR && light->changed <= sight->seen)
            weigh(u, (wg_mark_ref){sight, slot}, light);
    }
    u->work += lights->slot_count;
}

static void refresh_sight(update *u, wg_sight *sight)
{
    wg_viewer_lights *viewer = u->viewer;
    const wg_chunk_lights *lights = wg_light_index_find(viewer->index, sight->at);
    bool anew = sight->dropped || !lights || lights->indexed > sight->seen;
    if (anew)
        let_all_go(u, sight);
    bool had_near_batches = sight->has_near_batches;
    sight->has_near_batches = wg_light_grid_has_near(viewer->grid, sight->at);
    double clearance = sight->lit > 0          ? 0
                       : lights && sight->near ? wg_chunk_lights_clearance(lights, viewer->at.position)
                                               : INFINITY;
    u->leeway = wg_min(u->leeway, clearance);
    if (lights && clearance <= 0) {
        bool all = anew || viewer->moved;
        viewer->failed |= !make_marks(sight, lights);
        if (!viewer->failed)
            weigh_chunk(u, sight, lights, all);
        if (!viewer->failed && !all && sight->has_near_batches && !had_near_batches)
            weigh_near_batches(u, sight, lights);
    }
    sight->dropped = false;
    sight->seen = wg_light_index_now(viewer->index);
    u->work += SIGHT_WORK;
}

/* ---- Telling the client ---- */

static const wg_placed_light *light_of(const wg_viewer_lights *viewer, wg_mark_ref ref)
{
    const wg_chunk_lights *lights = wg_light_index_find(viewer->index, ref.sight->at);
    assert(lights && ref.slot < lights->slot_count && lights->slots[ref.slot].id);
    return &lights->slots[ref.slot];
}

/* A contender has gained or lost the advantage of being high. That can only confirm its tier. */
static void rank_again(wg_viewer_lights *viewer, wg_mark_ref ref, const wg_placed_light *light)
{
    wg_light_mark *mark = wg_mark_of(ref);
    double rank = rank_of(viewer, mark, light, distance_to(viewer, light));
    wg_shadows_leave(&viewer->shadows, mark);
    if (rank <= light->distances.high)
        wg_shadows_enter(&viewer->shadows, ref, rank);
}

static void tell(update *u, wg_light_tier tier, const char *id)
{
    wg_pack_text(&u->out->ids[tier], id);
    u->out->counts[tier]++;
    u->work += CHANGE_WORK;
}

static void tell_changes(update *u)
{
    const wg_mark_ref *refs = (const wg_mark_ref *)(const void *)u->changed.data;
    for (size_t i = 0; i < u->changed.size / sizeof *refs; i++) {
        wg_light_mark *mark = wg_mark_of(refs[i]);
        if (mark->tier == mark->told)
            continue;
        const wg_placed_light *light = light_of(u->viewer, refs[i]);
        bool about_high = mark->tier == WG_LIGHT_HIGH || mark->told == WG_LIGHT_HIGH;
        tell(u, mark->tier, light->id);
        refs[i].sight->lit += mark->told == WG_LIGHT_OFF;
        refs[i].sight->lit -= mark->tier == WG_LIGHT_OFF;
        mark->told = mark->tier;
        mark->provisional = mark->tier == WG_LIGHT_HIGH;
        if (mark->contends && about_high)
            rank_again(u->viewer, refs[i], light);
    }
}

/* A client need not put out a light that changes chunks, so it is also told of a wanderer that is off. */
static void tell_of_wanderers(update *u)
{
    const wanderer *all = (const wanderer *)(const void *)u->wanderers.data;
    for (size_t i = 0; i < u->wanderers.size / sizeof *all; i++) {
        const wg_sight *sight = wg_table_get(&u->viewer->sights, wg_chunk_key(all[i].lights->at));
        uint32_t slot = wg_chunk_lights_find(all[i].lights, all[i].key);
        if (!sight || slot >= sight->mark_count || sight->marks[slot].told == WG_LIGHT_OFF)
            tell(u, WG_LIGHT_OFF, all[i].lights->slots[slot].id);
    }
}

static void forget_far_sights(wg_viewer_lights *viewer)
{
    for (wg_link *link; (link = wg_list_pop(&viewer->stale));) {
        wg_sight *sight = WG_OWNER(link, wg_sight, in_stale);
        if (sight->near)
            continue;
        assert(sight->lit == 0);
        wg_table_remove(&viewer->sights, wg_chunk_key(sight->at));
        free_sight(sight);
    }
}

size_t wg_viewer_lights_update(wg_viewer_lights *viewer, wg_tier_changes *changes)
{
    if (viewer->failed)
        return 0;
    update u = {.viewer = viewer, .out = changes, .leeway = viewer->leeway};
    if (viewer->moved)
        u.leeway = look_around(viewer);
    WG_LIST_EACH (link, &viewer->stale)
        refresh_sight(&u, WG_OWNER(link, wg_sight, in_stale));
    viewer->moved = false;
    viewer->leeway = u.leeway;
    wg_shadows_settle(&viewer->shadows, viewer->at.shadow_budget, &u.changed);
    tell_changes(&u);
    tell_of_wanderers(&u);
    viewer->failed |= u.changed.failed || u.wanderers.failed || viewer->shadows.failed;
    if (!viewer->failed)
        forget_far_sights(viewer);
    wg_buffer_free(&u.changed);
    wg_buffer_free(&u.wanderers);
    return u.work;
}

void wg_viewer_lights_set_ready(wg_viewer_lights *viewer)
{
    assert(!viewer->failed && !viewer->moved && wg_list_empty(&viewer->stale));
    viewer->ready = true;
    /* Ranking moves the rivals about the heap, so they are listed first. */
    wg_buffer list = {0};
    const wg_rival_heap *high = &viewer->shadows.high;
    for (uint32_t i = 0; i < high->count; i++)
        if (wg_mark_of(high->items[i].ref)->provisional)
            wg_buffer_append(&list, &high->items[i].ref, sizeof(wg_mark_ref));
    const wg_mark_ref *refs = (const wg_mark_ref *)(const void *)list.data;
    for (size_t i = 0; i < list.size / sizeof *refs; i++)
        rank_again(viewer, refs[i], light_of(viewer, refs[i]));
    viewer->failed |= list.failed;
    wg_buffer_free(&list);
}
