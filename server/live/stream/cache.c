#include "server/live/stream/cache.h"

#include <assert.h>
#include <stdlib.h>

void wg_cache_init(wg_cache *cache, size_t max_bytes, wg_light_index *lights,
                   const wg_interest_index *interests)
{
    *cache = (wg_cache){.max_bytes = max_bytes, .lights = lights, .interests = interests};
    wg_list_init(&cache->recency);
}

static void free_encoded(wg_cache_entry *entry)
{
    for (size_t encoding = 0; encoding < WG_WIRE_FORM_COUNT; encoding++) {
        wg_shared_release((wg_shared *)entry->encoded[encoding]);
        entry->encoded[encoding] = NULL;
    }
}

/* What the entry counts for in the cache: nothing while it has no bytes. */
static size_t size_of(const wg_cache_entry *entry)
{
    size_t size = 0;
    for (size_t encoding = 0; encoding < WG_WIRE_FORM_COUNT; encoding++)
        size += entry->encoded[encoding] ? wg_encoded_chunk_size(entry->encoded[encoding]) : 0;
    return size > 0 ? size + sizeof *entry : 0;
}

void wg_cache_free(wg_cache *cache)
{
    size_t cursor = 0;
    for (wg_cache_entry *entry; (entry = wg_table_next(&cache->entries, &cursor));) {
        free_encoded(entry);
        free(entry);
    }
    wg_table_free(&cache->entries);
}

wg_cache_entry *wg_cache_find(const wg_cache *cache, wg_chunk_coord at)
{
    return wg_table_get(&cache->entries, wg_chunk_key(at));
}

wg_cache_entry *wg_cache_enter(wg_cache *cache, wg_chunk_coord at)
{
    wg_cache_entry *entry = wg_cache_find(cache, at);
    if (entry)
        return entry;
    entry = malloc(sizeof *entry);
    if (!entry || !wg_table_put(&cache->entries, wg_chunk_key(at), entry)) {
        free(entry);
        return NULL;
    }
    *entry = (wg_cache_entry){.at = at};
    wg_list_init(&entry->waiters);
    return entry;
}

void wg_cache_release(wg_cache *cache, wg_cache_entry *entry)
{
    if (size_of(entry) > 0 || entry->loading || entry->pins || !wg_list_empty(&entry->waiters))
        return;
    bool is_notable = entry->rev > 0 || entry->retry_ms > 0 || wg_light_index_find(cache->lights, entry->at);
    if (is_notable && wg_interest_index_has(cache->interests, entry->at))
        return;
    wg_light_index_put(cache->lights, entry->at, NULL);
    wg_table_remove(&cache->entries, wg_chunk_key(entry->at));
    free(entry);
}

/* The cache's totals stay right if each change to an entry is made between these two. */
static void subtract_from_totals(wg_cache *cache, wg_cache_entry *entry)
{
    size_t size = size_of(entry);
    if (size == 0)
        return;
    assert(cache->chunks > 0 && size <= cache->bytes);
    cache->chunks--;
    cache->bytes -= size;
    cache->pinned_bytes -= entry->pins ? size : 0;
    wg_link_remove(&entry->recency);
}

static void add_to_totals(wg_cache *cache, wg_cache_entry *entry)
{
    size_t size = size_of(entry);
    if (size == 0)
        return;
    cache->chunks++;
    cache->bytes += size;
    cache->pinned_bytes += entry->pins ? size : 0;
    wg_cache_touch(cache, entry);
}

void wg_cache_drop(wg_cache *cache, wg_cache_entry *entry)
{
    subtract_from_totals(cache, entry);
    free_encoded(entry);
    entry->unstored = false;
}

void wg_cache_fill(wg_cache *cache, wg_cache_entry *entry, wg_wire_form encoding, wg_encoded_chunk *encoded)
{
    subtract_from_totals(cache, entry);
    wg_shared_release((wg_shared *)entry->encoded[encoding]);
    entry->encoded[encoding] = encoded;
    add_to_totals(cache, entry);
}

void wg_cache_touch(wg_cache *cache, wg_cache_entry *entry)
{
    if (entry->pins == 0)
        wg_list_push(&cache->recency, &entry->recency);
}

void wg_cache_pin(wg_cache *cache, wg_cache_entry *entry, int change)
{
    assert(change == 1 || (change == -1 && entry->pins > 0));
    subtract_from_totals(cache, entry);
    entry->pins += (uint32_t)change;
    add_to_totals(cache, entry);
}

static void evict(wg_cache *cache, wg_cache_entry *entry)
{
    wg_cache_drop(cache, entry);
    wg_cache_release(cache, entry);
}

void wg_cache_trim(wg_cache *cache, size_t lent_bytes)
{
    for (wg_link *link;
         cache->bytes + lent_bytes > cache->max_bytes && (link = wg_list_pop(&cache->recency));)
        evict(cache, WG_OWNER(link, wg_cache_entry, recency));
}

void wg_cache_evict_unstored(wg_cache *cache)
{
    WG_LIST_EACH (link, &cache->recency) {
        wg_cache_entry *entry = WG_OWNER(link, wg_cache_entry, recency);
        if (entry->unstored)
            evict(cache, entry);
    }
}

void wg_cache_empty(wg_cache *cache)
{
    for (wg_link *link; (link = wg_list_pop(&cache->recency));)
        evict(cache, WG_OWNER(link, wg_cache_entry, recency));
    assert(cache->bytes == 0 && cache->pinned_bytes == 0 && cache->chunks == 0);
}
