#include "tests/sim/undoing.h"

#include "tests/sim/check.h"

/* The history as a revert sees it. */
typedef struct sight {
    const model *world;
    int64_t rev;
    size_t prunings;
} sight;

static bool sees(sight view, size_t index)
{
    const deed *one = &view.world->deeds[index];
    return one->rev <= view.rev && view.rev < one->undone_at && view.prunings < one->pruned_at;
}

/* The deed before this one on the same feature, down to `first`; or SIZE_MAX. */
static size_t deed_before(sight view, size_t first, size_t index)
{
    while (index-- > first)
        if (sees(view, index) && view.world->deeds[index].after.is.id == view.world->deeds[first].after.is.id)
            return index;
    return SIZE_MAX;
}

static bool is_own(const deed *one, const revert_ask *ask)
{
    return !one->by.is_timer && one->by.actor == ask->culprit;
}

static bool is_asked_about(sight view, const revert_ask *ask, size_t index)
{
    const deed *one = &view.world->deeds[index];
    return sees(view, index) && is_own(one, ask) && one->rev >= ask->since_rev &&
           one->by.unix_ms >= ask->since_unix_ms;
}

static bool is_first_of_its_feature(sight view, const revert_ask *ask, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (view.world->deeds[i].after.is.id == view.world->deeds[index].after.is.id &&
            is_asked_about(view, ask, i))
            return false;
    return is_asked_about(view, ask, index);
}

static void judge_feature(sight view, const revert_ask *ask, size_t first, size_t most, undoing *plan)
{
    const deed *deeds = view.world->deeds;
    size_t earliest = SIZE_MAX;
    size_t at = deed_before(view, first, view.world->deed_count);
    for (; at != SIZE_MAX; earliest = at, at = deed_before(view, first, at))
        if (!is_own(&deeds[deeds[at].by.is_timer ? deed_before(view, first, at) : at], ask))
            break;
    require(plan->count < MOST_UNDONE && plan->conflict_count < MOST_UNDONE, "a revert is too large");
    if (earliest != SIZE_MAX)
        plan->earliest[plan->count++] = earliest;
    if (at != SIZE_MAX && plan->conflict_count < most)
        plan->conflicts[plan->conflict_count++] = at;
}

undoing undoing_of(const model *world, const revert_ask *ask, size_t most, int64_t rev, size_t prunings)
{
    sight view = {world, rev, prunings};
    undoing plan = {0};
    for (size_t i = 0; i < world->deed_count && !plan.more; i++) {
        if (!is_first_of_its_feature(view, ask, i))
            continue;
        plan.more = plan.count == most;
        if (!plan.more)
            judge_feature(view, ask, i, most, &plan);
    }
    return plan;
}

static void undo_run(model *world, size_t earliest, author by)
{
    deed first = world->deeds[earliest];
    bool altered = false;
    for (deed *one = world->deeds; one < world->deeds + world->deed_count; one++) {
        if (one->after.is.id != first.after.is.id)
            continue;
        if (one < world->deeds + earliest) {
            seen.revert_after_prune += one->pruned_at != SIZE_MAX;
        } else if (one->undone_at != INT64_MAX) {
            seen.revert_across_revert++;
        } else {
            one->undone_at = world->rev;
            altered |= one->op == name_of("update");
            seen.revert_of_timer += one->by.is_timer;
            seen.revert_of_player_named_timer += !one->by.is_timer && one->by.actor == name_of("timer");
        }
    }
    version now;
    model_find(model_now(world), first.after.is.id, &now);
    version next = !altered ? now : first.before.removed ? first.after : first.before;
    next.removed = first.before.removed;
    next.restore_at_ms = next.restore_by_ms = 0;
    model_add_deed(world, by, "revert", now, next)->undone_at = world->rev;
    model_replace(world, now, next);
}

void undoing_commit(model *world, const undoing *plan, author by)
{
    world->rev++;
    for (size_t i = 0; i < plan->count; i++)
        undo_run(world, plan->earliest[i], by);
}
