#include "server/stored/reading/earthworks.h"

#include "server/stored/origin/stored_definition.h"
#include "server/stored/reading/id_lookup.h"
#include "server/stored/reading/sculpted_ground.h"
#include "server/stored/verify.h"
#include "storage/offset_coding.h"
#include "tests/unit/support/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 40 };

static const char world_text[] = "seed: 3\nchunk_size: 32\nsample_size: %g\nterrain: {height: 60}\n"
                                 "features:\n"
                                 "  tree: {asset: tree, chance: 20%%}\n"
                                 "  grass: {asset: grass, chance: 60%%, persist: false}\n";

/* A world whose samples are 0.8 m apart, with rough offsets in the chunks (-1, -1), (0, -1) and (0, 0). */
typedef struct site {
    char folder[32], database[48];
    scene *scene;
    wg_setup setup;
    wg_workspace workspace;
    wg_error error;
} site;

static int32_t offset_of(int32_t x, int32_t z)
{
    bool sculpted = x >= -SIDE && x < SIDE && z >= -SIDE && z < SIDE && (x >= 0 || z < 0);
    return sculpted ? (int32_t)(wg_mix(wg_pair(x, z)) % 4096) - 3000 : 0;
}

static int open_site(void **state)
{
    site *s = *state = calloc(1, sizeof *s);
    strcpy(s->folder, "earthworks-XXXXXX");
    assert_non_null(mkdtemp(s->folder));
    snprintf(s->database, sizeof s->database, "%s/w.db", s->folder);
    s->scene = scene_of(world_text, 0.8);
    s->setup = (wg_setup){.world = s->scene->world,
                          .kernels = s->scene->generator.kernels,
                          .database = s->database,
                          .limits = wg_limits_default()};
    wg_workspace_open(&s->workspace, &s->setup, WG_WRITE, &s->error);
    wg_stored_definition_adopt(&s->workspace, &s->error);
    for (int32_t i = 0; i < 4; i++) {
        int32_t steps[SIDE * SIDE];
        wg_offsets offsets = {{i % 2 - 1, i / 2 - 1}, SIDE, steps};
        for (int32_t j = 0; j < SIDE * SIDE; j++)
            steps[j] = offset_of(offsets.at.x * SIDE + j % SIDE, offsets.at.z * SIDE + j / SIDE);
        wg_registry_put_offsets(s->workspace.registry, &offsets, &s->error);
    }
    assert_string_equal(s->error.message, "");
    return 0;
}

static int close_site(void **state)
{
    site *s = *state;
    assert_string_equal(s->error.message, "");
    wg_workspace_close(&s->workspace);
    scene_free(s->scene);
    char lock[64];
    snprintf(lock, sizeof lock, "%s.lock", s->database);
    unlink(lock);
    unlink(s->database);
    rmdir(s->folder);
    free(s);
    return 0;
}

static double height_at(site *s, double x, double z)
{
    wg_patch quad;
    wg_spot spot;
    assert_int_equal(wg_workspace_spot(&s->workspace, x, z, &quad, &spot, &s->error), WG_OK);
    return wg_spot_slant(&spot).y;
}

static void a_sample_has_the_same_bits_in_chunks_and_grids(void **state)
{
    site *s = *state;
    for (int32_t i = 0; i < 16; i++) {
        wg_chunk_coord at = {i % 4 - 2, i / 4 - 2};
        wg_chunk generated = scene_chunk(s->scene, at.x, at.z), chunk;
        wg_ground map;
        wg_workspace_view(&s->workspace, at, WG_MAKE_ALL, &chunk, &s->error);
        wg_grid grid = {wg_grid_positions(&s->scene->arena, 0, at.x * SIDE, 0.8, SIDE + 1),
                        wg_grid_positions(&s->scene->arena, 0, at.z * SIDE, 0.8, SIDE + 1), SIDE + 1,
                        SIDE + 1};
        assert_int_equal(wg_workspace_grid(&s->workspace, &grid, &map, &s->error), WG_OK);
        for (int32_t j = 0; j < (SIDE + 1) * (SIDE + 1); j++) {
            int32_t steps = offset_of(at.x * SIDE + j % (SIDE + 1), at.z * SIDE + j / (SIDE + 1));
            assert_true(chunk.ground.heights[j] == (float)(generated.ground.heights[j] + steps / 1024.0));
            assert_true(chunk.ground.heights[j] == map.heights[j]);
        }
    }
}

static void props_and_rays_rest_on_the_sculpted_triangles(void **state)
{
    site *s = *state;
    size_t seen = 0;
    for (int32_t i = 0; i < 9; i++) {
        wg_chunk chunk = {.at = {i % 3 - 2, i / 3 - 2}, .rules_run.names = ""};
        wg_workspace_generate(&s->workspace, WG_MAKE_ALL, &s->scene->arena, &chunk, &s->error);
        for (const wg_batch *batch = chunk.batches; batch < chunk.batches + chunk.batch_count; batch++) {
            for (size_t j = 0; j < batch->count; j++, seen++) {
                char id[WG_ID_SIZE];
                wg_feature feature = wg_batch_feature(batch, &batch->rows[j], chunk.at, 32, id);
                const double *p = feature.position;
                wg_hit hit;
                assert_near(p[1], height_at(s, p[0], p[2]), 0.0011);
                assert_near(p[1], wg_workspace_ground(&s->workspace, p, &s->error), 0.0011);
                assert_true(wg_workspace_raycast(&s->workspace, (wg_ray){{p[0], 200, p[2]}, {0, -1, 0}, 400},
                                                 &hit, &s->error));
                assert_near(p[1], hit.point.y, 0.0011);
            }
        }
    }
    assert_true(seen > 500);
}

static void a_clearing_hides_props_until_it_is_lifted(void **state)
{
    site *s = *state;
    wg_chunk chunk = scene_chunk(s->scene, 0, 0);
    char id[WG_ID_SIZE];
    const wg_batch *trees = &chunk.batches[1];
    wg_feature tree = wg_batch_feature(trees, trees->rows, chunk.at, 32, id);
    wg_clearing clearing = {"c", {tree.position[0], tree.position[2], 20, 20, 3}, 1, false};
    size_t rows[2] = {0};
    for (int lifted = 0; lifted < 2; lifted++) {
        clearing.lifted = lifted;
        wg_registry_put_clearing(s->workspace.registry, &clearing, (wg_chunk_block){{-1, -1}, {1, 1}},
                                 &s->error);
        wg_workspace_view(&s->workspace, chunk.at, WG_MAKE_ALL, &chunk, &s->error);
        for (size_t i = 0; i < chunk.batch_count; i++)
            rows[lifted] += chunk.batches[i].count;
        wg_id_lookup finder = {.workspace = &s->workspace};
        assert_int_equal(wg_id_lookup_find(&finder, id, &s->scene->arena, &(wg_edited){0}, &(wg_error){0}),
                         lifted ? WG_OK : WG_NOT_FOUND);
        wg_id_lookup_free(&finder);
    }
    assert_in_range(rows[0], 1, rows[1] - 10);
}

static void stored_rows_verify_and_sample_size_is_fixed(void **state)
{
    site *s = *state;
    wg_chunk chunk;
    wg_workspace_load(&s->workspace, (wg_chunk_coord){0, 0}, WG_MAKE_STORED, &chunk, &s->error);
    wg_registry_add_chunk(s->workspace.registry, &chunk, s->scene->world->stored_rules, &s->error);
    wg_verify_report report;
    wg_verify(&s->workspace, &report, &s->error);
    assert_int_equal(report.chunks, 1);
    assert_int_equal(report.differing + report.older, 0);
    wg_arena_free(&report.difference.arena);

    scene *finer = scene_of(world_text, 0.5);
    wg_error refusal = {0};
    s->setup.world = finer->world;
    assert_int_equal(wg_stored_definition_check(&s->workspace, &refusal), WG_CONFLICT);
    assert_contains(refusal.message, "sample_size cannot change from 0.8 once the ground has been sculpted");
    scene_free(finer);
}

static void offsets_are_stored_exactly_and_small(void **state)
{
    (void)state;
    int32_t steps[64 * 64] = {[70] = INT32_MIN, [71] = INT32_MAX, [72] = -1, [73] = -1}, again[64 * 64];
    wg_buffer bytes = {0};
    wg_offsets_encode(&(wg_offsets){.side = 64, .steps = steps}, &bytes);
    assert_in_range(bytes.size, 1, 24);
    wg_offsets back = {.side = 64, .steps = again};
    assert_true(wg_offsets_decode(bytes.data, bytes.size, &back));
    assert_memory_equal(steps, again, sizeof steps);
    for (size_t size = 0; size < bytes.size; size++)
        assert_false(wg_offsets_decode(bytes.data, size, &back));
    back.side = 63;
    assert_false(wg_offsets_decode(bytes.data, bytes.size, &back));
    wg_buffer_free(&bytes);
}

#define ON_A_SITE(test) cmocka_unit_test_setup_teardown(test, open_site, close_site)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_SITE(a_sample_has_the_same_bits_in_chunks_and_grids),
        ON_A_SITE(props_and_rays_rest_on_the_sculpted_triangles),
        ON_A_SITE(a_clearing_hides_props_until_it_is_lifted),
        ON_A_SITE(stored_rows_verify_and_sample_size_is_fixed),
        cmocka_unit_test(offsets_are_stored_exactly_and_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
