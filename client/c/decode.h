/* Decodes the daemon's messages into the public structs. Everything is copied to `arena`, which also
 * aligns the columns. Keys that this release does not know are ignored. On a failure, left in the value's
 * error, the result is NULL. */
#ifndef WG_DECODE_H
#define WG_DECODE_H

#include "client/c/worldgen_client.h"
#include "proto/encoding/read.h"

wg_client_world *wg_decode_world(wg_value value, wg_arena *arena);
wg_client_chunk *wg_decode_chunk(wg_value value, const wg_client_world *world, wg_arena *arena);
wg_client_tile *wg_decode_tile(wg_value value, const wg_client_world *world, wg_arena *arena);
wg_client_delta *wg_decode_delta(wg_value value, wg_arena *arena);
wg_client_ground *wg_decode_ground(wg_value value, size_t columns, size_t rows, wg_arena *arena);
const float *wg_decode_values(wg_value value, size_t count, wg_arena *arena);

/* An entry of `rules` in the result of `hello`. `asset` is NULL for the rule's own light. */
typedef struct wg_named_light {
    const char *rule, *asset;
    wg_client_light light;
    const struct wg_named_light *next;
} wg_named_light;

const wg_named_light *wg_decode_light_types(wg_value hello, wg_arena *arena);

/* NULL also for a ray that has hit nothing. */
const wg_client_hit *wg_decode_hit(wg_value value, wg_arena *arena);

/* Each fills those fields of `result` that the value has. */
void wg_decode_samples(wg_value value, wg_arena *arena, wg_result *result);
void wg_decode_lists(wg_value value, wg_arena *arena, wg_result *result);

/* The value as msgpack again; of size 0 if it is left out. */
wg_bytes wg_decode_bytes(wg_value value, wg_arena *arena);

int32_t wg_decode_coordinate(wg_value value);

#endif
