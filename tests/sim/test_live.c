/* What chance would not show: how much work is done, and exactly when. These scenes are played on the
 * simulation's host, so all its checks apply to them too. */
#include "tests/sim/rest.h"

enum { PLAYERS = 3 };

static host_options options;
static host *daemon_host;
static player players[PLAYERS];
static player *const ann = &players[0], *const bob = &players[1], *const cat = &players[2];

/* Only cat may edit. */
static void open_host(size_t cache_bytes)
{
    static wg_token roster[] = {{.name = "guest", .role = WG_ROLE_VIEWER, .secret = "first"},
                                {.name = "game", .role = WG_ROLE_EDITOR, .secret = "second"}};
    static wg_tokens tokens = {.items = roster, .count = WG_COUNT(roster)};
    options.tokens = &tokens;
    options.cache_bytes = cache_bytes;
    daemon_host = host_open(&options);
    for (player *one = players; one < players + PLAYERS; one++) {
        *one = (player){"a player", daemon_host, .token = &roster[one == cat]};
        player_connect(one, false);
    }
    come_to_rest(daemon_host, players, PLAYERS);
}

static int set_up(void **state)
{
    (void)state;
    options = (host_options){wg_limits_default(), .workers = 1, .definition = definition_at(0)};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    come_to_rest(daemon_host, players, PLAYERS);
    ledger_audit(&daemon_host->ledger);
    for (size_t i = 0; i < PLAYERS; i++)
        player_free(&players[i]);
    host_close(daemon_host);
    return 0;
}

static void settle(void)
{
    run_until_still(daemon_host, players, PLAYERS);
}

static void pass_time(int64_t ms)
{
    host_pass_time(daemon_host, ms);
    settle();
}

/* The daemon reads what has been sent, and starts its jobs. None of them runs. */
static void deliver(void)
{
    for (size_t i = 0; i < PLAYERS; i++)
        line_push(&players[i].line, SIZE_MAX);
    host_turn(daemon_host);
}

static uint64_t figure(const char *name)
{
    return host_figure(daemon_host, name);
}

/* From the middle of a chunk, a radius of 1 sees one chunk and 12 sees nine. */
static void look(player *self, double x, double radius)
{
    player_view(self, 0, (viewer){.position = {x, 0, 8}, .radius = radius}, POSITION | RADIUS);
}

static void one_job_serves_all_who_wait(void **state)
{
    (void)state;
    open_host(0);
    look(ann, 8, 1);
    look(bob, 8, 1);
    player_get_chunk(cat, (wg_chunk_coord){0, 0}, WG_ALL_LAYERS);
    settle();
    assert_true(ann->readies == 1 && bob->readies == 1 && figure("chunks_sent") == 3);
    assert_true(figure("chunks_generated") == 1 && figure("chunks_loaded") == 0);
}

static void a_job_that_nobody_wants_is_dropped(void **state)
{
    (void)state;
    open_host(1 << 20);
    look(ann, 8, 12);
    look(bob, 200, 1);
    deliver();
    player_disconnect(ann);
    deliver();
    settle();
    assert_true(figure("chunks_cancelled") == 9 && figure("chunks_generated") == 1 && bob->readies == 1);
}

static void a_small_view_does_not_wait_behind_a_large_one(void **state)
{
    (void)state;
    open_host(1 << 20);
    look(ann, -200, 200);
    deliver();
    look(bob, 408, 12);
    for (int rounds = 0; bob->readies == 0; rounds++) {
        assert_true(rounds < 1000);
        take_round(daemon_host, players, PLAYERS);
    }
    /* Sixteen jobs go out at a time: those that were out already, and two rounds shared with the small view.
     */
    assert_in_range(ann->chunks, 16, 3 * 16);
}

static void chunks_wait_for_a_slow_reader(void **state)
{
    (void)state;
    options.limits.unsent_bytes = 16 << 10;
    open_host(1 << 20);
    look(bob, 8, 100);
    settle();
    look(ann, 8, 100);
    ann->stalled_steps = 1;
    settle();
    assert_in_range(figure("chunks_sent") - bob->chunks, 1, bob->chunks / 10);
    ann->stalled_steps = 0;
    settle();
    assert_true(ann->chunks == bob->chunks && figure("slow_readers_dropped") == 0);
}

static void new_chunks_come_at_the_allowed_rate_and_stored_ones_are_free(void **state)
{
    (void)state;
    options.limits.new_chunks = 50;
    open_host(0);
    look(ann, 8, 150);
    /* Jobs are charged as they finish, so the sixteen that are out may overdraw. */
    for (int seconds = 0; seconds < 3; seconds++) {
        pass_time(seconds ? 1000 : 0);
        assert_in_range(ann->chunks, 100 + 50 * seconds, 100 + 50 * seconds + 16);
    }
    look(cat, 8, 150);
    settle();
    look(bob, 8, 150);
    settle();
    assert_true(cat->readies == 1 && bob->readies == 1 && bob->chunks > 250);
}

static void new_chunks_wait_a_moment_to_share_a_commit(void **state)
{
    (void)state;
    open_host(64 << 20);
    look(ann, 8, 20);
    settle();
    look(ann, 60, 20);
    pass_time(99);
    assert_true(ann->readies == 2 && figure("chunks_pending") == ann->chunks);
    pass_time(1);
    assert_true(figure("chunks_pending") == 0);
    /* A flood does not wait. */
    look(bob, 8, 200);
    settle();
    assert_true(bob->chunks > 400 && figure("chunks_pending") < 256);
}

static void a_timer_restores_on_time_even_across_a_restart(void **state)
{
    (void)state;
    open_host(1 << 20);
    edit_op removal = op_of(WG_OP_REMOVE, name_of("post:0:0:0"));
    removal.restore_after_ms = 5000;
    player_edit(cat, (edit){{removal}, .count = 1});
    settle();
    host_stop(daemon_host);
    settle();
    pass_time(4999);
    assert_true(daemon_host->starts == 2 && figure("rev") == 1);
    pass_time(1);
    assert_true(figure("rev") == 2);
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE(one_job_serves_all_who_wait),
        SCENE(a_job_that_nobody_wants_is_dropped),
        SCENE(a_small_view_does_not_wait_behind_a_large_one),
        SCENE(chunks_wait_for_a_slow_reader),
        SCENE(new_chunks_come_at_the_allowed_rate_and_stored_ones_are_free),
        SCENE(new_chunks_wait_a_moment_to_share_a_commit),
        SCENE(a_timer_restores_on_time_even_across_a_restart),
    };
    host_enter_folder();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    host_leave_folder();
    return failed;
}
