/* The sculpts are judged newest first, so all that lies on top of one has been judged before it. Each chunk
 * and prop remembers what stays on top of it, and so no entry is read twice. */
#include "server/live/edit/stroke_plan.h"

#include "server/live/edit/id_table.h"
#include "storage/offset_coding.h"

#include <string.h>

typedef struct chunk_cover {
    wg_chunk_coord at;
    int64_t read_from; /* the strokes from this entry on have been taken in */
    bool is_changed;   /* by a sculpt that is undone */
    uint32_t *samples; /* for each: one more than the index of a conflict that has moved it, or 0 */
    WG_LIST(wg_conflict) conflicts;
} chunk_cover;

typedef struct prop_cover {
    const char *id;
    int64_t number; /* of its newest entry that stays, or 0 */
    wg_conflict conflict;
    bool is_changed;
} prop_cover;

typedef struct planning {
    wg_stroke_plan *plan;
    wg_registry *registry;
    wg_error *error;
    wg_offsets steps; /* of the part that was last decoded */
    wg_arena scratch; /* for one sculpt */
    wg_sculpt_verdict *verdict;
    chunk_cover *chunk;
    prop_cover *prop;
} planning;

static bool went_well(planning *self)
{
    if (self->plan->arena.failed || self->scratch.failed)
        wg_fail_memory(self->error);
    return self->error->status == WG_OK;
}

static wg_conflict conflict_of(planning *self, const wg_history_row *row)
{
    wg_arena *arena = &self->plan->arena;
    return (wg_conflict){wg_arena_string(arena, row->actor), wg_arena_string(arena, row->op), row->rev};
}

static size_t count_samples(const planning *self)
{
    return (size_t)self->plan->side * (size_t)self->plan->side;
}

/* Marks the samples of a part as moved by something that stays. */
static bool cover_samples(planning *self, chunk_cover *chunk, const wg_stroke_part *part,
                          wg_conflict conflict)
{
    wg_arena *arena = &self->plan->arena;
    if (!chunk->samples)
        chunk->samples = WG_ZEROED(arena, uint32_t, count_samples(self));
    wg_conflict *items = wg_arena_grow(arena, chunk->conflicts.items, chunk->conflicts.count, sizeof *items);
    if (!went_well(self) || wg_stroke_part_decode(part, &self->steps, self->error) != WG_OK)
        return false;
    items[chunk->conflicts.count++] = conflict;
    chunk->conflicts.items = items;
    for (size_t i = 0; i < count_samples(self); i++)
        if (self->steps.steps[i] != 0)
            chunk->samples[i] = (uint32_t)chunk->conflicts.count;
    return true;
}

static bool take_in_stroke(void *context, const wg_history_row *row, const wg_stroke_part *part)
{
    planning *self = context;
    return cover_samples(self, self->chunk, part, conflict_of(self, row));
}

/* What stays on top of the verdict's sculpt in a chunk. NULL after a failure. */
static chunk_cover *cover_of_chunk(planning *self, wg_chunk_coord at)
{
    wg_stroke_plan *plan = self->plan;
    chunk_cover *chunk = wg_table_get(&plan->chunks, wg_chunk_key(at));
    if (!chunk) {
        chunk =
            wg_arena_copy(&plan->arena, &(chunk_cover){.at = at, .read_from = INT64_MAX}, 1, sizeof *chunk);
        if (!chunk || !wg_table_put(&plan->chunks, wg_chunk_key(at), chunk)) {
            wg_fail_memory(self->error);
            return NULL;
        }
    }
    self->chunk = chunk;
    wg_registry_walk_strokes(self->registry, at, self->verdict->number, chunk->read_from, take_in_stroke,
                             self, self->error);
    chunk->read_from = self->verdict->number;
    return went_well(self) ? chunk : NULL;
}

static void judge_part(planning *self, const wg_stroke_part *part)
{
    const chunk_cover *chunk = cover_of_chunk(self, part->at);
    if (!chunk || !chunk->samples || wg_stroke_part_decode(part, &self->steps, self->error) != WG_OK)
        return;
    for (size_t i = 0; i < count_samples(self) && !self->verdict->conflict.actor; i++)
        if (self->steps.steps[i] != 0 && chunk->samples[i] != 0)
            self->verdict->conflict = chunk->conflicts.items[chunk->samples[i] - 1];
}

/* Finds the prop with this id, or else the free key for it. */
static prop_cover *look_up_prop(const wg_stroke_plan *plan, const char *id, uint64_t *key)
{
    return wg_id_table_find(&plan->props, offsetof(prop_cover, id), id, key);
}

/* Takes a prop's entries, newest first. A timer's restore is the doing of whoever set it. */
static bool find_what_stays(void *context, const wg_history_row *row)
{
    planning *self = context;
    bool of_spared_sculpt = row->cause && row->at_ms < self->plan->since_ms;
    if (row->by_timer || (wg_undo_scope_holds(&self->plan->scope, row) && !of_spared_sculpt))
        return true;
    self->prop->number = row->number;
    self->prop->conflict = conflict_of(self, row);
    return false;
}

static prop_cover *cover_of_prop(planning *self, const char *id)
{
    wg_stroke_plan *plan = self->plan;
    uint64_t key;
    self->prop = look_up_prop(plan, id, &key);
    if (self->prop)
        return self->prop;
    self->prop = wg_arena_copy(&plan->arena, &(prop_cover){.id = wg_arena_string(&plan->arena, id)}, 1,
                               sizeof *self->prop);
    if (!went_well(self) || !wg_table_put(&plan->props, key, self->prop))
        wg_fail_memory(self->error);
    wg_registry_walk_feature(self->registry, id, plan->after + 1, find_what_stays, self, self->error);
    return went_well(self) ? self->prop : NULL;
}

/* Takes the entries after the sculpt's, oldest first. */
static bool judge_prop(void *context, const wg_history_row *row)
{
    planning *self = context;
    wg_sculpt_verdict *verdict = self->verdict;
    const prop_cover *prop = row->cause == verdict->number ? cover_of_prop(self, row->id) : NULL;
    const char **ids =
        prop ? wg_arena_grow(&self->scratch, verdict->props.items, verdict->props.count, sizeof *ids) : NULL;
    if (!ids)
        return false;
    ids[verdict->props.count++] = prop->id;
    verdict->props.items = ids;
    if (prop->number > row->number && !verdict->conflict.actor)
        verdict->conflict = prop->conflict;
    return true;
}

/* The sculpt stays, and so do the actor's older ones beneath it. */
static void let_stay(planning *self, wg_sculpt_verdict *verdict)
{
    wg_stroke_plan *plan = self->plan;
    for (const wg_stroke_part *part = verdict->stroke.parts;
         part < verdict->stroke.parts + verdict->stroke.count; part++)
        cover_samples(self, wg_table_get(&plan->chunks, wg_chunk_key(part->at)), part, verdict->conflict);
    for (size_t i = 0; i < verdict->props.count; i++) {
        prop_cover *prop = look_up_prop(plan, verdict->props.items[i], &(uint64_t){0});
        if (prop->number < verdict->number)
            *prop = (prop_cover){prop->id, verdict->number, verdict->conflict, prop->is_changed};
    }
    *verdict =
        (wg_sculpt_verdict){.id = verdict->id, .number = verdict->number, .conflict = verdict->conflict};
}

/* False if that would pass a limit. */
static bool let_go(planning *self, wg_sculpt_verdict *verdict)
{
    wg_stroke_plan *plan = self->plan;
    wg_stroke *stroke = &verdict->stroke;
    size_t props = plan->prop_count, chunks = plan->chunk_count;
    for (size_t i = 0; i < verdict->props.count; i++) {
        prop_cover *prop = look_up_prop(plan, verdict->props.items[i], &(uint64_t){0});
        props += !prop->is_changed;
        prop->is_changed = true;
    }
    for (wg_stroke_part *part = stroke->parts; part < stroke->parts + stroke->count; part++) {
        chunk_cover *chunk = wg_table_get(&plan->chunks, wg_chunk_key(part->at));
        chunks += !chunk->is_changed;
        chunk->is_changed = true;
        part->bytes = wg_arena_copy(&plan->arena, part->bytes, part->size, 1);
    }
    if (plan->undone_count > 0 && (plan->undone_count + 1 + props > plan->most || chunks > plan->most_chunks))
        return false;
    stroke->parts = wg_arena_copy(&plan->arena, stroke->parts, stroke->count, sizeof *stroke->parts);
    verdict->props.items =
        wg_arena_copy(&plan->arena, verdict->props.items, verdict->props.count, sizeof(const char *));
    if (!wg_table_put(&plan->undone, (uint64_t)verdict->number, plan))
        wg_fail_memory(self->error);
    plan->undone_count++;
    plan->prop_count = props;
    plan->chunk_count = chunks;
    return true;
}

/* Takes the actor's sculpts, newest first. */
static bool judge_sculpt(void *context, const wg_history_row *row)
{
    planning *self = context;
    wg_stroke_plan *plan = self->plan;
    if (!wg_undo_scope_holds(&plan->scope, row))
        return true;
    wg_sculpt_verdict verdict = {.number = row->number};
    self->verdict = &verdict;
    wg_arena_reset(&self->scratch);
    wg_registry_get_stroke(self->registry, row->number, &self->scratch, &verdict.stroke, self->error);
    for (size_t i = 0; i < verdict.stroke.count; i++)
        judge_part(self, &verdict.stroke.parts[i]);
    wg_registry_walk_history(self->registry, row->number, judge_prop, self, self->error);
    self->verdict = NULL;
    if (!went_well(self))
        return false;
    if (verdict.conflict.actor) {
        let_stay(self, &verdict);
        if (plan->verdicts.count - plan->undone_count >= plan->most)
            return true;
    } else if (!let_go(self, &verdict)) {
        plan->more = true;
        return false;
    }
    verdict.id = wg_arena_string(&plan->arena, row->id);
    wg_sculpt_verdict *items =
        wg_arena_grow(&plan->arena, plan->verdicts.items, plan->verdicts.count, sizeof *items);
    if (!went_well(self))
        return false;
    items[plan->verdicts.count++] = verdict;
    plan->verdicts.items = items;
    return true;
}

wg_status wg_stroke_plan_make(wg_stroke_plan *plan, wg_registry *registry, wg_error *error)
{
    planning self = {.plan = plan, .registry = registry, .error = error, .steps.side = plan->side};
    self.steps.steps = WG_ARRAY(&plan->arena, int32_t, count_samples(&self));
    if (went_well(&self))
        wg_registry_walk_sculpts(registry, plan->scope.actor, plan->since_ms, plan->after, judge_sculpt,
                                 &self, error);
    wg_arena_free(&self.scratch);
    return error->status;
}

typedef struct checking {
    const wg_stroke_plan *plan;
    bool outdated;
} checking;

static bool check_entry(void *context, const wg_history_row *row)
{
    checking *self = context;
    const prop_cover *prop = look_up_prop(self->plan, row->id, &(uint64_t){0});
    self->outdated |= prop && prop->is_changed;
    self->outdated |= strcmp(row->op, "sculpt") == 0 && wg_undo_scope_holds(&self->plan->scope, row);
    return !self->outdated;
}

static bool check_stroke(void *context, const wg_history_row *row, const wg_stroke_part *part)
{
    (void)row;
    (void)part;
    ((checking *)context)->outdated = true;
    return false;
}

bool wg_stroke_plan_is_outdated(const wg_stroke_plan *plan, int64_t newest, wg_registry *registry,
                                wg_error *error)
{
    checking self = {plan, false};
    wg_registry_walk_history(registry, newest, check_entry, &self, error);
    size_t cursor = 0;
    for (const chunk_cover *chunk; !self.outdated && (chunk = wg_table_next(&plan->chunks, &cursor));)
        if (chunk->is_changed)
            wg_registry_walk_strokes(registry, chunk->at, newest, INT64_MAX, check_stroke, &self, error);
    return self.outdated;
}

void wg_stroke_plan_free(wg_stroke_plan *plan)
{
    wg_table_free(&plan->undone);
    wg_table_free(&plan->chunks);
    wg_table_free(&plan->props);
    wg_arena_free(&plan->arena);
}
