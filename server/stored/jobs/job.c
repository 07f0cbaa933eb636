#include "server/stored/jobs/job.h"

enum { EDITS_PER_COMMIT = 256, STORES_BESIDE_EDITS = 32 };

void wg_lanes_init(wg_lanes *lanes)
{
    for (size_t i = 0; i < WG_LANE_COUNT; i++)
        wg_list_init(&lanes->jobs[i]);
}

void wg_lanes_push(wg_lanes *lanes, wg_job *job)
{
    wg_list_push(&lanes->jobs[job->lane], &job->link);
}

static size_t take(wg_lanes *from, wg_lane lane, size_t most, wg_lanes *to)
{
    size_t count = 0;
    for (; count < most && !wg_list_empty(&from->jobs[lane]); count++)
        wg_list_push(&to->jobs[lane], from->jobs[lane].next);
    return count;
}

bool wg_lanes_take_batch(wg_lanes *lanes, size_t most_stores, wg_lanes *batch)
{
    wg_lanes_init(batch);
    size_t edits = take(lanes, WG_LANE_EDIT, EDITS_PER_COMMIT, batch);
    size_t stores = take(lanes, WG_LANE_STORE, edits > 0 ? STORES_BESIDE_EDITS : most_stores, batch);
    return edits + stores + take(lanes, WG_LANE_BETWEEN, SIZE_MAX, batch) > 0;
}

void wg_lanes_take_more_edits(wg_lanes *lanes, const wg_link *taken, wg_link *more)
{
    size_t count = 0;
    for (const wg_link *link = taken->next; link != taken; link = link->next)
        count++;
    for (wg_link *edits = &lanes->jobs[WG_LANE_EDIT]; count < EDITS_PER_COMMIT && !wg_list_empty(edits);
         count++)
        wg_list_push(more, edits->next);
}

bool wg_is_storage_failure(wg_status status)
{
    return status == WG_STORAGE || status == WG_BUSY || status == WG_NO_MEMORY || status == WG_IN_DOUBT;
}

void wg_check_room_for_chunks(wg_workspace *writer, wg_error *transaction, wg_error *refusal)
{
    size_t cap_mb = writer->setup->limits.database_mb;
    int64_t cap_bytes = (int64_t)cap_mb << 20;
    wg_registry_size size;
    if (wg_registry_measure(writer->registry, &size, transaction) == WG_OK &&
        size.database_bytes >= cap_bytes / 16 * 15)
        wg_fail(refusal, WG_LIMIT,
                "the database has %.1f MiB, too near its limit of %zu (database_mb) for more chunks",
                (double)size.database_bytes / (1 << 20), cap_mb);
}

void wg_jobs_finish(wg_link *done)
{
    for (wg_link *link; (link = wg_list_pop(done));) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        job->finish(job);
    }
}
