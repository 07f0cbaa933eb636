/* The bytes that wait to be sent to one client. Small messages are copied in. Large ones are shared with the
 * other clients, and copied out only a slice at a time. */
#ifndef WG_OUTBOX_H
#define WG_OUTBOX_H

#include "proto/base/buffer.h"
#include "proto/base/shared.h"

/* Starts zeroed. Running out of memory fails `own`. */
typedef struct wg_outbox {
    wg_buffer own;       /* append whole messages here, or the start of one that wg_outbox_share continues */
    size_t own_taken;    /* how many bytes have been taken from the front of `own` */
    wg_buffer parts;     /* the shared parts, each with its place in `own` */
    size_t parts_taken;  /* how many of `parts` have been taken whole */
    size_t shared_bytes; /* how many bytes of `parts` are left to take */
    bool mid_message;    /* the last part does not end its message */
} wg_outbox;

/* What a transport is given to send. */
typedef struct wg_slice {
    wg_buffer bytes;
    bool continues; /* the last message is unfinished: the next slice has more of it, and nothing else */
} wg_slice;

size_t wg_outbox_size(const wg_outbox *output);

/* Appends bytes that `shared` keeps alive. Nothing else may be appended until the part that `ends_message`.
 */
void wg_outbox_share(wg_outbox *output, wg_shared *shared, const uint8_t *bytes, size_t size,
                     bool ends_message);

/* Moves the next bytes to `slice`, which must be empty. `most` limits only shared bytes: those of `own` may
 * exceed it. */
void wg_outbox_take(wg_outbox *output, size_t most, wg_slice *slice);

void wg_outbox_free(wg_outbox *output);

#endif
