#include "tests/sim/model.h"

#include "tests/sim/check.h"

#include <string.h>

enum { MOST_CHANGES = 256 };

/* The features that an edit names, before it and after its ops so far. */
typedef struct changes {
    version before[MOST_CHANGES], after[MOST_CHANGES];
    size_t count;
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
    const thing *generated = edited ? NULL : definition_find(when.definition, id);
    if (edited || generated)
        *found = edited ? *edited : (version){.is = *generated};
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
    bool brings = one->type == WG_OP_ADD || one->type == WG_OP_RESTORE;
    if (one->if_rev >= 0 && one->if_rev != all->before[i].is.rev)
        return WG_CONFLICT;
    if (brings != next->removed)
        return brings ? WG_CONFLICT : WG_NOT_FOUND;
    next->removed = one->type == WG_OP_REMOVE;
    next->restore_at_ms = one->restore_after_ms < 0 ? 0 : at_ms + one->restore_after_ms;
    if (one->moves)
        memcpy(next->is.position, one->position, sizeof one->position);
    if (one->note >= 0)
        next->is.note = (size_t)one->note;
    if (one->secret >= 0)
        next->secret = (size_t)one->secret;
    return WG_OK;
}

static wg_status apply_all(moment when, const edit_op *ops, size_t count, int64_t at_ms, changes *all)
{
    wg_status status = WG_OK;
    all->count = 0;
    for (size_t i = 0; i < count && status == WG_OK; i++)
        status = apply(when, &ops[i], at_ms, all);
    return status;
}

wg_status model_judge(moment when, const edit_op *ops, size_t count)
{
    changes all;
    return apply_all(when, ops, count, 0, &all);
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

void model_commit(model *self, const edit_op *ops, size_t count, int64_t at_ms)
{
    changes all;
    moment before = model_now(self);
    self->rev++;
    require(apply_all(before, ops, count, at_ms, &all) == WG_OK,
            "edit %" PRId64 " was committed, and should have been refused", self->rev);
    for (size_t i = 0; i < all.count; i++) {
        version *old = find_edited(before, all.before[i].is.id);
        if (old)
            old->until = self->rev;
        seen.timer_cancelled += all.before[i].restore_at_ms > at_ms;
        all.after[i].is.rev = self->rev;
        all.after[i].until = INT64_MAX;
        self->versions =
            wg_arena_grow(&self->arena, self->versions, self->version_count, sizeof *self->versions);
        self->versions[self->version_count++] = all.after[i];
        touch_chunk_of(self, &all.before[i]);
        touch_chunk_of(self, &all.after[i]);
    }
}

/* What was removed where it was generated will come back on the new ground. */
void model_reload(model *self, definition *next)
{
    for (size_t i = 0; i < self->version_count; i++) {
        version *one = &self->versions[i];
        if (!one->removed || !holds_at(one, self->rev))
            continue;
        const thing *was = definition_find(self->definition, one->is.id);
        const thing *is = definition_find(next, one->is.id);
        if (was && is && same_pose(was, &one->is))
            memcpy(one->is.position, is->position, sizeof is->position);
    }
    self->definition = next;
}

bool model_has_timer_due(const model *self, int64_t now_ms)
{
    for (size_t i = 0; i < self->version_count; i++) {
        const version *one = &self->versions[i];
        if (holds_at(one, self->rev) && one->restore_at_ms > 0 && one->restore_at_ms <= now_ms)
            return true;
    }
    return false;
}
