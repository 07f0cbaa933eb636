/* Hashes text into a key for a wg_table. The client library has no hashing library to call. */
#ifndef WG_TEXT_HASH_H
#define WG_TEXT_HASH_H

#include "proto/base/hash.h"

#include <string.h>

static inline uint64_t wg_text_part_key(const char *text, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text + at, size - at < sizeof word ? size - at : sizeof word);
        hash = wg_hash_number(hash, word);
    }
    return hash;
}

static inline uint64_t wg_text_key(const char *text)
{
    return wg_text_part_key(text, strlen(text));
}

#endif
