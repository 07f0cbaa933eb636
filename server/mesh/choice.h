/* Which of a file's objects make a mesh, by their names. */
#ifndef WG_CHOICE_H
#define WG_CHOICE_H

#include <stdbool.h>
#include <stddef.h>

enum { WG_MAX_PATTERNS = 48 }; /* in each list, so that both fit a command line on Windows */

/* Each is NULL, or patterns that end with line breaks. In a pattern, * is any text and ? any character. */
typedef struct wg_choice {
    const char *objects; /* without any, all are taken */
    const char *skipped; /* these win */
} wg_choice;

/* What is decided for an object also holds for those beneath it. */
typedef enum wg_chosen { WG_NOT_NAMED, WG_TAKEN, WG_SKIPPED } wg_chosen;

/* For an object whose parent has the verdict `above`. At the top that is WG_NOT_NAMED. */
wg_chosen wg_choice_judge(const wg_choice *choice, wg_chosen above, const char *name);

/* `pattern` ends with a line break. */
bool wg_pattern_matches(const char *pattern, const char *name);

/* Whether, by the engines' conventions, this is the name of a lower level of detail or a collision shape. */
bool wg_is_proxy(const char *name);

/* A format, for the size and the text of their names, and the keys or flags that skip and that take objects.
 */
#define WG_PROXIES_WARNING                                                                                   \
    "it has what seem to be levels of detail or collision shapes, and they get props too: %.*s. Leave them " \
    "out with %s, or name the right ones with %s"

#endif
