/* The client library, through its public header, against the real daemon and against mocks. */
#include "tests/unit/support/daemon.h"
#include "tests/unit/support/wire.h"

#include <arpa/inet.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#define TEXT_BYTES(text) ((wg_bytes){text, sizeof(text) - 1})

static wg_client *client;
static struct {
    int chunks, drops, deltas, readies, connections, breaks, events[3];
    bool meddle; /* on_ready tries to wait */
} seen;

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)user, (void)chunk;
    seen.chunks++;
}

static void on_drop(void *user, int32_t cx, int32_t cz)
{
    (void)user;
    assert_null(wg_client_chunk_at(client, cx, cz));
    seen.drops++;
}

static void on_delta(void *user, const wg_client_delta *delta)
{
    (void)user, (void)delta;
    seen.deltas++;
}

static void on_ready(void *user, int64_t viewer)
{
    (void)user;
    seen.readies++;
    if (!seen.meddle)
        return;
    assert_int_equal(wg_client_poll(client, 0), WG_INVALID);
    assert_int_equal(wg_client_wait_ready(client, viewer), WG_INVALID);
    assert_int_equal(status_of(wg_client_call(client, "ping", (wg_bytes){0})), WG_INVALID);
}

static void on_connection(void *user, bool connected)
{
    (void)user;
    ++*(connected ? &seen.connections : &seen.breaks);
}

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    (void)user;
    seen.events[event] += strcmp(feature->asset, "tuft") != 0;
}

static void create(wg_client_options options, bool reconnect)
{
    options.reconnect = reconnect;
    options.on_chunk = on_chunk;
    options.on_drop = on_drop;
    options.on_delta = on_delta;
    options.on_ready = on_ready;
    options.on_connection = on_connection;
    options.on_feature = on_feature;
    memset(&seen, 0, sizeof seen);
    wg_client_destroy(client);
    client = wg_client_create(&options);
}

static void start(test_daemon *daemon, const char *limit, bool reconnect)
{
    daemon_start(daemon, limit);
    create(daemon_options(daemon), reconnect);
    assert_int_equal(wg_client_connect(client), WG_OK);
}

/* From the middle of chunk (cx, 0), a radius of 1 sees one chunk, 8 sees five and 12 sees nine. */
static void look(int64_t viewer, int32_t cx, double radius, unsigned layers)
{
    wg_client_view view = {sizeof view, viewer, {cx * 16 + 8, 0, 8}, radius, layers, .shadow_budget = -1};
    assert_int_equal(wg_client_set_view(client, &view), WG_OK);
}

static void see(int64_t viewer, int32_t cx, double radius, unsigned layers)
{
    look(viewer, cx, radius, layers);
    assert_int_equal(wg_client_wait_ready(client, viewer), WG_OK);
}

static void ping(void)
{
    result_of(wg_client_call(client, "ping", (wg_bytes){0}));
}

static void cut(void)
{
    shutdown((int)wg_client_socket(client), SHUT_RDWR);
    for (int breaks = seen.breaks, polls = 0; seen.breaks == breaks; polls++) {
        assert_true(polls < 1000);
        assert_int_equal(wg_client_poll(client, 10), WG_OK);
    }
}

static wg_call *add_at(wg_client *editor, double x, double z)
{
    wg_client_op op = wg_client_op_default(WG_ADD, NULL);
    op.asset = "crate";
    op.position = (double[]){x, 0, z};
    op.state = TEXT_BYTES("\x81\xa2hp\x07");
    op.private_state = TEXT_BYTES("\x81\xa3pin\x09");
    return wg_client_edit(editor, &op, 1, "ann", NULL);
}

static wg_call *find_crates(void)
{
    wg_client_search search = wg_client_search_default();
    search.radius = 100;
    search.asset = "crate";
    return wg_client_find(client, &search);
}

static void a_view_made_before_connecting_streams_its_chunks(void **state)
{
    daemon_start(*state, NULL);
    wg_client_options options = daemon_options(*state);
    options.timeout_ms = INT_MAX;
    create(options, false);
    look(0, -3, 12, WG_ALL_LAYERS);
    assert_null(wg_client_get_world(client));
    assert_int_equal(wg_client_connect(client), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(seen.chunks, 9);
    assert_int_equal(seen.readies, 1);
    assert_int_equal(seen.events[WG_FEATURE_APPEARED], 36);
    assert_string_equal(wg_client_get_world(client)->biome_names[0], "default");
    const wg_client_chunk *chunk = wg_client_chunk_at(client, -4, -1);
    assert_true(chunk->corner_x == -64 && chunk->corner_z == -16 && chunk->ground->columns == 5);
    assert_int_equal(wg_client_unview(client, 0), WG_OK);
    ping();
    assert_int_equal(seen.drops, 9);
    assert_int_equal(seen.events[WG_FEATURE_LEFT], 36);
}

static void a_refused_view_is_reported_once_and_the_one_before_stays(void **state)
{
    start(*state, NULL, true);
    see(0, 0, 8, WG_ALL_LAYERS);
    look(0, 50, 9000, WG_ALL_LAYERS);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_LIMIT);
    assert_contains(wg_client_error(client), "radius 9000 is over the limit of 1024");
    assert_int_equal(wg_client_poll(client, 0), WG_OK);
    cut();
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_true(seen.chunks == 5 && seen.drops == 0);
}

static void a_viewer_does_not_fall_back_to_a_view_from_before_its_unview(void **state)
{
    start(*state, NULL, true);
    look(0, 0, 8, WG_ALL_LAYERS);
    wg_client_unview(client, 0);
    look(0, 0, 9000, WG_ALL_LAYERS);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_LIMIT);
    cut();
    ping();
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_null(wg_client_chunk_at(client, 0, 0));
}

static void queries_fill_their_results(void **state)
{
    start(*state, NULL, false);
    const wg_client_chunk *chunk = result_of(wg_client_get_chunk(client, 2, -1, WG_LAYER_BIOMES))->chunk;
    assert_true(chunk->cx == 2 && chunk->cz == -1 && chunk->layers == WG_LAYER_BIOMES);
    assert_null(chunk->ground->heights);
    const wg_client_ground *ground = result_of(wg_client_biome_map(client, 0, 0, 3, 2, 1, true))->ground;
    assert_true(ground->columns == 3 && ground->rows == 2 && ground->heights[5] == 0);
    assert_true(ground->biome_weights[20] == 255 && ground->packed[20] == 255.0F / 256);
    const wg_result *result = result_of(wg_client_sample_points(client, (double[]){1, 2, -3, 4}, 2));
    assert_true(result->sample_count == 2 && result->samples[1]->normal[1] == 1);
    assert_string_equal(result->samples[1]->biomes[0], "default");
    wg_client_search search = {sizeof search, {5, 0, 4}, 20, .rule = "post", .limit = 1};
    result = result_of(wg_client_find(client, &search));
    assert_true(result->more && result->feature_count == 1 && result->features[0]->position[0] == 4);
    result = result_of(wg_client_call(client, "ping", (wg_bytes){0}));
    assert_string_equal(json_of_bytes(result->raw.data, result->raw.size), "{}");
}

static void edits_are_seen_by_get_and_undone_by_revert(void **state)
{
    start(*state, NULL, false);
    char id[64];
    snprintf(id, sizeof id, "%s", result_of(add_at(client, 1, 2))->ids[0]);
    const wg_client_feature *crate = result_of(wg_client_get(client, (const char *[]){id}, 1))->features[0];
    assert_true(!crate->rule && crate->position[2] == 2 && crate->rev == 1);
    assert_string_equal(json_of_bytes(crate->state.data, crate->state.size), "{'hp':7}");
    assert_string_equal(json_of_bytes(crate->private_state.data, crate->private_state.size), "{'pin':9}");
    wg_client_op op = wg_client_op_default(WG_REMOVE, id);
    op.if_rev = 0;
    assert_int_equal(status_of(wg_client_edit(client, &op, 1, "bob", NULL)), WG_CONFLICT);
    op.if_rev = 1;
    assert_int_equal(result_of(wg_client_edit(client, &op, 1, "bob", NULL))->rev, 2);
    assert_string_equal(result_of(wg_client_revert(client, "ann", 0, true))->conflicts[0]->actor, "bob");
    assert_string_equal(result_of(wg_client_revert(client, "bob", 0, false))->ids[0], id);
    assert_int_equal(result_of(find_crates())->feature_count, 1);
}

static void a_failed_call_leaves_the_connection_usable(void **state)
{
    start(*state, NULL, false);
    assert_int_equal(status_of(wg_client_call(client, "dance", (wg_bytes){0})), WG_UNKNOWN_METHOD);
    assert_int_equal(status_of(wg_client_call(client, "ping", TEXT_BYTES("\x81\x01"))), WG_INVALID);
    assert_int_equal(status_of(wg_client_call(client, "ping", TEXT_BYTES("\x80\x80"))), WG_INVALID);
    assert_int_equal(status_of(add_at(client, NAN, 0)), WG_INVALID);
    assert_int_equal(status_of(wg_client_biome_map(client, 0, 0, 600, 600, 1, false)), WG_LIMIT);
    assert_int_equal(status_of(NULL), WG_NO_MEMORY);
    ping();
}

static void a_request_over_the_size_limit_fails_alone(void **state)
{
    static const double points[2 << 18];
    daemon_start(*state, NULL);
    create(daemon_options(*state), false);
    /* Once before it has connected, and once after. */
    for (int i = 0; i < 2; i++)
        assert_int_equal(status_of(wg_client_sample_points(client, points, 1 << 18)), WG_LIMIT);
    result_of(find_crates());
}

static void a_call_freed_early_is_still_made(void **state)
{
    start(*state, NULL, false);
    wg_call_free(add_at(client, 0, 0));
    assert_int_equal(result_of(add_at(client, 0, 0))->rev, 2);
}

static void destroying_fails_the_calls_under_way(void **state)
{
    start(*state, NULL, true);
    look(0, 0, 100, WG_ALL_LAYERS);
    wg_call_free(find_crates());
    wg_call *call = find_crates();
    assert_false(wg_call_done(call));
    wg_client_destroy(client);
    client = NULL;
    assert_true(wg_call_done(call));
    assert_null(wg_call_result(call));
    assert_contains(wg_call_error(call), "destroyed");
    assert_int_equal(status_of(call), WG_NETWORK);
}

static void waiting_inside_a_callback_is_refused_and_loses_no_refusal(void **state)
{
    start(*state, NULL, false);
    see(0, 0, 1, WG_ALL_LAYERS);
    seen.meddle = true;
    look(0, 0, 9000, WG_ALL_LAYERS);
    ping();
    assert_int_equal(seen.readies, 2);
    assert_int_equal(wg_client_poll(client, 0), WG_LIMIT);
    assert_contains(wg_client_error(client), "radius");
}

static void tokens_give_roles_and_a_wrong_one_ends_the_client(void **state)
{
    daemon_write(*state, "tokens", "eve viewer 0123456789abcdef0123456789abcdef\n");
    daemon_start(*state, NULL);
    wg_client_options options = daemon_options(*state);
    options.token = "0123456789abcdef0123456789abcdef";
    create(options, true);
    assert_int_equal(status_of(add_at(client, 0, 0)), WG_UNAUTHORIZED);
    assert_string_equal(wg_client_get_world(client)->role, "viewer");
    options.token = "wrong";
    create(options, true);
    assert_int_equal(wg_client_connect(client), WG_UNAUTHORIZED);
    assert_int_equal(wg_client_poll(client, 0), WG_UNAUTHORIZED);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_UNAUTHORIZED);
    assert_int_equal(status_of(find_crates()), WG_UNAUTHORIZED);
}

/* What ends a client whose peer sends `answer`, and hangs up if the client takes that for a hello. */
static wg_status meet_mock(wg_bytes answer, int timeout_ms)
{
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&at, sizeof at), 0);
    assert_int_equal(listen(listener, 1), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&at, &(socklen_t){sizeof at}), 0);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(at.sin_port));
    create((wg_client_options){sizeof(wg_client_options), address, .timeout_ms = timeout_ms}, false);
    wg_client_poll(client, 0);
    assert_int_equal(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 30000), 1);
    int peer = accept(listener, NULL, NULL);
    send(peer, answer.data, answer.size, MSG_NOSIGNAL);
    wg_status status = wg_client_connect(client);
    shutdown(peer, SHUT_WR);
    for (int polls = 0; status == WG_OK && polls < 300; polls++)
        status = wg_client_poll(client, 100);
    close(peer);
    close(listener);
    assert_contains(wg_client_error(client), address);
    return status;
}

static void a_peer_that_is_not_worldgen_is_told_apart(void **state)
{
    (void)state;
    const wg_bytes answers[] = {TEXT_BYTES("HTTP/1.1 400 Bad Request\r\n\r\n"),
                                TEXT_BYTES("\xc1"),
                                TEXT_BYTES("\xdd\xff\xff\xff\xff"),
                                TEXT_BYTES("\x94\x01\x00\xc0\x80"),
                                TEXT_BYTES("\x94\x01\x00\x05\xc0"),
                                TEXT_BYTES("\x90")};
    for (size_t i = 0; i < WG_COUNT(answers); i++)
        assert_int_equal(meet_mock(answers[i], 30000), WG_PROTOCOL);
    assert_int_equal(meet_mock(TEXT_BYTES("\x94\x01"), 100), WG_TIMEOUT);
}

static wg_status after_hello(const char *message)
{
    wg_buffer bytes = {0};
    wg_error error;
    const char *hello = "[1, 0, null, {'epoch': 'e', 'role': 'admin', 'chunk_size': 1, 'cell_size': 1, "
                        "'sample_size': 1, 'keep_margin': 1, 'terrain': true, 'biomes': [], 'later': 1, "
                        "'limits': {'request_bytes': 1000, 'request_depth': 16}}]";
    wg_pack_object(&bytes, value_of_json(hello, &error).object);
    wg_pack_object(&bytes, value_of_json(message, &error).object);
    wg_status status = meet_mock((wg_bytes){bytes.data, bytes.size}, 30000);
    wg_buffer_free(&bytes);
    return status;
}

static void news_is_ignored_and_malformed_messages_reach_no_callback(void **state)
{
    (void)state;
    assert_int_equal(after_hello("[2, 'weather', [{}]]"), WG_NETWORK);
    assert_int_equal(after_hello("[1, 99, null, {}]"), WG_NETWORK);
    assert_int_equal(after_hello("[2, 'chunk', [{'cx': 0, 'cz': 0, 'rev': 0, 'later': 1}]]"), WG_NETWORK);
    assert_int_equal(seen.chunks, 1);
    const char *malformed[] = {
        "[2, 'chunk', []]",
        "[2, 'chunk', [{'cx': 0, 'cz': 0, 'rev': 0, 'heights': 'short'}]]",
        "[2, 'chunk', [{'cx': 0, 'cz': 0, 'rev': 0, 'biome_ids': 'without weights.'}]]",
        "[2, 'chunk', [{'cx': 0, 'cz': 0, 'rev': 0, 'batches': [{'keys': 'four'}]}]]",
        "[2, 'chunk', [{'cx': 0, 'cz': 0, 'rev': 0, 'heights': 'sixteen bytes...', 'flow': 'no water'}]]",
        "[2, 'chunk', [{'cx': 0, 'cz': 0, 'rev': 0, 'water': 'without heights.', 'flow': 'eastward'}]]",
        "[2, 'delta', [{'rev': 1, 'chunks': [{'cx': 0, 'cz': 0, 'upsert': [7]}]}]]",
        "[2, 'drop', [{'chunks': [[0]]}]]",
    };
    for (size_t i = 0; i < WG_COUNT(malformed); i++) {
        assert_int_equal(after_hello(malformed[i]), WG_PROTOCOL);
        assert_int_equal(seen.chunks + seen.deltas + seen.drops, 0);
    }
}

static void without_reconnect_a_break_ends_the_client(void **state)
{
    start(*state, NULL, false);
    daemon_stop(*state);
    assert_int_equal(status_of(find_crates()), WG_NETWORK);
    assert_int_equal(wg_client_poll(client, 0), WG_NETWORK);
    assert_int_equal(seen.breaks, 1);
}

static void resuming_keeps_chunks_whose_layers_are_no_one_viewers(void **state)
{
    start(*state, NULL, true);
    see(0, 0, 12, WG_LAYER_TERRAIN);
    see(1, 0, 8, WG_LAYER_FEATURES);
    cut();
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, 1), WG_OK);
    assert_int_equal(seen.chunks, 9 + 5);
}

static void resuming_works_in_a_world_without_terrain(void **state)
{
    daemon_write(*state, "world.yaml", "format: 1\nseed: 1\nchunk_size: 16\n");
    start(*state, NULL, true);
    see(0, 0, 12, WG_ALL_LAYERS);
    see(1, 9, 1, WG_LAYER_TERRAIN);
    cut();
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(wg_client_wait_ready(client, 1), WG_OK);
    assert_int_equal(seen.chunks, 9 + 1);
}

static void more_claims_than_fit_a_request_are_split(void **state)
{
    start(*state, "request_bytes=512", true);
    see(0, 1000, 120, WG_ALL_LAYERS);
    assert_true(seen.chunks * 6 > 512);
    cut();
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_true(seen.breaks == 1 && seen.drops == 0);
}

static void a_new_epoch_resends_every_chunk_and_reports_no_feature(void **state)
{
    start(*state, NULL, true);
    see(0, 0, 12, WG_ALL_LAYERS);
    cut();
    daemon_start(*state, NULL);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(seen.chunks, 9 + 9);
    assert_int_equal(seen.events[WG_FEATURE_APPEARED], 36);
    assert_int_equal(seen.events[WG_FEATURE_CHANGED] + seen.events[WG_FEATURE_LEFT], 0);
}

static void a_view_refused_on_resuming_falls_back_without_another_break(void **state)
{
    start(*state, NULL, true);
    see(0, 0, 8, WG_ALL_LAYERS);
    cut();
    look(0, 0, 9000, WG_ALL_LAYERS);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_LIMIT);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    assert_int_equal(seen.chunks - seen.drops, 5);
    result_of(add_at(client, 1, 1));
    assert_int_equal(wg_client_chunk_at(client, 0, 0)->feature_count, 1);
    assert_int_equal(seen.breaks, 1);
}

static void a_viewer_that_a_restarted_daemon_refuses_leaves_no_chunks_behind(void **state)
{
    start(*state, NULL, true);
    see(0, 0, 12, WG_ALL_LAYERS);
    see(1, 0, 1, WG_ALL_LAYERS);
    cut();
    daemon_start(*state, "radius=10");
    int refusals = 0;
    for (int64_t viewer = 0; viewer < 2; viewer++)
        while (wg_client_wait_ready(client, viewer) != WG_OK)
            assert_true(++refusals <= 2);
    assert_true(refusals > 0 && seen.breaks == 1);
    assert_int_equal(seen.events[WG_FEATURE_APPEARED] - seen.events[WG_FEATURE_LEFT], 4);
    assert_non_null(wg_client_chunk_at(client, 0, 0));
}

static void an_edit_whose_reply_is_lost_is_applied_once(void **state)
{
    start(*state, NULL, true);
    wg_call *edit = add_at(client, 1, 1);
    struct pollfd reply = {.fd = (int)wg_client_socket(client), .events = POLLIN};
    assert_int_equal(poll(&reply, 1, 30000), 1);
    assert_true(recv(reply.fd, (char[256]){0}, 256, 0) > 0);
    daemon_start(*state, NULL);
    wg_call *unrepeatable = wg_client_call(client, "ping", (wg_bytes){0});
    assert_int_equal(result_of(edit)->rev, 1);
    assert_int_equal(status_of(unrepeatable), WG_NETWORK);
    assert_int_equal(result_of(find_crates())->feature_count, 1);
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
        cmocka_unit_test_setup_teardown(a_view_made_before_connecting_streams_its_chunks, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_refused_view_is_reported_once_and_the_one_before_stays,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_viewer_does_not_fall_back_to_a_view_from_before_its_unview,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(queries_fill_their_results, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(edits_are_seen_by_get_and_undone_by_revert, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_failed_call_leaves_the_connection_usable, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_request_over_the_size_limit_fails_alone, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_call_freed_early_is_still_made, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(destroying_fails_the_calls_under_way, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(waiting_inside_a_callback_is_refused_and_loses_no_refusal,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(tokens_give_roles_and_a_wrong_one_ends_the_client, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_peer_that_is_not_worldgen_is_told_apart, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(news_is_ignored_and_malformed_messages_reach_no_callback,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(without_reconnect_a_break_ends_the_client, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(resuming_keeps_chunks_whose_layers_are_no_one_viewers, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(resuming_works_in_a_world_without_terrain, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(more_claims_than_fit_a_request_are_split, daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_new_epoch_resends_every_chunk_and_reports_no_feature, daemon_set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_view_refused_on_resuming_falls_back_without_another_break,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_viewer_that_a_restarted_daemon_refuses_leaves_no_chunks_behind,
                                        daemon_set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_edit_whose_reply_is_lost_is_applied_once, daemon_set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
