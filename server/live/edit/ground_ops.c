#include "server/live/edit/ground_ops.h"

#include "proto/encoding/json.h"
#include "storage/offset_coding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A feature in the area of an op, and the offset beneath it beforehand. */
typedef struct footing {
    wg_change *change;
    int32_t lift;
} footing;

typedef WG_LIST(footing) footings;
typedef WG_LIST(const char *) id_list;

static bool is_generated_prop(const wg_feature *feature, wg_slot_id *slot)
{
    return !wg_is_piece(feature->kind) && wg_id_parse(feature->id, slot);
}

static void add_id(id_list *ids, const char *id, wg_arena *arena)
{
    const char **items = wg_arena_grow(arena, ids->items, ids->count, sizeof *items);
    if (!items)
        return;
    items[ids->count++] = wg_arena_string(arena, id);
    ids->items = items;
}

/* Lists the ids of the props that a chunk generates in a rectangle, and the edited features that stand
 * there. */
static void list_ids(wg_changeset *set, wg_chunk_coord at, const wg_rect *rect, wg_arena *arena, id_list *ids)
{
    wg_workspace *writer = set->writer;
    wg_chunk chunk;
    if (wg_workspace_load(writer, at, WG_MAKE_STORED, &chunk, set->error) != WG_OK)
        return;
    for (const wg_batch *batch = chunk.batches; batch < chunk.batches + chunk.batch_count; batch++) {
        for (size_t i = 0; i < batch->count && !wg_is_piece(batch->type.kind); i++) {
            char id[WG_ID_SIZE];
            wg_vec3 position = wg_row_position(&batch->rows[i], at, writer->setup->world->chunk_size);
            if (wg_rect_holds(rect, position.x, position.z))
                add_id(ids, wg_id_format(batch->type.source, at, batch->rows[i].key, id), arena);
        }
    }
    wg_edited_list edited;
    wg_registry_edited_within(writer->registry, at,
                              &(wg_outline){rect->min_x, rect->min_z, rect->max_x, rect->max_z, 0},
                              &writer->arena, &edited, set->error);
    for (size_t i = 0; i < edited.count; i++)
        add_id(ids, edited.items[i].feature.id, arena);
}

static int compare_footings(const void *a, const void *b)
{
    return strcmp(((const footing *)a)->change->now.feature.id, ((const footing *)b)->change->now.feature.id);
}

/* The features in a rectangle, removed or not, as the edit so far has left them; by id. Pieces that nobody
 * has edited are left out. WG_LIMIT if the edit then concerns more than `most`. */
static footings find_features(wg_changeset *set, const wg_rect *rect, size_t most, wg_arena *arena)
{
    wg_owners owners = wg_groundwork_owners(&set->ground, rect, arena);
    id_list ids = {0};
    for (size_t i = 0; i < owners.count && set->error->status == WG_OK; i++) {
        list_ids(set, owners.items[i], rect, arena, &ids);
        if (ids.count / 2 > most) /* each is listed at most twice */
            wg_check_limit("the count of features on this ground", (double)ids.count / 2, most, set->error);
    }
    if (arena->failed)
        wg_fail_memory(set->error);
    wg_id_lookup_expect(&set->lookup, ids.items, ids.count, set->error);
    size_t known = set->changes.count;
    for (size_t i = 0; i < ids.count; i++)
        wg_changeset_find_if_any(set, ids.items[i]);
    set->features_on_ground += set->changes.count - known;
    wg_check_limit("the count of features on this ground", (double)set->features_on_ground, most, set->error);

    footings found = {WG_ARRAY(arena, footing, set->changes.count), 0};
    if (!found.items || set->error->status != WG_OK) {
        wg_fail_memory(set->error);
        return (footings){0};
    }
    size_t cursor = 0;
    for (wg_change *change; (change = wg_table_next(&set->changes, &cursor));) {
        const double *position = change->now.feature.position;
        if (wg_rect_holds(rect, position[0], position[2]))
            found.items[found.count++] =
                (footing){change, wg_earthworks_lift_at(&set->ground.now, position[0], position[2])};
    }
    qsort(found.items, found.count, sizeof *found.items, compare_footings);
    return found;
}

typedef enum shift { UNTOUCHED, FLOATS, FOLLOWS } shift;

/* Notes whether the ground has moved under a feature, and tells what that means for a generated prop on the
 * terrain. `*followed` becomes what it would then be. */
static shift find_shift(wg_changeset *set, const footing *under, wg_edited *followed)
{
    wg_change *change = under->change;
    const double *position = change->now.feature.position;
    int32_t steps = wg_earthworks_lift_at(&set->ground.now, position[0], position[2]) - under->lift;
    change->ground_moved |= steps != 0;
    *followed = change->now;
    wg_slot_id slot;
    const wg_feature *feature = &change->now.feature;
    if (steps == 0 || !is_generated_prop(feature, &slot) || !wg_stands_on_terrain(slot.source, feature->kind))
        return UNTOUCHED;
    if (!wg_follows_terrain(set->writer->setup->world, slot.source, feature->kind))
        return FLOATS;
    followed->feature.position[1] += (double)steps / WG_POSITION_STEPS;
    followed->follows_generator |= followed->feature.rev == 0;
    return FOLLOWS;
}

static void settle_prop(wg_changeset *set, const footing *under, wg_props_fate fate)
{
    wg_change *change = under->change;
    wg_edited next;
    shift how = find_shift(set, under, &next);
    if (how == UNTOUCHED || (how == FLOATS && (next.removed || fate != WG_PROPS_REMOVE)))
        return;
    /* What is removed is kept on the ground too, for the day that it is restored. */
    if (next.removed) {
        wg_changeset_shift(change, next);
        return;
    }
    if (fate == WG_PROPS_STAY) {
        next = change->now;
        next.follows_generator = false;
    }
    next.removed = fate == WG_PROPS_REMOVE;
    wg_changeset_enter(set, change,
                       (wg_history_entry){.op = next.removed ? "remove" : "update", .by_sculpt = true}, next);
}

static wg_status check_chunks(wg_changeset *set, const wg_rect *rect)
{
    wg_chunk_block block = wg_chunks_under(set->writer->setup->world, rect);
    double count = (block.last.x - block.first.x + 1.0) * (block.last.z - block.first.z + 1.0);
    return wg_check_limit("the count of chunks whose ground is changed",
                          wg_max(count, (double)set->ground.chunk_count),
                          set->writer->setup->limits.sculpt_chunks, set->error);
}

/* An area as an op gives it. */
static json_t *outline_json(const wg_outline *outline)
{
    if (outline->min_x == outline->max_x && outline->min_z == outline->max_z)
        return json_pack("{s[ff] sf}", "center", outline->min_x, outline->min_z, "radius", outline->radius);
    return json_pack("{s{s[ff] s[ff]}}", "box", "min", outline->min_x, outline->min_z, "max", outline->max_x,
                     outline->max_z);
}

static const char *text_of(wg_changeset *set, json_t *json)
{
    const char *text = wg_json_finish(json, set->arena);
    if (!text)
        wg_fail_memory(set->error);
    return text;
}

static const char *brush_text(wg_changeset *set, const wg_brush *brush)
{
    json_t *json = outline_json(&brush->outline);
    json = wg_json_with(json, "mode", json_string(wg_sculpt_mode_names[brush->mode]));
    json = wg_json_with(json, "falloff", json_real(brush->falloff));
    json = wg_json_with(json, "props", json_string(wg_props_fate_names[brush->props]));
    if (brush->mode == WG_RAISE || brush->mode == WG_FLATTEN)
        json = wg_json_with(json, brush->mode == WG_RAISE ? "amount" : "height", json_real(brush->level));
    return text_of(set, json);
}

static void move_ground(wg_changeset *set, const wg_brush *brush, wg_stroke *stroke, wg_arena *scratch)
{
    const wg_setup *setup = set->writer->setup;
    wg_sample_block block = wg_brush_samples(setup->world, brush);
    wg_rect ground = wg_block_ground(setup->world, &block);
    size_t count = wg_block_columns(&block) * wg_block_rows(&block);
    set->samples_sculpted += count;
    wg_check_limit("the count of samples to sculpt", (double)set->samples_sculpted,
                   setup->limits.sculpt_samples, set->error);
    if (count == 0 || check_chunks(set, &ground) != WG_OK)
        return;
    int32_t *steps = WG_ARRAY(scratch, int32_t, count);
    if (!steps) {
        wg_fail_memory(set->error);
        return;
    }
    wg_groundwork_survey(&set->ground, &ground);
    if (wg_brush_steps(brush, set->writer, &set->ground.now, steps, set->error) != WG_OK)
        return;
    footings found = find_features(set, &ground, setup->limits.sculpt_features, scratch);
    wg_groundwork_move(&set->ground, &block, steps, stroke);
    for (size_t i = 0; i < found.count; i++)
        settle_prop(set, &found.items[i], brush->props);
    check_chunks(set, &ground);
}

const char *wg_sculpt(wg_changeset *set, const wg_brush *brush, size_t index)
{
    const char *id = wg_arena_format(set->arena, "sculpt:%" PRId64 ":%zu", set->history.rev, index);
    wg_stroke *stroke = WG_ZEROED(set->arena, wg_stroke, 1);
    if (!set->writer->setup->world->terrain.exists)
        wg_fail(set->error, WG_INVALID, "this world has no terrain to sculpt");
    if (!id || !stroke) {
        wg_fail_memory(set->error);
        return NULL;
    }
    stroke->side = set->writer->setup->world->quads_per_side;
    stroke->props_stay = brush->props == WG_PROPS_STAY;
    wg_changeset_note(
        set,
        (wg_history_entry){.op = "sculpt", .id = id, .after_text = brush_text(set, brush), .stroke = stroke});
    wg_arena scratch = {0};
    move_ground(set, brush, stroke, &scratch);
    wg_arena_free(&scratch);
    return id;
}

bool wg_player_area_holds_outline(const wg_player_area *area, const wg_outline *outline, double margin)
{
    double dx = wg_max(fabs(outline->min_x - area->x), fabs(outline->max_x - area->x));
    double dz = wg_max(fabs(outline->min_z - area->z), fabs(outline->max_z - area->z));
    return !area->bounded || sqrt(dx * dx + dz * dz) + outline->radius + margin <= area->radius;
}

static const char clearing_prefix[] = "clear:";

bool wg_is_clearing_id(const char *id)
{
    /* A rule may have this name too. */
    return strncmp(id, clearing_prefix, strlen(clearing_prefix)) == 0 && !wg_id_parse(id, &(wg_slot_id){0});
}

void wg_set_clearing(wg_changeset *set, wg_clearing_change *change, wg_history_entry entry, bool lifted)
{
    const char *text = text_of(set, outline_json(&change->now.outline));
    entry.id = change->now.id;
    entry.before_text = change->now.lifted ? NULL : text;
    entry.after_text = lifted ? NULL : text;
    wg_changeset_note(set, entry);
    wg_groundwork_set_clearing(&set->ground, change, lifted, set->history.rev);
}

const char *wg_clear(wg_changeset *set, const wg_outline *outline, size_t index)
{
    const char *id =
        wg_arena_format(set->arena, "%s%" PRId64 ":%zu", clearing_prefix, set->history.rev, index);
    wg_rect bounds = wg_outline_bounds(outline);
    if (!id)
        wg_fail_memory(set->error);
    wg_clearing_change *clearing =
        check_chunks(set, &bounds) == WG_OK ? wg_groundwork_create_clearing(&set->ground, id, outline) : NULL;
    if (!clearing)
        return NULL;
    wg_set_clearing(set, clearing, (wg_history_entry){.op = "clear"}, false);
    wg_arena scratch = {0};
    footings found = find_features(set, &bounds, set->writer->setup->limits.sculpt_features, &scratch);
    for (size_t i = 0; i < found.count; i++) {
        wg_edited next = found.items[i].change->now;
        const double *position = next.feature.position;
        if (next.removed || !is_generated_prop(&next.feature, &(wg_slot_id){0}) ||
            !wg_outline_holds(outline, position[0], position[2]))
            continue;
        next.removed = true;
        wg_changeset_set(set, found.items[i].change, "remove", next);
    }
    wg_arena_free(&scratch);
    check_chunks(set, &bounds);
    return id;
}

/* The samples that a part of a stroke has moved. */
static wg_sample_block samples_of(const wg_world *world, const wg_stroke_part *part)
{
    const wg_outline *bounds = &part->bounds;
    double size = world->sample_size;
    return (wg_sample_block){wg_round(bounds->min_x / size), wg_round(bounds->min_z / size),
                             wg_round(bounds->max_x / size), wg_round(bounds->max_z / size)};
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void move_back(wg_changeset *set, const wg_stroke_part *part, int32_t *steps)
{
    int32_t side = set->writer->setup->world->quads_per_side;
    if (wg_stroke_part_decode(part, &(wg_offsets){part->at, side, steps}, set->error) != WG_OK)
        return;
    for (int32_t i = 0; i < side * side; i++)
        steps[i] = (int32_t)(0 - (uint32_t)steps[i]);
    wg_sample_block block = wg_block_of_chunk(part->at, side, 0, side - 1);
    wg_groundwork_move(&set->ground, &block, steps, NULL);
}

void wg_undo_stroke(wg_changeset *set, const wg_stroke *stroke, const char *const *staying, size_t count)
{
    const wg_world *world = set->writer->setup->world;
    if (stroke->count == 0 || set->error->status != WG_OK)
        return;
    wg_sample_block block = samples_of(world, stroke->parts);
    for (size_t i = 1; i < stroke->count; i++)
        wg_block_widen(&block, samples_of(world, &stroke->parts[i]));
    wg_rect ground = wg_block_ground(world, &block);
    wg_groundwork_survey(&set->ground, &ground);
    wg_arena scratch = {0};
    footings found = find_features(set, &ground, SIZE_MAX, &scratch);
    int32_t *steps =
        WG_ARRAY(&scratch, int32_t, (size_t)world->quads_per_side * (size_t)world->quads_per_side);
    if (!steps)
        wg_fail_memory(set->error);
    for (size_t i = 0; steps && i < stroke->count; i++)
        move_back(set, &stroke->parts[i], steps);
    for (size_t i = 0; i < found.count; i++) {
        wg_edited next;
        if (find_shift(set, &found.items[i], &next) == FOLLOWS &&
            !(count > 0 && bsearch(&next.feature.id, staying, count, sizeof *staying, compare_texts)))
            wg_changeset_shift(found.items[i].change, next);
    }
    wg_arena_free(&scratch);
}
