#include "server/stored/apply.h"

#include "proto/base/table.h"
#include "server/stored/sculpted_ground.h"
#include "server/stored/stored_definition.h"

#include <stdio.h>

enum { EDITS_AT_ONCE = 1024, GROUND_CHANGES_NAMED = 50 };

/* In metres: the ground may move this much under a feature unnoticed. */
static const double ground_tolerance = 0.01;

typedef struct applying {
    const wg_apply_options *options;
    wg_workspace *workspace;
    const wg_world *world;
    wg_apply_report *report;
    wg_error *error;
    wg_arena scratch;
    const wg_chunk_coord *chunks;
    size_t chunk_count;
    wg_table unplaced; /* by the hash of their id: edited features whose slot is no longer generated */
} applying;

static void note_progress(applying *a, size_t done)
{
    if (a->options->on_progress && !a->options->on_progress(done, a->chunk_count, a->options->context))
        wg_fail(a->error, WG_CONFLICT, "interrupted; nothing has been changed");
}

/* Notes an edited feature whose slot has become empty. */
static void check_slot(applying *a, const char *id, const wg_chunk *before, const wg_chunk *after)
{
    double size = a->world->chunk_size;
    char own_id[WG_ID_SIZE];
    wg_slot_id slot;
    wg_feature feature;
    if (wg_id_parse(id, &slot) && wg_chunk_same(slot.home, before->at) &&
        wg_chunk_find(before, size, &slot, own_id, &feature) &&
        !wg_chunk_find(after, size, &slot, own_id, &feature) &&
        !wg_table_put(&a->unplaced, wg_hash_text(0, id), a))
        wg_fail_memory(a->error);
}

static void redo_chunk(applying *a, wg_chunk_coord at)
{
    wg_workspace *workspace = a->workspace;
    wg_chunk before = {.at = at};
    wg_chunk after;
    wg_arena_reset(&workspace->arena);
    wg_registry_get_chunk(workspace->registry, true, &workspace->arena, &before, a->error);
    if (wg_generate_afresh(workspace, at, &a->scratch, &after, a->error) != WG_OK)
        return;
    if (!a->options->dry_run)
        wg_registry_replace_chunk(workspace->registry, &after, a->world->stored_rules, a->error);
    wg_edited_list edited = {0};
    if (before.rev > 0)
        wg_registry_edited_around(workspace->registry, at, &workspace->arena, &edited, a->error);
    for (size_t i = 0; i < edited.count; i++)
        check_slot(a, edited.items[i].feature.id, &before, &after);
    after.rev = before.rev;
    wg_workspace_overlay(workspace, &before, a->error);
    wg_workspace_overlay(workspace, &after, a->error);
    wg_difference_add(&a->report->difference, &before, &after);
    a->report->chunks++;
}

/* Stores the chunks of the new size that cover one of the old. `made` marks those that are done. */
static void cover_chunk(applying *a, wg_chunk_coord old, double old_size, wg_table *made)
{
    double size = a->world->chunk_size;
    wg_chunk_coord first = wg_chunk_at(old.x * old_size, old.z * old_size, size);
    wg_chunk_coord last = wg_chunk_at((old.x + 1) * old_size - 0.5, (old.z + 1) * old_size - 0.5, size);
    for (wg_chunk_coord at = first; at.z <= last.z; at.z++) {
        for (at.x = first.x; at.x <= last.x; at.x++) {
            wg_chunk chunk;
            if (!wg_chunk_in_world(at, size) || wg_table_get(made, wg_chunk_key(at)))
                continue;
            if (!wg_table_put(made, wg_chunk_key(at), made))
                wg_fail_memory(a->error);
            if (wg_generate_afresh(a->workspace, at, &a->scratch, &chunk, a->error) != WG_OK)
                return;
            if (!a->options->dry_run)
                wg_registry_add_chunk(a->workspace->registry, &chunk, a->world->stored_rules, a->error);
            wg_difference_add(&a->report->difference, &(wg_chunk){0}, &chunk);
            a->report->chunks++;
        }
    }
}

/* With a new chunk size no old chunk has a twin: all their features go, and the same area
 * is generated anew. */
static void regrid(applying *a, double old_size)
{
    for (size_t i = 0; i < a->chunk_count; i++) {
        wg_chunk before = {.at = a->chunks[i]};
        wg_arena_reset(&a->scratch);
        if (wg_registry_get_chunk(a->workspace->registry, true, &a->scratch, &before, a->error) != WG_OK)
            return;
        wg_difference_add(&a->report->difference, &before, &(wg_chunk){0});
    }
    if (!a->options->dry_run)
        wg_registry_remove_chunks(a->workspace->registry, a->error);
    wg_table made = {0};
    for (size_t i = 0; i < a->chunk_count && a->error->status == WG_OK; i++) {
        cover_chunk(a, a->chunks[i], old_size, &made);
        note_progress(a, i + 1);
    }
    wg_table_free(&made);
}

static void review_edit(applying *a, wg_edited edited)
{
    wg_apply_report *report = a->report;
    const wg_feature *feature = &edited.feature;
    report->edits++;
    if (edited.removed)
        return;
    double ground = wg_workspace_ground(a->workspace, feature->position, a->error);
    bool lost_ground =
        isnan(ground) != isnan(edited.ground) || fabs(ground - edited.ground) > ground_tolerance;
    bool lost_rule = feature->rule && (!WG_FIND(a->world->placers, feature->rule) ||
                                       wg_table_get(&a->unplaced, wg_hash_text(0, feature->id)));
    if (!lost_ground && !lost_rule)
        return;

    wg_stranded *list = wg_arena_grow(&report->arena, report->stranded, report->stranded_count, sizeof *list);
    if (!list)
        return;
    report->stranded = list;
    list[report->stranded_count++] =
        (wg_stranded){wg_arena_string(&report->arena, feature->id),
                      wg_arena_string(&report->arena, lost_rule ? feature->rule : NULL), lost_ground,
                      edited.ground, ground};
    edited.ground = ground;
    if (lost_ground && !a->options->dry_run)
        wg_registry_put_edited(a->workspace->registry, &edited, a->error);
}

static void review_edits(applying *a)
{
    char last_id[WG_ID_SIZE] = "";
    wg_edited_list page;
    do {
        wg_arena_reset(&a->scratch);
        wg_registry_edited_after(a->workspace->registry, last_id, EDITS_AT_ONCE, &a->scratch, &page,
                                 a->error);
        for (size_t i = 0; i < page.count; i++)
            review_edit(a, page.items[i]);
        if (page.count > 0)
            snprintf(last_id, sizeof last_id, "%s", page.items[page.count - 1].feature.id);
    } while (page.count == EDITS_AT_ONCE);
}

static void check_can_apply(applying *a, const wg_definition *stored)
{
    wg_stored_definition_check_sizes(a->workspace, stored, a->error);
    if (stored->generator > WG_GENERATOR_VERSION)
        wg_fail(a->error, WG_STORAGE,
                "the world was made by generator version %d, and this worldgen has version %d",
                stored->generator, WG_GENERATOR_VERSION);
}

static void apply_all(applying *a)
{
    wg_registry *registry = a->workspace->registry;
    wg_definition stored;
    wg_chunk_coord *chunks;
    wg_stored_definition_read(registry, &a->report->arena, &stored, a->error);
    wg_registry_list_chunks(registry, &a->report->arena, &chunks, &a->chunk_count, a->error);
    a->chunks = chunks;
    check_can_apply(a, &stored);
    if (a->error->status != WG_OK)
        return;
    if (stored.generator != 0)
        wg_stored_definition_compare(a->world, &stored, GROUND_CHANGES_NAMED, &a->report->ground_changes);

    if (stored.chunk_size != a->world->chunk_size) {
        regrid(a, stored.chunk_size);
    } else {
        for (size_t i = 0; i < a->chunk_count && a->error->status == WG_OK; i++) {
            redo_chunk(a, a->chunks[i]);
            note_progress(a, i + 1);
        }
    }
    review_edits(a);
    if (a->report->arena.failed || a->report->difference.arena.failed || a->report->ground_changes.failed)
        wg_fail_memory(a->error);
    if (a->options->dry_run)
        return;
    wg_registry_sweep(registry, a->error);
    wg_stored_definition_record(a->workspace, a->error);
}

wg_status wg_apply(const wg_apply_options *options, wg_apply_report *report, wg_error *error)
{
    *report = (wg_apply_report){0};
    applying a = {.options = options,
                  .workspace = options->workspace,
                  .world = options->workspace->setup->world,
                  .report = report,
                  .error = error};
    if (wg_registry_begin(a.workspace->registry, error) == WG_OK)
        apply_all(&a);
    wg_table_free(&a.unplaced);
    wg_arena_free(&a.scratch);
    return wg_registry_end(a.workspace->registry, error);
}

json_t *wg_apply_report_json(const wg_apply_report *report)
{
    json_t *rules = json_object();
    json_t *lost_rule = json_array();
    json_t *lost_ground = json_array();
    for (const wg_rule_difference *rule = report->difference.rules;
         rule < report->difference.rules + report->difference.count; rule++)
        rules = wg_json_with(rules, rule->rule,
                             json_pack("{sI sI sI}", "added", (json_int_t)rule->added, "moved",
                                       (json_int_t)rule->moved, "removed", (json_int_t)rule->removed));
    for (const wg_stranded *edit = report->stranded; edit < report->stranded + report->stranded_count;
         edit++) {
        if (edit->lost_rule)
            lost_rule = wg_json_with(lost_rule, NULL, json_string(edit->id));
        if (edit->lost_ground)
            lost_ground = wg_json_with(lost_ground, NULL, json_string(edit->id));
    }
    return json_pack("{sb sI so sI so so}", "ground_changed", report->ground_changes.size > 0, "chunks",
                     (json_int_t)report->chunks, "rules", rules, "edits", (json_int_t)report->edits,
                     "lost_rule", lost_rule, "lost_ground", lost_ground);
}

void wg_apply_report_free(wg_apply_report *report)
{
    wg_buffer_free(&report->ground_changes);
    wg_arena_free(&report->difference.arena);
    wg_arena_free(&report->arena);
}
