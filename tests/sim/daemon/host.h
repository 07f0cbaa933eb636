/* The daemon, with its threads, sockets and clock taken out. All from net/connection down to SQLite is real,
 * and so is the reloader. This stands in for host/runner.c and the thread pool, and does each thing that they
 * would when it is told to. The model follows it. There is one at a time, and its database is in the current
 * folder. */
#ifndef SIM_HOST_H
#define SIM_HOST_H

#include "server/host/reloader.h"
#include "server/net/connection/connection.h"
#include "tests/sim/model/ledger.h"

enum { MOST_EPOCHS = 256 };

typedef struct host_options {
    wg_limits limits;
    size_t workers, cache_bytes;
    size_t socket_bytes;           /* that a socket takes without waiting for its reader */
    wg_tokens *tokens;             /* or NULL */
    const wg_token_key *token_key; /* likewise */
    definition *definition;
    wg_pruner_options pruning;
} host_options;

/* A definition, while the daemon uses it. */
typedef struct loaded {
    scene *scene; /* NULL in a free slot */
    definition *definition;
    size_t epoch;
} loaded;

typedef struct host {
    host_options options;
    ledger ledger;
    wg_time now;
    int64_t jumped_ms; /* the true time at which the clock was last set */
    model backup;      /* as the backup has it; its rev is 0 if there is none */
    uint64_t digest;   /* of all that has been sent */
    bool troubled;     /* a job has met a failing disk or a lock, since all was last at rest */
    size_t starts, line_count;
    definition *epochs[MOST_EPOCHS]; /* an epoch's text is its index */
    size_t epoch_count;

    wg_live *live;
    wg_reloader *reloader;
    wg_setup setup; /* that it started with */
    loaded first, later[2];
    loaded *next;                /* that a reload has read, until the database has it or it is given up */
    definition *file;            /* what the reload that is reading will find; NULL for a broken file */
    wg_workspace writer, reader; /* jobs run one at a time, so all workers share the one reader */
    uv_loop_t loop;
    wg_service service;
    wg_connections connections;
    wg_link closed; /* connections that their transport has yet to release */

    bool woken;       /* something has happened that would wake the real loop */
    int64_t alarm_ms; /* when it would wake by itself */
    bool stopping;
    bool loading;         /* the reloader waits for its file to be read */
    wg_link run, written; /* jobs that the workers and the writer have yet to hand back */
    wg_link done;         /* and those that they have */
} host;

/* A temporary one, in memory if it can be. The database has the same name in any, since messages quote it. */
void host_enter_folder(void);
void host_leave_folder(void);

/* On an empty database. Close it once it has no connections. */
host *host_open(const host_options *options);
void host_close(host *self);

void host_pass_time(host *self, int64_t ms);

/* One turn of the loop. The real one takes a turn only if it is due. */
void host_turn(host *self);
bool host_is_due(const host *self);

/* These each return false if there was nothing to do. Of jobs that wait, the first takes the one at `index`
 * modulo their count, and so does the second. */
bool host_run_worker(host *self, size_t index);
bool host_return_worker(host *self, size_t index);
bool host_run_writer(host *self, size_t most_stores);
bool host_return_writer(host *self, size_t most);

/* Has the other thread read the world file, if a reload waits for that. `file` is NULL for a broken one. */
bool host_read_file(host *self, definition *file);

/* As on SIGTERM. Once it has stopped, the turn starts it again. */
void host_stop(host *self);

/* Every connection has broken. What is not synced is lost, and it starts again. */
void host_cut_power(host *self);

/* Sets the system's clock forward, or back. For the second, every connection has broken. */
void host_set_clock(host *self, int days);
void host_set_clock_while_stopped(host *self, int days);

/* The first does nothing to a world without edits. For the second, every connection has broken. */
void host_back_up(host *self);
void host_restore(host *self);

/* One of those in `stats`. */
uint64_t host_figure(const host *self, const char *name);

#endif
