/* The client library across a reload of the real daemon. */
#include "tests/unit/support/daemon.h"

#include <sys/socket.h>

static const char lit_world[] = "chunk_size: 16\ncell_size: 8\nterrain: {height: 0}\n"
                                "features: {lamp: {asset: lamp, chance: 100%, light: {low_distance: 999}}}\n";
static const char wide_world[] =
    "chunk_size: 32\ncell_size: 32\nterrain: {height: 0}\n"
    "features: {torch: {asset: torch, chance: 100%, light: {low_distance: 999}}}\n";

static wg_client *client;
static struct {
    int chunks, features, lights; /* now */
    int arrivals, readies, resets, connections;
} seen;

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)user, (void)chunk;
    seen.chunks++;
    seen.arrivals++;
}

static void on_drop(void *user, int32_t cx, int32_t cz)
{
    (void)user, (void)cx, (void)cz;
    seen.chunks--;
}

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    (void)user;
    assert_non_null(wg_client_light_of(client, feature->rule, feature->asset));
    seen.features += (event == WG_FEATURE_APPEARED) - (event == WG_FEATURE_LEFT);
}

/* The viewer stands still, so a light only ever comes on or goes off. */
static void on_light(void *user, int64_t viewer, const char *id, wg_client_tier tier)
{
    (void)user, (void)viewer, (void)id;
    seen.lights += tier == WG_LIGHT_OFF ? -1 : 1;
}

static void on_ready(void *user, int64_t viewer)
{
    (void)user, (void)viewer;
    seen.readies++;
}

static void on_connection(void *user, bool connected)
{
    (void)user;
    seen.connections += connected;
}

static void on_reset(void *user, const wg_client_world *world)
{
    (void)user;
    seen.resets++;
    assert_ptr_equal(world, wg_client_get_world(client));
    assert_near(world->chunk_size, 32, 0);
    assert_true(seen.chunks == 0 && seen.features == 0 && seen.lights == 0);
    assert_null(wg_client_chunk_at(client, 0, 0));
}

/* Nine chunks of four lamps give way to four chunks of one torch. */
static void watch_a_reload(test_daemon *daemon)
{
    memset(&seen, 0, sizeof seen);
    daemon_write(daemon, "world.yaml", lit_world);
    daemon_start(daemon, NULL);
    wg_client_options options = daemon_options(daemon);
    options.reconnect = true;
    options.on_chunk = on_chunk;
    options.on_drop = on_drop;
    options.on_feature = on_feature;
    options.on_light = on_light;
    options.on_ready = on_ready;
    options.on_connection = on_connection;
    options.on_reset = on_reset;
    client = wg_client_create(&options);
    wg_client_set_view(
        client,
        &(wg_client_view){sizeof(wg_client_view), 0, {8, 0, 8}, 12, WG_ALL_LAYERS, .shadow_budget = -1});
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_true(seen.chunks == 9 && seen.features == 36 && seen.lights == 36);

    daemon_write(daemon, "world.yaml", wide_world);
    result_of(wg_client_call(client, "reload", (wg_bytes){0}));
    assert_int_equal(seen.resets, 1);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
}

static void all_leaves_under_the_old_world_and_the_view_streams_again(void **state)
{
    watch_a_reload(*state);
    assert_true(seen.chunks == 4 && seen.features == 4 && seen.lights == 4);
    assert_true(seen.readies == 2 && seen.connections == 1);
    assert_near(wg_client_chunk_at(client, -1, -1)->corner_x, -32, 0);
    assert_null(wg_client_light_of(client, "lamp", "lamp"));
}

static void a_later_break_resumes_under_the_new_epoch(void **state)
{
    watch_a_reload(*state);
    shutdown((int)wg_client_socket(client), SHUT_RDWR);
    for (int polls = 0; seen.connections < 2; polls++) {
        assert_true(polls < 3000);
        assert_int_equal(wg_client_poll(client, 10), WG_OK);
    }
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(seen.arrivals, 9 + 4);
    assert_int_equal(seen.lights, 4);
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
        cmocka_unit_test_setup_teardown(all_leaves_under_the_old_world_and_the_view_streams_again,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_later_break_resumes_under_the_new_epoch, daemon_set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
