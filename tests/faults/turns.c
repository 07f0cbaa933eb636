#include "tests/faults/turns.h"

#include "server/stored/jobs/writer.h"

#include <stdio.h>

static wg_world *load(void *world, char epoch[WG_EPOCH_SIZE], wg_problems *problems)
{
    (void)problems;
    snprintf(epoch, WG_EPOCH_SIZE, "later");
    return world;
}

static void unload(void *context, wg_world *world)
{
    (void)context, (void)world;
}

wg_reloader *reloader_to(wg_live *live, const wg_world *world)
{
    return wg_reloader_new(live, &(wg_world_source){"world.yaml", load, unload, (void *)world, NULL, 0});
}

bool take_turn(wg_live *live, wg_reloader *reloader, wg_workspace *reader, wg_workspace *writer)
{
    wg_live_step(live);
    if (wg_reloader_step(reloader)) {
        wg_reloader_load(reloader);
        wg_reloader_loaded(reloader);
    }
    wg_lanes *lanes = wg_live_jobs(live), batch;
    wg_link done;
    wg_list_init(&done);
    wg_workspace_set_setup(reader, wg_live_setup(live));
    wg_list_splice(&lanes->jobs[WG_LANE_WORKER], &lanes->jobs[WG_LANE_BULK]);
    for (wg_link *link; (link = wg_list_pop(&lanes->jobs[WG_LANE_WORKER]));) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        job->run(job, reader);
        wg_list_push(&done, link);
    }
    bool writes = !wg_list_empty(&lanes->jobs[WG_LANE_EDIT]) || !wg_list_empty(&lanes->jobs[WG_LANE_STORE]) ||
                  !wg_reloader_idle(reloader);
    if (wg_lanes_take_batch(lanes, SIZE_MAX, &batch))
        wg_writer_run(writer, &batch, NULL, &done);
    wg_jobs_finish(&done);
    return writes;
}

wg_buffer take_all_output(wg_channel *channel)
{
    wg_slice all = {0}, slice = {0};
    for (wg_slice *next = &all; next == &all || wg_channel_has_output(channel); next = &slice) {
        wg_channel_take_output(channel, next);
        wg_channel_sent(channel);
        wg_buffer_join(&all.bytes, &slice.bytes);
        wg_buffer_clear(&slice.bytes);
    }
    wg_buffer_free(&slice.bytes);
    return all.bytes;
}
