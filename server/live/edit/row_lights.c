#include "server/live/edit/row_lights.h"

#include <stdlib.h>
#include <string.h>

typedef struct noting {
    wg_row_lights *lights;
    wg_arena *arena;
} noting;

static void note_light(void *context, const wg_feature *feature, const wg_batch *batch)
{
    noting *self = context;
    wg_row_lights *lights = self->lights;
    if (!batch || feature->kind != WG_LIGHT)
        return;
    wg_feature copy = *feature;
    wg_feature *items = wg_arena_grow(self->arena, lights->items, lights->count, sizeof copy);
    if (!items || !wg_feature_keep(&copy, self->arena))
        return;
    items[lights->count++] = copy;
    lights->items = items;
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const wg_feature *)a)->id, ((const wg_feature *)b)->id);
}

void wg_row_lights_note(wg_row_lights *lights, wg_workspace *workspace, wg_chunk_coord at, wg_arena *arena,
                        wg_error *error)
{
    wg_chunk chunk;
    lights->noted = true;
    if (wg_workspace_view(workspace, at, WG_MAKE_DECORATION, &chunk, error) != WG_OK)
        return;
    wg_chunk_each_feature(&chunk, workspace->setup->world->chunk_size, note_light, &(noting){lights, arena});
    if (arena->failed)
        wg_fail_memory(error);
    if (lights->count > 1)
        qsort(lights->items, lights->count, sizeof *lights->items, compare_ids);
}

void wg_row_lights_compare(const wg_row_lights *before, wg_workspace *workspace, wg_arena *arena,
                           wg_delta_chunk *chunk, wg_error *error)
{
    wg_row_lights after = {0};
    wg_row_lights_note(&after, workspace, chunk->at, arena, error);
    wg_feature_change *changes = WG_ARRAY(arena, wg_feature_change, before->count + after.count);
    if (!changes) {
        wg_fail_memory(error);
        return;
    }
    chunk->row_lights = changes;
    for (size_t b = 0, a = 0; b < before->count || a < after.count;) {
        int order = b == before->count ? 1
                    : a == after.count ? -1
                                       : compare_ids(&before->items[b], &after.items[a]);
        const wg_feature *was = order <= 0 ? &before->items[b++] : NULL;
        const wg_feature *is = order >= 0 ? &after.items[a++] : NULL;
        if (!was || !is || was->position[1] != is->position[1])
            changes[chunk->row_light_count++] = (wg_feature_change){
                .at = chunk->at, .upsert = is != NULL, .feature = is ? is : was, .moves_light = true};
    }
}
