#include "server/live/verify.h"

#include "proto/json.h"
#include "server/live/lineage.h"

#include <string.h>

static bool is_readable(const wg_feature *feature, wg_arena *arena)
{
    const char *names[] = {feature->id, feature->rule, feature->asset};
    const char *states[] = {feature->state, feature->private_state};
    bool readable = isfinite(feature->scale);
    for (size_t i = 0; i < 4; i++)
        readable &= isfinite(feature->rotation[i]) && isfinite(feature->position[i % 3]);
    for (size_t i = 0; i < WG_COUNT(names); i++)
        readable &= !names[i] || wg_utf8_valid(names[i], strlen(names[i]));
    for (size_t i = 0; i < WG_COUNT(states); i++)
        readable &= !states[i] || wg_json_parse(states[i], strlen(states[i]), 0, arena, NULL);
    return readable;
}

static void verify_chunk(wg_worker *worker, wg_chunk_coord at, wg_arena *scratch, wg_verify_report *report,
                         wg_error *error)
{
    wg_rule_set today = worker->setup->world->stored_rules;
    wg_chunk stored = {.at = at};
    wg_chunk fresh;
    wg_arena_reset(&worker->arena);
    if (wg_registry_get_chunk(worker->registry, true, &worker->arena, &stored, error) != WG_OK)
        return;
    report->chunks++;
    if (stored.rules_run.digest != today.digest || strcmp(stored.rules_run.names, today.names) != 0) {
        report->older++;
    } else if (wg_generate_afresh(worker->setup, at, scratch, &fresh, error) == WG_OK &&
               wg_difference_add(&report->difference, &stored, &fresh)) {
        if (report->differing++ == 0)
            report->first_differing = at;
    }
    wg_worker_overlay(worker, &stored, error);
    for (size_t i = 0; i < stored.feature_count; i++)
        if (!is_readable(&stored.features[i], &worker->arena) && !worker->arena.failed)
            wg_fail(error, WG_STORAGE, "the database is damaged: \"%s\" cannot be read",
                    stored.features[i].id);
    if (worker->arena.failed)
        wg_fail_memory(error);
}

wg_status wg_verify(wg_worker *worker, wg_verify_report *report, wg_error *error)
{
    *report = (wg_verify_report){0};
    wg_arena list = {0};
    wg_arena scratch = {0};
    wg_chunk_coord *chunks;
    size_t count;
    wg_registry_begin(worker->registry, error);
    wg_registry_check(worker->registry, error);
    wg_lineage_check(worker, error);
    wg_registry_list_chunks(worker->registry, &list, &chunks, &count, error);
    for (size_t i = 0; i < count && error->status == WG_OK; i++)
        verify_chunk(worker, chunks[i], &scratch, report, error);
    if (report->difference.arena.failed)
        wg_fail_memory(error);
    wg_arena_free(&scratch);
    wg_arena_free(&list);
    return wg_registry_end(worker->registry, error);
}
