/* A request that is answered later, usually by a job. */
#ifndef WG_REQUEST_H
#define WG_REQUEST_H

#include "server/live/base/base.h"

/* The first member of each kind of request. */
typedef struct wg_request {
    wg_job job;
    const wg_live_base *base;
    uint64_t channel;    /* its id, or 0 if the daemon itself asks */
    void *owner;         /* whatever keeps track of it while it is out, or NULL once that has closed */
    wg_player_area area; /* the channel's, when it was made */
    int64_t id;
    size_t cost;      /* what the channel has promised for it */
    wg_arena arena;   /* its params, and whatever else must last until it is answered */
    wg_buffer result; /* written by `run` */
} wg_request;

/* A request as it arrives. */
typedef struct wg_incoming {
    int64_t id;
    wg_arena *params; /* the arena that its arguments live in: a request that is made takes it over */
    wg_error *error;  /* a failure that is left here is the reply */
} wg_incoming;

/* A zeroed request of `size` bytes, whose reply will have roughly `cost`. NULL if memory runs out. */
void *wg_request_make(const wg_live_base *base, wg_channel *channel, wg_incoming call, size_t size,
                      size_t cost);

/* NULL if the client has gone. */
wg_channel *wg_request_channel(const wg_request *request);

/* Sends its result or its failure, if the client is still there, and frees it. */
void wg_request_answer(wg_request *request);

/* Frees the request unanswered. Use it only when the channel is about to close. */
void wg_request_free(wg_request *request);

#endif
