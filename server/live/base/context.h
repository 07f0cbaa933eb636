/* What every part of the live world may read. Only live.c changes it. */
#ifndef WG_CONTEXT_H
#define WG_CONTEXT_H

#include "proto/roles.h"
#include "server/live/base/visibilities.h"
#include "server/stored/reading/workspace.h"

enum { WG_EPOCH_SIZE = 17 };

typedef struct wg_time {
    int64_t steady_ms; /* never goes back */
    int64_t unix_ms;
} wg_time;

static inline int64_t wg_sooner(int64_t a_ms, int64_t b_ms)
{
    return a_ms < b_ms ? a_ms : b_ms;
}

typedef struct wg_live_context {
    const wg_setup *setup;
    wg_visibilities visibilities; /* like `setup`, it changes only while no job is out */
    char epoch[WG_EPOCH_SIZE], censored_epoch[WG_EPOCH_SIZE + 1];
    char world_id[WG_EPOCH_SIZE]; /* "" unless the registry is shared */
    wg_time now;
    bool stopping;                    /* no more work is started, except storing */
    bool paused;                      /* for a reload: no request is read, and no query or chunk started */
    void (*log)(const char *message); /* may be NULL */
    struct wg_watched_file *watched_file; /* NULL unless it is watched. Workers read this too */
} wg_live_context;

/* Whether the world has features that this role must not learn of. */
static inline bool wg_is_censored(const wg_live_context *context, wg_role role)
{
    return role < WG_ROLE_EDITOR && wg_visibility_is_used(&context->visibilities, WG_VISIBLE_EDITORS);
}

/* The epoch as this role is told it. Censored chunks have one of their own, so that a client who resumes with
 * another role can claim none. */
static inline const char *wg_epoch_for(const wg_live_context *context, wg_role role)
{
    return wg_is_censored(context, role) ? context->censored_epoch : context->epoch;
}

void wg_live_log(const wg_live_context *context, const char *format, ...) WG_PRINTF(2);

/* For what may happen in floods: it logs once in ten seconds. `quiet_until_ms` starts at 0. */
void wg_live_log_seldom(const wg_live_context *context, int64_t *quiet_until_ms, const char *format, ...)
    WG_PRINTF(3);

#endif
