#include "server/stored/jobs/store_job.h"

#include <stdlib.h>
#include <string.h>

static void run(wg_job *job, wg_workspace *writer)
{
    wg_registry_add_chunk(writer->registry, &((wg_store_job *)job)->chunk, writer->setup->world->stored_rules,
                          &job->error);
}

static void warm(wg_job *job, wg_workspace *writer)
{
    wg_registry_expect_chunk(writer->registry, ((wg_store_job *)job)->chunk.at);
}

wg_store_job *wg_store_job_make(const wg_world *world, const wg_chunk *chunk, wg_error *error)
{
    if (error->status != WG_OK || !wg_chunk_needs_storing(world, chunk))
        return NULL;
    size_t batch_count = 0;
    size_t row_count = 0;
    size_t text_size = 0;
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        batch_count += batch->origin == WG_BATCH_NEW;
        row_count += batch->origin == WG_BATCH_NEW ? batch->count : 0;
        text_size += batch->origin == WG_BATCH_NEW ? strlen(batch->type.source) + 1 : 0;
    }
    wg_store_job *store =
        malloc(sizeof *store + batch_count * sizeof(wg_batch) + row_count * sizeof(wg_placement) + text_size);
    if (!store) {
        wg_fail_memory(error);
        return NULL;
    }
    wg_batch *batches = (wg_batch *)(store + 1);
    wg_placement *rows = (wg_placement *)(batches + batch_count);
    char *text = (char *)(rows + row_count);
    *store = (wg_store_job){.job = {.lane = WG_LANE_STORE, .run = run, .warm = warm},
                            .chunk = {.at = chunk->at, .batches = batches, .batch_count = batch_count},
                            .features = row_count};
    /* A new batch's rule and asset are the world's, but a prefab's sources are made with the chunk. */
    for (const wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        if (batch->origin != WG_BATCH_NEW)
            continue;
        *batches = *batch;
        size_t size = strlen(batch->type.source) + 1;
        batches->type.source = memcpy(text, batch->type.source, size);
        text += size;
        (batches++)->rows = memcpy(rows, batch->rows, batch->count * sizeof *rows);
        rows += batch->count;
    }
    return store;
}
