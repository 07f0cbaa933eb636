#include "server/live/edit/groundwork.h"

#include "server/live/edit/ground_patch.h"
#include "server/live/edit/row_lights.h"
#include "storage/offset_coding.h"

#include <stdlib.h>
#include <string.h>

/* A chunk that the edit may change. */
typedef struct touched {
    wg_chunk_coord at;
    wg_sample_block moved; /* holds the samples that have moved in or near it; it may be empty */
    bool is_owner;         /* it may look different; or else only a reload's rows are concerned */
    bool has_new_offsets;
    bool has_new_clearing; /* one near it has been made or lifted */
    wg_ground_patch patch;
    wg_row_lights lights;
} touched;

static const wg_sample_block no_samples = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};

wg_groundwork wg_groundwork_begin(wg_workspace *writer, wg_arena *arena, wg_error *error)
{
    wg_earthworks earthworks = wg_earthworks_open(writer->setup->world, writer->registry, error);
    return (wg_groundwork){
        .writer = writer, .arena = arena, .error = error, .before = earthworks, .now = earthworks};
}

void wg_groundwork_end(wg_groundwork *work)
{
    wg_earthworks_close(&work->before);
    wg_earthworks_close(&work->now);
    wg_table_free(&work->chunks);
}

/* How far beyond its chunk a feature of today's rules may stand. */
static double overhang_of(const wg_world *world)
{
    double most = 0;
    for (size_t i = 0; i < world->placers.count; i++) {
        const wg_rule *rule = world->placers.items[i].rule;
        if (rule)
            most = wg_max(most, rule->sprawl);
    }
    return most;
}

/* Such rules may have let its features overhang by a whole chunk. */
static bool has_other_rules(wg_groundwork *work, wg_chunk_coord at)
{
    wg_chunk chunk;
    return wg_workspace_load(work->writer, at, 0, &chunk, work->error) == WG_OK && chunk.stored &&
           chunk.rules_run.digest != work->writer->setup->world->stored_rules.digest;
}

static wg_chunk_block chunks_within(const wg_world *world, const wg_rect *rect, double distance)
{
    /* A chunk also counts if only its far edge touches. */
    wg_rect grown = wg_rect_grown(*rect, distance + 0.01 * world->sample_size);
    return wg_chunks_under(world, &grown);
}

wg_owners wg_groundwork_owners(wg_groundwork *work, const wg_rect *rect, wg_arena *arena)
{
    const wg_world *world = work->writer->setup->world;
    wg_chunk_block near = chunks_within(world, rect, overhang_of(world));
    wg_chunk_block all = chunks_within(world, rect, world->chunk_size);
    size_t most = (size_t)(all.last.x - all.first.x + 1) * (size_t)(all.last.z - all.first.z + 1);
    wg_owners owners = {WG_ARRAY(arena, wg_chunk_coord, most), 0};
    if (!owners.items) {
        wg_fail_memory(work->error);
        return owners;
    }
    for (wg_chunk_coord at = all.first; at.z <= all.last.z; at.z++)
        for (at.x = all.first.x; at.x <= all.last.x && work->error->status == WG_OK; at.x++)
            if (wg_chunk_block_holds(near, at) || has_other_rules(work, at))
                owners.items[owners.count++] = at;
    return owners;
}

void wg_groundwork_survey(wg_groundwork *work, const wg_rect *rect)
{
    wg_earthworks_survey(&work->before, rect);
    wg_earthworks_survey(&work->now, rect);
}

/* NULL after a failure. */
static touched *touch(wg_groundwork *work, wg_chunk_coord at)
{
    touched *chunk = wg_table_get(&work->chunks, wg_chunk_key(at));
    if (chunk)
        return chunk;
    chunk = wg_arena_copy(work->arena, &(touched){.at = at, .moved = no_samples}, 1, sizeof *chunk);
    if (chunk && wg_table_put(&work->chunks, wg_chunk_key(at), chunk))
        return chunk;
    wg_fail_memory(work->error);
    return NULL;
}

static touched *touch_owner(wg_groundwork *work, wg_chunk_coord at)
{
    touched *chunk = touch(work, at);
    if (chunk) {
        work->chunk_count += !chunk->is_owner;
        chunk->is_owner = true;
    }
    return chunk;
}

static void add_part(wg_groundwork *work, const wg_offsets *steps, const wg_sample_block *moved,
                     wg_stroke *stroke)
{
    double size = work->writer->setup->world->sample_size;
    wg_buffer *bytes = &work->writer->scratch;
    wg_buffer_clear(bytes);
    wg_offsets_encode(steps, bytes);
    wg_stroke_part part = {
        steps->at,
        {moved->first_x * size, moved->first_z * size, moved->last_x * size, moved->last_z * size, 0},
        wg_arena_copy(work->arena, bytes->data, bytes->size, 1),
        bytes->size};
    wg_stroke_part *parts = wg_arena_grow(work->arena, stroke->parts, stroke->count, sizeof part);
    if (bytes->failed || !part.bytes || !parts) {
        wg_fail_memory(work->error);
        return;
    }
    parts[stroke->count++] = part;
    stroke->parts = parts;
}

/* Gives `own` those of a block's steps that are its chunk's. Returns the block of those that are not 0. */
static wg_sample_block take_own_steps(const wg_sample_block *block, const int32_t *steps, wg_offsets *own)
{
    int32_t side = own->side;
    wg_sample_block moved = no_samples;
    wg_sample_block both = wg_block_overlap(*block, wg_block_of_chunk(own->at, side, 0, side - 1));
    memset(own->steps, 0, (size_t)side * (size_t)side * sizeof *steps);
    for (int32_t z = both.first_z; z <= both.last_z; z++) {
        const int32_t *row = steps + (size_t)(z - block->first_z) * wg_block_columns(block);
        for (int32_t x = both.first_x; x <= both.last_x; x++) {
            if (row[x - block->first_x] == 0)
                continue;
            own->steps[(z - own->at.z * side) * side + (x - own->at.x * side)] = row[x - block->first_x];
            wg_block_widen(&moved, (wg_sample_block){x, z, x, z});
        }
    }
    return moved;
}

static void add_steps(wg_groundwork *work, const wg_offsets *steps)
{
    wg_offsets *offsets = wg_earthworks_chunk(&work->now, steps->at);
    touched *chunk = touch(work, steps->at);
    if (!offsets || !chunk)
        return;
    chunk->has_new_offsets = true;
    for (int32_t i = 0; i < steps->side * steps->side; i++)
        if (__builtin_add_overflow(offsets->steps[i], steps->steps[i], &offsets->steps[i]))
            wg_fail(work->error, WG_LIMIT, "the ground would leave the world");
}

static void note_moved(wg_groundwork *work, const wg_sample_block *moved, wg_arena *scratch)
{
    const wg_world *world = work->writer->setup->world;
    wg_rect ground = wg_block_ground(world, moved);
    wg_owners owners = wg_groundwork_owners(work, &ground, scratch);
    for (size_t i = 0; i < owners.count; i++)
        touch_owner(work, owners.items[i]);
    wg_chunk_block all = chunks_within(world, &ground, world->chunk_size);
    for (wg_chunk_coord at = all.first; at.z <= all.last.z; at.z++) {
        for (at.x = all.first.x; at.x <= all.last.x; at.x++) {
            touched *chunk = touch(work, at);
            if (chunk)
                wg_block_widen(&chunk->moved, *moved);
        }
    }
}

void wg_groundwork_move(wg_groundwork *work, const wg_sample_block *block, const int32_t *steps,
                        wg_stroke *stroke)
{
    const wg_world *world = work->writer->setup->world;
    int32_t side = world->quads_per_side;
    wg_arena scratch = {0};
    wg_offsets own = {.side = side, .steps = WG_ARRAY(&scratch, int32_t, (size_t)side * (size_t)side)};
    if (!own.steps)
        wg_fail_memory(work->error);
    wg_sample_block all = no_samples;
    for (own.at.z = wg_floor_div(block->first_z, side); own.at.z * side <= block->last_z; own.at.z++) {
        for (own.at.x = wg_floor_div(block->first_x, side);
             own.at.x * side <= block->last_x && own.steps && work->error->status == WG_OK; own.at.x++) {
            wg_sample_block moved = take_own_steps(block, steps, &own);
            if (wg_block_columns(&moved) == 0)
                continue;
            wg_block_widen(&all, moved);
            add_steps(work, &own);
            if (stroke)
                add_part(work, &own, &moved, stroke);
        }
    }
    if (wg_block_columns(&all) > 0)
        note_moved(work, &all, &scratch);
    wg_arena_free(&scratch);
}

static wg_clearing_change *enter_clearing(wg_groundwork *work, wg_clearing clearing)
{
    wg_clearing_change *change =
        wg_arena_copy(work->arena, &(wg_clearing_change){clearing, clearing}, 1, sizeof *change);
    wg_clearing_change **items = wg_arena_grow(work->arena, work->clearings.items, work->clearings.count,
                                               sizeof(wg_clearing_change *));
    if (!change || !items) {
        wg_fail_memory(work->error);
        return NULL;
    }
    work->clearings.items = items;
    return items[work->clearings.count++] = change;
}

wg_clearing_change *wg_groundwork_find_clearing(wg_groundwork *work, const char *id)
{
    for (size_t i = 0; i < work->clearings.count; i++)
        if (strcmp(work->clearings.items[i]->now.id, id) == 0)
            return work->clearings.items[i];
    wg_clearing clearing = {.id = wg_arena_string(work->arena, id)};
    if (!clearing.id)
        wg_fail_memory(work->error);
    else if (wg_registry_get_clearing(work->writer->registry, &clearing, work->error) == WG_OK &&
             clearing.rev == 0)
        wg_fail(work->error, WG_NOT_FOUND, "no clearing has the id \"%s\"", id);
    return work->error->status == WG_OK ? enter_clearing(work, clearing) : NULL;
}

/* The chunks whose features could stand in the outline, under any rules. */
static wg_chunk_block possible_owners(const wg_groundwork *work, const wg_outline *outline)
{
    wg_rect bounds = wg_outline_bounds(outline);
    return chunks_within(work->writer->setup->world, &bounds, work->writer->setup->world->chunk_size);
}

static void check_room_for_clearing(wg_groundwork *work, wg_chunk_coord at)
{
    wg_workspace *writer = work->writer;
    wg_outlines stored;
    wg_arena_reset(&writer->arena);
    wg_registry_clearings_near(writer->registry, at, &writer->arena, &stored, work->error);
    double count = (double)stored.count + 1;
    for (size_t i = 0; i < work->clearings.count; i++) {
        const wg_clearing_change *change = work->clearings.items[i];
        if (wg_chunk_block_holds(possible_owners(work, &change->now.outline), at))
            count += change->before.lifted - change->now.lifted;
    }
    wg_check_limit("the count of clearings in and around one chunk", count,
                   writer->setup->limits.chunk_clearings, work->error);
}

void wg_groundwork_check_room(wg_groundwork *work, const wg_outline *outline)
{
    wg_chunk_block owners = possible_owners(work, outline);
    for (wg_chunk_coord at = owners.first; at.z <= owners.last.z; at.z++)
        for (at.x = owners.first.x; at.x <= owners.last.x && work->error->status == WG_OK; at.x++)
            check_room_for_clearing(work, at);
}

wg_clearing_change *wg_groundwork_create_clearing(wg_groundwork *work, const char *id,
                                                  const wg_outline *outline)
{
    wg_groundwork_check_room(work, outline);
    return work->error->status == WG_OK ? enter_clearing(work, (wg_clearing){id, *outline, 0, true}) : NULL;
}

void wg_groundwork_set_clearing(wg_groundwork *work, wg_clearing_change *change, bool lifted, int64_t rev)
{
    change->now.lifted = lifted;
    change->now.rev = rev;
    wg_rect bounds = wg_outline_bounds(&change->now.outline);
    wg_owners owners = wg_groundwork_owners(work, &bounds, work->arena);
    for (size_t i = 0; i < owners.count; i++) {
        touched *chunk = touch_owner(work, owners.items[i]);
        if (chunk)
            chunk->has_new_clearing = true;
    }
}

static int32_t steps_to_lift(wg_groundwork *work, wg_chunk_coord home, const wg_placement *row)
{
    wg_vec3 at = wg_row_position(row, home, work->writer->setup->world->chunk_size);
    return wg_earthworks_lift_at(&work->now, at.x, at.z) - wg_earthworks_lift_at(&work->before, at.x, at.z);
}

/* Returns whether a light is among what moves. */
static bool patch_decoration(wg_groundwork *work, touched *self, const wg_chunk *chunk)
{
    const wg_world *world = work->writer->setup->world;
    wg_rect ground = wg_block_ground(world, &self->moved);
    bool has_lights = false;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        if (batch->origin != WG_BATCH_DECORATION ||
            !wg_follows_terrain(world, batch->type.source, batch->type.kind))
            continue;
        for (const wg_placement *row = batch->rows; row < batch->rows + batch->count; row++) {
            wg_vec3 at = wg_row_position(row, chunk->at, world->chunk_size);
            int32_t steps = wg_rect_holds(&ground, at.x, at.z) ? steps_to_lift(work, chunk->at, row) : 0;
            if (steps == 0)
                continue;
            wg_ground_patch_add_row(&self->patch, world, batch, row->key, row->position[1] + steps,
                                    work->arena);
            has_lights |= batch->type.kind == WG_LIGHT;
        }
    }
    if (work->arena->failed)
        wg_fail_memory(work->error);
    return has_lights;
}

/* The least block that holds the samples of a chunk and its apron that the edit, all told, has moved. */
static wg_sample_block changed_samples(wg_groundwork *work, const touched *self)
{
    int32_t side = work->writer->setup->world->quads_per_side;
    wg_sample_block all = wg_block_of_chunk(self->at, side, -1, side + 1);
    wg_sample_block moved = wg_block_overlap(self->moved, all);
    wg_sample_block changed = no_samples;
    for (int32_t z = moved.first_z; z <= moved.last_z; z++) {
        for (int32_t x = moved.first_x; x <= moved.last_x; x++) {
            bool is_corner = (x == all.first_x || x == all.last_x) && (z == all.first_z || z == all.last_z);
            if (!is_corner &&
                wg_earthworks_sample(&work->now, x, z) != wg_earthworks_sample(&work->before, x, z))
                wg_block_widen(&changed, (wg_sample_block){x, z, x, z});
        }
    }
    return changed;
}

/* Looks at a chunk as it was. It is stored first, since a worker may be about to store it so. */
static void look_before(wg_groundwork *work, touched *self)
{
    wg_workspace *writer = work->writer;
    const wg_world *world = writer->setup->world;
    self->patch.at = self->at;
    self->patch.samples = changed_samples(work, self);
    wg_chunk chunk;
    if (wg_workspace_load(writer, self->at, WG_MAKE_DECORATION, &chunk, work->error) != WG_OK)
        return;
    if (wg_chunk_needs_storing(world, &chunk))
        wg_registry_add_chunk(writer->registry, &chunk, world->stored_rules, work->error);
    bool may_have_lights = false;
    for (size_t i = 0; i < chunk.batch_count; i++)
        may_have_lights |= chunk.batches[i].type.kind == WG_LIGHT && self->has_new_clearing;
    if (wg_workspace_hide_cleared(writer, &chunk, work->error) == WG_OK && wg_block_columns(&self->moved) > 0)
        may_have_lights |= patch_decoration(work, self, &chunk);
    if (may_have_lights)
        wg_row_lights_note(&self->lights, writer, self->at, work->arena, work->error);
}

static int32_t steps_to_lift_stored(void *context, wg_chunk_coord home, const char *source,
                                    const wg_placement *row)
{
    wg_groundwork *work = context;
    return wg_follows_terrain(work->writer->setup->world, source, WG_PROP) ? steps_to_lift(work, home, row)
                                                                           : 0;
}

static void lift_stored_rows(wg_groundwork *work, const touched *self)
{
    const wg_world *world = work->writer->setup->world;
    wg_rect ground = wg_block_ground(world, &self->moved);
    double x = self->at.x * world->chunk_size, z = self->at.z * world->chunk_size;
    wg_registry_lift_rows(
        work->writer->registry, self->at,
        &(wg_outline){ground.min_x - x, ground.min_z - z, ground.max_x - x, ground.max_z - z, 0},
        steps_to_lift_stored, work, work->error);
}

static void write_clearings(wg_groundwork *work, int64_t timer_ms)
{
    wg_registry *registry = work->writer->registry;
    for (size_t i = 0; i < work->clearings.count; i++) {
        const wg_clearing_change *change = work->clearings.items[i];
        if (change->now.rev == change->before.rev)
            continue;
        wg_registry_put_clearing(registry, &change->now, possible_owners(work, &change->now.outline),
                                 work->error);
        if (change->now.lifted) {
            wg_registry_release_timers(registry, &change->now.outline, timer_ms, work->error);
            work->released_timers = true;
        }
    }
}

/* Returns whether the chunk looks different. */
static bool look_after(wg_groundwork *work, touched *self, wg_delta_chunk *out)
{
    const wg_ground_patch *patch = &self->patch;
    if (!self->has_new_clearing && wg_ground_patch_is_empty(patch))
        return false;
    *out = (wg_delta_chunk){.at = self->at, .ground_changed = true};
    if (!self->has_new_clearing)
        wg_ground_patch_encode(patch, work->writer, work->arena, out, work->error);
    if (self->lights.noted)
        wg_row_lights_compare(&self->lights, work->writer, work->arena, out, work->error);
    return true;
}

size_t wg_groundwork_write(wg_groundwork *work, int64_t timer_ms, wg_delta_chunk *out)
{
    /* `before` is read from the registry as it is needed, so the offsets go there only after this. */
    size_t cursor = 0;
    for (touched *chunk; (chunk = wg_table_next(&work->chunks, &cursor));) {
        if (chunk->is_owner)
            look_before(work, chunk);
        if (wg_block_columns(&chunk->moved) > 0)
            lift_stored_rows(work, chunk);
    }
    cursor = 0;
    for (const touched *chunk; (chunk = wg_table_next(&work->chunks, &cursor));) {
        const wg_offsets *offsets =
            chunk->has_new_offsets ? wg_earthworks_chunk(&work->now, chunk->at) : NULL;
        if (offsets)
            wg_registry_put_offsets(work->writer->registry, offsets, work->error);
    }
    write_clearings(work, timer_ms);

    size_t count = 0;
    cursor = 0;
    for (touched *chunk; (chunk = wg_table_next(&work->chunks, &cursor));)
        count += chunk->is_owner && look_after(work, chunk, &out[count]);
    return count;
}
