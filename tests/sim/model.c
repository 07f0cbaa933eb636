#include "tests/sim/model.h"

#include "tests/sim/check.h"

#include <string.h>

enum { MOST_CHANGES = 256 };

/* The features that an edit names, before it and after its ops so far. */
typedef struct changes {
    version before[MOST_CHANGES], after[MOST_CHANGES];
    size_t count;
    size_t last; /* the one that the latest op changed */
    version before_last_op;
} changes;

edit_op op_of(wg_op_type type, const char *id)
{
    return (edit_op){type, id, .note = -1, .secret = -1, .if_rev = -1, .restore_after_ms = -1};
}

moment model_now(const model *self)
{
    return (moment){self, self->definition, self->rev};
}

static bool holds_at(const version *self, int64_t rev)
{
    return self->is.rev <= rev && rev < self->until;
}

static version *find_edited(moment when, const char *id)
{
    for (size_t i = 0; i < when.model->version_count; i++)
        if (when.model->versions[i].is.id == id && holds_at(&when.model->versions[i], when.rev))
            return &when.model->versions[i];
    return NULL;
}

bool model_find(moment when, const char *id, version *found)
{
    const version *edited = find_edited(when, id);
    const thing *generated = edited && !edited->follows ? NULL : definition_find(when.definition, id);
    if (edited || generated)
        *found = edited ? *edited : (version){.is = *generated};
    if (edited && generated)
        memcpy(found->is.position, generated->position, sizeof generated->position);
    return edited || generated;
}

int64_t model_chunk_rev(moment when, wg_chunk_coord at)
{
    for (size_t i = when.model->touch_count; i-- > 0;)
        if (when.model->touches[i].rev <= when.rev && wg_chunk_same(when.model->touches[i].at, at))
            return when.model->touches[i].rev;
    return 0;
}

void model_snapshot(moment when, wg_chunk_coord at, wg_buffer *out)
{
    const fresh_chunk *fresh = definition_chunk(when.definition, at);
    for (size_t i = 0; i < fresh->count; i++)
        if (!find_edited(when, fresh->things[i].id))
            wg_buffer_append(out, &fresh->things[i], sizeof(thing));
    for (size_t i = 0; i < when.model->version_count; i++) {
        const version *one = &when.model->versions[i];
        if (holds_at(one, when.rev) && !one->removed &&
            wg_chunk_same(chunk_under(when.definition, one->is.position), at))
            wg_buffer_append(out, &one->is, sizeof(thing));
    }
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

static wg_status apply(moment when, const edit_op *one, int64_t at_ms, changes *all)
{
    size_t i = 0;
    while (i < all->count && (one->type == WG_OP_ADD || all->before[i].is.id != one->id))
        i++;
    if (i == all->count) {
        if (one->type == WG_OP_ADD)
            all->before[i] = not_yet_added(one);
        else if (!model_find(when, one->id, &all->before[i]))
            return WG_NOT_FOUND;
        all->after[all->count++] = all->before[i];
    }
    version *next = &all->after[i];
    all->last = i;
    all->before_last_op = *next;
    bool brings = one->type == WG_OP_ADD || one->type == WG_OP_RESTORE;
    if (one->if_rev >= 0 && one->if_rev != all->before[i].is.rev)
        return WG_CONFLICT;
    if (brings != next->removed)
        return brings ? WG_CONFLICT : WG_NOT_FOUND;
    next->removed = one->type == WG_OP_REMOVE;
    next->restore_by_ms = next->restore_at_ms = one->restore_after_ms < 0 ? 0 : at_ms + one->restore_after_ms;
    if (one->moves)
        memcpy(next->is.position, one->position, sizeof one->position);
    if (one->note >= 0)
        next->is.note = (size_t)one->note;
    if (one->secret >= 0)
        next->secret = (size_t)one->secret;
    return WG_OK;
}

wg_status model_judge(moment when, const edit_op *ops, size_t count)
{
    changes all;
    wg_status status = WG_OK;
    all.count = 0;
    for (size_t i = 0; i < count && status == WG_OK; i++)
        status = apply(when, &ops[i], 0, &all);
    return status;
}

/* A generated feature that no edit has touched is in the chunk that made it, even if it overhangs. */
static void touch_chunk_of(model *self, const version *one)
{
    wg_slot_id slot = {.home = chunk_under(self->definition, one->is.position)};
    if (one->removed)
        return;
    if (one->is.rev == 0)
        wg_id_parse(one->is.id, &slot);
    self->touches = wg_arena_grow(&self->arena, self->touches, self->touch_count, sizeof *self->touches);
    self->touches[self->touch_count++] = (touch){self->rev, slot.home};
}

deed *model_add_deed(model *self, author by, const char *op, version before, version after)
{
    after.is.rev = self->rev;
    self->deeds = wg_arena_grow(&self->arena, self->deeds, self->deed_count, sizeof *self->deeds);
    self->deeds[self->deed_count] = (deed){self->rev, by, name_of(op), before, after, INT64_MAX, SIZE_MAX};
    return &self->deeds[self->deed_count++];
}

void model_replace(model *self, version before, version after)
{
    version *old = find_edited(model_now(self), before.is.id);
    if (old) {
        old->until = self->rev;
        seen.restored_on_new_ground += !after.removed && !same_pose(&old->is, &before.is);
    }
    const thing *generated = definition_find(self->definition, after.is.id);
    after.follows = after.removed && generated && same_pose(generated, &after.is);
    after.is.rev = self->rev;
    after.until = INT64_MAX;
    self->versions = wg_arena_grow(&self->arena, self->versions, self->version_count, sizeof *self->versions);
    self->versions[self->version_count++] = after;
    touch_chunk_of(self, &before);
    touch_chunk_of(self, &after);
}

void model_commit(model *self, const edit_op *ops, size_t count, author by)
{
    changes all = {.count = 0};
    moment before = model_now(self);
    self->rev++;
    for (size_t i = 0; i < count; i++) {
        require(apply(before, &ops[i], by.at_ms, &all) == WG_OK,
                "edit %" PRId64 " was committed, and should have been refused", self->rev);
        model_add_deed(self, by, wg_op_names[ops[i].type], all.before_last_op, all.after[all.last]);
        all.after[all.last].is.rev = self->rev;
    }
    for (size_t i = 0; i < all.count; i++) {
        seen.timer_cancelled += all.before[i].restore_at_ms > by.at_ms;
        model_replace(self, all.before[i], all.after[i]);
    }
}

void model_reload(model *self, definition *next)
{
    self->definition = next;
}

void model_shift_timers(model *self, int64_t early_ms, int64_t late_ms)
{
    for (version *one = self->versions; one < self->versions + self->version_count; one++) {
        if (!holds_at(one, self->rev) || one->restore_at_ms == 0)
            continue;
        one->restore_at_ms -= early_ms;
        one->restore_by_ms += late_ms;
    }
}

model model_back_up(model *self)
{
    model copy = *self;
    copy.versions = wg_arena_copy(&self->arena, self->versions, self->version_count, sizeof(version));
    copy.deeds = wg_arena_copy(&self->arena, self->deeds, self->deed_count, sizeof(deed));
    return copy;
}

/* The lists have only grown since, so the copies fit. */
void model_restore(model *self, const model *backup)
{
    self->definition = backup->definition;
    self->rev = backup->rev;
    self->version_count = backup->version_count;
    self->touch_count = backup->touch_count;
    self->deed_count = backup->deed_count;
    memcpy(self->versions, backup->versions, backup->version_count * sizeof(version));
    memcpy(self->deeds, backup->deeds, backup->deed_count * sizeof(deed));
}

bool model_has_timer_due(const model *self, int64_t now_ms)
{
    for (size_t i = 0; i < self->version_count; i++) {
        const version *one = &self->versions[i];
        if (holds_at(one, self->rev) && one->restore_at_ms > 0 && one->restore_by_ms <= now_ms)
            return true;
    }
    return false;
}
