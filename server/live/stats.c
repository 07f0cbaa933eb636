/* The figures that `stats` and /metrics report. */
#include "proto/pack.h"
#include "server/live/state.h"

size_t wg_live_each_figure(const wg_live *live, void (*visit)(const wg_figure *figure, void *context),
                           void *context)
{
    const wg_counters *counters = &live->counters;
    const wg_storing *storing = &live->storing;
    const wg_figure figures[] = {
        {"uptime_ms", (uint64_t)(live->now.steady_ms - live->started.steady_ms), false,
         "Time since the start"},
        {"rev", (uint64_t)live->rev, false, "The rev of the last edit"},
        {"workers", live->workers, false, "Worker threads"},
        {"connections", live->sessions.count, false, "Open connections"},
        {"viewers", live->viewer_count, false, "Viewers on all connections"},
        {"jobs", live->jobs, false, "Jobs under way"},
        {"cache_bytes", live->cache.bytes, false, "Bytes in the cache"},
        {"cache_chunks", live->cache.chunks, false, "Chunks in the cache"},
        {"chunks_generated", counters->generated, true, "Chunks generated"},
        {"chunks_loaded", counters->loaded, true, "Chunks loaded from the database"},
        {"chunks_cancelled", counters->cancelled, true, "Chunks that nobody wanted any more"},
        {"chunks_sent", counters->sent, true, "Chunks sent"},
        {"chunks_stored", counters->stored, true, "Chunks written to the database"},
        {"chunks_pending", storing->pending + storing->parked_count, false, "Chunks waiting to be written"},
        {"chunks_not_stored", counters->unstored, true, "Chunks given up while storage failed"},
        {"lights", live->cache.lamps, false, "Lights whose tiers are followed"},
        {"lights_left_off", counters->lamps_left_off, true, "Lights left off by the limit"},
        {"bytes_sent", counters->bytes_sent, true, "Bytes of messages sent"},
        {"edits", counters->edits, true, "Edits committed"},
        {"edits_not_stored", counters->failed_edits, true, "Edits that storage refused"},
        {"slow_readers_dropped", counters->slow_readers, true, "Connections dropped for reading too slowly"},
        {"reloads", counters->reloads, true, "Reloads that took effect"},
        {"reloads_failed", counters->failed_reloads, true, "Reloads that left the world as it was"},
        {"database_bytes", (uint64_t)storing->size.database_bytes, false, "Size of the database"},
        {"log_bytes", (uint64_t)storing->size.log_bytes, false, "Size of the write-ahead log"},
    };
    for (size_t i = 0; visit && i < WG_COUNT(figures); i++)
        visit(&figures[i], context);
    return WG_COUNT(figures);
}

const char *wg_live_storage_error(const wg_live *live)
{
    return live->storing.failure.status == WG_OK ? NULL : live->storing.failure.message;
}

static void pack_figure(const wg_figure *figure, void *out)
{
    wg_pack_int(wg_pack_key(out, figure->name), (int64_t)figure->value);
}

void wg_live_pack_stats(const wg_live *live, wg_buffer *out)
{
    wg_pack_map(out, wg_live_each_figure(live, NULL, NULL) + 2);
    wg_live_each_figure(live, pack_figure, out);
    wg_pack_text(wg_pack_key(out, "simd"), live->setup->kernels->name);
    wg_pack_text(wg_pack_key(out, "storage_error"), wg_live_storage_error(live));
}
