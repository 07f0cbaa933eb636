#include "server/live/base/visibilities.h"

#include "proto/encoding/json.h"

/* Release 1 recorded no visibility, so a rule that was deleted then has its default. */
static wg_visibility recorded_in(const json_t *info)
{
    const char *name = json_string_value(json_object_get(info, "visibility"));
    if (!name)
        return json_is_false(json_object_get(info, "persist")) ? WG_VISIBLE_NEAR : WG_VISIBLE_NORMAL;
    int known = wg_text_index(wg_visibility_names, name);
    return known < 0 ? WG_VISIBLE_EDITORS : (wg_visibility)known;
}

bool wg_visibilities_read(wg_visibilities *visibilities, const wg_settings *rules)
{
    visibilities->unusual.items = WG_ARRAY(&visibilities->arena, wg_rule_visibility, rules->count);
    for (size_t i = 0; i < rules->count && !visibilities->arena.failed; i++) {
        json_t *info = wg_json_load(rules->items[i].value);
        if (!info)
            return false;
        wg_visibility visibility = recorded_in(info);
        json_decref(info);
        if (visibility == WG_VISIBLE_NORMAL)
            continue;
        visibilities->unusual.items[visibilities->unusual.count++] =
            (wg_rule_visibility){wg_arena_string(&visibilities->arena, rules->items[i].path), visibility};
        visibilities->in_use |= 1U << visibility;
    }
    return !visibilities->arena.failed;
}

void wg_visibilities_free(wg_visibilities *visibilities)
{
    wg_arena_free(&visibilities->arena);
    *visibilities = (wg_visibilities){0};
}

static bool is_inside(wg_kind kind)
{
    return kind == WG_FLOOR || kind == WG_CEILING || kind == WG_STAIRS || kind == WG_INNER_WALL ||
           kind == WG_INNER_DOOR || kind == WG_PILLAR;
}

wg_visibility wg_visibility_of(const wg_visibilities *visibilities, const char *rule, wg_kind kind)
{
    const wg_rule_visibility *found = rule ? WG_FIND(visibilities->unusual, rule) : NULL;
    if (!found || (found->visibility == WG_VISIBLE_FAR && is_inside(kind)))
        return WG_VISIBLE_NORMAL;
    return found->visibility;
}

bool wg_visibilities_mark(const wg_visibilities *visibilities, wg_chunk *chunk, wg_arena *arena)
{
    wg_visibility *marks = WG_ARRAY(arena, wg_visibility, chunk->batch_count + chunk->feature_count);
    if (!marks)
        return false;
    chunk->visibilities = marks;
    for (size_t i = 0; i < chunk->batch_count; i++)
        *marks++ = wg_visibility_of(visibilities, chunk->batches[i].type.rule, chunk->batches[i].type.kind);
    for (size_t i = 0; i < chunk->feature_count; i++)
        *marks++ = wg_visibility_of(visibilities, chunk->features[i].rule, chunk->features[i].kind);
    return true;
}
