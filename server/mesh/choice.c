#include "server/mesh/choice.h"

#include <string.h>
#include <strings.h>

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xc0) == 0x80);
    return text;
}

bool wg_pattern_matches(const char *pattern, const char *name)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (*pattern == '?') {
            pattern++;
            name = next_character(name);
        } else if (*pattern == *name && *pattern != '\n') {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = star_end = next_character(star_end);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\n';
}

static bool any_matches(const char *patterns, const char *name)
{
    for (; patterns && *patterns && *name; patterns = strchr(patterns, '\n') + 1)
        if (wg_pattern_matches(patterns, name))
            return true;
    return false;
}

wg_chosen wg_choice_judge(const wg_choice *choice, wg_chosen above, const char *name)
{
    if (above == WG_SKIPPED || any_matches(choice->skipped, name))
        return WG_SKIPPED;
    return !choice->objects || !*choice->objects || any_matches(choice->objects, name) ? WG_TAKEN : above;
}

bool wg_is_proxy(const char *name)
{
    /* Unreal's, then Godot's. */
    if (any_matches("UCX_*\nUBX_*\nUCP_*\nUSP_*\n*-colonly*\n*-convcolonly*\n", name))
        return true;
    for (; (name = strchr(name, '_')); name++) {
        const char *level = strncasecmp(name, "_LOD", 4) == 0 ? name + 4 + strspn(name + 4, "0") : "";
        if (*level >= '1' && *level <= '9')
            return true;
    }
    return false;
}
