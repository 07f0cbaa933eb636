#include "tests/sim/model/draft.h"

#include "tests/sim/model/check.h"

#include <stdlib.h>
#include <string.h>

/* How far from its chunk a camp's torch may stand. */
static const double overhang_m = 7;

edit_op op_of(wg_op_type type, const char *id)
{
    return (edit_op){type, id, .note = -1, .secret = -1, .if_rev = -1, .restore_after_ms = -1};
}

static draft *begin(moment when, model *into, author by)
{
    static draft only;
    only.when = when;
    only.into = into;
    only.by = by;
    only.earth = *model_earth(when);
    only.count = 0;
    return &only;
}

draft *draft_begin(model *into, author by)
{
    return begin(model_now(into), into, by);
}

static change *add_change(draft *self, version found)
{
    require(self->count < MOST_CHANGES, "an edit is too large");
    self->changes[self->count] = (change){found, found, found, false, false};
    return &self->changes[self->count++];
}

change *draft_find(draft *self, const char *id)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->changes[i].now.is.id == id)
            return &self->changes[i];
    version found;
    return model_find(self->when, id, &found) ? add_change(self, found) : NULL;
}

static const clearing *clearing_in(const earth *ground, const char *id)
{
    for (size_t i = 0; i < ground->clearing_count; i++)
        if (ground->clearings[i].id == id)
            return &ground->clearings[i];
    return NULL;
}

clearing *draft_find_clearing(draft *self, const char *id)
{
    const clearing *found = clearing_in(&self->earth, id);
    return found ? &self->earth.clearings[found - self->earth.clearings] : NULL;
}

deed *draft_note(draft *self, const char *op, const char *id)
{
    static deed unheeded;
    deed done = {
        self->when.rev + 1,    self->by,         name_of(op), .after.is.id = id, .undone_at = INT64_MAX,
        .pruned_at = SIZE_MAX, .cause = SIZE_MAX};
    return self->into ? model_add_deed(self->into, done) : &unheeded;
}

deed *draft_enter(draft *self, change *one, const char *op, version next)
{
    thing generated;
    if (next.removed && model_generated(self->when, next.is.id, &generated))
        next.follows |= same_pose(&generated, &next.is) && generated.asset == next.is.asset;
    next.is.rev = self->when.rev + 1;
    deed *done = draft_note(self, op, next.is.id);
    done->has_values = true;
    done->before = one->entered;
    done->after = next;
    *one = (change){one->before, next, next, true, false};
    return done;
}

deed *draft_set_clearing(draft *self, clearing *one, const char *op, bool lifted)
{
    deed *done = draft_note(self, op, one->id);
    done->before.removed = one->lifted;
    one->lifted = lifted;
    one->rev = self->when.rev + 1;
    return done;
}

static int compare_changes(const void *a, const void *b)
{
    return strcmp((*(change *const *)a)->now.is.id, (*(change *const *)b)->now.is.id);
}

void changes_sort(change **changes, size_t count)
{
    qsort(changes, count, sizeof(change *), compare_changes);
}

/* Where an op acts: under a stroke that has been added to `before`, or else within an outline. */
typedef struct site {
    const field *before, *after;
    const wg_outline *outline;
} site;

static bool lies_on(site where, const double position[3])
{
    return where.outline ? outline_holds(where.outline, position)
                         : field_lift(where.before, position) != field_lift(where.after, position);
}

/* The generated props there, removed or not, by id. */
static size_t find_props(draft *self, site where, change *props[MOST_CHANGES])
{
    const model *world = self->when.model;
    int32_t span = FIELD_REACH * SAMPLE_M / self->when.definition->chunk_size;
    for (wg_chunk_coord at = {0, -span}; at.z < span; at.z++) {
        for (at.x = -span; at.x < span; at.x++) {
            const fresh_chunk *fresh = definition_chunk(self->when.definition, at);
            for (size_t i = 0; i < fresh->count; i++)
                if (lies_on(where, fresh->things[i].position))
                    draft_find(self, fresh->things[i].id);
        }
    }
    for (const version *one = world->versions; one < world->versions + world->version_count; one++)
        if (version_holds(one, self->when) && !(one->removed && one->follows) &&
            lies_on(where, one->is.position))
            draft_find(self, one->is.id);
    size_t count = 0;
    for (change *one = self->changes; one < self->changes + self->count; one++)
        if (is_generated(one->now.is.id) && lies_on(where, one->now.is.position))
            props[count++] = one;
    changes_sort(props, count);
    return count;
}

size_t draft_move_ground(draft *self, const field *stroke, int sign, change *props[MOST_CHANGES],
                         version followed[MOST_CHANGES])
{
    field before = self->earth.offsets;
    field_add(&self->earth.offsets, stroke, sign);
    size_t count = find_props(self, (site){&before, &self->earth.offsets, NULL}, props);
    for (size_t i = 0; i < count; i++) {
        followed[i] = props[i]->now;
        double *position = followed[i].is.position;
        position[1] += field_lift(&self->earth.offsets, position) - field_lift(&before, position);
        followed[i].follows |= followed[i].is.rev == 0;
    }
    return count;
}

static void sculpt(draft *self, const edit_op *one)
{
    field stroke = field_of_brush(&one->brush, &self->earth.offsets, self->when.definition);
    wg_props_fate fate = one->brush.props;
    size_t cause = self->when.model->deed_count;
    deed *done = draft_note(self, "sculpt", one->id);
    done->props_stay = fate == WG_PROPS_STAY;
    if (self->into && fields_overlap(&stroke, &stroke))
        done->stroke = wg_arena_copy(&self->into->arena, &stroke, 1, sizeof stroke);
    change *props[MOST_CHANGES];
    version followed[MOST_CHANGES];
    size_t count = draft_move_ground(self, &stroke, 1, props, followed);
    for (size_t i = 0; i < count; i++) {
        version next = followed[i];
        if (next.removed) {
            props[i]->now = next;
            props[i]->changed = true;
            continue;
        }
        if (fate == WG_PROPS_STAY) {
            next = props[i]->now;
            next.follows = false;
        }
        next.removed = fate == WG_PROPS_REMOVE;
        draft_enter(self, props[i], next.removed ? "remove" : "update", next)->cause = cause;
        *(next.removed            ? &seen.prop_dug_out
          : fate == WG_PROPS_STAY ? &seen.prop_stayed
                                  : &seen.prop_followed) += self->into != NULL;
    }
}

static void clear(draft *self, const edit_op *one)
{
    require(self->earth.clearing_count < MOST_CLEARINGS, "too many clearings");
    clearing *made = &self->earth.clearings[self->earth.clearing_count++];
    *made = (clearing){one->id, one->brush.outline, 0, true};
    draft_set_clearing(self, made, "clear", false);
    change *props[MOST_CHANGES];
    size_t count = find_props(self, (site){.outline = &made->outline}, props);
    for (size_t i = 0; i < count; i++) {
        version next = props[i]->now;
        next.removed = true;
        if (!props[i]->now.removed)
            draft_enter(self, props[i], "remove", next);
    }
}

static wg_status lift(draft *self, const edit_op *one)
{
    const clearing *before = clearing_in(model_earth(self->when), one->id);
    clearing *now = draft_find_clearing(self, one->id);
    if (!before)
        return WG_NOT_FOUND;
    if (one->if_rev >= 0 && one->if_rev != before->rev)
        return WG_CONFLICT;
    if (now->lifted)
        return WG_NOT_FOUND;
    draft_set_clearing(self, now, "remove", true);
    seen.clearing_lifted += self->into != NULL;
    return WG_OK;
}

static version not_yet_added(const edit_op *add)
{
    thing is = {add->id,
                add->light ? name_of("lamp") : NULL,
                name_of(add->light ? "bulb" : "crate"),
                name_of(add->light ? "light" : "prop"),
                .rotation = {0, 0, 0, 1},
                .scale = 1};
    return (version){is, .removed = true};
}

static wg_status alter(draft *self, const edit_op *one)
{
    change *found = one->type == WG_OP_ADD ? add_change(self, not_yet_added(one)) : draft_find(self, one->id);
    if (!found)
        return WG_NOT_FOUND;
    version next = found->now;
    bool brings = one->type == WG_OP_ADD || one->type == WG_OP_RESTORE;
    if (one->if_rev >= 0 && one->if_rev != found->before.is.rev)
        return WG_CONFLICT;
    if (brings != next.removed)
        return brings ? WG_CONFLICT : WG_NOT_FOUND;
    next.removed = one->type == WG_OP_REMOVE;
    next.follows &= next.removed || (one->type == WG_OP_RESTORE && next.is.note + next.secret == 0 &&
                                     !model_keeps_out(self->when, &next.is));
    next.restore_by_ms = next.restore_at_ms =
        one->restore_after_ms < 0 ? 0 : self->by.at_ms + one->restore_after_ms;
    if (one->moves)
        memcpy(next.is.position, one->position, sizeof one->position);
    if (one->note >= 0)
        next.is.note = (size_t)one->note;
    if (one->secret >= 0)
        next.secret = (size_t)one->secret;
    if (one->asset) {
        next.is.asset = one->asset;
        next.is.kind = name_of(one->asset == name_of("torch") ? "light" : "prop");
        seen.asset_changed += self->into && next.is.kind != found->now.is.kind;
    }
    draft_enter(self, found, wg_op_names[one->type], next);
    return WG_OK;
}

static wg_status apply(draft *self, const edit_op *ops, size_t count)
{
    wg_status status = WG_OK;
    for (const edit_op *one = ops; one < ops + count && status == WG_OK; one++) {
        if (one->type == WG_OP_SCULPT)
            sculpt(self, one);
        else if (one->type == WG_OP_CLEAR)
            clear(self, one);
        else
            status = is_clearing(one->id) ? lift(self, one) : alter(self, one);
    }
    return status;
}

wg_status draft_judge(moment when, const edit_op *ops, size_t count)
{
    return apply(begin(when, NULL, (author){0}), ops, count);
}

/* Whether a clearing that the edit has made or lifted may hold anything of the chunk's. */
static bool clears_near(const draft *self, wg_chunk_coord at)
{
    double size = self->when.definition->chunk_size;
    for (size_t i = 0; i < self->earth.clearing_count; i++) {
        const wg_outline *area = &self->earth.clearings[i].outline;
        double reach = area->radius + overhang_m;
        if (self->earth.clearings[i].rev > self->when.rev && area->min_x - reach <= (at.x + 1) * size &&
            area->max_x + reach >= at.x * size && area->min_z - reach <= (at.z + 1) * size &&
            area->max_z + reach >= at.z * size)
            return true;
    }
    return false;
}

static void commit_earth(draft *self)
{
    const field *before = &model_earth(self->when)->offsets;
    int32_t span = FIELD_REACH * SAMPLE_M / self->when.definition->chunk_size + 1;
    size_t touched = 0;
    for (wg_chunk_coord at = {0, -span}; at.z < span; at.z++) {
        for (at.x = -span; at.x < span; at.x++) {
            bool cleared = clears_near(self, at);
            if (!cleared && !fields_differ_in(before, &self->earth.offsets, self->when.definition, at))
                continue;
            model_touch(self->into, at, cleared ? OF_CLEARING : OF_GROUND);
            touched++;
        }
    }
    if (touched > 0)
        model_set_earth(self->into, &self->earth);
}

void draft_commit(draft *self)
{
    self->into->rev++;
    commit_earth(self);
    for (const change *one = self->changes; one < self->changes + self->count; one++)
        if (one->changed)
            model_replace(self->into, one->before, one->now);
}

void draft_commit_ops(model *into, const edit_op *ops, size_t count, author by)
{
    draft *self = draft_begin(into, by);
    require(apply(self, ops, count) == WG_OK, "edit %" PRId64 " was committed, and should have been refused",
            into->rev + 1);
    for (const change *one = self->changes; one < self->changes + self->count; one++)
        seen.timer_cancelled += one->before.restore_at_ms > by.at_ms && one->now.is.rev > into->rev;
    draft_commit(self);
}
