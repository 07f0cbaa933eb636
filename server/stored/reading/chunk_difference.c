#include "server/stored/reading/chunk_difference.h"

#include <string.h>

static void tally(wg_difference *difference, wg_rule_difference more)
{
    wg_rule_difference *rule =
        (wg_rule_difference *)wg_find_named(difference->rules, difference->count, sizeof more, more.rule);
    if (rule) {
        *rule = (wg_rule_difference){rule->rule, rule->added + more.added, rule->removed + more.removed,
                                     rule->moved + more.moved};
        return;
    }
    more.rule = wg_arena_string(&difference->arena, more.rule);
    wg_rule_difference *rules =
        wg_arena_grow(&difference->arena, difference->rules, difference->count, sizeof more);
    if (!more.rule || !rules)
        return;
    size_t at = difference->count++;
    for (; at > 0 && strcmp(rules[at - 1].rule, more.rule) > 0; at--)
        rules[at] = rules[at - 1];
    rules[at] = more;
    difference->rules = rules;
}

/* Of the rows of `batch`: how many have their id in `other`, and how many of those are the same there. */
typedef struct overlap {
    size_t shared, same;
} overlap;

static overlap overlap_with(const wg_batch *batch, const wg_chunk *other)
{
    overlap result = {0, 0};
    for (const wg_batch *twin = other->batches; twin < other->batches + other->batch_count; twin++) {
        if (strcmp(twin->type.source, batch->type.source) != 0)
            continue;
        bool same_type = wg_batch_type_compare(&twin->type, &batch->type) == 0;
        for (const wg_placement *row = batch->rows; row < batch->rows + batch->count; row++) {
            const wg_placement *match = wg_batch_find(twin, row->key);
            result.shared += match != NULL;
            result.same += match && same_type && memcmp(match, row, sizeof *row) == 0;
        }
    }
    return result;
}

bool wg_difference_add(wg_difference *difference, const wg_chunk *before, const wg_chunk *after)
{
    bool differ = false;
    for (const wg_batch *batch = before->batches; batch < before->batches + before->batch_count; batch++) {
        overlap kept = overlap_with(batch, after);
        if (kept.same == batch->count)
            continue;
        tally(difference, (wg_rule_difference){batch->type.rule, .removed = batch->count - kept.shared,
                                               .moved = kept.shared - kept.same});
        differ = true;
    }
    for (const wg_batch *batch = after->batches; batch < after->batches + after->batch_count; batch++) {
        size_t added = batch->count - overlap_with(batch, before).shared;
        if (added > 0)
            tally(difference, (wg_rule_difference){batch->type.rule, .added = added});
        differ |= added > 0;
    }
    return differ;
}

wg_status wg_generate_afresh(wg_workspace *workspace, wg_chunk_coord at, wg_arena *arena, wg_chunk *chunk,
                             wg_error *error)
{
    wg_arena_reset(arena);
    *chunk = (wg_chunk){.at = at, .rules_run.names = ""};
    return wg_workspace_generate(workspace, WG_MAKE_STORED, arena, chunk, error);
}
