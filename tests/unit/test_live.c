/* The live world with no socket, thread or sleep: the tests run its jobs, and move its clock. */
#include "server/gen/simd.h"
#include "server/live/edits.h"
#include "server/live/live.h"
#include "tests/unit/daemon.h"
#include "tests/unit/wire.h"

enum { PLAYERS = 3, MOST_RUN = 256, SIDE = 64 };

/* What a client would hold. A chunk is its features' x and rev, by id. */
typedef struct player {
    wg_session *session;
    json_t *held[SIDE][SIDE];
    int64_t revs[SIDE][SIDE];
    int chunks, readies, failures;
} player;

static struct {
    char folder[FOLDER_SIZE], database[FOLDER_SIZE + 16];
    scene *scene;
    wg_setup setup;
    wg_worker writer, reader;
    wg_live *live;
    wg_time now;
    player players[PLAYERS];
    wg_job *run[MOST_RUN]; /* workers' jobs that have been run and not finished */
    size_t run_count;
    wg_link written; /* the writer's, likewise */
    int redone;      /* chunks that were out of step, and went to the writer */
} rig;

static player *const ann = &rig.players[0], *const bob = &rig.players[1], *const cat = &rig.players[2];

static void note(json_t *chunk, const char *id, double x, double rev)
{
    json_object_set_new(chunk, id, json_pack("[ff]", x, rev));
}

static void note_features(json_t *chunk, wg_value features, wg_arena *arena)
{
    for (size_t i = 0; i < wg_read_array(features); i++) {
        wg_value item = wg_item(features, i);
        note(chunk, wg_read_text(member(item, "id"), SIZE_MAX, arena),
             wg_read_number(wg_item(member(item, "position"), 0)), wg_read_number(member(item, "rev")));
    }
}

static size_t index_of(wg_value coordinate)
{
    return (size_t)(wg_read_int(coordinate, -32, 31) + SIDE / 2);
}

static void receive_chunk(player *self, wg_value map, wg_arena *arena)
{
    size_t x = index_of(member(map, "cx")), z = index_of(member(map, "cz"));
    json_decref(self->held[x][z]);
    json_t *chunk = self->held[x][z] = json_object();
    self->revs[x][z] = wg_read_int(member(map, "rev"), 0, 1e9);
    self->chunks++;
    for (size_t i = 0; i < wg_read_array(member(map, "batches")); i++) {
        wg_value batch = wg_item(member(map, "batches"), i);
        const char *prefix = wg_read_text(member(batch, "prefix"), SIZE_MAX, arena);
        size_t size;
        const char *keys = wg_read_bin(member(batch, "keys"), &size);
        for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
            uint32_t key;
            memcpy(&key, keys + at, sizeof key);
            note(chunk, wg_arena_format(arena, "%s%u", prefix, key), 0, 0);
        }
    }
    note_features(chunk, member(map, "features"), arena);
}

static void receive_delta(player *self, wg_value map, wg_arena *arena)
{
    int64_t rev = wg_read_int(member(map, "rev"), 0, 1e9);
    for (size_t i = 0; i < wg_read_array(member(map, "chunks")); i++) {
        wg_value part = wg_item(member(map, "chunks"), i);
        size_t x = index_of(member(part, "cx")), z = index_of(member(part, "cz"));
        assert_true(self->held[x][z] && self->revs[x][z] < rev);
        self->revs[x][z] = rev;
        for (size_t j = 0; j < wg_read_array(member(part, "remove")); j++)
            json_object_del(self->held[x][z],
                            wg_read_text(wg_item(member(part, "remove"), j), SIZE_MAX, arena));
        note_features(self->held[x][z], member(part, "upsert"), arena);
    }
}

static void receive_drop(player *self, wg_value chunks)
{
    for (size_t i = 0; i < wg_read_array(chunks); i++) {
        json_t **chunk =
            &self->held[index_of(wg_item(wg_item(chunks, i), 0))][index_of(wg_item(wg_item(chunks, i), 1))];
        assert_non_null(*chunk);
        json_decref(*chunk);
        *chunk = NULL;
    }
}

static void receive(player *self)
{
    wg_buffer bytes = {0};
    wg_arena arena = {0};
    wg_error error = {0};
    wg_session_take_output(self->session, &bytes);
    for (size_t at = 0; at < bytes.size;) {
        msgpack_object object;
        at += unpack_first(bytes.data + at, bytes.size - at, &object);
        wg_value message = wg_value_of(&object, "message", &error), params = wg_item(wg_item(message, 2), 0);
        if (wg_read_array(message) == 4) {
            self->failures += wg_given(wg_item(message, 2));
            continue;
        }
        int type =
            wg_read_choice(wg_item(message, 1), (const char *[]){"chunk", "delta", "drop", "ready", NULL});
        if (type == 0)
            receive_chunk(self, params, &arena);
        else if (type == 1)
            receive_delta(self, params, &arena);
        else if (type == 2)
            receive_drop(self, member(params, "chunks"));
        else
            self->readies++;
    }
    assert_string_equal(error.message, "");
    assert_null(wg_session_failure(self->session));
    wg_session_sent(self->session);
    wg_buffer_free(&bytes);
    wg_arena_free(&arena);
}

static void step(void)
{
    wg_live_step(rig.live);
    for (player *self = rig.players; self < rig.players + PLAYERS; self++)
        if (self->session)
            receive(self);
}

static void pass_time(int64_t ms)
{
    rig.now = (wg_time){rig.now.steady_ms + ms, rig.now.unix_ms + ms};
    wg_live_set_time(rig.live, rig.now);
}

static void run_workers(size_t most)
{
    wg_link *waiting = &wg_live_jobs(rig.live)->jobs[WG_LANE_WORKER];
    for (wg_link *link; most > 0 && (link = wg_list_pop(waiting)); most--) {
        wg_job *job = WG_OWNER(link, wg_job, link);
        job->run(job, &rig.reader);
        assert_true(rig.run_count < MOST_RUN);
        rig.run[rig.run_count++] = job;
    }
}

/* In a shuffled order. */
static void finish_workers(size_t most)
{
    const wg_link *between = &wg_live_jobs(rig.live)->jobs[WG_LANE_BETWEEN];
    for (; most > 0 && rig.run_count > 0; most--) {
        wg_job **chosen = &rig.run[dice_below((uint32_t)rig.run_count)], *job = *chosen;
        *chosen = rig.run[--rig.run_count];
        const wg_link *last = between->previous;
        job->finish(job);
        rig.redone += between->previous != last;
    }
}

static void run_writer(void)
{
    wg_lanes batch;
    if (wg_lanes_take_batch(wg_live_jobs(rig.live), 128, &batch))
        wg_writer_run(&rig.writer, &batch, &rig.written);
}

static void turn(void)
{
    run_workers(SIZE_MAX);
    finish_workers(SIZE_MAX);
    run_writer();
    wg_jobs_finish(&rig.written);
    step();
}

static bool jobs_wait(void)
{
    bool any = false;
    for (size_t lane = 0; lane < WG_LANE_COUNT; lane++)
        any |= !wg_list_empty(&wg_live_jobs(rig.live)->jobs[lane]);
    return any;
}

/* Until nothing more happens without time passing. Output that has been read makes room for more, a step
 * later. */
static void settle(void)
{
    for (int turns = 0, quiet = 0; quiet < 3; turns++) {
        assert_true(turns < 10000);
        turn();
        quiet = jobs_wait() ? 0 : quiet + 1;
    }
}

static double figure(const char *name)
{
    wg_buffer out = {0};
    msgpack_object object;
    wg_error error = {0};
    wg_live_pack_stats(rig.live, &out);
    unpack_first(out.data, out.size, &object);
    double value = wg_read_number(member(wg_value_of(&object, "stats", &error), name));
    assert_int_equal(error.status, WG_OK);
    wg_buffer_free(&out);
    return value;
}

static void open_live(size_t cache_bytes)
{
    wg_live_options options = {&rig.writer, 1, cache_bytes, "epoch", NULL, rig.now};
    assert_int_equal(wg_live_open(&options, &rig.live, &(wg_error){0}), WG_OK);
    for (player *self = rig.players; self < rig.players + PLAYERS; self++) {
        self->session = wg_session_open(rig.live, self);
        wg_session_set_role(self->session, self == cat ? WG_ROLE_EDITOR : WG_ROLE_VIEWER);
    }
}

static void forget(player *self)
{
    wg_session_close(self->session);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        json_decref(self->held[i / SIDE][i % SIDE]);
    memset(self, 0, sizeof *self);
}

static void close_live(void)
{
    for (size_t i = 0; i < PLAYERS; i++)
        forget(&rig.players[i]);
    wg_live_stop(rig.live);
    settle();
    assert_int_equal(wg_live_close(rig.live, &(wg_error){0}), WG_OK);
}

static int set_up(void **state)
{
    (void)state;
    dice_start();
    memset(&rig, 0, sizeof rig);
    folder_make(rig.folder);
    snprintf(rig.database, sizeof rig.database, "%s/world.db", rig.folder);
    rig.scene = scene_of("%s", small_world);
    rig.setup = (wg_setup){rig.scene->world, wg_kernels_at(0), rig.database, wg_limits_default()};
    rig.now = (wg_time){1000, 1700000000000};
    wg_list_init(&rig.written);
    assert_int_equal(wg_worker_open(&rig.writer, &rig.setup, WG_WRITE, &(wg_error){0}), WG_OK);
    assert_int_equal(wg_worker_open(&rig.reader, &rig.setup, WG_READ, &(wg_error){0}), WG_OK);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    close_live();
    wg_worker_close(&rig.reader);
    wg_worker_close(&rig.writer);
    scene_free(rig.scene);
    folder_remove(rig.folder);
    return 0;
}

/* From the middle of a chunk, a radius of 1 sees one chunk and 12 sees nine. */
static void look(player *self, double x, double radius)
{
    wg_view view = {.has_position = true, .has_radius = true, .position = {x, 0, 8}, .radius = radius};
    assert_int_equal(wg_session_view(self->session, 1, &view, &(wg_error){0}), WG_OK);
}

/* Of the post in the first cell of chunk (cx, 0). An update moves it to `x`. */
static void edit(wg_op_type type, int32_t cx, double x, int64_t restore_after_ms)
{
    wg_arena params = {0};
    wg_op *op = WG_ZEROED(&params, wg_op, 1);
    const char *id = wg_arena_string(&params, scene_features(rig.scene, cx, 0, 1, "post").items[0].id);
    *op = (wg_op){type,
                  {.id = id, .position = {x, 0, 8}},
                  type == WG_OP_UPDATE ? WG_GIVES_POSITION : 0,
                  -1,
                  restore_after_ms};
    wg_edit request = {op, 1, "cat", NULL, ""};
    assert_int_equal(wg_session_edit(cat->session, 2, &request, &params, &(wg_error){0}), WG_OK);
    wg_arena_free(&params);
}

/* The snapshot is read from the registry, past the cache. */
static void check_against_snapshot(const player *self, int32_t cx, int32_t cz)
{
    wg_chunk fresh;
    assert_int_equal(
        wg_worker_view(&rig.reader, (wg_chunk_coord){cx, cz}, WG_MAKE_ALL, &fresh, &(wg_error){0}), WG_OK);
    json_t *expected = json_object();
    char id[WG_ID_SIZE];
    for (const wg_batch *batch = fresh.batches; batch < fresh.batches + fresh.batch_count; batch++)
        for (size_t row = 0; row < batch->count; row++)
            note(expected, wg_id_format(batch->type.source, fresh.at, batch->rows[row].key, id), 0, 0);
    for (size_t i = 0; i < fresh.feature_count; i++)
        note(expected, fresh.features[i].id, fresh.features[i].position[0], (double)fresh.features[i].rev);
    assert_true(json_equal(self->held[cx + SIDE / 2][cz + SIDE / 2], expected));
    assert_int_equal(self->revs[cx + SIDE / 2][cz + SIDE / 2], fresh.rev);
    json_decref(expected);
}

static size_t features_at_origin(const player *self)
{
    return json_object_size(self->held[SIDE / 2][SIDE / 2]);
}

static void a_chunk_read_before_an_edit_is_not_sent_after_it(void **state)
{
    (void)state;
    open_live(1 << 20);
    look(ann, 8, 1);
    step();
    run_workers(1);
    edit(WG_OP_REMOVE, 0, 0, -1);
    run_writer();
    wg_jobs_finish(&rig.written);
    settle();
    assert_true(rig.redone == 1 && ann->chunks == 1 && cat->failures == 0);
    check_against_snapshot(ann, 0, 0);
}

static void a_chunk_that_shows_an_unpublished_edit_waits_for_it(void **state)
{
    (void)state;
    open_live(1 << 20);
    look(ann, 8, 1);
    edit(WG_OP_REMOVE, 0, 0, -1);
    step();
    run_writer();
    run_workers(1);
    finish_workers(1);
    step();
    assert_int_equal(ann->chunks, 0);
    settle();
    assert_true(rig.redone == 1 && ann->chunks == 1);
    check_against_snapshot(ann, 0, 0);
}

static void any_order_of_jobs_yields_a_stream_equal_to_a_snapshot(void **state)
{
    (void)state;
    open_live(4 << 10);
    double places[2] = {0};
    look(ann, 0, 12);
    look(bob, 0, 12);
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 60; i++) {
            uint32_t choice = dice_below(10), who = dice_below(2), few = 1 + dice_below(4);
            double x = dice_between(-48, 48);
            if (choice == 0)
                look(&rig.players[who], places[who] = x, 12);
            else if (choice == 1)
                edit(few < 3 ? WG_OP_UPDATE : (wg_op_type)(few - 1), (int32_t)dice_below(6) - 3, x,
                     who ? 50 : -1);
            else if (choice < 4)
                run_workers(few);
            else if (choice < 6)
                finish_workers(few);
            else if (choice == 6)
                run_writer();
            else if (choice == 7)
                wg_jobs_finish(&rig.written);
            else
                step();
            pass_time(1);
        }
        settle();
        for (size_t who = 0; who < 2; who++) {
            assert_false(wg_session_owes(rig.players[who].session));
            for (int32_t cx = -6; cx <= 6; cx++)
                if (fabs(cx * 16 + 8 - places[who]) <= 20 || rig.players[who].held[cx + SIDE / 2][SIDE / 2])
                    check_against_snapshot(&rig.players[who], cx, 0);
        }
    }
    assert_true(rig.redone > 5 && figure("edits") > 50 && figure("chunks_loaded") > 50);
}

static void one_job_serves_all_who_wait(void **state)
{
    (void)state;
    open_live(0);
    look(ann, 8, 1);
    look(bob, 8, 1);
    assert_int_equal(
        wg_session_get_chunk(cat->session, 3, (wg_chunk_coord){0, 0}, WG_ALL_LAYERS, &(wg_error){0}), WG_OK);
    settle();
    assert_true(ann->readies == 1 && bob->readies == 1 && figure("chunks_sent") == 3);
    assert_true(figure("chunks_generated") == 1 && figure("chunks_loaded") == 0);
}

static void a_job_that_nobody_wants_is_dropped(void **state)
{
    (void)state;
    open_live(1 << 20);
    look(ann, 8, 12);
    look(bob, 200, 1);
    step();
    forget(ann);
    settle();
    assert_true(figure("chunks_cancelled") == 9 && figure("chunks_generated") == 1 && bob->readies == 1);
}

static void a_dropped_job_that_is_wanted_again_is_made_again(void **state)
{
    (void)state;
    open_live(1 << 20);
    look(ann, 8, 12);
    step();
    wg_session_unview(ann->session, 1, 0);
    look(bob, 8, 12);
    settle();
    assert_true(bob->chunks == 9 && bob->readies == 1 && ann->chunks == 0);
}

static void the_cache_stays_within_its_cap(void **state)
{
    (void)state;
    enum { CAP = 32 << 10 };
    open_live(CAP);
    look(ann, 8, 200);
    for (int turns = 0; ann->readies == 0; turns++) {
        assert_true(turns < 1000);
        turn();
        assert_true(figure("cache_bytes") <= CAP);
    }
    assert_true(figure("cache_chunks") * 5 < ann->chunks);
}

static void a_small_view_does_not_wait_behind_a_large_one(void **state)
{
    (void)state;
    open_live(1 << 20);
    look(ann, -200, 200);
    step();
    look(bob, 408, 12);
    for (int turns = 0; bob->readies == 0; turns++) {
        assert_true(turns < 1000);
        turn();
    }
    /* Sixteen jobs go out at a time: those that were out already, and two rounds shared with
     * the small view. */
    assert_in_range(ann->chunks, 16, 3 * 16);
}

static void new_chunks_come_at_the_allowed_rate_and_stored_ones_are_free(void **state)
{
    (void)state;
    rig.setup.limits.new_chunks = 50;
    open_live(0);
    look(ann, 8, 150);
    /* Jobs are charged as they finish, so the sixteen that are out may overdraw. */
    for (int seconds = 0; seconds < 3; seconds++) {
        settle();
        assert_in_range(ann->chunks, 100 + 50 * seconds, 100 + 50 * seconds + 16);
        pass_time(1000);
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
    open_live(64 << 20);
    look(ann, 8, 20);
    settle();
    pass_time(99);
    look(ann, 60, 20);
    settle();
    assert_true(ann->readies == 2 && figure("chunks_pending") == ann->chunks);
    assert_int_equal(wg_live_step(rig.live), 1);
    pass_time(1);
    step();
    turn();
    assert_true(figure("chunks_pending") == 0);
    /* A flood does not wait. */
    look(bob, 8, 200);
    settle();
    assert_true(bob->chunks > 400 && figure("chunks_pending") < 64);
}

static void a_timer_restores_on_time_even_across_a_restart(void **state)
{
    (void)state;
    open_live(1 << 20);
    look(ann, 8, 1);
    settle();
    size_t count = features_at_origin(ann);
    edit(WG_OP_REMOVE, 0, 0, 5000);
    settle();
    close_live();
    open_live(1 << 20);
    look(ann, 8, 1);
    pass_time(4999);
    settle();
    assert_int_equal(features_at_origin(ann), count - 1);
    assert_true(wg_live_step(rig.live) <= 1);
    pass_time(1);
    settle();
    assert_int_equal(features_at_origin(ann), count);
}

static void a_restore_cancels_the_timer(void **state)
{
    (void)state;
    open_live(1 << 20);
    edit(WG_OP_REMOVE, 0, 0, 5000);
    edit(WG_OP_RESTORE, 0, 0, -1);
    edit(WG_OP_REMOVE, 0, 0, -1);
    settle();
    pass_time(6000);
    settle();
    assert_true(figure("rev") == 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_chunk_read_before_an_edit_is_not_sent_after_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_chunk_that_shows_an_unpublished_edit_waits_for_it, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(any_order_of_jobs_yields_a_stream_equal_to_a_snapshot, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(one_job_serves_all_who_wait, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_job_that_nobody_wants_is_dropped, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_dropped_job_that_is_wanted_again_is_made_again, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_cache_stays_within_its_cap, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_small_view_does_not_wait_behind_a_large_one, set_up, tear_down),
        cmocka_unit_test_setup_teardown(new_chunks_come_at_the_allowed_rate_and_stored_ones_are_free, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(new_chunks_wait_a_moment_to_share_a_commit, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_timer_restores_on_time_even_across_a_restart, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_restore_cancels_the_timer, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
