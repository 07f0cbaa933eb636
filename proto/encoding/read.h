/* Reads unpacked msgpack as encoders really send it: any numeric type for a number, str or bin for text, an
 * empty array for an empty map, nil for something left out.
 *
 * Every function takes a wg_value and returns something harmless if that is absent or wrong, recording the
 * first such failure, by name, as WG_INVALID. So a handler reads all its fields and checks once. */
#ifndef WG_READ_H
#define WG_READ_H

#include "proto/base/arena.h"

#include <msgpack.h>
#include <stdint.h>

typedef struct wg_value {
    const msgpack_object *object; /* NULL if left out */
    const char *name;
    wg_error *error;
} wg_value;

typedef struct wg_fields {
    const msgpack_object_kv *entries;
    size_t count;
    uint64_t asked; /* a bit for each of the first 64 entries */
    const char *name;
    wg_error *error;
} wg_fields;

wg_value wg_value_of(const msgpack_object *object, const char *name, wg_error *error);

static inline bool wg_given(wg_value value)
{
    return value.object != NULL;
}

bool wg_is_text(wg_value value);

/* Records that `value` is missing, or is not `expected`. */
void wg_read_refuse(wg_value value, const char *expected);

bool wg_read_bool(wg_value value);

/* A finite number. */
double wg_read_number(wg_value value);
double wg_read_number_in(wg_value value, double least, double most);
int64_t wg_read_int(wg_value value, double least, double most);

/* An array of exactly `count` finite numbers. */
void wg_read_numbers(wg_value value, double *numbers, size_t count);

/* UTF-8 without a NUL, copied to `arena`. Empty on failure, never NULL. */
const char *wg_read_text(wg_value value, size_t max_size, wg_arena *arena);

/* The index of the text in a list that ends with NULL. */
int wg_read_choice(wg_value value, const char *const *choices);

/* The bytes of a bin, which are not aligned. */
const void *wg_read_bin(wg_value value, size_t *size);

/* An array's length, and one of its items. */
size_t wg_read_array(wg_value value);
wg_value wg_item(wg_value array, size_t index);

/* A map with text keys. One that is left out reads as empty. */
wg_fields wg_read_map(wg_value value);
wg_value wg_field(wg_fields *fields, const char *key);

/* Refuses a key that was not asked for, or appears twice. Returns the status of all the reading so far. */
wg_status wg_fields_end(const wg_fields *fields);

#endif
