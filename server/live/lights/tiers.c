#include "server/live/lights/tiers.h"

#include "proto/base/list.h"
#include "proto/pack.h"

#include <assert.h>
#include <stdlib.h>

enum {
    HIGH,
    LOW,
    OFF,
    TIER_COUNT,
    UNSURE /* it has changed chunks, which a client may take for going off */
};

/* A chunk with lights, whose features the client holds. */
typedef struct held_chunk {
    wg_chunk_coord at;
    uint32_t serial; /* new each time that the client gets the chunk after being without it */
} held_chunk;

/* A light that a viewer has been told is on. */
typedef struct lit_light {
    uint64_t key;
    wg_chunk_coord chunk;
    uint32_t serial;    /* the held chunk's; if that has another, the client has dropped it since */
    int64_t high_since; /* the `seq` of the view in which it went high */
    uint8_t tier;
    bool seen;

    /* Only during an update. */
    uint8_t told;
    double rank;
    const char *id;
} lit_light;

typedef struct viewer_tiers {
    wg_viewpoint at;
    bool ready;     /* its view has all its chunks */
    lit_light *lit; /* by key */
    size_t lit_count;
    wg_link in_stale; /* while those may be out of date */
    wg_disc surveyed; /* of a negative radius while there is no survey */
    wg_buffer chunks; /* of wg_chunk_coord: the held chunks in that disc */
} viewer_tiers;

struct wg_tiers {
    const wg_live_context *context;
    const wg_light_index *index;
    wg_channel *channel;
    wg_table viewers, held;
    wg_link stale;
    uint32_t last_serial;
};

/* How far past a boundary a light keeps its tier, so that a viewer who wavers there sees no flicker. */
static double slack(double distance)
{
    return wg_max(distance / 10, 1);
}

/* No light is on for a viewer that is further than this from its chunk. */
static double reach_of(const wg_tiers *tiers)
{
    double farthest = wg_light_index_types(tiers->index)->farthest;
    /* A light may overhang its chunk. */
    return farthest + slack(farthest) + 1.5 * tiers->context->setup->world->chunk_size;
}

static held_chunk *find_held(const wg_tiers *tiers, wg_chunk_coord at)
{
    return wg_table_get(&tiers->held, wg_chunk_key(at));
}

static int compare_keys(const void *a, const void *b)
{
    return (((const lit_light *)a)->key > ((const lit_light *)b)->key) -
           (((const lit_light *)a)->key < ((const lit_light *)b)->key);
}

static int compare_ranks(const void *a, const void *b)
{
    double difference = ((const lit_light *)a)->rank - ((const lit_light *)b)->rank;
    return difference != 0 ? (difference < 0 ? -1 : 1) : compare_keys(a, b);
}

static lit_light *find_lit(const viewer_tiers *viewer, uint64_t key)
{
    return viewer->lit_count ? bsearch(&(lit_light){.key = key}, viewer->lit, viewer->lit_count,
                                       sizeof(lit_light), compare_keys)
                             : NULL;
}

/* Returns whether it wants to be high. In a chunk on the `fringe` of the view a light may stay on, but not
 * come on. */
static bool weigh_light(const viewer_tiers *viewer, const held_chunk *held, const wg_placed_light *light,
                        bool fringe, wg_buffer *lit)
{
    double squared = 0;
    for (size_t i = 0; i < 3; i++)
        squared +=
            (light->position[i] - viewer->at.position[i]) * (light->position[i] - viewer->at.position[i]);
    double distance = sqrt(squared);
    wg_light_distances limits = light->distances;
    if (distance > limits.low + slack(limits.low))
        return false;
    lit_light *old = find_lit(viewer, light->key);
    uint8_t told = old && old->serial == held->serial ? old->tier : OFF;
    if (told > LOW && (fringe || distance > limits.low))
        return false;
    if (old)
        old->seen = true;
    /* A light that is high counts as nearer, both against its own boundary and against its rivals. But not
     * one that got there only because this view's other chunks are still to come. */
    int64_t since = told == HIGH ? old->high_since : viewer->at.seq;
    bool established = told == HIGH && (since != viewer->at.seq || viewer->ready);
    double rank = established ? distance - slack(limits.high) : distance;
    bool high = rank <= limits.high;
    lit_light now = {
        .key = light->key,
        .chunk = held->at,
        .serial = held->serial,
        .high_since = since,
        .tier = high ? HIGH : LOW,
        .told = told,
        .rank = high ? rank : INFINITY,
        .id = light->id,
    };
    wg_buffer_append(lit, &now, sizeof now);
    return high;
}

/* Few chunks have lights, and a viewer moves little between views. So it keeps a list of those that it holds
 * in a somewhat larger disc, until `near` reaches out of that or mark_near finds it out of date. */
static void survey(const wg_tiers *tiers, viewer_tiers *viewer, const wg_disc *near)
{
    wg_disc *surveyed = &viewer->surveyed;
    if (hypot(near->x - surveyed->x, near->z - surveyed->z) + near->radius + 0.01 < surveyed->radius &&
        near->chunk_size == surveyed->chunk_size)
        return;
    *surveyed = *near;
    surveyed->radius += near->chunk_size / 2;
    wg_buffer_clear(&viewer->chunks);
    for (wg_disc_walk walk = wg_disc_walk_start(surveyed, NULL); wg_disc_walk_next(&walk);)
        if (find_held(tiers, walk.at))
            wg_buffer_append(&viewer->chunks, &walk.at, sizeof walk.at);
}

/* Fills `lit` with the lights that are on now, by key. */
static void light_up(const wg_tiers *tiers, viewer_tiers *viewer, wg_buffer *lit)
{
    const wg_world *world = tiers->context->setup->world;
    if (tiers->held.count == 0 || viewer->at.reach < 0)
        return;
    double covered = viewer->at.reach;
    wg_disc near = {viewer->at.position[0], viewer->at.position[2],
                    wg_min(reach_of(tiers), covered + slack(covered)), world->chunk_size};
    size_t high = 0;
    survey(tiers, viewer, &near);
    const wg_chunk_coord *chunks = (const wg_chunk_coord *)(const void *)viewer->chunks.data;
    for (size_t next = 0; next < viewer->chunks.size / sizeof *chunks; next++) {
        wg_chunk_coord at = chunks[next];
        const held_chunk *held = wg_disc_holds(&near, at) ? find_held(tiers, at) : NULL;
        const wg_chunk_lights *lights = held ? wg_light_index_find(tiers->index, at) : NULL;
        bool fringe = lights && wg_chunk_distance2(at, world->chunk_size, near.x, near.z) > covered * covered;
        for (size_t i = 0; lights && i < lights->count; i++)
            high += weigh_light(viewer, held, &lights->items[i], fringe, lit);
    }
    lit_light *items = (lit_light *)(void *)lit->data;
    size_t count = lit->size / sizeof *items;
    if (count == 0)
        return;
    if (high > viewer->at.shadow_budget)
        qsort(items, count, sizeof *items, compare_ranks);
    for (size_t i = viewer->at.shadow_budget; high > viewer->at.shadow_budget && i < count; i++)
        items[i].tier = LOW;
    qsort(items, count, sizeof *items, compare_keys);
}

/* The id of a light that was on and has gone off. NULL if the client knows, because it is
 * dropped or removed. */
static const char *id_to_put_out(const wg_tiers *tiers, const lit_light *old)
{
    const held_chunk *held = old->seen || old->tier == OFF ? NULL : find_held(tiers, old->chunk);
    const wg_chunk_lights *lights =
        held && held->serial == old->serial ? wg_light_index_find(tiers->index, held->at) : NULL;
    for (size_t i = 0; lights && i < lights->count; i++)
        if (lights->items[i].key == old->key)
            return lights->items[i].id;
    return NULL;
}

static void send_changes(wg_tiers *tiers, const viewer_tiers *viewer, const lit_light *lit, size_t count)
{
    static const char *const names[TIER_COUNT] = {"high", "low", "off"};
    wg_buffer ids[TIER_COUNT] = {{0}};
    size_t counts[TIER_COUNT] = {0};
    for (size_t i = 0; i < count + viewer->lit_count; i++) {
        size_t tier = i < count ? lit[i].tier : OFF;
        const char *id = i >= count            ? id_to_put_out(tiers, &viewer->lit[i - count])
                         : lit[i].told != tier ? lit[i].id
                                               : NULL;
        if (id)
            wg_pack_text(&ids[tier], id);
        counts[tier] += id != NULL;
    }
    if (counts[HIGH] + counts[LOW] + counts[OFF] == 0)
        return;
    wg_buffer *out = wg_channel_out(tiers->channel);
    wg_pack_notification(out, "lights");
    wg_pack_map(out, 1 + TIER_COUNT);
    wg_pack_int(wg_pack_key(out, "viewer"), viewer->at.viewer);
    for (size_t tier = 0; tier < TIER_COUNT; tier++) {
        wg_pack_array(wg_pack_key(out, names[tier]), counts[tier]);
        wg_buffer_join(out, &ids[tier]);
        wg_buffer_free(&ids[tier]);
    }
}

static void update(wg_tiers *tiers, viewer_tiers *viewer)
{
    if (!wg_link_listed(&viewer->in_stale))
        return;
    wg_link_remove(&viewer->in_stale);
    wg_buffer lit = {0};
    light_up(tiers, viewer, &lit);
    if (lit.failed || viewer->chunks.failed)
        wg_channel_fail(tiers->channel, "out of memory");
    send_changes(tiers, viewer, (const lit_light *)(const void *)lit.data, lit.size / sizeof(lit_light));
    free(viewer->lit);
    viewer->lit = (lit_light *)(void *)lit.data;
    viewer->lit_count = lit.size / sizeof(lit_light);
}

void wg_tiers_send(wg_tiers *tiers)
{
    while (!wg_list_empty(&tiers->stale) && wg_channel_has_room(tiers->channel))
        update(tiers, WG_OWNER(tiers->stale.next, viewer_tiers, in_stale));
}

/* The viewers near this chunk must look again. */
static void mark_near(wg_tiers *tiers, wg_chunk_coord at)
{
    double reach = reach_of(tiers);
    double chunk_size = tiers->context->setup->world->chunk_size;
    size_t cursor = 0;
    for (viewer_tiers *viewer; (viewer = wg_table_next(&tiers->viewers, &cursor));) {
        if (wg_disc_holds(&viewer->surveyed, at))
            viewer->surveyed.radius = -1;
        if (wg_chunk_distance2(at, chunk_size, viewer->at.position[0], viewer->at.position[2]) <=
            reach * reach)
            wg_list_push_once(&tiers->stale, &viewer->in_stale);
    }
}

/* Adds a zeroed record to one of its tables. */
static void *add_record(wg_tiers *tiers, wg_table *table, uint64_t key, size_t size)
{
    void *record = calloc(1, size);
    if (record && wg_table_put(table, key, record))
        return record;
    free(record);
    wg_channel_fail(tiers->channel, "out of memory");
    return NULL;
}

void wg_tiers_hold(wg_tiers *tiers, wg_chunk_coord at)
{
    held_chunk *held = find_held(tiers, at);
    if (!held && wg_light_index_find(tiers->index, at) &&
        (held = add_record(tiers, &tiers->held, wg_chunk_key(at), sizeof *held)))
        *held = (held_chunk){at, ++tiers->last_serial};
    if (held)
        mark_near(tiers, at);
}

void wg_tiers_release(wg_tiers *tiers, wg_chunk_coord at)
{
    held_chunk *held = find_held(tiers, at);
    if (!held)
        return;
    wg_table_remove(&tiers->held, wg_chunk_key(at));
    free(held);
    mark_near(tiers, at);
}

/* A light that has left a chunk is off. If it has come into another that is held, the viewer will be told
 * either way. */
static void follow_change(const wg_tiers *tiers, const held_chunk *held, const wg_feature_change *change)
{
    uint64_t key = wg_light_key(change->feature->id);
    size_t cursor = 0;
    for (const viewer_tiers *viewer; (viewer = wg_table_next(&tiers->viewers, &cursor));) {
        lit_light *lit = find_lit(viewer, key);
        if (lit && !change->upsert)
            lit->tier = OFF;
        else if (lit && lit->tier == OFF)
            *lit = (lit_light){key, held->at, held->serial, .tier = UNSURE};
    }
}

void wg_tiers_follow(wg_tiers *tiers, const wg_delta_chunk *chunk, bool upserts)
{
    wg_tiers_hold(tiers, chunk->at);
    const held_chunk *held = find_held(tiers, chunk->at);
    for (size_t i = 0; held && i < chunk->change_count; i++)
        if (chunk->changes[i].feature->kind == WG_LIGHT && chunk->changes[i].upsert == upserts)
            follow_change(tiers, held, &chunk->changes[i]);
    wg_channel_wake(tiers->channel);
}

void wg_tiers_view(wg_tiers *tiers, const wg_viewpoint *viewpoint)
{
    uint64_t key = (uint64_t)viewpoint->viewer;
    viewer_tiers *viewer = wg_table_get(&tiers->viewers, key);
    if (!viewer && (viewer = add_record(tiers, &tiers->viewers, key, sizeof *viewer)))
        viewer->surveyed.radius = -1;
    if (!viewer)
        return;
    viewer->at = *viewpoint;
    viewer->ready = false;
    wg_list_push_once(&tiers->stale, &viewer->in_stale);
}

void wg_tiers_ready(wg_tiers *tiers, int64_t viewer_id)
{
    viewer_tiers *viewer = wg_table_get(&tiers->viewers, (uint64_t)viewer_id);
    assert(viewer || wg_channel_failure(tiers->channel));
    if (!viewer)
        return;
    update(tiers, viewer);
    viewer->ready = true;
}

static void free_viewer(viewer_tiers *viewer)
{
    wg_link_remove(&viewer->in_stale);
    wg_buffer_free(&viewer->chunks);
    free(viewer->lit);
    free(viewer);
}

void wg_tiers_unview(wg_tiers *tiers, int64_t viewer_id)
{
    viewer_tiers *viewer = wg_table_get(&tiers->viewers, (uint64_t)viewer_id);
    if (!viewer)
        return;
    wg_table_remove(&tiers->viewers, (uint64_t)viewer_id);
    free_viewer(viewer);
}

void wg_tiers_clear(wg_tiers *tiers)
{
    size_t cursor = 0;
    for (viewer_tiers *viewer; (viewer = wg_table_next(&tiers->viewers, &cursor));)
        free_viewer(viewer);
    cursor = 0;
    for (held_chunk *held; (held = wg_table_next(&tiers->held, &cursor));)
        free(held);
    wg_table_free(&tiers->viewers);
    wg_table_free(&tiers->held);
    assert(wg_list_empty(&tiers->stale));
}

wg_tiers *wg_tiers_open(const wg_live_context *context, const wg_light_index *index, wg_channel *channel)
{
    wg_tiers *tiers = malloc(sizeof *tiers);
    if (!tiers)
        return NULL;
    *tiers = (wg_tiers){.context = context, .index = index, .channel = channel};
    wg_list_init(&tiers->stale);
    return tiers;
}

void wg_tiers_close(wg_tiers *tiers)
{
    if (tiers)
        wg_tiers_clear(tiers);
    free(tiers);
}
