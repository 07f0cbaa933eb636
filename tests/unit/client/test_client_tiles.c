/* Tiles in the client library, from the real daemon. */
#include "tests/unit/support/daemon.h"

#include <stdio.h>
#include <sys/socket.h>

/* A mast stands in the middle of every chunk. */
static const char masts[] = "chunk_size: 16\ncell_size: 16\nsample_size: 8\nterrain: {height: 0}\n"
                            "features: {mast: {asset: mast, chance: 100%, jitter: 0, visibility: far}}\n";

static wg_client *client;
static struct {
    int arrivals, drops, connections;
} seen;

static void on_tile(void *user, const wg_client_tile *tile)
{
    (void)user;
    assert_ptr_equal(tile, wg_client_tile_at(client, tile->level, tile->tx, tile->tz));
    seen.arrivals++;
}

static void on_drop_tile(void *user, int32_t level, int32_t tx, int32_t tz)
{
    (void)user;
    assert_null(wg_client_tile_at(client, level, tx, tz));
    seen.drops++;
}

static void on_connection(void *user, bool connected)
{
    (void)user;
    seen.connections += connected;
}

static void look(int64_t viewer, double x, double far_radius, double horizon)
{
    wg_client_view view = wg_client_view_default();
    view.viewer = viewer;
    view.position[0] = x;
    view.radius = 20;
    view.far_radius = far_radius;
    view.horizon = horizon;
    assert_int_equal(wg_client_set_view(client, &view), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, viewer), WG_OK);
}

static void start(test_daemon *daemon, const char *limit)
{
    memset(&seen, 0, sizeof seen);
    daemon_write(daemon, "world.yaml", masts);
    daemon_start(daemon, limit);
    wg_client_options options = daemon_options(daemon);
    options.reconnect = options.mirror = options.compress = true;
    options.on_tile = on_tile;
    options.on_drop_tile = on_drop_tile;
    options.on_connection = on_connection;
    client = wg_client_create(&options);
    look(0, 0, 100, 1000);
}

/* Whether the tile over a chunk has its mast, which must stand where it does in the chunk. */
static bool shows_mast(int32_t cx, int32_t cz)
{
    const wg_client_tile *tile = wg_client_tile_over(client, cx, cz);
    assert_non_null(tile);
    for (size_t i = 0; i < tile->batch_count; i++) {
        const wg_client_batch *batch = tile->batches[i];
        if (batch->cx != cx || batch->cz != cz)
            continue;
        assert_near(tile->corner_x + batch->positions[0], 16 * cx + 8, 0);
        assert_near(tile->corner_z + batch->positions[2], 16 * cz + 8, 0);
        return true;
    }
    return false;
}

static void wait_for_connection(int count)
{
    for (int polls = 0; seen.connections < count; polls++) {
        assert_true(polls < 3000);
        assert_int_equal(wg_client_poll(client, 10), WG_OK);
    }
}

static void tiles_cover_the_horizon_until_it_is_taken_away(void **state)
{
    start(*state, NULL);
    assert_true(shows_mast(5, -3));
    assert_false(shows_mast(50, -3));
    assert_true(wg_client_tile_over(client, 50, -3)->level > wg_client_tile_over(client, 5, -3)->level);
    assert_int_equal(wg_client_tile_over(client, 50, -3)->ground->columns, 3);
    assert_null(wg_client_tile_over(client, 500, 0));
    assert_null(wg_client_tile_over(client, INT32_MIN, INT32_MAX));
    assert_int_equal(wg_client_chunk_at(client, -1, 0)->batches[0]->cx, -1);
    look(0, 0, 0, 0);
    assert_true(seen.arrivals > 50 && seen.drops == seen.arrivals);
}

/* The claims need several requests. */
static void a_break_brings_only_the_tile_that_has_changed(void **state)
{
    start(*state, "request_bytes=1024");
    look(7, 3000, 60, 200);
    int arrivals = seen.arrivals;
    const wg_client_batch *batch = wg_client_tile_over(client, 5, -3)->batches[0];
    int32_t cx = batch->cx, cz = batch->cz;
    char id[64];
    snprintf(id, sizeof id, "%s%u", batch->prefix, batch->keys[0]);
    wg_client_op op = wg_client_op_default(WG_REMOVE, id);
    result_of(wg_client_edit(client, &op, 1, NULL, NULL));
    shutdown((int)wg_client_socket(client), SHUT_RDWR);
    wait_for_connection(2);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, 7), WG_OK);
    for (int polls = 0; shows_mast(cx, cz); polls++) {
        assert_true(polls < 3000);
        assert_int_equal(wg_client_poll(client, 10), WG_OK);
    }
    /* A busy daemon may stream between those requests, and so send a few that a later one claims. */
    assert_in_range(seen.arrivals - arrivals, 1, arrivals / 2);
    assert_true(shows_mast(190, 0));
}

static void a_restart_brings_all_again_and_a_refusal_drops_them(void **state)
{
    start(*state, NULL);
    int count = seen.arrivals;
    daemon_start(*state, NULL);
    wait_for_connection(2);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_true(seen.arrivals == 2 * count && seen.drops == 0);
    result_of(wg_client_call(client, "reload", (wg_bytes){0}));
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_true(seen.arrivals == 3 * count && seen.drops == count);

    daemon_start(*state, "horizon=500");
    for (int polls = 0; wg_client_poll(client, 10) != WG_LIMIT; polls++)
        assert_true(polls < 3000);
    assert_int_equal(seen.drops, 2 * count);
}

static int tear_down(void **state)
{
    wg_client_destroy(client);
    client = NULL;
    return daemon_tear_down(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(tiles_cover_the_horizon_until_it_is_taken_away, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_break_brings_only_the_tile_that_has_changed, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_restart_brings_all_again_and_a_refusal_drops_them, daemon_set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
