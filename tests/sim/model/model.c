#include "tests/sim/model/model.h"

#include "tests/sim/model/check.h"

#include <string.h>

moment model_now(const model *self)
{
    return (moment){self, self->definition, self->rev, SIZE_MAX - 1};
}

bool version_holds(const version *self, moment when)
{
    return self->since <= when.rev && when.rev < self->until && when.epoch < self->forgotten_in;
}

static version *find_edited(moment when, const char *id)
{
    for (size_t i = when.model->version_count; i-- > 0;)
        if (when.model->versions[i].is.id == id && version_holds(&when.model->versions[i], when))
            return &when.model->versions[i];
    return NULL;
}

/* A new definition's rows lie on the ground that it found, even in a chunk whose rev is older. */
const earth *model_earth(moment when)
{
    static const earth untouched;
    const era *current = when.model->era;
    while (current && current->epoch > when.epoch)
        current = current->earlier;
    const stratum *top = when.model->ground;
    while (top && top->rev > when.rev && !(current && top->rev <= current->rev))
        top = top->below;
    return top ? &top->earth : &untouched;
}

static thing lifted(moment when, thing row)
{
    row.position[1] += field_lift(&model_earth(when)->offsets, row.position);
    return row;
}

bool model_generated(moment when, const char *id, thing *found)
{
    const thing *row = is_generated(id) ? definition_find(when.definition, id) : NULL;
    if (row)
        *found = lifted(when, *row);
    return row;
}

bool model_keeps_out(moment when, const thing *one)
{
    return is_generated(one->id) && earth_is_cleared(model_earth(when), one->position);
}

bool model_find(moment when, const char *id, version *found)
{
    const version *edited = find_edited(when, id);
    thing row;
    bool has_row = (!edited || (edited->follows && edited->removed)) && model_generated(when, id, &row);
    if (!edited && (!has_row || model_keeps_out(when, &row)))
        return false;
    *found = edited ? *edited : (version){.is = row};
    if (has_row)
        memcpy(found->is.position, row.position, sizeof row.position);
    return true;
}

int64_t model_chunk_rev(moment when, wg_chunk_coord at)
{
    for (size_t i = when.model->touch_count; i-- > 0;)
        if (when.model->touches[i].rev <= when.rev && wg_chunk_same(when.model->touches[i].at, at))
            return when.model->touches[i].rev;
    return 0;
}

bool model_was_touched(const model *self, wg_chunk_coord at, touch_kind least, int64_t after, int64_t last)
{
    for (size_t i = self->touch_count; i-- > 0 && self->touches[i].rev > after;)
        if (self->touches[i].rev <= last && self->touches[i].kind >= least &&
            wg_chunk_same(self->touches[i].at, at))
            return true;
    return false;
}

void model_snapshot(moment when, wg_chunk_coord at, wg_buffer *out)
{
    const fresh_chunk *fresh = definition_chunk(when.definition, at);
    for (size_t i = 0; i < fresh->count; i++) {
        thing row = lifted(when, fresh->things[i]);
        if (find_edited(when, row.id))
            continue;
        if (!earth_is_cleared(model_earth(when), row.position))
            wg_buffer_append(out, &row, sizeof row);
        else
            seen.clearing_hid_new_row += row.rule != name_of("firefly");
    }
    for (size_t i = 0; i < when.model->version_count; i++) {
        const version *one = &when.model->versions[i];
        if (version_holds(one, when) && !one->removed &&
            wg_chunk_same(chunk_under(when.definition, one->is.position), at))
            wg_buffer_append(out, &one->is, sizeof(thing));
    }
}

void model_touch(model *self, wg_chunk_coord at, touch_kind kind)
{
    self->touches = wg_arena_grow(&self->arena, self->touches, self->touch_count, sizeof *self->touches);
    self->touches[self->touch_count++] = (touch){self->rev, at, kind};
}

/* A generated feature that no edit has touched is in the chunk that made it, even if it overhangs. */
static void touch_chunk_of(model *self, const version *one)
{
    wg_slot_id slot = {.home = chunk_under(self->definition, one->is.position)};
    if (one->is.rev == 0)
        wg_id_parse(one->is.id, &slot);
    if (!one->removed)
        model_touch(self, slot.home, OF_FEATURES);
}

deed *model_add_deed(model *self, deed done)
{
    self->deeds = wg_arena_grow(&self->arena, self->deeds, self->deed_count, sizeof *self->deeds);
    self->deeds[self->deed_count] = done;
    return &self->deeds[self->deed_count++];
}

void model_replace(model *self, version before, version after)
{
    version *old = find_edited(model_now(self), before.is.id);
    if (old) {
        old->until = self->rev;
        seen.restored_on_new_ground += !after.removed && !same_pose(&old->is, &before.is);
    }
    after.since = self->rev;
    after.until = INT64_MAX;
    after.forgotten_in = SIZE_MAX;
    self->versions = wg_arena_grow(&self->arena, self->versions, self->version_count, sizeof *self->versions);
    self->versions[self->version_count++] = after;
    touch_chunk_of(self, &before);
    touch_chunk_of(self, &after);
}

void model_set_earth(model *self, const earth *next)
{
    self->ground =
        wg_arena_copy(&self->arena, &(stratum){*next, self->rev, self->ground}, 1, sizeof(stratum));
}

/* Props that have only followed the ground are the new definition's to place. */
void model_reload(model *self, definition *next, size_t epoch)
{
    if (next == self->definition)
        return;
    for (version *one = self->versions; one < self->versions + self->version_count; one++) {
        if (!version_holds(one, model_now(self)) || !one->follows || one->removed)
            continue;
        seen.follower_forgotten++;
        for (version *same = self->versions; same <= one; same++)
            if (same->is.id == one->is.id && same->forgotten_in == SIZE_MAX)
                same->forgotten_in = epoch;
    }
    self->definition = next;
    self->era = wg_arena_copy(&self->arena, &(era){epoch, self->rev, self->era}, 1, sizeof(era));
}

void model_shift_timers(model *self, int64_t early_ms, int64_t late_ms)
{
    for (version *one = self->versions; one < self->versions + self->version_count; one++) {
        if (!version_holds(one, model_now(self)) || one->restore_at_ms == 0)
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
    self->ground = backup->ground;
    self->era = backup->era;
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
        if (!version_holds(one, model_now(self)) || one->restore_at_ms == 0 || one->restore_by_ms > now_ms)
            continue;
        if (!model_keeps_out(model_now(self), &one->is))
            return true;
        seen.timer_held++;
    }
    return false;
}
