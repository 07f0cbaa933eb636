#include "server/live/edit/revert_plan.h"

#include "server/live/edit/id_table.h"
#include "storage/journal.h"

#include <string.h>

typedef struct planning {
    wg_revert_plan *plan;
    wg_registry *registry;
    wg_error *error;
    const wg_verdict *old; /* of the feature that is being judged */
    wg_verdict next;
} planning;

static void note_conflict(planning *self, const wg_history_row *row)
{
    self->next.conflict.actor = wg_arena_string(&self->plan->arena, row->actor);
    self->next.conflict.op = wg_arena_string(&self->plan->arena, row->op);
    self->next.conflict.rev = row->rev;
    if (self->plan->arena.failed)
        wg_fail_memory(self->error);
}

/* Takes a feature's entries, newest first. */
static bool extend_run(void *context, const wg_history_row *row)
{
    planning *self = context;
    const wg_verdict *old = self->old;
    wg_verdict *next = &self->next;
    if (next->newest == 0)
        next->newest = row->number;
    /* A timer's restore is the doing of whoever set it, so the entry beneath it decides. */
    if (row->by_timer || !wg_undo_scope_holds(&self->plan->scope, row) ||
        (row->cause && !wg_stroke_plan_undoes(&self->plan->sculpts, row->cause))) {
        if (next->conflict.actor)
            return false;
        note_conflict(self, row);
        return row->by_timer;
    }
    if (old->earliest != 0 && row->number <= old->newest) {
        *next = (wg_verdict){old->id,        old->first,   next->newest,
                             old->earliest,  old->existed, next->altered || old->altered,
                             old->of_sculpt, old->conflict};
        return false;
    }
    next->conflict.actor = NULL;
    next->earliest = row->number;
    next->existed = row->existed;
    next->altered |= !row->cause && strcmp(row->op, "update") == 0;
    return true;
}

static void judge(planning *self, wg_verdict *verdict)
{
    self->old = verdict;
    self->next = (wg_verdict){.id = verdict->id, .first = verdict->first, .of_sculpt = verdict->of_sculpt};
    wg_registry_walk_feature(self->registry, verdict->id, verdict->first, extend_run, self, self->error);
    self->plan->run_count -= verdict->earliest != 0;
    *verdict = self->next;
    self->plan->run_count += verdict->earliest != 0;
}

/* Finds the verdict with this id, or else the free key for it. */
static wg_verdict *look_up(const wg_revert_plan *plan, const char *id, uint64_t *key)
{
    return wg_id_table_find(&plan->by_id, offsetof(wg_verdict, id), id, key);
}

/* Whether the plan has a verdict beyond the last that may be undone. */
static bool is_full(const wg_revert_plan *plan)
{
    return plan->run_count > plan->most || (plan->run_count == plan->most && plan->count > 0 &&
                                            plan->verdicts[plan->count - 1]->earliest == 0);
}

/* Asks for a verdict on a feature, from the entry `first` on. */
static void ask_about(planning *self, const char *id, int64_t first, bool of_sculpt)
{
    wg_revert_plan *plan = self->plan;
    uint64_t key;
    wg_verdict *verdict = look_up(plan, id, &key);
    if (verdict && verdict->first <= first)
        return;
    if (verdict) {
        plan->run_count -= verdict->earliest != 0;
        *verdict = (wg_verdict){.id = verdict->id, .first = first, .of_sculpt = verdict->of_sculpt};
        judge(self, verdict);
        return;
    }
    wg_verdict blank = {.id = wg_arena_string(&plan->arena, id), .first = first, .of_sculpt = of_sculpt};
    verdict = wg_arena_copy(&plan->arena, &blank, 1, sizeof blank);
    wg_verdict **verdicts = wg_arena_grow(&plan->arena, plan->verdicts, plan->count, sizeof(wg_verdict *));
    if (plan->arena.failed || !wg_table_put(&plan->by_id, key, verdict)) {
        wg_fail_memory(self->error);
        return;
    }
    plan->verdicts = verdicts;
    verdicts[plan->count++] = verdict;
    judge(self, verdict);
}

/* Takes the actor's entries, oldest first. */
static bool add_verdict(void *context, const wg_history_row *row)
{
    planning *self = context;
    const wg_undo_scope *scope = &self->plan->scope;
    if (scope->rev_count > 0 && row->rev > scope->revs[scope->rev_count - 1])
        return false;
    self->plan->cursor = row->number;
    if (!row->cause && strcmp(row->op, "sculpt") != 0 && wg_undo_scope_holds(scope, row))
        ask_about(self, row->id, row->number, false);
    return self->error->status == WG_OK && !is_full(self->plan);
}

static void judge_sculpts(planning *self)
{
    wg_revert_plan *plan = self->plan;
    wg_stroke_plan *sculpts = &plan->sculpts;
    *sculpts = (wg_stroke_plan){.scope = plan->scope,
                                .since_ms = plan->since_ms,
                                .after = plan->cursor,
                                .most = plan->limits->revert_features,
                                .most_chunks = plan->limits->sculpt_chunks,
                                .side = plan->world->quads_per_side};
    if (wg_stroke_plan_make(sculpts, self->registry, self->error) != WG_OK)
        return;
    size_t taken = sculpts->undone_count + sculpts->prop_count;
    plan->most = sculpts->prop_count + (taken < sculpts->most && !sculpts->more ? sculpts->most - taken : 0);
    /* Oldest first, so that each prop is judged once. */
    for (size_t i = sculpts->verdicts.count; i-- > 0;) {
        const wg_sculpt_verdict *sculpt = &sculpts->verdicts.items[i];
        for (size_t j = 0; j < sculpt->props.count && self->error->status == WG_OK; j++)
            ask_about(self, sculpt->props.items[j], sculpt->number, true);
    }
}

/* Takes the entries that are newer than the plan. */
static bool judge_again(void *context, const wg_history_row *row)
{
    planning *self = context;
    uint64_t key;
    wg_verdict *verdict = look_up(self->plan, row->id, &key);
    if (verdict && verdict->newest < row->number)
        judge(self, verdict);
    return true;
}

wg_status wg_revert_plan_update(wg_revert_plan *plan, wg_registry *registry, wg_error *error)
{
    planning self = {.plan = plan, .registry = registry, .error = error};
    wg_lineage now;
    wg_registry_get_lineage(registry, &now, error);
    if (plan->is_made && (now.history_removals != plan->history_removals || now.epoch != plan->epoch ||
                          wg_stroke_plan_is_outdated(&plan->sculpts, plan->newest, registry, error))) {
        wg_revert_plan_free(plan);
        *plan = (wg_revert_plan){.scope = plan->scope,
                                 .since_rev = plan->since_rev,
                                 .since_ms = plan->since_ms,
                                 .world = plan->world,
                                 .limits = plan->limits};
    }
    plan->history_removals = now.history_removals;
    plan->epoch = now.epoch;
    if (plan->is_made) {
        wg_registry_walk_history(registry, plan->newest, judge_again, &self, error);
    } else {
        wg_registry_history_before(registry, plan->since_rev, &plan->cursor, error);
        judge_sculpts(&self);
        plan->is_made = true;
    }
    wg_registry_get_rev(registry, &plan->rev, error);
    wg_registry_history_before(registry, INT64_MAX, &plan->newest, error);
    if (!is_full(plan))
        wg_registry_walk_actor(registry, plan->scope.actor, plan->since_ms, plan->cursor, add_verdict, &self,
                               error);
    if (!is_full(plan))
        plan->cursor = plan->newest;
    return error->status;
}

void wg_revert_plan_free(wg_revert_plan *plan)
{
    wg_stroke_plan_free(&plan->sculpts);
    wg_table_free(&plan->by_id);
    wg_arena_free(&plan->arena);
}
