#include "server/stored/apply/stranded_edits.h"

#include "server/stored/reading/sculpted_ground.h"

#include <stdlib.h>
#include <string.h>

enum { REVIEWED_AT_ONCE = 64, NOTED_AT_ONCE = 512 };

/* In metres: the ground may move this much under a feature unnoticed. */
static const double ground_tolerance = 0.01;

static void review(wg_stranded_edits *pass, wg_workspace *workspace, const wg_edited *edited, wg_error *error)
{
    const wg_feature *feature = &edited->feature;
    uint64_t key = wg_hash_text(0, feature->id);
    wg_table_remove(&pass->stranded, key);
    if (edited->removed || edited->follows_generator)
        return;
    const wg_keeping *keeping = pass->chunks->keeping;
    double ground = pass->chunks->ground_changed && !wg_keeping_keeps(keeping, edited->chunk)
                        ? wg_workspace_ground(workspace, feature->position, error)
                        : edited->ground;
    bool lost_ground =
        isnan(ground) != isnan(edited->ground) || fabs(ground - edited->ground) > ground_tolerance;
    wg_slot_id slot;
    bool is_kept = wg_id_parse(feature->id, &slot) && wg_keeping_keeps(keeping, slot.home);
    bool lost_rule =
        feature->rule && !is_kept &&
        (!WG_FIND(workspace->setup->world->placers, feature->rule) ||
         wg_chunk_pass_unplaces(pass->chunks, workspace, feature->id, feature->rev > pass->first_rev, error));
    if (!lost_ground && !lost_rule)
        return;
    wg_arena *arena = &pass->report->arena;
    wg_stranded stranded = {wg_arena_string(arena, feature->id),
                            feature->rev,
                            wg_arena_string(arena, lost_rule ? feature->rule : NULL),
                            lost_ground,
                            edited->ground,
                            ground};
    void *kept = wg_arena_copy(arena, &stranded, 1, sizeof stranded);
    if (arena->failed || !wg_table_put(&pass->stranded, key, kept))
        wg_fail_memory(error);
}

bool wg_stranded_edits_step(wg_stranded_edits *pass, wg_workspace *workspace, wg_error *error)
{
    wg_edited_list page;
    wg_arena_reset(&pass->page);
    wg_registry_edited_after(workspace->registry, &pass->cursor, REVIEWED_AT_ONCE, &pass->page, &page, error);
    for (size_t i = 0; i < page.count && error->status == WG_OK; i++)
        review(pass, workspace, &page.items[i], error);
    return page.count == 0 || error->status != WG_OK;
}

static int compare_stranded(const void *a, const void *b)
{
    return strcmp(((const wg_stranded *)a)->id, ((const wg_stranded *)b)->id);
}

void wg_stranded_edits_end(wg_stranded_edits *pass, wg_workspace *workspace, wg_error *error)
{
    wg_apply_report *report = pass->report;
    int64_t count;
    report->stranded = WG_ARRAY(&report->arena, wg_stranded, pass->stranded.count);
    if (!report->stranded)
        wg_fail_memory(error);
    if (wg_registry_count_all_edited(workspace->registry, &count, error) != WG_OK || !report->stranded)
        return;
    report->edits = (uint64_t)count;
    size_t cursor = 0;
    for (const wg_stranded *stranded; (stranded = wg_table_next(&pass->stranded, &cursor));)
        report->stranded[report->stranded_count++] = *stranded;
    qsort(report->stranded, report->stranded_count, sizeof *report->stranded, compare_stranded);
}

bool wg_stranded_edits_note_ground(wg_stranded_edits *pass, wg_workspace *writer, wg_error *error)
{
    const wg_apply_report *report = pass->report;
    for (size_t i = 0; i < NOTED_AT_ONCE && pass->noted < report->stranded_count; i++) {
        const wg_stranded *stranded = &report->stranded[pass->noted++];
        if (stranded->lost_ground)
            wg_registry_set_edited_ground(writer->registry, stranded->id, stranded->rev, stranded->new_ground,
                                          error);
    }
    return pass->noted == report->stranded_count;
}

void wg_stranded_edits_free(wg_stranded_edits *pass)
{
    wg_table_free(&pass->stranded);
    wg_arena_free(&pass->page);
}
