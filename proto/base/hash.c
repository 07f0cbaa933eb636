#include "proto/base/hash.h"

#include <string.h>
#include <xxhash.h>

uint64_t wg_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return XXH64(bytes, size, hash);
}

uint64_t wg_hash_text(uint64_t hash, const char *text)
{
    return wg_hash_bytes(hash, text, strlen(text));
}
