#include "server/stored/jobs/writer.h"

#include "server/stored/jobs/follower.h"

enum { SMALL_CAP_MB = 8192 };

static void run_inside(wg_workspace *writer, wg_link *jobs, wg_error *transaction)
{
    /* Under a small cap one batch can outgrow the edits' share, so room is checked for each chunk. */
    bool small_cap = writer->setup->limits.database_mb < SMALL_CAP_MB;
    wg_error refusal = {0};
    WG_LIST_EACH (link, jobs) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        if (job->lane == WG_LANE_STORE && (small_cap || link == jobs->next))
            wg_check_room_for_chunks(writer, transaction, &refusal);
        if (transaction->status != WG_OK)
            return;
        if (refusal.status == WG_OK)
            job->run(job, writer);
        else
            job->error = refusal;
        if (wg_is_storage_failure(job->error.status))
            *transaction = job->error;
    }
}

static void fail_all(wg_link *jobs, const wg_error *error)
{
    WG_LIST_EACH (link, jobs)
        WG_OWNER(link, wg_job, link)->error = *error;
}

static void warm_all(wg_workspace *writer, wg_link *jobs)
{
    WG_LIST_EACH (link, jobs) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        if (job->warm)
            job->warm(job, writer);
    }
}

/* Most of a commit's time goes in waiting for other daemons, so the edits that have come meanwhile join it.
 */
static void take_latecomers(wg_workspace *writer, wg_link *edits, const wg_edit_source *source,
                            wg_error *error)
{
    if (!source || error->status != WG_OK)
        return;
    wg_link late;
    wg_list_init(&late);
    source->take(source->context, edits, &late);
    warm_all(writer, &late);
    wg_registry_read_expected(writer->registry, error);
    wg_list_splice(edits, &late);
}

static void run_transaction(wg_workspace *writer, wg_link *edits, wg_link *stores,
                            const wg_edit_source *source)
{
    warm_all(writer, edits);
    warm_all(writer, stores);
    wg_error transaction = {0};
    wg_follower *follower = writer->follower;
    wg_registry_begin(writer->registry, &transaction);
    if (follower) {
        take_latecomers(writer, edits, source, &transaction);
        wg_follower_catch_up(follower, &transaction);
    }
    run_inside(writer, edits, &transaction);
    run_inside(writer, stores, &transaction);
    if (follower)
        wg_follower_end(follower, &transaction);
    else
        wg_registry_end(writer->registry, &transaction);
    if (transaction.status == WG_OK)
        return;
    /* Even an edit that was refused gets this error: it may have lost to one that has just
     * been rolled back. */
    fail_all(edits, &transaction);
    fail_all(stores, &transaction);
}

/* News of other daemons' edits goes back before the jobs that have seen them. */
static void hand_back(wg_workspace *writer, wg_link *jobs, wg_link *done)
{
    if (writer->follower)
        wg_follower_take_news(writer->follower, done);
    wg_list_splice(done, jobs);
}

void wg_writer_run(wg_workspace *writer, wg_lanes *batch, const wg_edit_source *source, wg_link *done)
{
    wg_link *edits = &batch->jobs[WG_LANE_EDIT];
    wg_link *stores = &batch->jobs[WG_LANE_STORE];
    if (writer->follower)
        wg_follower_start_batch(writer->follower);
    if (!wg_list_empty(edits) || !wg_list_empty(stores))
        run_transaction(writer, edits, stores, source);
    hand_back(writer, edits, done);
    hand_back(writer, stores, done);
    WG_LIST_EACH (link, &batch->jobs[WG_LANE_BETWEEN]) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        job->run(job, writer);
    }
    hand_back(writer, &batch->jobs[WG_LANE_BETWEEN], done);
}
