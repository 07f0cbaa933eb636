#include "server/stored/apply/chunk_pass.h"

#include <string.h>

/* A step looks at so many, and ends early once it has generated a few. */
enum { LISTED_AT_ONCE = 64, GENERATED_AT_ONCE = 8 };

static bool loses_slot(const char *id, double chunk_size, const wg_chunk *before, const wg_chunk *after)
{
    char own_id[WG_ID_SIZE];
    wg_slot_id slot;
    wg_feature feature;
    return wg_id_parse(id, &slot) && wg_chunk_same(slot.home, before->at) &&
           wg_chunk_find(before, chunk_size, &slot, own_id, &feature) &&
           !wg_chunk_find(after, chunk_size, &slot, own_id, &feature);
}

static wg_status load_both(wg_chunk_pass *pass, wg_workspace *workspace, wg_chunk_coord at, wg_chunk *before,
                           wg_chunk *after, wg_error *error)
{
    *before = (wg_chunk){.at = at};
    wg_arena_reset(&workspace->arena);
    wg_registry_get_chunk(workspace->registry, true, &workspace->arena, before, error);
    wg_generate_afresh(workspace, at, &pass->scratch, after, error);
    after->rev = before->rev;
    return error->status;
}

static bool same_batches(const wg_chunk *a, const wg_chunk *b)
{
    bool same = a->batch_count == b->batch_count;
    for (size_t i = 0; same && i < a->batch_count; i++) {
        const wg_batch *one = &a->batches[i];
        const wg_batch *other = &b->batches[i];
        same = wg_batch_type_compare(&one->type, &other->type) == 0 && one->count == other->count &&
               memcmp(one->rows, other->rows, one->count * sizeof *one->rows) == 0;
    }
    return same;
}

/* The daemon may yet add features of the old definition to such a chunk, so it cannot be left as it is. */
static bool is_incomplete(const wg_chunk_pass *pass, const wg_listed_chunk *chunk)
{
    return pass->served && wg_rules_pending(pass->served, chunk->rules_run.names);
}

static bool is_unaffected(const wg_chunk_pass *pass, const wg_world *world, const wg_listed_chunk *chunk)
{
    return pass->served && !pass->ground_changed && chunk->rules_run.digest == world->stored_rules.digest &&
           strcmp(chunk->rules_run.names, world->stored_rules.names) == 0 && !is_incomplete(pass, chunk);
}

static void redo_chunk(wg_chunk_pass *pass, wg_workspace *workspace, const wg_listed_chunk *chunk,
                       wg_error *error)
{
    wg_chunk before, after;
    pass->report->chunks++;
    if (load_both(pass, workspace, chunk->at, &before, &after, error) != WG_OK ||
        (same_batches(&before, &after) && !is_incomplete(pass, chunk)))
        return;
    pass->report->chunks_changed++;
    if (!pass->dry_run) {
        wg_registry_retire_chunk(workspace->registry, chunk->number, error);
        wg_registry_prepare_chunk(workspace->registry, &after, error);
    }
    wg_edited_list edited = {0};
    if (before.rev > 0)
        wg_registry_edited_around(workspace->registry, chunk->at, &workspace->arena, &edited, error);
    for (const wg_edited *item = edited.items; item < edited.items + edited.count; item++)
        if (loses_slot(item->feature.id, pass->old_chunk_size, &before, &after) &&
            !wg_table_put(&pass->unplaced, wg_hash_text(0, item->feature.id), pass))
            wg_fail_memory(error);
    wg_workspace_overlay(workspace, &before, error);
    wg_workspace_overlay(workspace, &after, error);
    wg_difference_add(&pass->report->difference, &before, &after);
}

/* Prepares a chunk of the new size, unless that has been done. */
static void cover(wg_chunk_pass *pass, wg_workspace *workspace, wg_chunk_coord at, wg_error *error)
{
    wg_chunk chunk;
    if (!wg_chunk_in_world(at, workspace->setup->world->chunk_size) ||
        wg_table_get(&pass->covered, wg_chunk_key(at)))
        return;
    if (!wg_table_put(&pass->covered, wg_chunk_key(at), pass))
        wg_fail_memory(error);
    if (wg_generate_afresh(workspace, at, &pass->scratch, &chunk, error) != WG_OK)
        return;
    if (!pass->dry_run)
        wg_registry_prepare_chunk(workspace->registry, &chunk, error);
    wg_difference_add(&pass->report->difference, &(wg_chunk){0}, &chunk);
    pass->report->chunks++;
    pass->report->chunks_changed++;
}

/* With a new chunk size no old chunk has a twin: all its features go, and the same area is generated anew. */
static void regrid_chunk(wg_chunk_pass *pass, wg_workspace *workspace, const wg_listed_chunk *chunk,
                         wg_error *error)
{
    wg_chunk before = {.at = chunk->at};
    wg_arena_reset(&pass->scratch);
    if (wg_registry_get_chunk(workspace->registry, true, &pass->scratch, &before, error) != WG_OK)
        return;
    wg_difference_add(&pass->report->difference, &before, &(wg_chunk){0});
    if (!pass->dry_run)
        wg_registry_retire_chunk(workspace->registry, chunk->number, error);
    double old_size = pass->old_chunk_size;
    double size = workspace->setup->world->chunk_size;
    wg_chunk_coord old = chunk->at;
    wg_chunk_coord first = wg_chunk_at(old.x * old_size, old.z * old_size, size);
    wg_chunk_coord last = wg_chunk_at((old.x + 1) * old_size - 0.5, (old.z + 1) * old_size - 0.5, size);
    for (wg_chunk_coord at = first; at.z <= last.z; at.z++)
        for (at.x = first.x; at.x <= last.x && error->status == WG_OK; at.x++)
            cover(pass, workspace, at, error);
}

bool wg_chunk_pass_step(wg_chunk_pass *pass, wg_workspace *workspace, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    uint64_t enough = pass->report->chunks + GENERATED_AT_ONCE;
    wg_chunk_list list;
    wg_arena_reset(&pass->list);
    /* After a step that has ended early, most of a long list would be read for nothing. */
    wg_registry_list_chunks(workspace->registry, pass->last,
                            pass->generating ? GENERATED_AT_ONCE : LISTED_AT_ONCE, &pass->list, &list, error);
    for (const wg_listed_chunk *chunk = list.items;
         chunk < list.items + list.count && pass->report->chunks < enough && error->status == WG_OK;
         chunk++) {
        if (pass->old_chunk_size != world->chunk_size)
            regrid_chunk(pass, workspace, chunk, error);
        else if (!is_unaffected(pass, world, chunk))
            redo_chunk(pass, workspace, chunk, error);
        pass->last = chunk->number;
        pass->seen++;
    }
    pass->generating = pass->report->chunks >= enough;
    return list.count == 0 || error->status != WG_OK;
}

bool wg_chunk_pass_unplaces(wg_chunk_pass *pass, wg_workspace *workspace, const char *id, bool look_again,
                            wg_error *error)
{
    wg_slot_id slot;
    wg_chunk before, after;
    if (!look_again)
        return wg_table_get(&pass->unplaced, wg_hash_text(0, id));
    return pass->report->chunks_changed > 0 && wg_id_parse(id, &slot) &&
           load_both(pass, workspace, slot.home, &before, &after, error) == WG_OK &&
           loses_slot(id, pass->old_chunk_size, &before, &after);
}

void wg_chunk_pass_free(wg_chunk_pass *pass)
{
    wg_table_free(&pass->covered);
    wg_table_free(&pass->unplaced);
    wg_arena_free(&pass->list);
    wg_arena_free(&pass->scratch);
}
