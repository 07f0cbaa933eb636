#include "proto/base/table.h"

#include "proto/base/hash.h"

#include <assert.h>
#include <stdlib.h>

static size_t home_of(const wg_table *table, uint64_t key)
{
    return (size_t)wg_mix(key) & (table->capacity - 1);
}

/* The slot that holds `key`, or the free one where it would go. */
static size_t probe(const wg_table *table, uint64_t key)
{
    size_t at = home_of(table, key);
    while (table->slots[at].value && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return at;
}

void *wg_table_get(const wg_table *table, uint64_t key)
{
    return table->count ? table->slots[probe(table, key)].value : NULL;
}

static bool grow(wg_table *table)
{
    wg_table larger = {.capacity = table->capacity ? table->capacity * 2 : 16, .count = table->count};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value)
            larger.slots[probe(&larger, table->slots[i].key)] = table->slots[i];
    free(table->slots);
    *table = larger;
    return true;
}

bool wg_table_put(wg_table *table, uint64_t key, void *value)
{
    assert(value);
    if (table->count >= table->capacity / 4 * 3 && !grow(table))
        return false;
    wg_table_slot *slot = &table->slots[probe(table, key)];
    table->count += slot->value == NULL;
    *slot = (wg_table_slot){key, value};
    return true;
}

void wg_table_remove(wg_table *table, uint64_t key)
{
    if (table->count == 0)
        return;
    size_t mask = table->capacity - 1;
    size_t hole = probe(table, key);
    if (!table->slots[hole].value)
        return;
    /* Later entries of the run move back into the hole, unless that would put them before their home. */
    for (size_t at = (hole + 1) & mask; table->slots[at].value; at = (at + 1) & mask) {
        if (((at - home_of(table, table->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole].value = NULL;
    table->count--;
}

void *wg_table_next(const wg_table *table, size_t *cursor)
{
    while (*cursor < table->capacity) {
        void *value = table->slots[(*cursor)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void wg_table_free(wg_table *table)
{
    free(table->slots);
    *table = (wg_table){0};
}
