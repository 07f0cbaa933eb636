/* A set of rule names as one piece of text: the names in strcmp order, each followed by a space. Nearly every
 * chunk has the same set, so one comparison of text tells that a stored chunk lacks nothing. */
#ifndef WG_RULE_SET_H
#define WG_RULE_SET_H

#include "proto/base/arena.h"

#include <stdint.h>

typedef struct wg_rule_set {
    const char *names;
    uint64_t digest; /* a hash of the rules' keys when they ran; 0 if they ran under several definitions */
} wg_rule_set;

/* The digest of a chunk that has kept its features while the definition changed. */
#define WG_KEPT_DIGEST UINT64_MAX

/* Sorts `names`, which are distinct. NULL if memory runs out. */
const char *wg_rule_set_make(const char **names, size_t count, wg_arena *arena);

/* NULL if memory runs out. */
const char *wg_rule_set_union(const char *a, const char *b, wg_arena *arena);

bool wg_rule_set_has(const char *set, const char *name);

/* The length of the first name; the next begins one byte after it. 0 at the end of the set. */
size_t wg_rule_set_first(const char *set);

#endif
