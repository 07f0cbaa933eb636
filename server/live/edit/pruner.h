/* Prunes the history, when an admin asks and by age. The writer gets one short batch at a time, so edits and
 * reloads come in between. */
#ifndef WG_PRUNER_H
#define WG_PRUNER_H

#include "server/live/edit/writes.h"

typedef struct wg_pruner wg_pruner;

typedef struct wg_pruner_options {
    int64_t keep_ms;   /* the age at which entries go; 0 keeps them */
    size_t batch_rows; /* 0 for WG_PRUNE_BATCH_ROWS */
} wg_pruner_options;

/* NULL if memory runs out. Free it only when no batch is out. */
wg_pruner *wg_pruner_new(const wg_live_base *base, wg_writes *writes, wg_pruner_options options);
void wg_pruner_free(wg_pruner *pruner);

/* `prune`. It is answered later, unless it leaves a failure in `call`, and goes on if the client leaves. */
void wg_pruner_ask(wg_pruner *pruner, wg_channel *channel, wg_incoming call, int64_t before_ms);

/* Starts the next batch. While the daemon stops, it fails the requests that are left instead. Returns the
 * milliseconds until it is due again. */
int64_t wg_pruner_step(wg_pruner *pruner);

#endif
