/* The visibility of every rule that has features, whether or not the definition still has the rule. */
#ifndef WG_VISIBILITIES_H
#define WG_VISIBILITIES_H

#include "proto/chunk.h"
#include "proto/setting.h"
#include "proto/visibility.h"
#include "server/world/definition/lists.h"

typedef struct wg_rule_visibility {
    const char *name;
    wg_visibility visibility;
} wg_rule_visibility;

/* Starts zeroed. It does not change once it has been read, so any thread may use it. */
typedef struct wg_visibilities {
    WG_NAMED(wg_rule_visibility) unusual; /* the rules that are not `normal` */
    unsigned in_use;                      /* a bit for each visibility that an `unusual` rule has */
    wg_arena arena;
} wg_visibilities;

/* `rules` are the registry's, in order. False if memory runs out. */
bool wg_visibilities_read(wg_visibilities *visibilities, const wg_settings *rules);
void wg_visibilities_free(wg_visibilities *visibilities);

/* The visibility of a feature or a batch with this `rule`, which may be NULL, and `kind`. The inside of a
 * `far` building is `normal`. */
wg_visibility wg_visibility_of(const wg_visibilities *visibilities, const char *rule, wg_kind kind);

/* Sets the chunk's `visibilities`. False if memory runs out. */
bool wg_visibilities_mark(const wg_visibilities *visibilities, wg_chunk *chunk, wg_arena *arena);

/* Whether any rule has this visibility, which must not be `normal`. */
static inline bool wg_visibility_is_used(const wg_visibilities *visibilities, wg_visibility visibility)
{
    return visibilities->in_use >> visibility & 1;
}

#endif
