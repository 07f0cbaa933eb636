/* One request while its method reads it. */
#ifndef WG_RPC_H
#define WG_RPC_H

#include "proto/encoding/read.h"
#include "server/rpc/caller.h"

typedef struct wg_rpc {
    wg_caller *caller;
    const wg_setup *setup;
    int64_t id;
    wg_fields params;
    wg_arena arena;  /* for what is read from them; a job may take it over */
    wg_error error;  /* if the method leaves a failure here, that is the reply */
    bool is_put_off; /* it will be read again */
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

/* Where the caller may ask about. */
static inline const wg_player_area *wg_rpc_area(const wg_rpc *rpc)
{
    return wg_channel_area(rpc->caller->session->channel);
}

/* For handing the request to the live world. */
static inline wg_incoming wg_rpc_incoming(wg_rpc *rpc)
{
    return (wg_incoming){rpc->id, &rpc->arena, &rpc->error};
}

/* Fails with `busy` while the daemon cannot load a definition that another has applied. */
bool wg_rpc_has_definition(wg_rpc *rpc);

/* Call it with the latest rev that the client has seen. If it is false, another daemon may have made that
 * edit: the method must return without a reply, and is called again once this one has caught up. */
bool wg_rpc_wait_for_rev(wg_rpc *rpc, int64_t rev);

/* Starts a reply, and returns where its result goes. */
wg_buffer *wg_rpc_reply(wg_rpc *rpc);

/* Room in the call's arena for the items of an array of at most `limit`. Sets `count` to 0 on failure. */
void *wg_rpc_array(wg_rpc *rpc, wg_value array, size_t limit, size_t item_size, size_t *count);

/* A number that is not negative. */
double wg_read_distance(wg_value value);

/* Fails unless the point is inside both the world and the caller's area. */
void wg_rpc_check_point(wg_rpc *rpc, const char *what, double x, double z);

/* Reads [x, z] or [x, y, z], and checks it with wg_rpc_check_point. */
void wg_rpc_ground_point(wg_rpc *rpc, wg_value value, double *x, double *z);

/* Reads [x, y, z], and checks it likewise. */
void wg_rpc_position(wg_rpc *rpc, wg_value value, double position[3]);

/* Like that, but it checks only that the point is inside the world. It is for ops, whose area the writer
 * checks. */
void wg_read_position(wg_value value, double position[3]);

#endif
