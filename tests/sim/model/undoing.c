#include "tests/sim/model/undoing.h"

#include "tests/sim/model/check.h"

/* The history as a revert sees it. */
typedef struct sight {
    const model *world;
    int64_t rev;
    size_t prunings;
    const revert_ask *ask;
    undoing *plan; /* so far */
} sight;

static bool sees(sight view, size_t index)
{
    const deed *one = &view.world->deeds[index];
    return one->rev <= view.rev && view.rev < one->undone_at && view.prunings < one->pruned_at;
}

static const char *id_of(sight view, size_t index)
{
    return view.world->deeds[index].after.is.id;
}

static bool undoes_sculpt(const undoing *plan, size_t index)
{
    for (size_t i = 0; i < plan->sculpt_count; i++)
        if (plan->sculpts[i] == index)
            return true;
    return false;
}

/* What a sculpt did to a prop goes only with the sculpt. */
static bool is_own(sight view, size_t index)
{
    const deed *one = &view.world->deeds[index];
    return !one->by.is_timer && one->by.actor == view.ask->culprit &&
           (one->cause == SIZE_MAX || undoes_sculpt(view.plan, one->cause));
}

static bool is_asked_about(sight view, size_t index)
{
    const deed *one = &view.world->deeds[index];
    return sees(view, index) && one->cause == SIZE_MAX && is_own(view, index) &&
           one->rev >= view.ask->since_rev && one->by.unix_ms >= view.ask->since_unix_ms;
}

/* The features that a revert concerns, each with the first deed that it may undo. */
typedef struct subjects {
    const char *ids[4 * MOST_UNDONE];
    size_t firsts[4 * MOST_UNDONE];
    size_t count;
} subjects;

/* Returns whether the feature is a new one. */
static bool add_subject(subjects *all, const char *id, size_t first)
{
    for (size_t i = 0; i < all->count; i++) {
        if (all->ids[i] == id) {
            all->firsts[i] = first < all->firsts[i] ? first : all->firsts[i];
            return false;
        }
    }
    require(all->count < WG_COUNT(all->ids), "a revert is too large");
    all->ids[all->count] = id;
    all->firsts[all->count++] = first;
    return true;
}

static void add_props(sight view, size_t sculpt, subjects *all)
{
    for (size_t i = sculpt + 1; i < view.world->deed_count && view.world->deeds[i].cause == sculpt; i++)
        if (sees(view, i))
            add_subject(all, id_of(view, i), i);
}

static bool has_something_on_top(sight view, size_t sculpt)
{
    const deed *deeds = view.world->deeds;
    for (size_t i = sculpt + 1; i < view.world->deed_count; i++) {
        if (deeds[i].stroke && sees(view, i) && !undoes_sculpt(view.plan, i) &&
            fields_overlap(deeds[i].stroke, deeds[sculpt].stroke)) {
            seen.sculpt_under_another++;
            return true;
        }
    }
    for (size_t prop = sculpt + 1; prop < view.world->deed_count && deeds[prop].cause == sculpt; prop++) {
        for (size_t i = prop + 1; sees(view, prop) && i < view.world->deed_count; i++) {
            if (id_of(view, i) == id_of(view, prop) && sees(view, i) && !deeds[i].by.is_timer &&
                !is_own(view, i)) {
                seen.sculpt_held_by_prop++;
                return true;
            }
        }
    }
    return false;
}

/* Each counts towards `most` with its props, but the first is undone whatever its size. */
static void judge_sculpts(sight view, size_t most)
{
    undoing *plan = view.plan;
    subjects props = {.count = 0};
    for (size_t i = view.world->deed_count; i-- > 0 && !plan->more;) {
        if (!view.world->deeds[i].stroke || !is_asked_about(view, i))
            continue;
        if (has_something_on_top(view, i)) {
            if (plan->staying_count < most)
                plan->staying[plan->staying_count++] = i;
            continue;
        }
        add_props(view, i, &props);
        plan->more = plan->sculpt_count > 0 && plan->sculpt_count + 1 + props.count > most;
        if (!plan->more)
            plan->sculpts[plan->sculpt_count++] = i;
    }
}

/* The deed before this one on the same feature, down to `first`; or SIZE_MAX. */
static size_t deed_before(sight view, size_t first, size_t index)
{
    while (index-- > first)
        if (sees(view, index) && id_of(view, index) == id_of(view, first))
            return index;
    return SIZE_MAX;
}

/* Returns the earliest deed of the run that is undone. That and the deed beneath it may be SIZE_MAX. */
static size_t judge_feature(sight view, size_t first, size_t *beneath)
{
    size_t earliest = SIZE_MAX;
    size_t at = deed_before(view, first, view.world->deed_count);
    for (; at != SIZE_MAX; earliest = at, at = deed_before(view, first, at))
        if (!is_own(view, view.world->deeds[at].by.is_timer ? deed_before(view, first, at) : at))
            break;
    *beneath = at;
    return earliest;
}

undoing undoing_of(const model *world, const revert_ask *ask, size_t most, int64_t rev, size_t prunings)
{
    undoing plan = {0};
    sight view = {world, rev, prunings, ask, &plan};
    judge_sculpts(view, most);
    subjects all = {.count = 0};
    for (size_t i = plan.sculpt_count; i-- > 0;)
        add_props(view, plan.sculpts[i], &all);
    plan.prop_count = all.count;

    size_t taken = plan.more ? most : plan.sculpt_count + plan.prop_count, beneath;
    for (size_t i = 0; i < world->deed_count; i++) {
        if (world->deeds[i].op == name_of("sculpt") || !is_asked_about(view, i) ||
            !add_subject(&all, id_of(view, i), i))
            continue;
        if (taken >= most) {
            plan.more = true;
            all.count--;
            break;
        }
        taken += judge_feature(view, i, &beneath) != SIZE_MAX;
    }
    for (size_t i = 0; i < all.count; i++) {
        size_t earliest = judge_feature(view, all.firsts[i], &beneath);
        require(plan.count < MOST_UNDONE, "a revert is too large");
        if (earliest != SIZE_MAX)
            plan.earliest[plan.count++] = earliest;
        if (beneath != SIZE_MAX && plan.staying_count + plan.conflict_count < most)
            plan.conflicts[plan.conflict_count++] = beneath;
    }
    return plan;
}

/* Whether a prop was told to stay by a sculpt, and that has not been undone. */
static bool stayed(const model *world, size_t sculpt, const char *id)
{
    for (const deed *one = &world->deeds[sculpt];
         world->deeds[sculpt].props_stay && one < world->deeds + world->deed_count; one++)
        if (one->cause == sculpt && one->after.is.id == id && one->undone_at == INT64_MAX)
            return true;
    return false;
}

static void undo_sculpt(draft *edit, size_t sculpt)
{
    model *world = edit->into;
    change *props[MOST_CHANGES];
    version followed[MOST_CHANGES];
    size_t count = draft_move_ground(edit, world->deeds[sculpt].stroke, -1, props, followed);
    for (size_t i = 0; i < count; i++) {
        if (stayed(world, sculpt, followed[i].is.id))
            continue;
        props[i]->now = followed[i];
        props[i]->changed = props[i]->shifted = true;
    }
    world->deeds[sculpt].undone_at = world->rev + 1;
    draft_note(edit, "revert", world->deeds[sculpt].after.is.id);
    seen.sculpt_reverted++;
}

/* Returns whether an update of the actor's own was among them. */
static bool mark_run(model *world, size_t earliest)
{
    bool altered = false;
    for (deed *one = world->deeds; one < world->deeds + world->deed_count; one++) {
        if (one->after.is.id != world->deeds[earliest].after.is.id)
            continue;
        if (one < world->deeds + earliest) {
            seen.revert_after_prune += one->pruned_at != SIZE_MAX;
        } else if (one->undone_at != INT64_MAX) {
            seen.revert_across_revert++;
        } else {
            one->undone_at = world->rev + 1;
            altered |= one->op == name_of("update") && one->cause == SIZE_MAX;
            seen.revert_of_timer += one->by.is_timer;
            seen.revert_of_player_named_timer += !one->by.is_timer && one->by.actor == name_of("timer");
        }
    }
    return altered;
}

static void undo_run(draft *edit, size_t earliest, bool of_sculpt)
{
    deed first = edit->into->deeds[earliest];
    const char *id = first.after.is.id;
    bool altered = mark_run(edit->into, earliest);
    if (is_clearing(id)) {
        draft_set_clearing(edit, draft_find_clearing(edit, id), "revert", first.before.removed);
        seen.clearing_reverted++;
        return;
    }
    change *found = draft_find(edit, id);
    if (!found) {
        draft_note(edit, "revert", id);
        return;
    }
    version now = found->now;
    version next = !altered ? now : first.before.removed ? first.after : first.before;
    next.removed = first.before.removed;
    next.follows = of_sculpt && !altered && now.is.note + now.secret == 0 && (now.follows || now.is.rev == 0);
    thing generated;
    if (!of_sculpt && next.is.note + next.secret == 0 && model_generated(edit->when, id, &generated))
        next.follows = same_pose(&generated, &next.is) && generated.asset == next.is.asset;
    next.restore_at_ms = next.restore_by_ms = 0;
    draft_enter(edit, found, "revert", next);
}

/* Props that have come since a sculpt go back with its ground. */
static void enter_shifted(draft *edit)
{
    change *shifted[MOST_CHANGES];
    size_t count = 0;
    for (change *one = edit->changes; one < edit->changes + edit->count; one++)
        if (one->shifted && !one->now.removed)
            shifted[count++] = one;
    changes_sort(shifted, count);
    for (size_t i = 0; i < count; i++)
        draft_enter(edit, shifted[i], "revert", shifted[i]->now);
    seen.late_prop_shifted += count;
}

void undoing_commit(model *world, const undoing *plan, author by)
{
    size_t first = world->deed_count;
    draft *edit = draft_begin(world, by);
    for (size_t i = 0; i < plan->sculpt_count; i++)
        undo_sculpt(edit, plan->sculpts[i]);
    for (size_t i = 0; i < plan->count; i++)
        undo_run(edit, plan->earliest[i], i < plan->prop_count);
    enter_shifted(edit);
    draft_commit(edit);
    for (size_t i = first; i < world->deed_count; i++)
        world->deeds[i].undone_at = world->rev;
}
