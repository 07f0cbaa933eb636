#include "server/live/lights/tiers.h"

#include "proto/encoding/pack.h"

#include <assert.h>
#include <stdlib.h>

/* Work is counted in lights looked at. TURN_WORK is one turn of a client, under a millisecond, and
 * VIEWER_WORK is what any update of a viewer costs. */
enum { TURN_WORK = 32768, VIEWER_WORK = 32 };

typedef struct viewer {
    wg_viewer_lights lights;
    wg_link in_stale; /* while its tiers may be out of date */
} viewer;

struct wg_tiers {
    const wg_live_context *context;
    const wg_light_index *index;
    wg_channel *channel;
    wg_light_grid grid;
    wg_table viewers;
    wg_link stale;
};

static void send_changes(wg_tiers *tiers, int64_t viewer_id, const wg_tier_changes *changes)
{
    static const char *const names[] = {
        [WG_LIGHT_OFF] = "off", [WG_LIGHT_LOW] = "low", [WG_LIGHT_HIGH] = "high"};
    if (changes->counts[WG_LIGHT_HIGH] + changes->counts[WG_LIGHT_LOW] + changes->counts[WG_LIGHT_OFF] == 0)
        return;
    wg_buffer *out = wg_channel_out(tiers->channel);
    wg_pack_notification(out, "lights");
    wg_pack_map(out, 1 + WG_LIGHT_TIERS);
    wg_pack_int(wg_pack_key(out, "viewer"), viewer_id);
    for (int tier = WG_LIGHT_HIGH; tier >= WG_LIGHT_OFF; tier--) {
        wg_pack_array(wg_pack_key(out, names[tier]), changes->counts[tier]);
        wg_buffer_join(out, &changes->ids[tier]);
    }
}

/* Returns how much work it was. */
static size_t update(wg_tiers *tiers, viewer *one)
{
    wg_link_remove(&one->in_stale);
    wg_tier_changes changes = {0};
    size_t work = wg_viewer_lights_update(&one->lights, &changes);
    if (one->lights.failed)
        wg_channel_fail(tiers->channel, "out of memory");
    else
        send_changes(tiers, one->lights.at.viewer, &changes);
    for (size_t tier = 0; tier < WG_LIGHT_TIERS; tier++)
        wg_buffer_free(&changes.ids[tier]);
    return VIEWER_WORK + work;
}

void wg_tiers_send(wg_tiers *tiers)
{
    for (size_t work = 0; !wg_list_empty(&tiers->stale) && wg_channel_has_room(tiers->channel);) {
        if (work >= TURN_WORK) {
            wg_channel_wake(tiers->channel);
            return;
        }
        work += update(tiers, WG_OWNER(tiers->stale.next, viewer, in_stale));
    }
}

void wg_tiers_ready(wg_tiers *tiers, int64_t viewer_id)
{
    /* A channel that has failed is not told of edits, so its viewers cannot be brought up to date. */
    if (wg_channel_failure(tiers->channel))
        return;
    viewer *one = wg_table_get(&tiers->viewers, (uint64_t)viewer_id);
    assert(one);
    if (wg_link_listed(&one->in_stale))
        update(tiers, one);
    if (!one->lights.failed)
        wg_viewer_lights_set_ready(&one->lights);
    if (one->lights.failed)
        wg_channel_fail(tiers->channel, "out of memory");
}

static wg_viewer_lights *make_stale(wg_tiers *tiers, wg_grid_watch *watch)
{
    viewer *one = WG_OWNER(watch, viewer, lights.watch);
    wg_list_push_once(&tiers->stale, &one->in_stale);
    return &one->lights;
}

static void note_change(void *tiers, wg_grid_watch *watch, wg_chunk_coord at)
{
    wg_viewer_lights_note_change(make_stale(tiers, watch), at);
}

static void note_drop(void *tiers, wg_grid_watch *watch, wg_chunk_coord at)
{
    wg_viewer_lights_note_drop(make_stale(tiers, watch), at);
}

static void note_near_drop(void *tiers, wg_grid_watch *watch, wg_chunk_coord at)
{
    wg_viewer_lights_note_near_drop(make_stale(tiers, watch), at);
}

void wg_tiers_hold(wg_tiers *tiers, wg_chunk_coord at, bool with_near)
{
    /* A chunk whose last light has just gone is in the grid, and not in the index. */
    if (!wg_light_index_find(tiers->index, at) && !wg_light_grid_has(&tiers->grid, at))
        return;
    if (wg_light_grid_add(&tiers->grid, at, with_near))
        wg_light_grid_each_watch(&tiers->grid, at, note_change, tiers);
    else
        wg_channel_fail(tiers->channel, "out of memory");
}

void wg_tiers_release(wg_tiers *tiers, wg_chunk_coord at)
{
    if (!wg_light_grid_has(&tiers->grid, at))
        return;
    wg_light_grid_each_watch(&tiers->grid, at, note_drop, tiers);
    wg_light_grid_remove(&tiers->grid, at);
}

void wg_tiers_release_near(wg_tiers *tiers, wg_chunk_coord at)
{
    if (!wg_light_grid_has_near(&tiers->grid, at))
        return;
    wg_light_grid_add(&tiers->grid, at, false);
    wg_light_grid_each_watch(&tiers->grid, at, note_near_drop, tiers);
}

void wg_tiers_follow(wg_tiers *tiers, const wg_delta_chunk *chunk, bool with_near)
{
    if (!chunk->moves_lights)
        return;
    wg_tiers_hold(tiers, chunk->at, with_near);
    if (!wg_list_empty(&tiers->stale))
        wg_channel_wake(tiers->channel);
}

void wg_tiers_view(wg_tiers *tiers, const wg_viewpoint *viewpoint)
{
    uint64_t key = (uint64_t)viewpoint->viewer;
    viewer *one = wg_table_get(&tiers->viewers, key);
    if (!one) {
        one = calloc(1, sizeof *one);
        if (!one || !wg_table_put(&tiers->viewers, key, one)) {
            free(one);
            wg_channel_fail(tiers->channel, "out of memory");
            return;
        }
        wg_viewer_lights_init(&one->lights, tiers->index, &tiers->grid);
    }
    if (wg_viewer_lights_move(&one->lights, viewpoint, tiers->context->setup->world->chunk_size))
        wg_list_push_once(&tiers->stale, &one->in_stale);
}

static void free_viewer(viewer *one)
{
    wg_link_remove(&one->in_stale);
    wg_viewer_lights_free(&one->lights);
    free(one);
}

void wg_tiers_unview(wg_tiers *tiers, int64_t viewer_id)
{
    viewer *one = wg_table_get(&tiers->viewers, (uint64_t)viewer_id);
    if (!one)
        return;
    wg_table_remove(&tiers->viewers, (uint64_t)viewer_id);
    free_viewer(one);
}

void wg_tiers_clear(wg_tiers *tiers)
{
    size_t cursor = 0;
    for (viewer *one; (one = wg_table_next(&tiers->viewers, &cursor));)
        free_viewer(one);
    wg_table_free(&tiers->viewers);
    wg_light_grid_free(&tiers->grid);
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
