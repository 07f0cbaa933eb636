/* Changes the definition of a running world: to that of its files, or to one that another program has given a
 * shared registry. It has no thread of its own: its owner reads the files on one when told to, and all other
 * work is a job for the writer. So the simulation drives it as the daemon does. */
#ifndef WG_RELOADER_H
#define WG_RELOADER_H

#include "server/live/live.h"
#include "server/world/schema/problems.h"

typedef struct wg_reloader wg_reloader;

/* Where definitions come from. */
typedef struct wg_world_source {
    const char *file; /* for messages */
    /* On any thread: reads the world and gives it an epoch that has never been used. NULL, with problems, if
     * it cannot. */
    wg_world *(*load)(void *context, char epoch[WG_EPOCH_SIZE], wg_problems *problems);
    void (*unload)(void *context, wg_world *world); /* also one that came from a shared registry */
    void *context;
    int64_t (*clock_us)(void); /* on any thread, to keep each job short; may be NULL */
    int64_t read_ns;           /* when the first world was read, by wg_file_clock_ns */
} wg_world_source;

/* NULL if memory runs out. */
wg_reloader *wg_reloader_new(wg_live *live, const wg_world_source *source);

/* It is idle, and the live world has closed: this frees the world that was being served, unless that is the
 * first. */
void wg_reloader_free(wg_reloader *self);

/* The files have been saved: reload as soon as possible. */
void wg_reloader_ask(wg_reloader *self);

/* Call it after each step of the live world, and before its jobs are handed out. If it returns true, call
 * wg_reloader_load on any thread, and afterwards wg_reloader_loaded on this one. */
bool wg_reloader_step(wg_reloader *self);
void wg_reloader_load(wg_reloader *self);
void wg_reloader_loaded(wg_reloader *self);

/* In place of those two, if there is no thread to load on. The reload fails. */
void wg_reloader_cannot_load(wg_reloader *self, const wg_error *cause);

/* Abandons a reload, and begins no other. */
void wg_reloader_stop(wg_reloader *self);
bool wg_reloader_idle(const wg_reloader *self);

/* Why it will never be able to serve a shared registry's definition, or NULL. The daemon must then stop. */
const wg_error *wg_reloader_refusal(const wg_reloader *self);

#endif
