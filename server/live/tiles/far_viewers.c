/* A horizon's viewers: the tiles that they want, claim and let go. */
#include "proto/encoding/pack.h"
#include "server/live/tiles/horizon.h"
#include "server/live/tiles/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const wg_world *world_of(const wg_horizon *horizon)
{
    return wg_horizon_context(horizon)->setup->world;
}

static size_t tile_limit(const wg_horizon *horizon)
{
    const wg_limits *limits = &wg_horizon_context(horizon)->setup->limits;
    return wg_channel_role(horizon->channel) >= WG_ROLE_EDITOR ? limits->editor_tiles : limits->tiles;
}

/* ---- Interests ---- */

/* Finds it or makes it. NULL if memory runs out. */
static wg_tile_interest *enter(wg_horizon *horizon, wg_tile_coord at)
{
    wg_tile_interest *interest = wg_table_get(&horizon->interests, wg_tile_key(at));
    if (interest)
        return interest;
    wg_tile_entry *entry = wg_tile_cache_enter(horizon->all->cache, at);
    interest = entry ? malloc(sizeof *interest) : NULL;
    if (!interest || !wg_table_put(&horizon->interests, wg_tile_key(at), interest)) {
        free(interest);
        if (entry)
            wg_tile_cache_leave(horizon->all->cache, entry);
        wg_channel_fail(horizon->channel, "out of memory");
        return NULL;
    }
    *interest = (wg_tile_interest){.horizon = horizon, .entry = entry};
    wg_list_push(&entry->interests, &interest->in_entry);
    return interest;
}

static void free_interest(wg_tile_interest *interest)
{
    assert(wg_tile_interest_wanted(interest) == 0);
    wg_link_remove(&interest->in_entry);
    wg_link_remove(&interest->in_outdated);
    wg_link_remove(&interest->in_lingering);
    wg_table_remove(&interest->horizon->interests, wg_tile_key(interest->entry->at));
    wg_tile_cache_leave(interest->horizon->all->cache, interest->entry);
    free(interest);
}

static void count_wants(const wg_wanted_tile *tile, int change)
{
    for (unsigned i = 0; i < WG_TILE_LAYER_COUNT; i++)
        if (tile->layers >> i & 1)
            tile->interest->wants[i] = (uint16_t)(tile->interest->wants[i] + change);
}

static void give_up_plan(wg_horizon *horizon, wg_far_viewer *viewer)
{
    for (const wg_wanted_tile *tile = viewer->wanted; tile < viewer->wanted + viewer->count; tile++) {
        wg_tile_interest *interest = tile->interest;
        count_wants(tile, -1);
        unsigned wanted = wg_tile_interest_wanted(interest);
        if (!wanted && interest->on_client)
            wg_list_push(&viewer->lingering, &interest->in_lingering);
        else if (!wanted)
            free_interest(interest);
        else if (interest->held & ~wanted)
            wg_list_push_once(&horizon->outdated, &interest->in_outdated);
    }
    assert(viewer->count <= horizon->planned);
    horizon->planned -= viewer->count;
    free(viewer->wanted);
    viewer->wanted = NULL;
    viewer->count = viewer->sent = 0;
}

/* Drops those that have lingered longest, until at most so many are left. */
static void drop_lingering(wg_horizon *horizon, wg_far_viewer *viewer, size_t left)
{
    size_t count = 0;
    WG_LIST_EACH (link, &viewer->lingering)
        count++;
    if (count <= left)
        return;
    wg_buffer *out = wg_channel_out(horizon->channel);
    wg_pack_notification(out, "drop_tiles");
    wg_pack_map(out, 1);
    wg_pack_array(wg_pack_key(out, "tiles"), count - left);
    for (; count > left; count--) {
        wg_tile_interest *interest =
            WG_OWNER(wg_list_pop(&viewer->lingering), wg_tile_interest, in_lingering);
        assert(interest->on_client);
        wg_pack_array(out, 3);
        wg_pack_int(out, interest->entry->at.level);
        wg_pack_int(out, interest->entry->at.x);
        wg_pack_int(out, interest->entry->at.z);
        free_interest(interest);
    }
}

/* ---- Viewers ---- */

static wg_far_viewer *find_viewer(const wg_horizon *horizon, int64_t id)
{
    return wg_table_get(&horizon->viewers, (uint64_t)id);
}

/* Finds it, or makes one that sees nothing. NULL if memory runs out. */
static wg_far_viewer *enter_viewer(wg_horizon *horizon, int64_t id)
{
    wg_far_viewer *viewer = find_viewer(horizon, id);
    if (viewer)
        return viewer;
    viewer = calloc(1, sizeof *viewer);
    if (!viewer || !wg_table_put(&horizon->viewers, (uint64_t)id, viewer)) {
        free(viewer);
        wg_channel_fail(horizon->channel, "out of memory");
        return NULL;
    }
    wg_list_init(&viewer->lingering);
    return viewer;
}

static bool needs_new_plan(const wg_horizon *horizon, const wg_far_viewer *viewer, const wg_far_sight *sight)
{
    return viewer ? !wg_tile_plan_serves(world_of(horizon), &viewer->sight, sight)
                  : wg_sight_needs_tiles(world_of(horizon), sight);
}

wg_status wg_horizon_check(const wg_horizon *horizon, int64_t viewer_id, const wg_far_sight *sight,
                           wg_error *error)
{
    const wg_far_viewer *viewer = find_viewer(horizon, viewer_id);
    if (error->status != WG_OK || !needs_new_plan(horizon, viewer, sight))
        return error->status;
    size_t limit = tile_limit(horizon);
    size_t own = wg_tile_plan_count(world_of(horizon), sight, limit);
    if (own > limit)
        return wg_fail(error, WG_LIMIT, "this view's tile count is over the limit of %zu", limit);
    /* A view that adds none is never refused, whatever a change of role has done to the limit. */
    size_t before = viewer ? viewer->count : 0;
    return own <= before ? WG_OK
                         : wg_check_limit("this connection's tile count",
                                          (double)(horizon->planned - before + own), limit, error);
}

/* Returns how many of the planned tiles it has put in `wanted`: all, unless memory runs out. */
static size_t take_up_plan(wg_horizon *horizon, const wg_planned_tile *plan, size_t count,
                           wg_wanted_tile *wanted)
{
    for (size_t i = 0; i < count; i++) {
        wanted[i] = (wg_wanted_tile){enter(horizon, plan[i].at), plan[i].layers};
        if (!wanted[i].interest)
            return i;
        count_wants(&wanted[i], 1);
        wg_link_remove(&wanted[i].interest->in_lingering);
    }
    return count;
}

void wg_horizon_view(wg_horizon *horizon, int64_t viewer_id, const wg_far_sight *sight)
{
    if (!needs_new_plan(horizon, find_viewer(horizon, viewer_id), sight))
        return;
    wg_far_viewer *viewer = enter_viewer(horizon, viewer_id);
    if (!viewer)
        return;
    wg_buffer plan = {0};
    wg_tile_plan_make(world_of(horizon), sight, &plan);
    size_t count = plan.size / sizeof(wg_planned_tile);
    wg_wanted_tile *wanted = plan.failed ? NULL : malloc((count + 1) * sizeof *wanted);
    if (wanted) {
        count = take_up_plan(horizon, (const void *)plan.data, count, wanted);
        give_up_plan(horizon, viewer);
        viewer->sight = *sight;
        viewer->wanted = wanted;
        viewer->count = count;
        horizon->planned += count;
        wg_list_push_once(&horizon->busy_viewers, &viewer->in_busy);
        /* A viewer that moves too fast ever to be ready must not leave a trail. */
        drop_lingering(horizon, viewer, count);
    } else {
        wg_channel_fail(horizon->channel, "out of memory");
    }
    wg_buffer_free(&plan);
}

static void believe(wg_tile_interest *interest, const wg_tile_claim *claim, unsigned layers)
{
    const wg_horizon *horizon = interest->horizon;
    layers &= wg_tile_layers(world_of(horizon)) & WG_TILE_GROUND;
    layers |= claim->with_features ? WG_LAYER_FEATURES : 0;
    if (claim->rev < 0 || claim->rev > wg_tile_cache_rev(horizon->all->cache) ||
        wg_tile_is_outdated(interest->entry, layers, claim->rev))
        return;
    interest->held = (uint8_t)layers;
    interest->rev = claim->rev;
}

void wg_horizon_claim(wg_horizon *horizon, int64_t viewer_id, const char *epoch, unsigned layers,
                      const wg_tile_claim *claims, size_t count)
{
    wg_far_viewer *viewer = count > 0 ? enter_viewer(horizon, viewer_id) : NULL;
    if (!viewer)
        return;
    for (const wg_tile_claim *claim = claims; claim < claims + count; claim++) {
        wg_tile_interest *interest = enter(horizon, claim->at);
        if (!interest || interest->on_client)
            continue;
        interest->on_client = true;
        if (strcmp(epoch, wg_epoch_for(wg_horizon_context(horizon), wg_channel_role(horizon->channel))) == 0)
            believe(interest, claim, layers);
        /* A viewer that has yet to be put back may want it. */
        if (!wg_tile_interest_wanted(interest))
            wg_list_push(&viewer->lingering, &interest->in_lingering);
    }
    if (horizon->interests.count > 2 * tile_limit(horizon))
        drop_lingering(horizon, viewer, 0);
}

bool wg_horizon_finish(wg_horizon *horizon, int64_t viewer_id)
{
    wg_far_viewer *viewer = find_viewer(horizon, viewer_id);
    if (viewer && wg_link_listed(&viewer->in_busy))
        return false;
    if (viewer)
        drop_lingering(horizon, viewer, 0);
    return true;
}

static void free_viewer(wg_far_viewer *viewer)
{
    assert(viewer->count == 0 && wg_list_empty(&viewer->lingering));
    wg_link_remove(&viewer->in_busy);
    free(viewer);
}

void wg_horizon_unview(wg_horizon *horizon, int64_t viewer_id)
{
    wg_far_viewer *viewer = find_viewer(horizon, viewer_id);
    if (!viewer)
        return;
    give_up_plan(horizon, viewer);
    drop_lingering(horizon, viewer, 0);
    wg_table_remove(&horizon->viewers, (uint64_t)viewer_id);
    free_viewer(viewer);
}

void wg_horizon_clear(wg_horizon *horizon)
{
    size_t cursor = 0;
    for (wg_far_viewer *viewer; (viewer = wg_table_next(&horizon->viewers, &cursor));) {
        give_up_plan(horizon, viewer);
        for (wg_link *link; (link = wg_list_pop(&viewer->lingering));)
            free_interest(WG_OWNER(link, wg_tile_interest, in_lingering));
        free_viewer(viewer);
    }
    assert(horizon->interests.count == 0 && horizon->planned == 0);
    wg_table_free(&horizon->viewers);
    wg_table_free(&horizon->interests);
}
