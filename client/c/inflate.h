/* Decompresses chunks into the form that the decoder reads. A build has inflate.c or no_inflate.c. */
#ifndef WG_INFLATE_H
#define WG_INFLATE_H

#include "proto/encoding/read.h"

/* Whether this build can decompress. */
extern const bool wg_can_inflate;

/* The map of a chunk that has `compressed`, with the entries of its layers added. It lives in `zone`. On a
 * failure, left in the value's error, it is `chunk`. */
wg_value wg_inflate_chunk(wg_value chunk, msgpack_zone *zone);

#endif
