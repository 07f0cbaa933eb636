/* A hash table from 64-bit keys to pointers. A slot takes only 16 bytes, since a table may have millions. */
#ifndef WG_TABLE_H
#define WG_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct wg_table_slot {
    uint64_t key;
    void *value; /* NULL in a free slot */
} wg_table_slot;

/* Starts zeroed. It does not own its values. */
typedef struct wg_table {
    wg_table_slot *slots;
    size_t capacity;
    size_t count;
} wg_table;

void *wg_table_get(const wg_table *table, uint64_t key);

/* Adds or replaces. `value` is not NULL. False, with nothing changed, when memory runs out. */
bool wg_table_put(wg_table *table, uint64_t key, void *value);

void wg_table_remove(wg_table *table, uint64_t key);

/* Returns each value in turn, then NULL. `cursor` starts at 0, and the table must not change meanwhile. */
void *wg_table_next(const wg_table *table, size_t *cursor);

void wg_table_free(wg_table *table);

#endif
