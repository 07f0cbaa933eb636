/* Requests that are under way, and their replies. */
#ifndef WG_CLIENT_CALL_H
#define WG_CLIENT_CALL_H

#include "client/c/state.h"
#include "proto/encoding/read.h"

/* What becomes of a call that has been sent when the connection breaks. */
typedef enum wg_on_break { WG_FAIL_ON_BREAK, WG_REPEAT_ON_BREAK, WG_FORGET_ON_BREAK } wg_on_break;

/* Fills `call->result` from a reply. For WG_FORGET_ON_BREAK calls, which are the library's own, it is
 * called for a failure too. */
typedef void wg_reply_reader(wg_call *call, wg_value result);

struct wg_call {
    wg_link link;
    wg_client *client; /* NULL once it is done */
    int64_t id;
    wg_buffer request;
    wg_on_break on_break;
    bool sent;
    bool in_doubt; /* it may have taken effect when it was sent before */
    int settlings; /* how often it has been sent again to find out */
    bool freed;    /* its owner has freed it, so it frees itself when it is done */
    wg_reply_reader *read_reply;
    struct {
        size_t map_size[2];
        wg_client_view view;
        bool with_near_radius;
        bool resuming;
        bool keyed_edit;   /* that the client may repeat by itself */
        const char *token; /* of a renewal, in `arena` */
    } asked;

    wg_error error;
    wg_result result;
    wg_arena arena;
};

/* The caller goes on to write the params to `call->request`, and then sends it. NULL if memory runs out. */
wg_call *wg_call_begin(wg_client *client, const char *method, wg_on_break on_break,
                       wg_reply_reader *read_reply);

/* Sends it now, or once the client has connected. Returns it. */
wg_call *wg_call_send(wg_call *call);

/* Reads the error map of a reply into `failure`. */
void wg_read_failure(wg_value value, wg_error *failure);

/* A reply to an id that is not under way is ignored. `refusal` gets a failure that another daemon may not
 * have. */
void wg_calls_receive(wg_client *client, int64_t id, wg_value failure, wg_value result, wg_error *refusal);

/* Ends a call that has succeeded without being sent. */
void wg_call_skip(wg_call *call);

void wg_calls_send_all(wg_client *client);

/* Call it once `client->error` says why the connection broke. It fails the calls that cannot be repeated,
 * or all of them if the client has ended. */
void wg_calls_break(wg_client *client);

#endif
