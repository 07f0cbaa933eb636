#include "server/live/edit/edits.h"
#include "server/live/live.h"
#include "server/stored/jobs/writer.h"
#include "tests/unit/support/daemon.h"

#include <stdio.h>

/* Sends one large edit, and leaves at once. */
static wg_status edit_and_leave(wg_live *live)
{
    static wg_op ops[1000];
    for (size_t i = 0; i < WG_COUNT(ops); i++)
        ops[i] = (wg_op){WG_OP_REMOVE, {.id = "nothing"}, .if_rev = -1, .restore_after_ms = -1};
    wg_error error = {0};
    wg_session *session = wg_live_open_session(live, NULL);
    wg_editor_edit(session->editor, (wg_incoming){1, &(wg_arena){0}, &error},
                   &(wg_edit){ops, WG_COUNT(ops), .actor = "ann"});
    wg_session_close(session);
    return error.status;
}

static void run_writer(wg_live *live, wg_workspace *writer)
{
    wg_link done;
    wg_list_init(&done);
    for (wg_lanes batch; wg_lanes_take_batch(wg_live_jobs(live), 1, &batch);)
        wg_writer_run(writer, &batch, NULL, &done);
    wg_jobs_finish(&done);
}

static void connecting_again_and_again_cannot_queue_edits_without_end(void **state)
{
    char database[FOLDER_SIZE + 16];
    snprintf(database, sizeof database, "%s/world.db", ((test_daemon *)*state)->folder);
    scene *small = scene_of("%s", small_world);
    wg_setup setup = {small->world, small->generator.kernels, database, wg_limits_default()};
    wg_error error = {0};
    wg_workspace writer;
    wg_live *live;
    assert_int_equal(wg_workspace_open(&writer, &setup, WG_WRITE, &error), WG_OK);
    assert_int_equal(wg_live_open(&(wg_live_options){&writer, 1, .epoch = "1"}, &live, &error), WG_OK);
    for (int round = 0; round < 2; round++) {
        size_t taken = 0;
        while (taken < 1000 && edit_and_leave(live) == WG_OK)
            taken++;
        assert_in_range(taken, 60, 70);
        assert_int_equal(edit_and_leave(live), WG_BUSY);
        run_writer(live, &writer);
    }
    assert_int_equal(wg_live_close(live, &error), WG_OK);
    wg_workspace_close(&writer);
    scene_free(small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(connecting_again_and_again_cannot_queue_edits_without_end,
                                        daemon_set_up, daemon_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
