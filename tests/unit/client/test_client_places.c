/* The spawn, `locate` and roads through the client library, against the real daemon. */
#include "tests/unit/support/daemon.h"

static wg_client *connect_to(test_daemon *daemon)
{
    daemon_write(daemon, "world.yaml",
                 "fields: {moat: \"smoothstep(8, 16, abs(z - 100))\"}\n"
                 "terrain: {height: 8, sea_level: 6, base: moat}\n"
                 "buildings: {tower: {pieces: {wall: w, window: o, door: d, floor: f, roof: r}}}\n"
                 "places: {spawn: {at: [5, 7]}, keep: {at: [5, 207], yaw: 90, building: tower}}\n"
                 "paths: {highway: {through: [spawn, keep], width: 4}}\n");
    daemon_start(daemon, NULL);
    wg_client_options options = daemon_options(daemon);
    wg_client *client = wg_client_create(&options);
    assert_int_equal(wg_client_connect(client), WG_OK);
    return client;
}

#define LOCATE(...)          \
    wg_client_locate(client, \
                     &(wg_client_locate_query){sizeof(wg_client_locate_query), .from = {5, 7}, __VA_ARGS__})

static void the_keep_is_located_from_the_spawn(void **state)
{
    wg_client *client = connect_to(*state);
    const wg_client_world *world = wg_client_get_world(client);
    assert_true(world->has_spawn && world->spawn[0] == 5 && world->spawn[1] == 8 && world->spawn[2] == 7);
    assert_int_equal(world->place_count, 2);
    const wg_result *result = result_of(LOCATE(.place = "keep", .count = 3));
    assert_true(result->found_count == 1 && result->searched == 20000);
    const wg_client_located *keep = result->found[0];
    assert_string_equal(keep->name, "keep");
    assert_true(keep->position[2] == 207 && keep->distance == 200 && keep->radius > 0 && !keep->id);
    assert_true(keep->direction[0] == 1 && keep->direction[1] == 0);
    assert_non_null(result_of(LOCATE(.structure = "tower", .count = 1))->found[0]->id);
    assert_int_equal(result_of(LOCATE(.place = "keep", .max_distance = 199, .count = 1))->found_count, 0);
    assert_int_equal(status_of(LOCATE(.place = "moon", .count = 1)), WG_NOT_FOUND);
    assert_int_equal(status_of(LOCATE(.count = 1)), WG_INVALID);
    wg_client_destroy(client);
}

static void a_road_says_where_it_is_bridged(void **state)
{
    wg_client *client = connect_to(*state);
    const wg_result *result = result_of(wg_client_paths(client, 5, 100, 100, "path"));
    size_t bridges = 0;
    for (size_t i = 0; i < result->path_count; i++) {
        const wg_client_path *road = result->paths[i];
        assert_string_equal(road->name, "highway");
        assert_true(!road->end && !road->is_tube);
        for (size_t k = 0; k < road->bridge_count; k++, bridges++)
            assert_true((road->points[3 * road->bridges[2 * k] + 2] < 100) !=
                        (road->points[3 * road->bridges[2 * k + 1] + 2] < 100));
    }
    assert_int_equal(bridges, 1);
    wg_client_destroy(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_keep_is_located_from_the_spawn, daemon_set_up, daemon_tear_down),
        cmocka_unit_test_setup_teardown(a_road_says_where_it_is_bridged, daemon_set_up, daemon_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
