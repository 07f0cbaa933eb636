#include "server/live/tiles/tile_cache.h"

#include "proto/base/table.h"
#include "server/live/tiles/making.h"
#include "server/live/tiles/plan.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { CHANGE_SLOTS = 1 << 15 };

struct wg_tile_cache {
    wg_tile_cache_options options;
    wg_table entries;
    wg_link recency; /* entries with bytes, least recently used first */
    wg_link reviews; /* soonest first */
    wg_tile_cache_figures figures;
    int64_t quiet_until_ms; /* of the log */
    int64_t rev, first_rev; /* now, and when the definition came */

    /* When each tile last changed, whether or not it has an entry, so that a claim is checked without making
     * the tile. Tiles share slots by their hash, which at worst has one sent again. NULL before any change.
     */
    int64_t *changes;
};

typedef struct wg_tile_job {
    wg_job job;
    wg_tile_cache *cache;
    wg_tile_entry *entry;
    const wg_visibilities *visibilities;
    wg_tile tile;
    bool compressed;
    uint64_t requester;
    atomic_bool abandoned;
    wg_encoded_tile *encoded;
} wg_tile_job;

/* ---- Entries ---- */

static size_t change_slot(wg_tile_coord at, bool of_features)
{
    return wg_hash_below(wg_mix(wg_tile_key(at) << 1 | of_features), CHANGE_SLOTS);
}

static int64_t last_change(const wg_tile_cache *cache, wg_tile_coord at, bool of_features)
{
    int64_t rev = cache->changes ? cache->changes[change_slot(at, of_features)] : 0;
    return rev > cache->first_rev ? rev : cache->first_rev;
}

wg_tile_entry *wg_tile_cache_enter(wg_tile_cache *cache, wg_tile_coord at)
{
    wg_tile_entry *entry = wg_table_get(&cache->entries, wg_tile_key(at));
    if (entry)
        return entry;
    entry = malloc(sizeof *entry);
    if (!entry || !wg_table_put(&cache->entries, wg_tile_key(at), entry)) {
        free(entry);
        return NULL;
    }
    *entry = (wg_tile_entry){
        .at = at, .ground_rev = last_change(cache, at, false), .features_rev = last_change(cache, at, true)};
    wg_list_init(&entry->interests);
    return entry;
}

static size_t size_of(const wg_tile_entry *entry)
{
    size_t size = 0;
    for (size_t i = 0; i < WG_COUNT(entry->encoded); i++)
        size += entry->encoded[i] ? wg_encoded_tile_size(entry->encoded[i]) : 0;
    return size > 0 ? size + sizeof *entry : 0;
}

/* Takes `encoded`, which may be NULL. */
static void set_bytes(wg_tile_cache *cache, wg_tile_entry *entry, bool compressed, wg_encoded_tile *encoded)
{
    size_t before = size_of(entry);
    assert(before <= cache->figures.bytes);
    wg_shared_release((wg_shared *)entry->encoded[compressed]);
    entry->encoded[compressed] = encoded;
    size_t after = size_of(entry);
    cache->figures.bytes = cache->figures.bytes - before + after;
    cache->figures.tiles = cache->figures.tiles - (before > 0) + (after > 0);
    if (encoded)
        wg_list_push(&cache->recency, &entry->in_recency);
    else if (after == 0)
        wg_link_remove(&entry->in_recency);
}

static void free_if_unused(wg_tile_cache *cache, wg_tile_entry *entry)
{
    if (size_of(entry) > 0 || entry->job || !wg_list_empty(&entry->interests))
        return;
    wg_link_remove(&entry->in_reviews);
    wg_table_remove(&cache->entries, wg_tile_key(entry->at));
    free(entry);
}

wg_encoded_tile *wg_tile_cache_get(wg_tile_cache *cache, wg_tile_entry *entry, bool compressed,
                                   unsigned layers)
{
    wg_encoded_tile *encoded = entry->encoded[compressed];
    if (!encoded || (layers & ~encoded->layers))
        return NULL;
    assert(!wg_tile_is_outdated(entry, layers, encoded->rev) || wg_link_listed(&entry->in_reviews));
    wg_list_push(&cache->recency, &entry->in_recency);
    return encoded;
}

void wg_tile_cache_trim(wg_tile_cache *cache, size_t most_bytes)
{
    while (cache->figures.bytes > most_bytes) {
        wg_tile_entry *entry = WG_OWNER(cache->recency.next, wg_tile_entry, in_recency);
        set_bytes(cache, entry, false, NULL);
        set_bytes(cache, entry, true, NULL);
        free_if_unused(cache, entry);
    }
}

/* ---- Edits ---- */

bool wg_tile_is_outdated(const wg_tile_entry *entry, unsigned layers, int64_t rev)
{
    return (layers & WG_TILE_GROUND && rev < entry->ground_rev) ||
           (layers & WG_LAYER_FEATURES && rev < entry->features_rev);
}

static void drop_outdated_bytes(wg_tile_cache *cache, wg_tile_entry *entry)
{
    for (size_t i = 0; i < WG_COUNT(entry->encoded); i++)
        if (entry->encoded[i] &&
            wg_tile_is_outdated(entry, entry->encoded[i]->layers, entry->encoded[i]->rev))
            set_bytes(cache, entry, i, NULL);
}

/* A tile that nobody holds needs none: its outdated bytes go at once. */
static void plan_review(wg_tile_cache *cache, wg_tile_entry *entry)
{
    if (wg_list_empty(&entry->interests)) {
        entry->failed = false;
        drop_outdated_bytes(cache, entry);
    } else if (!wg_link_listed(&entry->in_reviews)) {
        entry->review_ms = cache->options.base->context->now.steady_ms + WG_TILE_REVIEW_MS;
        wg_list_push(&cache->reviews, &entry->in_reviews);
    }
}

void wg_tile_cache_leave(wg_tile_cache *cache, wg_tile_entry *entry)
{
    if (!wg_list_empty(&entry->interests))
        return;
    if (entry->job)
        atomic_store_explicit(&entry->job->abandoned, true, memory_order_relaxed);
    drop_outdated_bytes(cache, entry);
    free_if_unused(cache, entry);
}

/* For every tile over a chunk, up to a level. */
static void note_change(wg_tile_cache *cache, wg_chunk_coord chunk, int32_t highest_level, bool of_features)
{
    if (!cache->changes && !(cache->changes = calloc(CHANGE_SLOTS, sizeof *cache->changes)))
        cache->first_rev = cache->rev; /* as if all had changed */
    for (int32_t level = 0; level <= highest_level; level++) {
        wg_tile_coord at = wg_tile_over(chunk, level);
        if (cache->changes)
            cache->changes[change_slot(at, of_features)] = cache->rev;
        wg_tile_entry *entry = wg_table_get(&cache->entries, wg_tile_key(at));
        if (!entry)
            continue;
        *(of_features ? &entry->features_rev : &entry->ground_rev) = cache->rev;
        plan_review(cache, entry);
        free_if_unused(cache, entry);
    }
}

/* By their rules alone, since another asset may have turned a wall into a floor. */
static bool changes_far_features(const wg_visibilities *visibilities, const wg_delta_chunk *chunk)
{
    for (size_t i = 0; i < chunk->change_count; i++)
        if (wg_visibility_of(visibilities, chunk->changes[i].feature->rule, WG_PROP) == WG_VISIBLE_FAR)
            return true;
    return false;
}

void wg_tile_cache_note(wg_tile_cache *cache, const wg_delta *delta)
{
    const wg_live_context *context = cache->options.base->context;
    assert(delta->rev >= cache->rev);
    cache->rev = delta->rev;
    for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
        if (chunk->ground_changed)
            note_change(cache, chunk->at, WG_MAX_TILE_LEVEL, false);
        if (chunk->ground_changed || changes_far_features(&context->visibilities, chunk))
            note_change(cache, chunk->at, wg_highest_feature_level(context->setup->world), true);
    }
}

int64_t wg_tile_cache_rev(const wg_tile_cache *cache)
{
    return cache->rev;
}

int64_t wg_tile_cache_wait_ms(const wg_tile_cache *cache)
{
    if (wg_list_empty(&cache->reviews))
        return INT64_MAX;
    int64_t due_ms = WG_OWNER(cache->reviews.next, wg_tile_entry, in_reviews)->review_ms;
    return due_ms - wg_sooner(due_ms, cache->options.base->context->now.steady_ms);
}

void wg_tile_cache_review(wg_tile_cache *cache)
{
    while (wg_tile_cache_wait_ms(cache) == 0) {
        wg_tile_entry *entry = WG_OWNER(wg_list_pop(&cache->reviews), wg_tile_entry, in_reviews);
        entry->failed = false;
        drop_outdated_bytes(cache, entry);
        cache->options.on_review(entry);
        free_if_unused(cache, entry);
    }
}

/* ---- Jobs ---- */

static void run(wg_job *job, wg_workspace *workspace)
{
    wg_tile_job *self = (wg_tile_job *)job;
    if (atomic_load_explicit(&self->abandoned, memory_order_relaxed))
        return;
    wg_arena arena = {0};
    if (wg_tile_make(workspace, self->visibilities, &arena, &self->tile, &job->error) == WG_OK)
        self->encoded = wg_tile_encode(&self->tile, self->compressed ? &workspace->compressor : NULL,
                                       &workspace->scratch, &job->error);
    wg_arena_free(&arena);
}

static void finish(wg_job *job)
{
    wg_tile_job *self = (wg_tile_job *)job;
    wg_tile_cache *cache = self->cache;
    wg_tile_entry *entry = self->entry;
    const wg_encoded_tile *made = self->encoded;
    wg_job_end(cache->options.base->jobs, job);
    entry->failed = job->error.status != WG_OK;
    if (entry->failed)
        wg_live_log_seldom(cache->options.base->context, &cache->quiet_until_ms,
                           "cannot make tile %d, %d of level %d: %s", entry->at.x, entry->at.z,
                           entry->at.level, job->error.message);
    if (made) {
        cache->figures.made++;
        set_bytes(cache, entry, self->compressed, self->encoded);
    }
    if (entry->failed || (made && wg_tile_is_outdated(entry, made->layers, made->rev)))
        plan_review(cache, entry);
    cache->options.on_made(cache->options.context, entry, self->requester, job->spent_us);
    entry->job = NULL;
    free_if_unused(cache, entry);
    free(self);
}

bool wg_tile_cache_request(wg_tile_cache *cache, wg_tile_entry *entry, bool compressed, unsigned layers,
                           uint64_t requester)
{
    assert(!entry->job && !entry->failed);
    entry->job = malloc(sizeof *entry->job);
    if (!entry->job)
        return false;
    *entry->job = (wg_tile_job){
        .job = {.lane = WG_LANE_BULK, .run = run, .finish = finish},
        .cache = cache,
        .entry = entry,
        .visibilities = &cache->options.base->context->visibilities,
        .tile = {.at = entry->at, .layers = layers | WG_TILE_GROUND},
        .compressed = compressed,
        .requester = requester,
    };
    wg_job_start(cache->options.base->jobs, &entry->job->job);
    return true;
}

/* ---- The whole ---- */

wg_tile_cache *wg_tile_cache_new(const wg_tile_cache_options *options)
{
    wg_tile_cache *cache = malloc(sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (wg_tile_cache){.options = *options};
    wg_list_init(&cache->recency);
    wg_list_init(&cache->reviews);
    return cache;
}

void wg_tile_cache_reset(wg_tile_cache *cache, int64_t rev)
{
    wg_tile_cache_trim(cache, 0);
    free(cache->changes);
    cache->changes = NULL;
    cache->rev = cache->first_rev = rev;
}

void wg_tile_cache_free(wg_tile_cache *cache)
{
    if (!cache)
        return;
    wg_tile_cache_reset(cache, 0);
    assert(cache->entries.count == 0);
    wg_table_free(&cache->entries);
    free(cache);
}

wg_tile_cache_figures wg_tile_cache_get_figures(const wg_tile_cache *cache)
{
    return cache->figures;
}
