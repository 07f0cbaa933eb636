#include "server/stored/verify.h"

#include "proto/encoding/json.h"
#include "server/stored/origin/stored_definition.h"
#include "server/stored/reading/earthworks.h"

#include <string.h>

enum { CHUNKS_AT_ONCE = 1024 };

static bool is_readable(const wg_feature *feature, wg_arena *arena)
{
    const char *names[] = {feature->id, feature->rule, feature->asset};
    const char *states[] = {feature->state, feature->private_state};
    bool readable = isfinite(feature->scale);
    for (size_t i = 0; i < 4; i++)
        readable &= isfinite(feature->rotation[i]) && isfinite(feature->position[i % 3]);
    for (size_t i = 0; i < WG_COUNT(names); i++)
        readable &= !names[i] || wg_utf8_valid(names[i], strlen(names[i]));
    for (size_t i = 0; i < WG_COUNT(states); i++) {
        const json_t *state = states[i] ? wg_json_parse(states[i], strlen(states[i]), 0, arena, NULL) : NULL;
        readable &= !states[i] || state;
        wg_json_release(state);
    }
    return readable;
}

static void verify_chunk(wg_workspace *workspace, wg_chunk_coord at, wg_rule_set today, wg_arena *scratch,
                         wg_verify_report *report, wg_error *error)
{
    wg_chunk stored = {.at = at};
    wg_chunk fresh;
    wg_arena_reset(&workspace->arena);
    if (wg_registry_get_chunk(workspace->registry, true, &workspace->arena, &stored, error) != WG_OK)
        return;
    report->chunks++;
    if (stored.rules_run.digest != today.digest || strcmp(stored.rules_run.names, today.names) != 0) {
        report->older++;
    } else if (wg_generate_afresh(workspace, at, scratch, &fresh, error) == WG_OK &&
               wg_difference_add(&report->difference, &stored, &fresh)) {
        if (report->differing++ == 0)
            report->first_differing = at;
    }
    wg_workspace_overlay(workspace, &stored, error);
    for (size_t i = 0; i < stored.feature_count; i++)
        if (!is_readable(&stored.features[i], &workspace->arena) && !workspace->arena.failed)
            wg_fail(error, WG_STORAGE, "the database is damaged: \"%s\" cannot be read",
                    stored.features[i].id);
    if (workspace->arena.failed)
        wg_fail_memory(error);
}

/* Reading them is the check. */
static void verify_offsets(wg_workspace *workspace, wg_arena *arena, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    wg_rect everywhere = wg_rect_grown((wg_rect){0}, WG_WORLD_EXTENT);
    size_t side = (size_t)world->quads_per_side;
    int32_t *steps = WG_ARRAY(arena, int32_t, side * side);
    wg_chunk_coord *chunks;
    size_t count;
    if (!steps)
        wg_fail_memory(error);
    wg_registry_list_sculpted(workspace->registry, wg_chunks_under(world, &everywhere), arena, &chunks,
                              &count, error);
    for (size_t i = 0; i < count; i++)
        wg_registry_get_offsets(workspace->registry, &(wg_offsets){chunks[i], (int32_t)side, steps}, error);
}

wg_status wg_verify(wg_workspace *workspace, wg_verify_report *report, wg_error *error)
{
    *report = (wg_verify_report){0};
    wg_arena list = {0};
    wg_arena scratch = {0};
    wg_chunk_list chunks;
    wg_registry_begin(workspace->registry, error);
    wg_registry_check(workspace->registry, error);
    wg_stored_definition_check(workspace, error);
    wg_rule_set today = workspace->setup->world->stored_rules;
    today.digest ^= wg_stored_definition_missing_digest(workspace, error);
    for (int64_t after = 0; wg_registry_list_chunks(workspace->registry, after, CHUNKS_AT_ONCE, &list,
                                                    &chunks, error) == WG_OK &&
                            chunks.count > 0;
         wg_arena_reset(&list)) {
        for (size_t i = 0; i < chunks.count && error->status == WG_OK; i++)
            verify_chunk(workspace, chunks.items[i].at, today, &scratch, report, error);
        after = chunks.items[chunks.count - 1].number;
    }
    verify_offsets(workspace, &list, error);
    if (report->difference.arena.failed)
        wg_fail_memory(error);
    wg_arena_free(&scratch);
    wg_arena_free(&list);
    return wg_registry_end(workspace->registry, error);
}
