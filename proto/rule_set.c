#include "proto/rule_set.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *put_name(char *end, const char *name, size_t size)
{
    memcpy(end, name, size);
    end[size] = ' ';
    return end + size + 1;
}

const char *wg_rule_set_make(const char **names, size_t count, wg_arena *arena)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(names[i]) + 1;
    char *set = WG_ZEROED(arena, char, size);
    if (!set || count == 0)
        return set;
    qsort(names, count, sizeof *names, compare_names);
    char *end = set;
    for (size_t i = 0; i < count; i++)
        end = put_name(end, names[i], strlen(names[i]));
    return set;
}

size_t wg_rule_set_first(const char *set)
{
    return strcspn(set, " ");
}

const char *wg_rule_set_union(const char *a, const char *b, wg_arena *arena)
{
    if (*a == '\0' || strcmp(a, b) == 0)
        return b;
    char *set = WG_ZEROED(arena, char, strlen(a) + strlen(b) + 1);
    for (char *end = set; set && (*a || *b);) {
        size_t a_size = wg_rule_set_first(a);
        size_t b_size = wg_rule_set_first(b);
        /* A space sorts before every character of a name, as the NUL did when the sets were made. */
        int order = !*a ? 1 : !*b ? -1 : strncmp(a, b, a_size + 1);
        end = order <= 0 ? put_name(end, a, a_size) : put_name(end, b, b_size);
        if (order <= 0)
            a += a_size + 1;
        if (order >= 0)
            b += b_size + 1;
    }
    return set;
}

bool wg_rule_set_has(const char *set, const char *name)
{
    /* A binary search over bytes: each probe backs up to the start of the name that it landed in. */
    size_t size = strlen(name);
    for (size_t low = 0, high = strlen(set); low < high;) {
        size_t start = low + (high - low) / 2;
        while (start > low && set[start - 1] != ' ')
            start--;
        int order = strncmp(set + start, name, size);
        if (order == 0 && set[start + size] == ' ')
            return true;
        if (order < 0)
            low = start + wg_rule_set_first(set + start) + 1;
        else
            high = start;
    }
    return false;
}
