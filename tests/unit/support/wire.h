/* For tests that write or read msgpack, or need seeded random numbers. */
#ifndef WG_WIRE_H
#define WG_WIRE_H

#include "proto/encoding/frame.h"
#include "proto/encoding/json.h"
#include "proto/encoding/pack.h"
#include "tests/unit/support/scene.h"

/* Each starts the numbers below. The second prints its seed: WORLDGEN_TEST_SEED, or else 1. */
void dice_seed(uint64_t seed);
void dice_start(void);
uint64_t dice_bits(void);
uint32_t dice_below(uint32_t count);
double dice_between(double least, double most);

/* The first value in `bytes`, which lasts as long as they do and until the next call. Returns its size. */
size_t unpack_first(const void *bytes, size_t size, msgpack_object *object);

/* JSON, with ' for ", as a value named "it". It lasts until the next call of this or of unpack_first. */
wg_value value_of_json(const char *json, wg_error *error);

/* Msgpack without binary columns, as compact JSON with sorted keys and ' for ". Until the next call. */
const char *json_of_bytes(const void *bytes, size_t size);

/* An entry of a map, or an absent value. */
wg_value member(wg_value map, const char *key);

#endif
