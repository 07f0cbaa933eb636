#include "server/world/definition/lists.h"

#include <stdlib.h>
#include <string.h>

static int compare_name(const void *name, const void *item)
{
    return strcmp(name, *(const char *const *)item);
}

const void *wg_find_named(const void *items, size_t count, size_t item_size, const char *name)
{
    return count ? bsearch(name, items, count, item_size, compare_name) : NULL;
}
