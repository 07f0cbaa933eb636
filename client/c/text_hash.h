/* A key for text in a table. The client library has no hashing library to call. */
#ifndef WG_TEXT_HASH_H
#define WG_TEXT_HASH_H

#include "proto/base/hash.h"

#include <string.h>

static inline uint64_t wg_key_of_part(const char *text, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text + at, size - at < sizeof word ? size - at : sizeof word);
        hash = wg_hash_number(hash, word);
    }
    return hash;
}

static inline uint64_t wg_key_of(const char *text)
{
    return wg_key_of_part(text, strlen(text));
}

#endif
