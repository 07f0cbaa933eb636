/* Renewing a player's token, through the public header, against the real daemon. */
#include "tests/signing/signing.h"
#include "tests/unit/support/daemon.h"

#include <signal.h>

static wg_client *client;
static int chunks, connections;

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)user, (void)chunk;
    chunks++;
}

static void on_connection(void *user, bool connected)
{
    (void)user;
    connections += connected;
}

/* An area of radius 1 in the middle of chunk (0, 0) has one chunk, 8 has five and 12 has nine. */
static const char *token(const char *role, double radius, int64_t expires_ms)
{
    return sign_token("ann", role, expires_ms, &(wg_player_area){true, 8, 8, radius});
}

static const int64_t never_ms = INT64_C(32503680000000);

static void start(test_daemon *daemon)
{
    daemon_write(daemon, "token.key", signing_key);
    daemon_start(daemon, NULL);
    wg_client_options options = daemon_options(daemon);
    options.token = token("viewer", 1, never_ms);
    options.reconnect = options.mirror = true;
    options.on_chunk = on_chunk;
    options.on_connection = on_connection;
    chunks = connections = 0;
    client = wg_client_create(&options);
    wg_client_view view = wg_client_view_default();
    view.position[0] = view.position[2] = 8;
    assert_int_equal(wg_client_set_view(client, &view), WG_OK);
}

static int tear_down(void **state)
{
    wg_client_destroy(client);
    return daemon_tear_down(state);
}

static void expect(const char *role, double radius)
{
    assert_int_equal(status_of(wg_client_get_chunk(client, 0, 0, WG_ALL_LAYERS)), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    const wg_client_world *world = wg_client_get_world(client);
    assert_string_equal(world->role, role);
    assert_true(world->has_area && world->area[0] == 8 && world->area[1] == 8 && world->area[2] == radius);
    assert_int_equal(wg_client_chunk_at(client, 1, 0) != NULL, radius >= 8);
    assert_int_equal(wg_client_chunk_at(client, 1, 1) != NULL, radius >= 12);
}

static void a_renewal_keeps_the_connection_and_serves_the_next(void **state)
{
    start(*state);
    expect("viewer", 1);
    assert_int_equal(status_of(wg_client_renew(client, token("viewer", 12, never_ms))), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(chunks, 9);
    assert_int_equal(status_of(wg_client_renew(client, token("editor", 8, never_ms))), WG_OK);
    expect("editor", 8);
    assert_int_equal(connections, 1);
    daemon_start(*state, NULL);
    expect("editor", 8);
    assert_int_equal(connections, 2);
}

static void a_refused_renewal_leaves_the_old_token(void **state)
{
    start(*state);
    expect("viewer", 1);
    assert_int_equal(status_of(wg_client_renew(client, token("editor", 8, 1000))), WG_UNAUTHORIZED);
    assert_int_equal(status_of(wg_client_renew(client, NULL)), WG_INVALID);
    daemon_start(*state, NULL);
    expect("viewer", 1);
}

static void of_the_renewals_during_a_break_only_the_last_is_sent(void **state)
{
    start(*state);
    expect("viewer", 1);
    daemon_stop(*state);
    for (int i = 0; i < 5; i++)
        wg_call_free(wg_client_renew(client, token("viewer", 8, 1000)));
    daemon_start(*state, NULL);
    assert_int_equal(status_of(wg_client_renew(client, token("viewer", 12, never_ms))), WG_OK);
    expect("viewer", 12);
    assert_int_equal(connections, 2);
}

static void a_renewal_saves_a_client_whose_hello_is_being_refused(void **state)
{
    test_daemon *daemon = *state;
    start(daemon);
    wg_call_free(wg_client_renew(client, token("viewer", 8, 1000)));
    kill(daemon->pid, SIGSTOP);
    wg_status while_frozen = wg_client_poll(client, 50);
    kill(daemon->pid, SIGCONT);
    assert_int_equal(while_frozen, WG_OK);
    assert_int_equal(status_of(wg_client_renew(client, token("viewer", 12, never_ms))), WG_OK);
    expect("viewer", 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_renewal_keeps_the_connection_and_serves_the_next, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_refused_renewal_leaves_the_old_token, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(of_the_renewals_during_a_break_only_the_last_is_sent, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_renewal_saves_a_client_whose_hello_is_being_refused, daemon_set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
