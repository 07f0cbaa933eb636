#include "server/live/edit/publish.h"

#include "proto/pack.h"
#include "server/live/flow.h"
#include "server/live/lights/tiers.h"

/* A session may have only so much with the writer, but one that leaves makes room for the next. */
enum { MOST_ORPHANED = 64 << 20 };

/* The first pass counts each session's chunks, and the second writes them: the header goes
 * before the first. */
static void offer_chunk(wg_cache_entry *entry, const wg_delta *delta, const wg_delta_chunk *chunk,
                        bool writing)
{
    WG_LIST_EACH (link, &entry->interests) {
        const wg_interest *interest = WG_OWNER(link, wg_interest, in_entry);
        wg_session *session = interest->session;
        if (!(interest->held & WG_LAYER_FEATURES))
            continue;
        if (!writing) {
            session->delta_chunks++;
            continue;
        }
        if (session->delta_chunks > 0 && wg_session_keeps_up(session)) {
            wg_buffer *out = wg_session_out(session);
            wg_pack_notification(out, "delta");
            wg_pack_map(out, 2);
            wg_pack_int(wg_pack_key(out, "rev"), delta->rev);
            wg_pack_array(wg_pack_key(out, "chunks"), session->delta_chunks);
        }
        session->delta_chunks = 0;
        if (!wg_session_failure(session))
            wg_buffer_append(&session->out, chunk->bytes, chunk->size);
    }
}

/* The cached bytes are dropped rather than patched: holders have the delta, and the next newcomer pays one
 * load. */
static void invalidate(wg_live *live, wg_cache_entry *entry, int64_t rev)
{
    entry->rev = rev;
    wg_cache_drop(&live->cache, entry);
    wg_cache_release(&live->cache, entry);
}

static void publish(wg_live *live, const wg_delta *delta)
{
    live->rev = delta->rev;
    live->counters.edits++;
    for (int pass = 0; pass < 2; pass++) {
        for (const wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
            wg_cache_entry *entry = wg_cache_find(&live->cache, chunk->at);
            if (entry)
                offer_chunk(entry, delta, chunk, pass == 1);
            if (entry && pass == 1)
                invalidate(live, entry, delta->rev);
        }
    }
    wg_tiers_follow(live, delta);
}

void wg_write_finish(wg_job *job)
{
    wg_write_request *write = (wg_write_request *)job;
    wg_live *live = write->request.live;
    wg_live_end_job(live);
    wg_session *session = wg_live_session(live, write->request.session);
    *(session ? &session->writing : &live->orphaned) -= write->request.cost;
    if (job->error.status == WG_OK) {
        if (write->delta.rev > 0)
            publish(live, &write->delta);
        if (write->next_restore_ms &&
            (!live->next_restore_ms || write->next_restore_ms < live->next_restore_ms))
            live->next_restore_ms = write->next_restore_ms;
    }
    live->counters.failed_edits += wg_is_storage_failure(job->error.status);
    wg_request_answer(&write->request);
}

void *wg_write_make(wg_session *session, int64_t id, size_t size, size_t cost, wg_arena *params,
                    wg_error *error)
{
    if (session->live->orphaned > MOST_ORPHANED) {
        wg_fail(error, WG_BUSY, "too many edits from closed connections are waiting to be written");
        return NULL;
    }
    wg_request *request = wg_request_make(session, id, size, cost, params, error);
    if (request)
        session->writing += request->cost;
    return request;
}

void wg_write_start(wg_write_request *write, void (*run)(wg_job *, wg_workspace *))
{
    wg_live *live = write->request.live;
    write->at_ms = live->now.unix_ms;
    write->request.job = (wg_job){.lane = WG_LANE_EDIT, .run = run, .finish = wg_write_finish};
    wg_live_start_job(live, &write->request.job);
}
