/* Inside the live world: the state that its files share. All of it belongs to the loop thread. */
#ifndef WG_STATE_H
#define WG_STATE_H

#include "server/live/live.h"
#include "server/live/stream/cache.h"

/* One chunk and one session. It exists while the chunk is within the keep margin of one of the session's
 * viewers. */
typedef struct wg_interest {
    wg_link in_entry;
    wg_session *session;
    wg_cache_entry *entry;
    int64_t claimed_rev;            /* what the client says that it has; -1 if that is from another epoch */
    uint32_t holding;               /* new each time that the client gets its features after being without */
    uint16_t keeps;                 /* viewers that keep it */
    uint16_t wants[WG_LAYER_COUNT]; /* viewers that want each layer */
    uint8_t held;                   /* layers that the client is known to have */
    uint8_t claimed;                /* layers that it says that it has, until that has been checked */
} wg_interest;

typedef struct wg_queued {
    wg_chunk_coord at;
    double distance2;
} wg_queued;

typedef struct wg_viewer {
    int64_t id;
    double position[3];
    double radius; /* negative while it sees nothing */
    unsigned layers;
    int64_t seq;
    wg_link in_busy;  /* from a view until its `ready` */
    wg_queued *queue; /* chunks that may still have to be sent, nearest first */
    size_t count;
    size_t sent;      /* the head of the queue */
    size_t requested; /* those before this have been given a job, if they needed one */

    size_t shadow_budget;
    struct wg_lit *lit; /* the lights that it has been told are on */
    size_t lit_count;
    wg_link in_stale;      /* while those may be out of date */
    wg_disc surveyed;      /* of a negative radius while there is no survey */
    wg_buffer lamp_chunks; /* of wg_chunk_coord: those with lights that it held in there */
} wg_viewer;

/* A get_chunk that missed the cache. */
typedef struct wg_waiter {
    wg_link in_entry, in_session;
    wg_session *session;
    wg_cache_entry *entry;
    int64_t request;
    unsigned layers;
    size_t cost; /* what it adds to the session's `promised` */
} wg_waiter;

struct wg_session {
    wg_live *live;
    uint64_t id; /* never reused: jobs name a session by it, since clients leave in the middle of them */
    void *owner;
    wg_role role;
    wg_encoding encoding; /* of the chunks that it gets */
    const char *failure;
    bool dismissed;

    wg_buffer out;
    size_t sending;   /* bytes taken from `out` and not yet sent */
    uint64_t taken;   /* all bytes ever taken from `out` */
    uint64_t checked; /* all that had been written when it was last seen to keep up */
    size_t largest;   /* lot that has been written at once, since it last had nothing unsent */
    size_t promised;  /* roughly, bytes of the replies that it owes */
    size_t writing;   /* of that, for edits */

    wg_table viewers;
    wg_table interests;
    wg_link busy_viewers, stale_viewers;
    uint32_t last_holding;
    int64_t last_seq;
    wg_link waiters;
    wg_link queries; /* jobs that wait for their turn */
    bool querying;   /* one of them is out */

    double allowance; /* new chunks that it may still cause; negative when it is in debt */
    int64_t allowance_at_ms;

    size_t delta_chunks; /* only while an edit is being published */
    wg_link in_stirred, in_dirty, in_hungry, in_resting;
};

typedef struct wg_counters {
    uint64_t generated, loaded, stored, unstored, cancelled, sent, bytes_sent, edits, failed_edits,
        slow_readers, lamps_left_off, reloads, failed_reloads;
} wg_counters;

/* How storing is going. */
typedef struct wg_storing {
    size_t pending;   /* jobs with the writer, or gathered for it */
    wg_link gathered; /* started, but held back from their lane */
    size_t gathered_count;
    int64_t gathered_until_ms;
    wg_link parked; /* jobs that failed, to be tried again */
    size_t parked_count;
    wg_error failure; /* of the last write; clean once one has worked again */
    wg_registry_size size;
    int64_t next_upkeep_ms;
    bool upkeep_out;
} wg_storing;

struct wg_live {
    const wg_setup *setup;
    char epoch[WG_EPOCH_SIZE];
    void (*log)(const char *message);
    wg_time now, started;
    bool stopping;
    int64_t rev;     /* of the last edit published */
    wg_buffer rules; /* the `rules` of `hello` */
    wg_lamp_types lamp_types;
    wg_cache cache;

    wg_table sessions;
    uint64_t last_session_id;
    size_t viewer_count;
    wg_link stirred; /* sessions that their owner should look at */
    wg_link dirty;   /* that may have something to stream */
    wg_link hungry;  /* that may have a job to start, in turn */
    wg_link resting; /* that have used up their allowance */

    wg_lanes lanes;
    size_t jobs;        /* started and not finished, in all lanes */
    size_t worker_jobs; /* of those, chunks and queries */
    size_t workers, max_worker_jobs;
    size_t orphaned; /* the cost of the edits that are out for sessions that have closed */

    bool paused;                          /* for a reload */
    wg_link reloads_asked, reloads_begun; /* requests */
    wg_buffer problems;                   /* of the last reload: so many packed texts */
    size_t problem_count;

    wg_storing storing;
    int64_t next_restore_ms; /* Unix time, or 0 */
    bool restore_out;
    wg_counters counters;
};

void wg_live_log(const wg_live *live, const char *format, ...) WG_PRINTF(2);

/* Every job goes out through the first, and its `finish` calls the second. */
void wg_live_start_job(wg_live *live, wg_job *job);
void wg_live_end_job(wg_live *live);

/* Problems quote the world's files, which players have no business seeing. */
static inline bool wg_session_sees_problems(const wg_session *session)
{
    return session->role >= WG_ROLE_EDITOR;
}

/* Writes an array of those that it may see. */
void wg_session_pack_problems(const wg_session *session, wg_buffer *out);

/* NULL if it has closed. */
wg_session *wg_live_session(const wg_live *live, uint64_t id);

#endif
