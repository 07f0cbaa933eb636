#include "server/live/edit/changeset.h"

#include "server/live/edit/id_table.h"
#include "server/stored/jobs/job.h"
#include "server/stored/reading/sculpted_ground.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

wg_changeset wg_changeset_begin(wg_workspace *writer, const char *actor, wg_clocks at, wg_arena *arena,
                                wg_error *error)
{
    wg_changeset set = {.writer = writer,
                        .lookup.workspace = writer,
                        .arena = arena,
                        .error = error,
                        .ground = wg_groundwork_begin(writer, arena, error),
                        .history = {.at = at, .actor = actor}};
    wg_registry_get_rev(writer->registry, &set.history.rev, error);
    set.history.rev++;
    return set;
}

/* Finds the change with this id, or else the free key for it. */
static wg_change *look_up(const wg_changeset *set, const char *id, uint64_t *key)
{
    return wg_id_table_find(&set->changes, offsetof(wg_change, before.feature.id), id, key);
}

static wg_change *enter(wg_changeset *set, uint64_t key, wg_edited edited)
{
    wg_change *change = wg_arena_copy(
        set->arena, &(wg_change){.before = edited, .now = edited, .entered = edited}, 1, sizeof *change);
    if (change && wg_table_put(&set->changes, key, change))
        return change;
    wg_fail_memory(set->error);
    return NULL;
}

wg_change *wg_changeset_find(wg_changeset *set, const char *id)
{
    if (set->error->status != WG_OK)
        return NULL;
    uint64_t key;
    wg_change *change = look_up(set, id, &key);
    wg_edited found;
    if (change || wg_id_lookup_find(&set->lookup, id, set->arena, &found, set->error) != WG_OK)
        return change;
    return enter(set, key, found);
}

wg_change *wg_changeset_find_if_any(wg_changeset *set, const char *id)
{
    if (set->error->status != WG_OK)
        return NULL;
    wg_change *change = wg_changeset_find(set, id);
    if (set->error->status == WG_NOT_FOUND)
        *set->error = (wg_error){0};
    return change;
}

wg_change *wg_changeset_create(wg_changeset *set, const char *id)
{
    uint64_t key;
    look_up(set, id, &key);
    return enter(set, key,
                 (wg_edited){.feature = {.id = id, .rotation = {0, 0, 0, 1}, .scale = 1}, .removed = true});
}

/* A copy for the history, or NULL if it does not exist. */
static const wg_feature *standing(wg_changeset *set, const wg_edited *edited)
{
    const wg_feature *copy =
        edited->removed ? NULL : wg_arena_copy(set->arena, &edited->feature, 1, sizeof *copy);
    if (!copy && !edited->removed)
        wg_fail_memory(set->error);
    return copy;
}

void wg_changeset_note(wg_changeset *set, wg_history_entry entry)
{
    wg_history_entry *entries =
        wg_arena_grow(set->arena, set->history.entries, set->history.count, sizeof *entries);
    if (!entries) {
        wg_fail_memory(set->error);
        return;
    }
    entries[set->history.count++] = entry;
    set->history.entries = entries;
}

void wg_changeset_enter(wg_changeset *set, wg_change *change, wg_history_entry entry, wg_edited next)
{
    if (set->error->status != WG_OK)
        return;
    const double *position = next.feature.position;
    next.chunk = wg_chunk_at(position[0], position[2], set->writer->setup->world->chunk_size);
    next.ground = NAN;
    if (next.removed && !next.follows_generator)
        next.follows_generator = wg_id_lookup_lies_as_generated(&set->lookup, &next.feature, set->error);
    next.feature.rev = set->history.rev;
    entry.id = next.feature.id;
    entry.before = standing(set, &change->entered);
    entry.after = standing(set, &next);
    wg_changeset_note(set, entry);
    change->now = change->entered = next;
    change->changed = true;
    change->shifted = false;
}

void wg_changeset_set(wg_changeset *set, wg_change *change, const char *op, wg_edited next)
{
    wg_changeset_enter(set, change, (wg_history_entry){.op = op}, next);
}

/* In a clearing it stands only by its edit. */
bool wg_changeset_returns_as_generated(wg_changeset *set, const wg_edited *removed)
{
    return removed->follows_generator && !wg_feature_has_state(&removed->feature) &&
           !wg_id_lookup_is_kept_out(&set->lookup, removed, set->error);
}

void wg_changeset_shift(wg_change *change, wg_edited next)
{
    change->now = next;
    change->changed = change->shifted = true;
}

/* What an edit does to the count of edited features in one chunk. */
typedef struct chunk_gain {
    wg_chunk_coord at;
    int64_t gain;
    bool entered; /* by one that did not stand there before */
} chunk_gain;

static void add_gain(wg_changeset *set, wg_table *chunks, chunk_gain more)
{
    chunk_gain *known = wg_table_get(chunks, wg_chunk_key(more.at));
    if (known)
        *known = (chunk_gain){more.at, known->gain + more.gain, known->entered || more.entered};
    else if (!(known = wg_arena_copy(set->arena, &more, 1, sizeof more)) ||
             !wg_table_put(chunks, wg_chunk_key(more.at), known))
        wg_fail_memory(set->error);
}

void wg_changeset_check_room(wg_changeset *set)
{
    wg_table chunks = {0};
    size_t cursor = 0;
    for (const wg_change *change; (change = wg_table_next(&set->changes, &cursor));) {
        const wg_edited *before = &change->before;
        const wg_edited *now = &change->now;
        if (!change->changed)
            continue;
        if (!before->removed && before->feature.rev > 0 && !before->follows_generator)
            add_gain(set, &chunks, (chunk_gain){before->chunk, -1, false});
        if (!now->removed && !now->follows_generator)
            add_gain(
                set, &chunks,
                (chunk_gain){now->chunk, 1, before->removed || !wg_chunk_same(before->chunk, now->chunk)});
    }
    cursor = 0;
    for (const chunk_gain *chunk; set->error->status == WG_OK && (chunk = wg_table_next(&chunks, &cursor));) {
        int64_t count;
        if (chunk->entered && chunk->gain > 0 &&
            wg_registry_count_edited(set->writer->registry, chunk->at, &count, set->error) == WG_OK &&
            wg_check_limit("the count of added and edited features", (double)(count + chunk->gain),
                           set->writer->setup->limits.chunk_features, set->error) != WG_OK)
            wg_error_prefix(set->error, "in chunk %d, %d: ", chunk->at.x, chunk->at.z);
    }
    wg_table_free(&chunks);
}

static int compare_effects(const void *left, const void *right)
{
    const wg_feature_change *a = left;
    const wg_feature_change *b = right;
    if (!wg_chunk_same(a->at, b->at))
        return wg_chunk_key(a->at) < wg_chunk_key(b->at) ? -1 : 1;
    return a->upsert != b->upsert ? a->upsert - b->upsert : strcmp(a->feature->id, b->feature->id);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* A first edit counts though the light stands still: it leaves its batch, which may be near, and one that
 * overhangs its chunk changes chunks. */
static bool moves_light(const wg_change *change)
{
    const wg_feature *was = &change->before.feature;
    const wg_feature *is = &change->now.feature;
    if (was->kind != WG_LIGHT && is->kind != WG_LIGHT)
        return false;
    bool same = was->rev > 0 && change->before.removed == change->now.removed && was->kind == is->kind &&
                wg_chunk_same(change->before.chunk, change->now.chunk) && same_text(was->rule, is->rule) &&
                same_text(was->asset, is->asset);
    for (size_t i = 0; i < 3; i++)
        same &= was->position[i] == is->position[i];
    return !same;
}

/* Lists the edit's effects by chunk, removals first. */
static size_t list_effects(const wg_changeset *set, wg_feature_change *effects)
{
    size_t count = 0;
    size_t cursor = 0;
    for (const wg_change *change; (change = wg_table_next(&set->changes, &cursor));) {
        if (!change->changed)
            continue;
        const wg_edited *before = &change->before;
        const wg_edited *now = &change->now;
        /* A feature that is restored may have moved in the edit that removed it. */
        bool crosses = !now->removed && (before->removed ? before->feature.rev > 0
                                                         : !wg_chunk_same(before->chunk, now->chunk));
        if (!before->removed && (now->removed || !wg_chunk_same(before->chunk, now->chunk)))
            effects[count++] =
                (wg_feature_change){before->chunk, false, &now->feature, moves_light(change), crosses};
        if (!now->removed)
            effects[count++] =
                (wg_feature_change){now->chunk, true, &now->feature, moves_light(change), crosses};
    }
    qsort(effects, count, sizeof *effects, compare_effects);
    return count;
}

static bool stays_put(const wg_change *change)
{
    const double *from = change->before.feature.position;
    const double *to = change->now.feature.position;
    return !change->before.removed && !change->ground_moved && from[0] == to[0] && from[1] == to[1] &&
           from[2] == to[2];
}

/* In the order of `effects`, since the ground is cheapest to find chunk by chunk. */
static void find_grounds(wg_changeset *set, const wg_feature_change *effects, size_t count)
{
    for (const wg_feature_change *effect = effects; effect < effects + count; effect++) {
        uint64_t key;
        wg_change *change = effect->upsert ? look_up(set, effect->feature->id, &key) : NULL;
        if (change)
            change->now.ground =
                change->before.feature.rev > 0 && stays_put(change)
                    ? change->before.ground
                    : wg_workspace_ground(set->writer, effect->feature->position, set->error);
    }
}

/* Features whose ground has moved from under them are written too, so that `apply` does not take that move
 * for its own doing. */
static void write_features(wg_changeset *set)
{
    size_t cursor = 0;
    for (wg_change *change; (change = wg_table_next(&set->changes, &cursor));) {
        wg_edited *now = &change->now;
        assert(now->removed || !change->shifted);
        bool was_left = !change->changed && change->ground_moved && now->feature.rev > 0 && !now->removed;
        if (was_left)
            now->ground = wg_workspace_ground(set->writer, now->feature.position, set->error);
        /* The registry has let such timers go, and this must not hold them again. */
        if (now->restore_at_ms == WG_TIMER_HELD && set->ground.released_timers)
            now->restore_at_ms = set->history.at.timer_ms;
        if (change->changed || was_left)
            wg_registry_put_edited(set->writer->registry, now, set->error);
    }
}

/* An edit may reach a chunk that nobody has seen, or whose own write is still waiting. */
static void write_chunk(wg_changeset *set, wg_chunk_coord at)
{
    wg_workspace *writer = set->writer;
    const wg_world *world = writer->setup->world;
    wg_chunk chunk;
    if (wg_workspace_load(writer, at, 0, &chunk, set->error) == WG_OK &&
        wg_chunk_needs_storing(world, &chunk) &&
        wg_workspace_load(writer, at, WG_MAKE_STORED, &chunk, set->error) == WG_OK)
        wg_registry_add_chunk(writer->registry, &chunk, world->stored_rules, set->error);
    wg_registry_set_chunk_rev(writer->registry, at, set->history.rev, set->error);
}

static void sum_up(wg_delta_chunk *chunk, const wg_feature_change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const wg_feature_change *change = &changes[i];
        chunk->moves_lights |= change->moves_light;
        chunk->must_be_seen |= change->crosses || (change->moves_light &&
                                                   (!change->upsert || change->feature->kind != WG_LIGHT));
    }
}

static void encode_chunk(wg_changeset *set, wg_delta_chunk *chunk)
{
    wg_buffer *out = &set->writer->scratch;
    wg_buffer_clear(out);
    wg_pack_delta_chunk(out, chunk, NULL);
    chunk->bytes = wg_arena_copy(set->arena, out->data, out->size, 1);
    chunk->size = out->size;
    sum_up(chunk, chunk->changes, chunk->change_count);
    sum_up(chunk, chunk->row_lights, chunk->row_light_count);
    if (out->failed || !chunk->bytes)
        wg_fail_memory(set->error);
}

/* Gives each chunk its effects. `delta` comes with the chunks whose ground has changed. */
static void add_effects(wg_delta *delta, const wg_feature_change *effects, size_t count)
{
    wg_delta_sort(delta);
    const wg_delta of_ground = *delta;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && wg_chunk_same(effects[end].at, effects[first].at))
            end++;
        const wg_delta_chunk *known = wg_delta_find(&of_ground, effects[first].at);
        wg_delta_chunk *chunk = &delta->chunks[known ? (size_t)(known - delta->chunks) : delta->count++];
        if (!known)
            *chunk = (wg_delta_chunk){.at = effects[first].at};
        chunk->changes = effects + first;
        chunk->change_count = end - first;
    }
    wg_delta_sort(delta);
}

wg_delta wg_changeset_write(wg_changeset *set)
{
    wg_feature_change *effects = WG_ARRAY(set->arena, wg_feature_change, 2 * set->changes.count);
    wg_delta delta = {
        .chunks = WG_ARRAY(set->arena, wg_delta_chunk, 2 * set->changes.count + set->ground.chunk_count)};
    if (!effects || !delta.chunks)
        wg_fail_memory(set->error);
    else if (set->error->status == WG_OK && set->history.count > 0) {
        delta.rev = set->history.rev;
        wg_registry_add_history(set->writer->registry, &set->history, set->error);
        delta.count = wg_groundwork_write(&set->ground, set->history.at.timer_ms, delta.chunks);
        size_t count = list_effects(set, effects);
        find_grounds(set, effects, count);
        write_features(set);
        add_effects(&delta, effects, count);
        for (wg_delta_chunk *chunk = delta.chunks; chunk < delta.chunks + delta.count; chunk++) {
            write_chunk(set, chunk->at);
            encode_chunk(set, chunk);
        }
        /* The writer rolls back only after a failure of storage, and half an edit must not stay. */
        if (set->error->status != WG_OK && !wg_is_storage_failure(set->error->status))
            set->error->status = WG_STORAGE;
    }
    wg_groundwork_end(&set->ground);
    wg_table_free(&set->changes);
    wg_id_lookup_free(&set->lookup);
    return delta;
}
