/* One request while its method reads it. */
#ifndef WG_RPC_H
#define WG_RPC_H

#include "proto/read.h"
#include "server/live/live.h"
#include "server/rpc/tokens.h"

enum { WG_ACTOR_MAX = 128 };

/* What all connections share. It belongs to the loop thread. */
typedef struct wg_service {
    wg_live *live;
    wg_tokens *tokens; /* NULL if none are needed, and everyone is an admin */
    void (*log)(const char *message);
    int64_t (*clock_us)(void); /* by which connections take turns; if NULL, requests take no time */
} wg_service;

/* Who is on the other end of a connection. */
typedef struct wg_caller {
    const wg_service *service;
    wg_session *session;              /* NULL once it has closed */
    char token_name[WG_NAME_MAX + 1]; /* empty without tokens */
    char secret[WG_TOKEN_MAX + 1];    /* likewise */
    char name[WG_ACTOR_MAX + 1];      /* from `hello` */
    unsigned wrong_tokens;
} wg_caller;

typedef struct wg_rpc {
    wg_caller *caller;
    const wg_setup *setup;
    int64_t id;
    wg_fields params;
    wg_arena arena; /* for what is read from them; a job may take it over */
    wg_error error; /* if the method leaves a failure here, that is the reply */
} wg_rpc;

static inline wg_value wg_param(wg_rpc *rpc, const char *key)
{
    return wg_field(&rpc->params, key);
}

/* Whether all the params have been read, and were right. */
static inline bool wg_params_end(wg_rpc *rpc)
{
    return wg_fields_end(&rpc->params) == WG_OK;
}

/* For handing the request to the live world. */
static inline wg_incoming wg_rpc_call(wg_rpc *rpc)
{
    return (wg_incoming){rpc->id, &rpc->arena, &rpc->error};
}

/* Starts a reply, and returns where its result goes. */
wg_buffer *wg_rpc_reply(wg_rpc *rpc);

/* Room in the call's arena for the items of an array of at most `limit`. Sets `count` to 0 on failure. */
void *wg_rpc_array(wg_rpc *rpc, wg_value array, size_t limit, size_t item_size, size_t *count);

/* A number that is not negative. */
double wg_read_distance(wg_value value);

/* [x, z] or [x, y, z], inside the world. */
void wg_read_ground_point(wg_value value, double *x, double *z);

/* [x, y, z], inside the world. */
void wg_read_position(wg_value value, double position[3]);

#endif
