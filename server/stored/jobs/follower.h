/* The writer's place in the journal of a registry that other daemons write too.
 *
 * Before each transaction, and when asked, the writer reads what the others have added. That goes back as
 * news, ahead of the jobs that come after it. So the writer's jobs still come back in the order of all revs.
 * Everything here runs on the thread that has the writer. */
#ifndef WG_FOLLOWER_H
#define WG_FOLLOWER_H

#include "server/stored/jobs/job.h"
#include "storage/journal.h"

typedef struct wg_journal_place {
    wg_lineage lineage;
    wg_journal_entry last; /* without its bytes */
} wg_journal_place;

typedef enum wg_standing {
    WG_IN_STEP,
    WG_LEFT_BEHIND, /* the entries that come next have been dropped */
    WG_RESTORED,    /* revs may have been lost, whether or not a new epoch has begun for that */
    WG_REDEFINED,   /* the definition's number has changed */
} wg_standing;

/* A job that is never run. Its `finish` frees it with wg_news_free. */
typedef struct wg_news {
    wg_job job;
    void *owner;
    wg_standing standing;
    const wg_journal_entry *entries; /* none unless it is in step */
    size_t count;
    wg_arena arena;
} wg_news;

void wg_news_free(wg_news *news);

typedef struct wg_follower wg_follower;

/* It becomes the writer's `follower` until it is freed. NULL after a failure. */
wg_follower *wg_follower_new(wg_workspace *writer, void (*finish_news)(wg_job *news), void *owner,
                             wg_error *error);
void wg_follower_free(wg_follower *follower);

/* In a transaction that wg_registry_begin has begun: finds the journal's end. If revs may have been lost, it
 * first begins an epoch. */
wg_status wg_follower_find_place(wg_follower *follower, wg_journal_place *place, wg_error *error);

/* Call it once that has been committed, on any thread, while no job that follows the journal is out. */
void wg_follower_move_to(wg_follower *follower, const wg_journal_place *place);

/* For a job between transactions. It makes no query if this batch has made one already. */
wg_status wg_follower_look(wg_follower *follower, wg_error *error);

/* The last rev that it has read or committed, and the lineage as it last read that. */
const wg_journal_place *wg_follower_place(const wg_follower *follower);

/* What a job appends here becomes part of the transaction's entry. */
wg_buffer *wg_follower_draft(wg_follower *follower);

/* ---- For wg_writer_run ---- */

void wg_follower_start_batch(wg_follower *follower);

/* Call it after wg_registry_begin. It is WG_BUSY unless the follower is in step. */
wg_status wg_follower_catch_up(wg_follower *follower, wg_error *error);

/* In place of wg_registry_end. It tries for some seconds to learn what became of a commit in doubt. */
wg_status wg_follower_end(wg_follower *follower, wg_error *error);

void wg_follower_take_news(wg_follower *follower, wg_link *done);

#endif
