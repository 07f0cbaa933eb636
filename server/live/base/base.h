/* What each part of the live world is built on. All three members outlive the part. */
#ifndef WG_BASE_H
#define WG_BASE_H

#include "server/live/base/channel.h"
#include "server/live/base/job_scheduler.h"

typedef struct wg_live_base {
    const wg_live_context *context;
    wg_job_scheduler *jobs;
    wg_channels *channels;
} wg_live_base;

#endif
