/* Loading a world whose files come from somewhere other than the disk. */
#include "server/world/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

/* One triangle, as an import of a file with that hash would give it. */
typedef struct import {
    float side;
    const char *hash;
} import;

static bool fetch(void *context, wg_input_kind kind, const char *name, wg_buffer *bytes)
{
    const import *self = context;
    if (kind != WG_INPUT_TRIANGLES)
        return false;
    const struct {
        wg_triangles_header header;
        float vertices[3][3];
        uint32_t corners[3];
    } shape = {{WG_TRIANGLES_MAGIC, 3, 1, 0}, {{0, 0, 0}, {0, 0, 1}, {self->side, 0, 0}}, {0, 1, 2}};
    wg_buffer_append(bytes, &shape, sizeof shape);
    wg_buffer_print(bytes, "%s %s\n", self->hash, name);
    return true;
}

static wg_world *load(const char *text, const wg_load_options *options, wg_problems *problems)
{
    wg_limits limits = wg_limits_default();
    return wg_world_parse(WG_SOURCE_DIR "/examples/demo/w.yaml", text, strlen(text), &limits, options,
                          problems);
}

static double side_loaded(import given, import earlier)
{
    wg_problems problems = {0};
    wg_load_options options = {.source = {fetch, &given}, .source_only = true, .imports = {fetch, &earlier}};
    wg_world *world = load("meshes: {m: m.obj}", &options, &problems);
    assert_non_null(world);
    double side = world->meshes.items[0].bounds.max.x;
    wg_world_free(world);
    return side;
}

/* So a bundle that was made with another version of assimp does not change a save's ground. */
static void an_earlier_import_wins_only_if_it_was_of_the_same_file(void **state)
{
    (void)state;
    assert_true(side_loaded((import){2, "0123456789abcdef"}, (import){3, "0123456789abcdef"}) == 3);
    assert_true(side_loaded((import){2, "0123456789abcdef"}, (import){3, "fedcba9876543210"}) == 2);
}

static void the_disk_makes_up_for_a_source_unless_that_is_forbidden(void **state)
{
    (void)state;
    const char *text = "models: {a: grotto.glb, b: grotto.glb}";
    wg_problems problems = {0};
    wg_load_options options = {.source = {fetch, NULL}, .hold_models = true};
    wg_world *world = load(text, &options, &problems);
    assert_non_null(world);
    assert_int_equal(world->inputs.count, 1);
    assert_memory_equal(world->inputs.items[0]->bytes->data, "glTF", 4);
    wg_world_free(world);

    options.source_only = true;
    assert_null(load(text, &options, &problems));
    assert_non_null(strstr(problems.items[0].cause, "is not among the files that came with the world"));
    wg_problems_free(&problems);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_earlier_import_wins_only_if_it_was_of_the_same_file),
        cmocka_unit_test(the_disk_makes_up_for_a_source_unless_that_is_forbidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
