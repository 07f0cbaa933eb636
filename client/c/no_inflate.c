/* Stands in for inflate.c in a build without Zstandard. */
#include "client/c/inflate.h"

const bool wg_can_inflate = false;

wg_value wg_inflate_chunk(wg_value chunk, msgpack_zone *zone)
{
    (void)zone;
    wg_fail(chunk.error, WG_INVALID, "a chunk is compressed, which this client did not ask for");
    return chunk;
}
