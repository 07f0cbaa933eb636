#include "server/live/tiles/tile_delivery.h"

/* How many tiles of a queue may be made ahead of their turn: few enough that they are still cached then. */
enum { LOOK_AHEAD = 32 };

/* The layers with which it must be sent; 0 if the client has what it should. */
static unsigned needs(const wg_tile_interest *interest)
{
    unsigned wanted = wg_tile_interest_wanted(interest);
    return interest->held != wanted || interest->outdated ? wanted : 0;
}

static wg_encoded_tile *at_hand(const wg_tile_interest *interest)
{
    const wg_horizon *horizon = interest->horizon;
    return wg_tile_cache_get(horizon->all->cache, interest->entry, horizon->compressed, needs(interest));
}

static void write_tile(wg_horizon *horizon, wg_encoded_tile *tile, unsigned layers)
{
    wg_pack_tile_start(wg_channel_out(horizon->channel), tile, layers);
    for (size_t i = 0, size; i < WG_TILE_LAYER_COUNT; i++) {
        const uint8_t *bytes = wg_encoded_tile_layer(tile, i, &size);
        if (layers >> i & 1)
            wg_channel_append(horizon->channel, &tile->shared, bytes, size, layers >> i == 1);
    }
    horizon->all->tiles_sent++;
}

/* False if it must wait. */
static bool settle(wg_tile_interest *interest)
{
    wg_encoded_tile *tile = wg_channel_has_room(interest->horizon->channel) ? at_hand(interest) : NULL;
    if (!tile)
        return false;
    unsigned layers = needs(interest);
    uint64_t digest = wg_encoded_tile_digest(tile, layers);
    /* Many edits change nothing that shows in a tile. */
    if (digest != interest->digest)
        write_tile(interest->horizon, tile, layers);
    interest->on_client = true;
    interest->outdated = false;
    interest->held = (uint8_t)layers;
    interest->rev = tile->rev;
    interest->digest = digest;
    wg_link_remove(&interest->in_outdated);
    return true;
}

/* A view does not wait for a tile that the client has, however outdated. */
static bool is_owed(const wg_tile_interest *interest)
{
    return interest->held != wg_tile_interest_wanted(interest);
}

/* Sends the viewer's next tile, passing by those that could not be made. False if it must wait, or is done.
 */
static bool advance(wg_horizon *horizon, wg_far_viewer *viewer)
{
    while (viewer->sent < viewer->count && !is_owed(viewer->wanted[viewer->sent].interest))
        viewer->sent++;
    if (viewer->sent == viewer->count) {
        wg_link_remove(&viewer->in_busy);
        wg_channel_wake(horizon->channel);
    }
    for (size_t i = viewer->sent; i < viewer->count; i++) {
        wg_tile_interest *interest = viewer->wanted[i].interest;
        if (is_owed(interest) && !interest->entry->failed)
            return settle(interest);
    }
    return false;
}

/* Viewers take turns, as they do for chunks. */
static void serve_viewers(wg_horizon *horizon)
{
    wg_link stalled;
    wg_list_init(&stalled);
    while (!wg_list_empty(&horizon->busy_viewers)) {
        wg_link *link = horizon->busy_viewers.next;
        bool served = advance(horizon, WG_OWNER(link, wg_far_viewer, in_busy));
        if (wg_link_listed(link))
            wg_list_push(served ? &horizon->busy_viewers : &stalled, link);
    }
    wg_list_splice(&horizon->busy_viewers, &stalled);
}

static void replace_outdated(wg_horizon *horizon)
{
    size_t waiting = 0;
    WG_LIST_EACH (link, &horizon->outdated) {
        wg_tile_interest *interest = WG_OWNER(link, wg_tile_interest, in_outdated);
        if (!needs(interest))
            wg_link_remove(link);
        else if (!settle(interest) && ++waiting == LOOK_AHEAD)
            return;
    }
}

/* Outdated tiles go first, since they are few, and a viewer that moves may never have all of its. */
void wg_horizon_deliver(wg_horizon *horizon)
{
    replace_outdated(horizon);
    serve_viewers(horizon);
}

/* Starts a job if the tile needs one, and returns whether it did. */
static bool request(wg_tile_interest *interest)
{
    wg_horizon *horizon = interest->horizon;
    wg_tile_entry *entry = interest->entry;
    if (!needs(interest) || entry->job || entry->failed || at_hand(interest))
        return false;
    if (!wg_tile_cache_request(horizon->all->cache, entry, horizon->compressed, needs(interest),
                               wg_channel_id(horizon->channel)))
        wg_channel_fail(horizon->channel, "out of memory");
    return true;
}

static bool request_for_viewer(const wg_far_viewer *viewer)
{
    for (size_t i = viewer->sent, owed = 0; i < viewer->count && owed < LOOK_AHEAD; i++) {
        if (request(viewer->wanted[i].interest))
            return true;
        owed += is_owed(viewer->wanted[i].interest);
    }
    return false;
}

bool wg_horizon_start_job(wg_job_source *source)
{
    wg_horizon *horizon = (wg_horizon *)source;
    if (!wg_channel_has_room(horizon->channel) || wg_horizon_context(horizon)->paused)
        return false;
    size_t seen = 0;
    for (wg_link *link = horizon->outdated.next; link != &horizon->outdated && seen++ < LOOK_AHEAD;
         link = link->next)
        if (request(WG_OWNER(link, wg_tile_interest, in_outdated)))
            return true;
    WG_LIST_EACH (link, &horizon->busy_viewers) {
        if (request_for_viewer(WG_OWNER(link, wg_far_viewer, in_busy))) {
            wg_list_push(&horizon->busy_viewers, link);
            return true;
        }
    }
    return false;
}

/* It is sent at once, since the next eviction could take its bytes away. */
void wg_horizons_on_made(void *context, wg_tile_entry *entry, uint64_t requester, int64_t spent_us)
{
    wg_horizons *horizons = context;
    wg_horizon *payer = wg_table_get(&horizons->by_channel, requester);
    if (payer)
        payer->source.turn.spent_us += spent_us;
    WG_LIST_EACH (link, &entry->interests) {
        const wg_tile_interest *interest = WG_OWNER(link, wg_tile_interest, in_entry);
        if (!needs(interest))
            continue;
        wg_horizon_deliver(interest->horizon);
        wg_channel_wake(interest->horizon->channel);
    }
}

void wg_horizons_on_review(wg_tile_entry *entry)
{
    WG_LIST_EACH (link, &entry->interests) {
        wg_tile_interest *interest = WG_OWNER(link, wg_tile_interest, in_entry);
        if (wg_tile_is_outdated(entry, interest->held, interest->rev)) {
            interest->outdated = true;
            wg_list_push_once(&interest->horizon->outdated, &interest->in_outdated);
        }
        if (needs(interest))
            wg_channel_wake(interest->horizon->channel);
    }
}
