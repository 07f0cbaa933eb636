/* The bytes that wait to be sent to one client. Small messages are copied in. Large ones are shared with the
 * other clients, and copied out only a slice at a time. */
#ifndef WG_LIVE_OUTPUT_H
#define WG_LIVE_OUTPUT_H

#include "proto/base/buffer.h"
#include "proto/base/shared.h"

/* Starts zeroed. Running out of memory fails `own`. */
typedef struct wg_output {
    wg_buffer own;    /* append whole messages here, or the start of one that wg_output_share goes on with */
    size_t own_taken; /* from its front */
    wg_buffer parts;  /* the shared parts, each with its place in `own` */
    size_t parts_taken;  /* how many of those */
    size_t shared_bytes; /* that are left in them */
    bool mid_message;    /* the last part does not end its message */
} wg_output;

/* What a transport is given to send. */
typedef struct wg_slice {
    wg_buffer bytes;
    bool continues; /* the next slice goes on with its last message; and with no other */
} wg_slice;

size_t wg_output_size(const wg_output *output);

/* Appends bytes that `shared` keeps alive. Nothing else may be appended until the part that `ends_message`.
 */
void wg_output_share(wg_output *output, wg_shared *shared, const uint8_t *bytes, size_t size,
                     bool ends_message);

/* Moves what comes next to `slice`, which is empty: of shared bytes, no more than `most`. */
void wg_output_take(wg_output *output, size_t most, wg_slice *slice);

void wg_output_free(wg_output *output);

#endif
