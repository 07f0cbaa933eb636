/* The client library while the ground changes, with `ground_deltas` and without. */
#include "tests/unit/support/daemon.h"

#include <string.h>

static const unsigned layers = WG_ALL_LAYERS | WG_LAYER_APRON;

static struct {
    int chunks, patches, sunk_grass;
} seen;

static void on_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)user, (void)chunk;
    seen.chunks++;
}

static void on_delta(void *user, const wg_client_delta *delta)
{
    (void)user;
    for (size_t i = 0; i < delta->chunk_count; i++)
        seen.patches += delta->chunks[i]->ground != NULL;
}

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    (void)user;
    seen.sunk_grass += event == WG_FEATURE_CHANGED && feature->rev == 0 && feature->position[1] == -2;
}

/* It does not depend on the order of rows. */
static double sum_of_rows(const wg_client_chunk *chunk)
{
    double sum = 0;
    for (size_t i = 0; i < chunk->batch_count; i++)
        for (size_t row = 0; row < chunk->batches[i]->count; row++)
            sum += (chunk->batches[i]->keys[row] + 1.0) * (chunk->batches[i]->positions[3 * row + 1] + 100);
    return sum;
}

static void assert_mirror_is_fresh(wg_client *client)
{
    for (int32_t i = 0; i < 4; i++) {
        const wg_client_chunk *fresh =
            result_of(wg_client_get_chunk(client, i % 2 - 1, i / 2 - 1, layers))->chunk;
        const wg_client_chunk *held = wg_client_chunk_at(client, fresh->cx, fresh->cz);
        size_t side = fresh->ground->columns;
        assert_int_equal(held->rev, fresh->rev);
        assert_memory_equal(held->ground->heights, fresh->ground->heights, side * side * sizeof(float));
        assert_memory_equal(held->ground->apron, fresh->ground->apron, 4 * side * sizeof(float));
        assert_int_equal(held->feature_count, fresh->feature_count);
        assert_near(sum_of_rows(held), sum_of_rows(fresh), 0);
    }
}

/* Returns the client, which has dug across the corner of its four chunks. */
static wg_client *dig(test_daemon *daemon, bool ground_deltas)
{
    daemon_write(daemon, "world.yaml", small_world);
    daemon_start(daemon, NULL);
    wg_client_options options = daemon_options(daemon);
    options.ground_deltas = ground_deltas;
    options.on_chunk = on_chunk;
    options.on_delta = on_delta;
    options.on_feature = on_feature;
    wg_client *client = wg_client_create(&options);
    wg_client_view view = wg_client_view_default();
    view.radius = 1;
    view.layers = layers;
    wg_client_set_view(client, &view);
    assert_int_equal(wg_client_wait_ready(client, 0), WG_OK);
    memset(&seen, 0, sizeof seen);

    wg_client_op op = wg_client_op_default(WG_SCULPT, NULL);
    op.mode = "raise";
    op.amount = -2;
    op.center = (double[]){1, -1};
    op.radius = 11;
    op.falloff = 3;
    assert_string_equal(result_of(wg_client_edit(client, &op, 1, NULL, NULL))->ids[0], "sculpt:1:0");
    assert_near(wg_client_chunk_at(client, 0, 0)->ground->heights[0], -2, 0);
    assert_true(seen.sunk_grass > 0);
    assert_mirror_is_fresh(client);
    return client;
}

static void chunks_come_again_unless_it_asks_for_less(void **state)
{
    wg_client_destroy(dig(*state, false));
    assert_true(seen.chunks == 4 && seen.patches == 0);
}

static void patches_keep_the_mirror_fresh(void **state)
{
    wg_client *client = dig(*state, true);
    assert_true(seen.chunks == 0 && seen.patches == 4);

    wg_client_op ops[] = {wg_client_op_default(WG_SCULPT, NULL), wg_client_op_default(WG_CLEAR, NULL)};
    ops[0].mode = "flatten";
    ops[0].height = 0.5;
    ops[0].props = "remove";
    ops[0].box = ops[1].box = (double[]){0, 0, 9, 6};
    result_of(wg_client_edit(client, ops, 2, NULL, NULL));
    assert_near(wg_client_chunk_at(client, 0, 0)->ground->heights[0], 0.5, 0);
    assert_mirror_is_fresh(client);
    wg_client_destroy(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(chunks_come_again_unless_it_asks_for_less, daemon_set_up,
                                        daemon_tear_down),
        cmocka_unit_test_setup_teardown(patches_keep_the_mirror_fresh, daemon_set_up, daemon_tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
