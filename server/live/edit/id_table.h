/* A wg_table of things that have ids. Two ids with one hash take keys that follow each other, so nothing may
 * be removed from it. */
#ifndef WG_ID_TABLE_H
#define WG_ID_TABLE_H

#include "proto/base/hash.h"
#include "proto/base/table.h"

#include <string.h>

/* The thing with this id, or NULL. `key` is then where to put it. Each thing has its id, a pointer to text,
 * `id_offset` bytes from its start. */
static inline void *wg_id_table_find(const wg_table *table, size_t id_offset, const char *id, uint64_t *key)
{
    for (*key = wg_hash_text(0, id);; ++*key) {
        char *thing = wg_table_get(table, *key);
        if (!thing || strcmp(*(const char **)(thing + id_offset), id) == 0)
            return thing;
    }
}

#endif
