/* Inside the client: the state that its files share. */
#ifndef WG_CLIENT_STATE_H
#define WG_CLIENT_STATE_H

#include "client/c/daemons.h"
#include "client/c/decode.h"
#include "client/c/mirror.h"
#include "client/c/transport.h"
#include "proto/base/list.h"
#include "proto/encoding/frame.h"

typedef enum wg_phase {
    WG_PHASE_WAITING,  /* not connected; it tries again at the deadline */
    WG_PHASE_GREETING, /* connecting, or waiting for the reply to `hello` */
    WG_PHASE_CONNECTED,
    WG_PHASE_ENDED,
} wg_phase;

/* It only ever moves forward, over all connections. */
typedef enum wg_near_phase {
    WG_NEAR_UNUSED,
    WG_NEAR_ASKED, /* every view has a `near_radius` from here on, but the chunks held may be whole */
    WG_NEAR_APART, /* the daemon has taken such a view, and has dropped the whole ones */
} wg_near_phase;

struct wg_client {
    wg_client_options options;
    wg_arena option_text;
    char *renewed_token; /* the last that the daemon took in place of the options', or NULL */
    int64_t
        greeted_after_call; /* this connection's `hello` had the token of the last renewal up to this one */

    wg_daemons daemons;
    wg_phase phase;
    int64_t deadline_ms; /* when to connect, to give up on `hello`, to ping, or to give up on that */
    bool pinged;
    int retry_ms;
    unsigned breaks; /* of connections, and rounds of attempts that have failed */
    wg_transport transport;
    wg_buffer in, out;
    wg_frame_scanner scanner;
    msgpack_zone zone;
    wg_arena scratch; /* for one message */
    bool polling;

    wg_error error;   /* the last failure */
    wg_error refusal; /* why the daemon refused a view, until a poll has returned it */

    const wg_client_world *world;
    const wg_named_light *light_types; /* a list */
    wg_arena world_arena;
    bool world_is_shared;           /* other daemons may serve it too */
    int64_t edited_rev;             /* of its last edit, which the next daemon must have seen */
    wg_frame_limits request_limits; /* the daemon's */

    int64_t last_id;
    uint64_t nonce;
    wg_link calls; /* that are under way, in the order made */
    wg_table calls_by_id;
    int64_t settle_ms; /* when to send the edits that are in doubt again, or 0 */

    wg_table viewers;
    wg_table held; /* chunks: their revs, for resuming */
    wg_near_phase near_phase;
    wg_table held_tiles;
    wg_mirror mirror;
    wg_lights lights;
};

/* Copies a caller's struct, which begins with its size, over one that holds this release's defaults.
 * `name` is the type's name. A struct with no size is refused: otherwise all of it would be ignored, even
 * a request for TLS. */
static inline wg_status wg_copy_sized_struct(void *own, size_t own_size, const void *given, const char *name,
                                             wg_error *error)
{
    size_t size;
    memcpy(&size, given, sizeof size);
    if (size <= sizeof size)
        return wg_fail(error, WG_INVALID, "a %s has no size; get it from %s_default", name, name);
    memcpy(own, given, size < own_size ? size : own_size);
    return WG_OK;
}

#endif
