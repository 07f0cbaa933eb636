/* `revert` and `undo`: they undo one actor's edits, as one new edit, and never anyone else's. A worker reads
 * the history. The writer reads only what has been added since, and sees nothing of a dry run. */
#include "server/live/edit/edits.h"

#include "proto/encoding/pack.h"
#include "server/live/edit/ground_ops.h"
#include "server/live/edit/revert_plan.h"
#include "storage/journal.h"

#include <stdlib.h>
#include <string.h>

typedef struct revert_request {
    wg_write_request write;
    wg_revert revert;
    wg_revert_plan plan;
} revert_request;

/* How many of its verdicts are carried out. */
static size_t count_within_limit(const wg_revert_plan *plan)
{
    size_t count = 0;
    for (size_t runs = 0; count < plan->count && runs < plan->most; count++)
        runs += plan->verdicts[count]->earliest != 0;
    return count;
}

/* The items of a list in the result. */
typedef struct listing {
    wg_buffer items;
    size_t count;
} listing;

static void list_verdict(listing *ids, listing *conflicts, const char *id, bool undone,
                         const wg_conflict *conflict, size_t most)
{
    if (undone) {
        wg_pack_text(&ids->items, id);
        ids->count++;
    }
    if (!conflict->actor || conflicts->count == most)
        return;
    wg_buffer *out = &conflicts->items;
    wg_pack_map(out, 4);
    wg_pack_text(wg_pack_key(out, "id"), id);
    wg_pack_text(wg_pack_key(out, "actor"), conflict->actor);
    wg_pack_text(wg_pack_key(out, "op"), conflict->op);
    wg_pack_int(wg_pack_key(out, "rev"), conflict->rev);
    conflicts->count++;
}

static void pack_listing(wg_buffer *out, listing *list)
{
    wg_pack_array(out, list->count);
    wg_buffer_join(out, &list->items);
    wg_buffer_free(&list->items);
}

static void pack_result(revert_request *self, int64_t rev)
{
    const wg_revert_plan *plan = &self->plan;
    size_t count = count_within_limit(plan);
    size_t most = plan->limits->revert_features;
    listing ids = {0}, conflicts = {0};
    for (size_t i = plan->sculpts.verdicts.count; i-- > 0;) {
        const wg_sculpt_verdict *sculpt = &plan->sculpts.verdicts.items[i];
        list_verdict(&ids, &conflicts, sculpt->id, !sculpt->conflict.actor, &sculpt->conflict, most);
    }
    for (size_t i = 0; i < count; i++) {
        const wg_verdict *verdict = plan->verdicts[i];
        list_verdict(&ids, &conflicts, verdict->id, verdict->earliest != 0, &verdict->conflict, most);
    }
    wg_buffer *out = &self->write.request.result;
    wg_pack_map(out, 4);
    wg_pack_int(wg_pack_key(out, "rev"), rev);
    pack_listing(wg_pack_key(out, "ids"), &ids);
    pack_listing(wg_pack_key(out, "conflicts"), &conflicts);
    wg_pack_bool(wg_pack_key(out, "more"), count < plan->count || plan->sculpts.more);
    if (out->failed)
        wg_fail_memory(&self->write.request.job.error);
}

static void check_area(wg_changeset *set, const wg_outline *outline)
{
    if (!wg_player_area_holds_outline(&set->lookup.area, outline, 0))
        wg_player_area_refuse(&set->lookup.area, "all that it undoes", set->error);
}

static void check_position(wg_changeset *set, const double position[3])
{
    check_area(set, &(wg_outline){position[0], position[2], position[0], position[2], 0});
}

static void undo_sculpt(wg_changeset *set, const wg_sculpt_verdict *sculpt)
{
    for (size_t i = 0; i < sculpt->stroke.count; i++)
        check_area(set, &sculpt->stroke.parts[i].bounds);
    wg_undo_stroke(set, &sculpt->stroke, sculpt->props.items,
                   sculpt->stroke.props_stay ? sculpt->props.count : 0);
    wg_changeset_note(
        set, (wg_history_entry){
                 .op = "revert", .id = sculpt->id, .undoes = sculpt->number, .stroke = &sculpt->stroke});
}

static void roll_back_clearing(wg_changeset *set, const wg_verdict *verdict, bool is_undo)
{
    wg_clearing_change *change = wg_groundwork_find_clearing(&set->ground, verdict->id);
    if (!change)
        return;
    check_area(set, &change->now.outline);
    if (is_undo && verdict->existed && change->now.lifted)
        wg_groundwork_check_room(&set->ground, &change->now.outline);
    wg_set_clearing(set, change, (wg_history_entry){.op = "revert", .undoes = verdict->earliest},
                    !verdict->existed);
}

/* A feature that ends up as it was generated follows the generator again. */
static void roll_back(wg_changeset *set, const wg_verdict *verdict)
{
    /* `apply` may have taken away a prop that had only followed the ground. */
    wg_change *change = wg_changeset_find_if_any(set, verdict->id);
    if (!change) {
        wg_changeset_note(set,
                          (wg_history_entry){.op = "revert", .id = verdict->id, .undoes = verdict->earliest});
        return;
    }
    const wg_edited *now = &change->now;
    wg_edited next = {.feature = now->feature, .removed = !verdict->existed};
    /* Removing and restoring change no values, and `apply` may have given it better ones since. A feature
     * that goes keeps its values for a later restore, and those are the ones that it appeared with. */
    if (verdict->altered)
        wg_registry_history_values(set->writer->registry, verdict->earliest, set->arena, &next.feature,
                                   set->error);
    else if (verdict->of_sculpt && !wg_feature_has_state(&now->feature))
        next.follows_generator = now->follows_generator || now->feature.rev == 0;
    if (!verdict->of_sculpt && !wg_feature_has_state(&next.feature))
        next.follows_generator = wg_id_lookup_lies_as_generated(&set->lookup, &next.feature, set->error);
    check_position(set, now->feature.position);
    check_position(set, next.feature.position);
    wg_changeset_enter(set, change, (wg_history_entry){.op = "revert", .undoes = verdict->earliest}, next);
}

static int compare_changes(const void *a, const void *b)
{
    return strcmp((*(wg_change *const *)a)->now.feature.id, (*(wg_change *const *)b)->now.feature.id);
}

/* Props that have come since a sculpt go back with its ground too. */
static void enter_shifted(wg_changeset *set)
{
    wg_change **shifted = WG_ARRAY(set->arena, wg_change *, set->changes.count);
    if (!shifted) {
        wg_fail_memory(set->error);
        return;
    }
    size_t count = 0, cursor = 0;
    for (wg_change *change; (change = wg_table_next(&set->changes, &cursor));)
        if (change->shifted && !change->now.removed)
            shifted[count++] = change;
    qsort(shifted, count, sizeof(wg_change *), compare_changes);
    for (size_t i = 0; i < count; i++)
        wg_changeset_enter(set, shifted[i], (wg_history_entry){.op = "revert", .undoes = WG_UNDOES_NOTHING},
                           shifted[i]->now);
}

static void run_on_worker(wg_job *job, wg_workspace *workspace)
{
    revert_request *self = (revert_request *)job;
    self->plan = (wg_revert_plan){.scope = self->revert.scope,
                                  .since_rev = self->revert.since_rev,
                                  .since_ms = self->revert.since_ms,
                                  .world = workspace->setup->world,
                                  .limits = &workspace->setup->limits};
    wg_registry_begin(workspace->registry, &job->error);
    wg_revert_plan_update(&self->plan, workspace->registry, &job->error);
    if (wg_registry_end(workspace->registry, &job->error) != WG_OK)
        return;
    self->write.needs_writer =
        !self->revert.dry_run && self->plan.run_count + self->plan.sculpts.undone_count > 0;
    if (!self->write.needs_writer)
        pack_result(self, self->plan.rev);
}

static void run_on_writer(wg_job *job, wg_workspace *writer)
{
    revert_request *self = (revert_request *)job;
    wg_revert_plan *plan = &self->plan;
    wg_changeset set = wg_changeset_begin(writer, self->revert.actor, self->write.at,
                                          &self->write.request.arena, &job->error);
    set.lookup.area = self->write.request.area;
    plan->world = writer->setup->world;
    plan->limits = &writer->setup->limits;
    wg_revert_plan_update(plan, writer->registry, &job->error);
    for (size_t i = 0; i < plan->sculpts.verdicts.count; i++)
        if (!plan->sculpts.verdicts.items[i].conflict.actor)
            undo_sculpt(&set, &plan->sculpts.verdicts.items[i]);
    size_t count = count_within_limit(plan);
    bool is_undo = plan->scope.rev_count > 0;
    for (size_t i = 0; i < count; i++) {
        const wg_verdict *verdict = plan->verdicts[i];
        if (verdict->earliest != 0 && wg_is_clearing_id(verdict->id))
            roll_back_clearing(&set, verdict, is_undo);
        else if (verdict->earliest != 0)
            roll_back(&set, verdict);
    }
    enter_shifted(&set);
    /* Any editor may undo. An admin's revert puts back what was lost, even where there is no room. */
    if (is_undo)
        wg_changeset_check_room(&set);
    wg_registry_note_history_removal(writer->registry, &job->error);
    pack_result(self, set.history.count > 0 ? set.history.rev : plan->rev);
    wg_write_changes(&self->write, &set);
}

static void release(wg_write_request *write)
{
    wg_revert_plan_free(&((revert_request *)write)->plan);
}

void wg_editor_revert(wg_editor *editor, wg_incoming call, const wg_revert *revert)
{
    revert_request *self = wg_write_make(editor, call, sizeof *self, 1 << 20);
    if (!self)
        return;
    self->revert = *revert;
    self->write.plan = run_on_worker;
    self->write.takes_turn = !revert->dry_run;
    self->write.release = release;
    wg_write_start(&self->write, run_on_writer);
}
