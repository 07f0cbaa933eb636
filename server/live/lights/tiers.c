#include "server/live/lights/tiers.h"

#include "proto/pack.h"
#include "server/live/flow.h"
#include "server/live/stream/interest.h"

#include <stdlib.h>

enum {
    HIGH,
    LOW,
    OFF,
    TIER_COUNT,
    UNSURE /* it has changed chunks, which a client may take for going off */
};

/* A light that a viewer has been told is on. A viewer's are sorted by key. */
typedef struct wg_lit {
    uint64_t key;
    wg_chunk_coord chunk;
    uint32_t holding;   /* the interest's; with another, the chunk has been dropped since */
    int64_t high_since; /* the `seq` of the view in which it went high */
    uint8_t tier;
    bool seen;

    /* Only during an update. */
    uint8_t told;
    double rank;
    const char *id;
} wg_lit;

/* How far past a boundary a light keeps its tier, so that a viewer who wavers there sees no flicker. */
static double slack(double distance)
{
    return wg_max(distance / 10, 1);
}

static double reach_of(const wg_live *live)
{
    /* A light may overhang its chunk. */
    return live->lamp_types.farthest + slack(live->lamp_types.farthest) +
           1.5 * live->setup->world->chunk_size;
}

static const wg_interest *held_with_features(const wg_session *session, wg_chunk_coord at)
{
    const wg_interest *interest = wg_interest_find(session, at);
    return interest && (interest->held & WG_LAYER_FEATURES) ? interest : NULL;
}

static int compare_keys(const void *a, const void *b)
{
    return (((const wg_lit *)a)->key > ((const wg_lit *)b)->key) -
           (((const wg_lit *)a)->key < ((const wg_lit *)b)->key);
}

static int compare_ranks(const void *a, const void *b)
{
    double difference = ((const wg_lit *)a)->rank - ((const wg_lit *)b)->rank;
    return difference != 0 ? (difference < 0 ? -1 : 1) : compare_keys(a, b);
}

static wg_lit *find_lit(const wg_viewer *viewer, uint64_t key)
{
    return viewer->lit_count
               ? bsearch(&(wg_lit){.key = key}, viewer->lit, viewer->lit_count, sizeof(wg_lit), compare_keys)
               : NULL;
}

/* Returns whether it wants to be high. In a chunk on the `fringe` of the view a light may stay on, but not
 * come on. */
static bool weigh_lamp(const wg_viewer *viewer, const wg_interest *interest, const wg_lamp *lamp, bool fringe,
                       wg_buffer *lit)
{
    double squared = 0;
    for (size_t i = 0; i < 3; i++)
        squared += (lamp->position[i] - viewer->position[i]) * (lamp->position[i] - viewer->position[i]);
    double distance = sqrt(squared);
    wg_lamp_distances limits = lamp->distances;
    if (distance > limits.low + slack(limits.low))
        return false;
    wg_lit *old = find_lit(viewer, lamp->key);
    uint8_t told = old && old->holding == interest->holding ? old->tier : OFF;
    if (told > LOW && (fringe || distance > limits.low))
        return false;
    if (old)
        old->seen = true;
    /* A light that is high counts as nearer, both against its own boundary and against its rivals. But not
     * one that got there only because this view's other chunks are still to come. */
    int64_t since = told == HIGH ? old->high_since : viewer->seq;
    bool established = told == HIGH && (since != viewer->seq || !wg_link_listed(&viewer->in_busy));
    double rank = established ? distance - slack(limits.high) : distance;
    bool high = rank <= limits.high;
    wg_lit now = {
        .key = lamp->key,
        .chunk = interest->entry->at,
        .holding = interest->holding,
        .high_since = since,
        .tier = high ? HIGH : LOW,
        .told = told,
        .rank = high ? rank : INFINITY,
        .id = lamp->id,
    };
    wg_buffer_append(lit, &now, sizeof now);
    return high;
}

/* Few chunks have lights, and a viewer moves little between views. So it keeps a list of those that it holds
 * in a somewhat larger disc, until `near` reaches out of that or mark_near finds it out of date. */
static void survey(const wg_session *session, wg_viewer *viewer, const wg_disc *near)
{
    wg_disc *surveyed = &viewer->surveyed;
    if (hypot(near->x - surveyed->x, near->z - surveyed->z) + near->radius + 0.01 < surveyed->radius &&
        near->chunk_size == surveyed->chunk_size)
        return;
    *surveyed = *near;
    surveyed->radius += near->chunk_size / 2;
    wg_buffer_clear(&viewer->lamp_chunks);
    for (wg_disc_walk walk = wg_disc_walk_start(surveyed, NULL); wg_disc_walk_next(&walk);) {
        const wg_interest *interest = held_with_features(session, walk.at);
        if (interest && interest->entry->lamps)
            wg_buffer_append(&viewer->lamp_chunks, &walk.at, sizeof walk.at);
    }
}

/* Fills `lit` with the lights that are on now, by key. */
static void light_up(const wg_session *session, wg_viewer *viewer, wg_buffer *lit)
{
    const wg_live *live = session->live;
    const wg_world *world = live->setup->world;
    if (live->cache.lamps == 0 || !(viewer->layers & WG_LAYER_FEATURES))
        return;
    double covered = viewer->radius + wg_keep_margin(world);
    wg_disc near = {viewer->position[0], viewer->position[2],
                    wg_min(reach_of(live), covered + slack(covered)), world->chunk_size};
    size_t high = 0;
    survey(session, viewer, &near);
    const wg_chunk_coord *chunks = (const wg_chunk_coord *)(const void *)viewer->lamp_chunks.data;
    for (size_t next = 0; next < viewer->lamp_chunks.size / sizeof *chunks; next++) {
        wg_chunk_coord at = chunks[next];
        const wg_interest *interest = wg_disc_holds(&near, at) ? held_with_features(session, at) : NULL;
        const wg_lamps *lamps = interest ? interest->entry->lamps : NULL;
        bool fringe = lamps && wg_chunk_distance2(at, world->chunk_size, near.x, near.z) > covered * covered;
        for (size_t i = 0; lamps && i < lamps->count; i++)
            high += weigh_lamp(viewer, interest, &lamps->items[i], fringe, lit);
    }
    wg_lit *items = (wg_lit *)(void *)lit->data;
    size_t count = lit->size / sizeof *items;
    if (count == 0)
        return;
    if (high > viewer->shadow_budget)
        qsort(items, count, sizeof *items, compare_ranks);
    for (size_t i = viewer->shadow_budget; high > viewer->shadow_budget && i < count; i++)
        items[i].tier = LOW;
    qsort(items, count, sizeof *items, compare_keys);
}

/* The id of a light that was on and has gone off. NULL if the client knows, because it is
 * dropped or removed. */
static const char *id_to_put_out(const wg_session *session, const wg_lit *old)
{
    const wg_interest *interest =
        old->seen || old->tier == OFF ? NULL : held_with_features(session, old->chunk);
    const wg_lamps *lamps = interest && interest->holding == old->holding ? interest->entry->lamps : NULL;
    for (size_t i = 0; lamps && i < lamps->count; i++)
        if (lamps->items[i].key == old->key)
            return lamps->items[i].id;
    return NULL;
}

static void send_changes(wg_session *session, const wg_viewer *viewer, const wg_lit *lit, size_t count)
{
    static const char *const names[TIER_COUNT] = {"high", "low", "off"};
    wg_buffer ids[TIER_COUNT] = {{0}};
    size_t counts[TIER_COUNT] = {0};
    for (size_t i = 0; i < count + viewer->lit_count; i++) {
        size_t tier = i < count ? lit[i].tier : OFF;
        const char *id = i >= count            ? id_to_put_out(session, &viewer->lit[i - count])
                         : lit[i].told != tier ? lit[i].id
                                               : NULL;
        if (id)
            wg_pack_text(&ids[tier], id);
        counts[tier] += id != NULL;
    }
    if (counts[HIGH] + counts[LOW] + counts[OFF] == 0)
        return;
    wg_buffer *out = wg_session_out(session);
    wg_pack_notification(out, "lights");
    wg_pack_map(out, 1 + TIER_COUNT);
    wg_pack_int(wg_pack_key(out, "viewer"), viewer->id);
    for (size_t tier = 0; tier < TIER_COUNT; tier++) {
        wg_pack_array(wg_pack_key(out, names[tier]), counts[tier]);
        wg_buffer_join(out, &ids[tier]);
        wg_buffer_free(&ids[tier]);
    }
}

void wg_tiers_update(wg_session *session, wg_viewer *viewer)
{
    if (!wg_link_listed(&viewer->in_stale))
        return;
    wg_link_remove(&viewer->in_stale);
    wg_buffer lit = {0};
    light_up(session, viewer, &lit);
    if (lit.failed || viewer->lamp_chunks.failed)
        wg_session_fail(session, "out of memory");
    send_changes(session, viewer, (const wg_lit *)(const void *)lit.data, lit.size / sizeof(wg_lit));
    free(viewer->lit);
    viewer->lit = (wg_lit *)(void *)lit.data;
    viewer->lit_count = lit.size / sizeof(wg_lit);
}

void wg_index_lamps(wg_live *live, wg_cache_entry *entry, wg_lamps *lamps)
{
    /* Lights that viewers may have on must stay known, or nothing could put them out. */
    if (!lamps || entry->lamps || live->cache.lamps + lamps->count <= live->setup->limits.lights) {
        wg_cache_set_lamps(&live->cache, entry, lamps);
        return;
    }
    if (live->counters.lamps_left_off == 0)
        wg_live_log(live, "over the limit of %zu lights: those of further chunks stay off",
                    live->setup->limits.lights);
    live->counters.lamps_left_off += lamps->count;
    free(lamps);
}

static void mark_near(wg_session *session, wg_chunk_coord at)
{
    double reach = reach_of(session->live);
    size_t cursor = 0;
    for (wg_viewer *viewer; (viewer = wg_table_next(&session->viewers, &cursor));) {
        if (wg_disc_holds(&viewer->surveyed, at))
            viewer->surveyed.radius = -1;
        if (wg_chunk_distance2(at, session->live->setup->world->chunk_size, viewer->position[0],
                               viewer->position[2]) <= reach * reach)
            wg_tiers_mark_stale(session, viewer);
    }
}

void wg_tiers_notice(wg_session *session, const wg_cache_entry *entry)
{
    if (entry->lamps)
        mark_near(session, entry->at);
}

/* A light that has left a chunk is off. If it has come into another that is held, the viewer will be told
 * either way. */
static void follow_change(const wg_interest *interest, const wg_lamp_change *change)
{
    uint64_t key = wg_lamp_key(change->feature->id);
    size_t cursor = 0;
    for (const wg_viewer *viewer; (viewer = wg_table_next(&interest->session->viewers, &cursor));) {
        wg_lit *lit = find_lit(viewer, key);
        if (lit && !change->upsert)
            lit->tier = OFF;
        else if (lit && lit->tier == OFF)
            *lit = (wg_lit){key, interest->entry->at, interest->holding, .tier = UNSURE};
    }
}

static void follow_chunk(wg_cache_entry *entry, const wg_delta_chunk *chunk, bool upserts)
{
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        if (!(interest->held & WG_LAYER_FEATURES))
            continue;
        for (size_t i = 0; i < chunk->lamp_count; i++)
            if (chunk->lamps[i].upsert == upserts)
                follow_change(interest, &chunk->lamps[i]);
        mark_near(interest->session, entry->at);
        wg_session_wake(interest->session);
    }
}

static void reindex(wg_live *live, wg_cache_entry *entry, const wg_delta_chunk *chunk)
{
    wg_error error = {0};
    /* Whatever the limit: a light that is on may have moved here. */
    wg_cache_set_lamps(
        &live->cache, entry,
        wg_lamps_changed(entry->lamps, chunk->lamps, chunk->lamp_count, &live->lamp_types, &error));
    if (error.status == WG_OK)
        return;
    WG_LIST_EACH (link, &entry->interests)
        wg_session_fail(WG_OWNER(link, wg_interest, in_entry)->session, "out of memory");
}

void wg_tiers_follow(wg_live *live, const wg_delta *delta)
{
    for (int upserts = 0; upserts < 2; upserts++) {
        for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
            wg_cache_entry *entry = chunk->lamp_count ? wg_cache_find(&live->cache, chunk->at) : NULL;
            if (entry)
                follow_chunk(entry, chunk, upserts);
            if (entry && upserts)
                reindex(live, entry, chunk);
        }
    }
}
