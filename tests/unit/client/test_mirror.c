/* The mirror and its events, against fresh snapshots from the real daemon. */
#include "tests/unit/support/daemon.h"
#include "tests/unit/support/wire.h"

#include <sys/socket.h>

enum { VIEWERS = 3, REACH = 7, ROUNDS = 60, ID_SIZE = 64 };

static wg_client *client, *editor;
static wg_client_view views[VIEWERS]; /* of size 0 while there is none */
static json_t *told;                  /* what the events add up to, by id */
static int events[3], breaks, crossings, near_parts, near_drops;
static bool gives_near_radius, near_is_apart;
static const char *near_rule; /* the only one that is near */

static void describe(json_t *set, const char *id, const double position[3], int64_t rev)
{
    json_object_set_new(set, id, json_pack("[ffI]", position[0], position[2], (json_int_t)rev));
}

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    (void)user;
    events[event]++;
    assert_int_equal(json_object_get(told, feature->id) == NULL, event == WG_FEATURE_APPEARED);
    if (event == WG_FEATURE_LEFT)
        json_object_del(told, feature->id);
    else
        describe(told, feature->id, feature->position, feature->rev);
}

static void on_connection(void *user, bool connected)
{
    (void)user;
    breaks += !connected;
}

static void on_near(void *user, const wg_client_chunk *near_part)
{
    (void)user;
    assert_non_null(wg_client_chunk_at(client, near_part->cx, near_part->cz));
    near_parts++;
}

static void on_drop_near(void *user, int32_t cx, int32_t cz)
{
    (void)user;
    assert_true(wg_client_chunk_at(client, cx, cz) && !wg_client_near_at(client, cx, cz));
    near_drops++;
}

/* Leaves out the batches of the rule `except`. */
static void collect(json_t *set, const wg_client_chunk *chunk, const char *except)
{
    size_t count = json_object_size(set) + chunk->feature_count;
    for (size_t i = 0; i < chunk->feature_count; i++)
        describe(set, chunk->features[i]->id, chunk->features[i]->position, chunk->features[i]->rev);
    for (size_t i = 0; i < chunk->batch_count; i++) {
        const wg_client_batch *batch = chunk->batches[i];
        for (size_t row = 0; strcmp(batch->rule, except) != 0 && row < batch->count; row++, count++) {
            char id[ID_SIZE];
            snprintf(id, sizeof id, "%s%u", batch->prefix, batch->keys[row]);
            const float *p = batch->positions + 3 * row;
            describe(set, id, (double[]){chunk->corner_x + p[0], 0, chunk->corner_z + p[2]}, 0);
        }
    }
    assert_int_equal(json_object_size(set), count);
}

static double distance(const wg_client_view *view, int32_t cx, int32_t cz)
{
    return hypot(fmax(fabs(view->position[0] - (cx * 16 + 8)) - 8, 0),
                 fmax(fabs(view->position[2] - (cz * 16 + 8)) - 8, 0));
}

static void check_chunk(int32_t cx, int32_t cz, json_t *all)
{
    const wg_client_chunk *held = wg_client_chunk_at(client, cx, cz);
    const wg_client_chunk *near_part = wg_client_near_at(client, cx, cz);
    bool kept = false;
    for (const wg_client_view *view = views; view < views + VIEWERS; view++) {
        if (view->size && distance(view, cx, cz) <= view->radius)
            assert_true(held && (view->layers & ~held->layers) == 0);
        if (view->size && near_is_apart && view->layers & WG_LAYER_FEATURES &&
            distance(view, cx, cz) <= fmin(view->radius, view->near_radius ? view->near_radius : INFINITY))
            assert_non_null(near_part);
        kept |=
            view->size && distance(view, cx, cz) <= view->radius + wg_client_get_world(client)->keep_margin;
    }
    assert_true(kept || !held);
    if (!held || !(held->layers & WG_LAYER_FEATURES)) {
        assert_null(near_part);
        return;
    }
    const char *lacking = near_is_apart && !near_part ? near_rule : "";
    const wg_client_chunk *fresh = result_of(wg_client_get_chunk(editor, cx, cz, WG_LAYER_FEATURES))->chunk;
    json_t *actual = json_object(), *expected = json_object();
    collect(actual, held, "");
    if (near_part)
        collect(actual, near_part, "");
    collect(expected, fresh, lacking);
    assert_int_equal(held->rev, fresh->rev);
    assert_true(json_equal(actual, expected));
    collect(all, fresh, lacking);
    json_decref(actual);
    json_decref(expected);
}

/* A reply comes after the deltas of every edit that was acknowledged before the call. */
static void catch_up(void)
{
    result_of(wg_client_sample_points(client, (double[]){0, 0}, 1));
    for (int64_t viewer = 0; viewer < VIEWERS; viewer++)
        assert_int_equal(wg_client_wait_ready(client, viewer), WG_OK);
}

static void check(void)
{
    catch_up();
    json_t *all = json_object();
    for (int32_t cz = -REACH; cz <= REACH; cz++)
        for (int32_t cx = -REACH; cx <= REACH; cx++)
            check_chunk(cx, cz, all);
    assert_true(json_equal(all, told));
    json_decref(all);
}

static void change_a_view(void)
{
    uint32_t viewer = dice_below(VIEWERS);
    wg_client_view *view = &views[viewer];
    if (dice_below(6) == 0) {
        view->size = 0;
        assert_int_equal(wg_client_unview(client, viewer), WG_OK);
        return;
    }
    *view = (wg_client_view){
        .size = sizeof *view, .viewer = viewer, .layers = 1 + dice_below(WG_ALL_LAYERS | WG_LAYER_APRON)};
    view->position[0] = dice_between(-32, 32);
    view->position[2] = dice_between(-32, 32);
    view->radius = dice_between(0, 40);
    if (gives_near_radius && dice_below(4) > 0) {
        view->near_radius = dice_between(0.1, 20);
        near_is_apart = true;
    }
    assert_int_equal(wg_client_set_view(client, view), WG_OK);
}

static void edit_something(void)
{
    double to[3] = {0};
    to[0] = dice_between(-40, 40);
    to[2] = dice_between(-40, 40);
    wg_client_search search = {sizeof search, {to[2], 0, to[0]}, 30, .limit = 1};
    const wg_result *near = result_of(wg_client_find(editor, &search));
    wg_client_op_type type = near->feature_count ? (wg_client_op_type)dice_below(4) : WG_ADD;
    const char *id = type == WG_ADD ? NULL : near->features[0]->id;
    wg_client_op ops[] = {wg_client_op_default(type == WG_RESTORE ? WG_REMOVE : type, id),
                          wg_client_op_default(WG_RESTORE, id)};
    ops[0].asset = type == WG_ADD ? "crate" : NULL;
    ops[0].position = type <= WG_UPDATE ? to : NULL;
    crossings += type == WG_UPDATE && floor(to[0] / 16) != floor(near->features[0]->position[0] / 16);
    result_of(wg_client_edit(editor, ops, type == WG_RESTORE ? 2 : 1, NULL, NULL));
}

static void cut(void)
{
    if (wg_client_socket(client) >= 0)
        shutdown((int)wg_client_socket(client), SHUT_RDWR);
}

static void begin(test_daemon *daemon)
{
    daemon_start(daemon, NULL);
    wg_client_options options = daemon_options(daemon);
    options.reconnect = true;
    editor = wg_client_create(&options);
    options.on_feature = on_feature;
    options.on_connection = on_connection;
    options.on_near = on_near;
    options.on_drop_near = on_drop_near;
    client = wg_client_create(&options);
    told = json_object();
    memset(events, 0, sizeof events);
    memset(views, 0, sizeof views);
    breaks = crossings = near_parts = near_drops = 0;
    gives_near_radius = near_is_apart = false;
    near_rule = "grass";
}

static void end(void)
{
    wg_client_destroy(client);
    wg_client_destroy(editor);
    json_decref(told);
}

static void a_move_between_held_chunks_is_one_change(void **state)
{
    begin(*state);
    views[0] = (wg_client_view){sizeof views[0], 0, {0, 0, 0}, 20, WG_ALL_LAYERS, .shadow_budget = -1};
    wg_client_set_view(client, &views[0]);
    check();
    char id[ID_SIZE];
    wg_client_search search = {sizeof search, {4, 0, 4}, 1, .rule = "post"};
    snprintf(id, sizeof id, "%s", result_of(wg_client_find(editor, &search))->features[0]->id);
    int appeared = events[WG_FEATURE_APPEARED];
    for (int move = 1; move <= 4; move++) {
        wg_client_op op = wg_client_op_default(WG_UPDATE, id);
        op.position = (double[]){move % 2 ? -5 : 5, 0, 1};
        result_of(wg_client_edit(editor, &op, 1, NULL, NULL));
        check();
        assert_int_equal(events[WG_FEATURE_CHANGED], move);
    }
    assert_true(events[WG_FEATURE_APPEARED] == appeared && events[WG_FEATURE_LEFT] == 0);
    end();
}

/* The two rules of the small world change places, so the one that is near can be edited. */
static void restart_with_near_posts(test_daemon *daemon)
{
    char text[512];
    int shared = (int)(strstr(small_world, "  post:") - small_world);
    snprintf(
        text, sizeof text,
        "%.*s  post: {asset: pole, chance: 100%%, jitter: 0, visibility: near}\n"
        "  grass: {asset: tuft, chance: 50%%, on_occupied: alongside, persist: false, visibility: normal}\n",
        shared, small_world);
    daemon_write(daemon, "world.yaml", text);
    daemon_start(daemon, NULL);
    near_rule = "post";
}

static void play(test_daemon *daemon, int first_round_with_near_radius)
{
    dice_start();
    begin(daemon);
    for (int round = 0; round < ROUNDS; round++) {
        gives_near_radius = round >= first_round_with_near_radius;
        if (round == ROUNDS / 2)
            restart_with_near_posts(daemon);
        for (int step = 0; step < 12; step++) {
            uint32_t choice = dice_below(24);
            if (choice == 0)
                cut();
            else if (choice < 8)
                change_a_view();
            else if (choice < 16)
                edit_something();
            else
                assert_int_equal(wg_client_poll(client, 0), WG_OK);
        }
        check();
    }
    assert_true(breaks > 5 && crossings > 5 && events[WG_FEATURE_CHANGED] > 5 && events[WG_FEATURE_LEFT] > 5);
    end();
}

static void mirror_and_events_equal_fresh_snapshots(void **state)
{
    play(*state, ROUNDS);
    assert_int_equal(near_parts, 0);
}

static void they_do_so_with_near_batches_apart(void **state)
{
    play(*state, ROUNDS / 6);
    assert_true(near_parts > 50 && near_drops > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_move_between_held_chunks_is_one_change, daemon_set_up,
                                        daemon_tear_down),
        cmocka_unit_test_setup_teardown(mirror_and_events_equal_fresh_snapshots, daemon_set_up,
                                        daemon_tear_down),
        cmocka_unit_test_setup_teardown(they_do_so_with_near_batches_apart, daemon_set_up, daemon_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
