#include "server/live/stats.h"

#include "proto/encoding/pack.h"
#include "server/world/definition/memo.h"

size_t wg_live_each_figure(const wg_live *live, void (*visit)(const wg_figure *figure, void *context),
                           void *context)
{
    const wg_live_figures all = wg_live_get_figures(live);
    const wg_stream_figures *streams = &all.streams;
    const wg_memo_stats regions = wg_memo_stats_of(wg_live_setup(live)->world->regions);
    const wg_figure figures[] = {
        {"uptime_ms", all.uptime_ms, false, "Time since the start"},
        {"rev", (uint64_t)streams->supply.rev, false, "The rev of the last edit"},
        {"workers", all.workers, false, "Worker threads"},
        {"connections", all.channels.open, false, "Open connections"},
        {"connections_refused", all.channels.refused, true, "Connections turned away by the limit"},
        {"viewers", streams->viewers, false, "Viewers on all connections"},
        {"jobs", all.jobs, false, "Jobs under way"},
        {"cache_bytes", streams->cache_bytes, false, "Bytes in the cache"},
        {"cache_chunks", streams->cache_chunks, false, "Chunks in the cache"},
        {"chunks_generated", streams->supply.generated, true, "Chunks generated"},
        {"chunks_loaded", streams->supply.loaded, true, "Chunks loaded from the database"},
        {"chunks_cancelled", streams->supply.cancelled, true, "Chunks that nobody wanted any more"},
        {"chunks_sent", streams->chunks_sent, true, "Chunks sent"},
        {"chunks_stored", streams->storing.stored, true, "Chunks written to the database"},
        {"chunks_pending", streams->storing.pending, false, "Chunks waiting to be written"},
        {"chunks_not_stored", streams->storing.given_up, true, "Chunks given up while storage failed"},
        {"cache_tiles", streams->tiles.cached, false, "Tiles in the cache"},
        {"tiles_generated", streams->tiles.made, true, "Tiles generated"},
        {"tiles_sent", streams->tiles.sent, true, "Tiles sent"},
        {"region_cache_bytes", regions.bytes, false, "Bytes in the cache of regions"},
        {"cache_regions", regions.entries, false, "Regions in that cache"},
        {"regions_generated", regions.builds, true, "Regions generated under the present definition"},
        {"regions_dropped", regions.evictions, true, "Those of them dropped to make room"},
        {"lights", streams->lights.indexed, false, "Lights whose tiers are followed"},
        {"lights_left_off", streams->lights.left_off, true, "Lights left off by the limit"},
        {"bytes_sent", all.channels.bytes_sent, true, "Bytes of messages sent"},
        {"edits", all.writes.committed, true, "Edits committed"},
        {"edits_relayed", all.writes.followed, true, "Edits of other daemons passed on"},
        {"edits_not_stored", all.writes.not_stored, true, "Edits that storage refused"},
        {"slow_readers_dropped", all.channels.slow_readers, true,
         "Connections dropped for reading too slowly"},
        {"reloads", all.reloads, true, "Reloads that took effect"},
        {"reloads_failed", all.failed_reloads, true, "Reloads that left the world as it was"},
        {"files_differ", wg_live_files_differ(live), false,
         "1 while the database's definition is served in place of the daemon's files"},
        {"database_bytes", (uint64_t)all.size.database_bytes, false, "Size of the database"},
        {"database_limit_bytes", (uint64_t)wg_live_setup(live)->limits.database_mb << 20, false,
         "The most that the database may have"},
        {"log_bytes", (uint64_t)all.size.log_bytes, false, "Size of the write-ahead log"},
    };
    for (size_t i = 0; visit && i < WG_COUNT(figures); i++)
        visit(&figures[i], context);
    return WG_COUNT(figures);
}

static void pack_figure(const wg_figure *figure, void *out)
{
    wg_pack_int(wg_pack_key(out, figure->name), (int64_t)figure->value);
}

void wg_live_pack_stats(const wg_live *live, wg_buffer *out)
{
    wg_pack_map(out, wg_live_each_figure(live, NULL, NULL) + 3);
    wg_live_each_figure(live, pack_figure, out);
    wg_pack_text(wg_pack_key(out, "simd"), wg_live_setup(live)->kernels->name);
    wg_pack_text(wg_pack_key(out, "storage_error"), wg_live_storage_error(live));
    wg_pack_text(wg_pack_key(out, "storage_warning"), wg_live_storage_warning(live));
}
