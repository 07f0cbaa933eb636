#include "tests/unit/support/wire.h"

static const wg_feature crate = {
    "added:1:0",  NULL, "crate",      WG_PROP,       {-9999999.123456789, 0.1, 3},
    {0, 0, 0, 1}, 1.5,  "{\"hp\":7}", "{\"pin\":9}", 12};

static void ids_read_back_at_the_extremes(void **state)
{
    (void)state;
    const int32_t values[] = {0, -1, 10, INT32_MAX, INT32_MIN};
    char source[WG_SOURCE_MAX + 1] = "", id[WG_ID_SIZE], expected[WG_ID_SIZE];
    memset(source, 'a', WG_SOURCE_MAX);
    for (size_t i = 0; i < WG_COUNT(values); i++) {
        int32_t value = values[i];
        snprintf(expected, sizeof expected, "%s:%d:%d:%u", source, value, value, (uint32_t)value);
        assert_string_equal(wg_id_format(source, (wg_chunk_coord){value, value}, (uint32_t)value, id),
                            expected);
        wg_slot_id slot;
        assert_true(wg_id_parse(id, &slot));
        assert_true(slot.home.x == value && slot.home.z == value && slot.key == (uint32_t)value);
        assert_string_equal(slot.source, source);
    }
}

static void a_slot_has_only_one_id(void **state)
{
    (void)state;
    const char *others[] = {"",           "oak",        "added:1:0",          "oak:1:2:",
                            "oak:1:2:03", "oak:+1:2:3", "oak:-0:2:3",         "oak: 1:2:3",
                            "oak:1:2:-3", "oak:1:2:3:", "oak:1:2:4294967296", "oak:99999999999999999999:2:3"};
    for (size_t i = 0; i < WG_COUNT(others); i++)
        assert_false(wg_id_parse(others[i], &(wg_slot_id){0}));
}

static void a_feature_survives_json_and_only_editors_see_private(void **state)
{
    (void)state;
    wg_arena arena = {0};
    wg_feature copy;
    assert_true(wg_feature_from_json(wg_feature_to_json(&crate, &arena), &arena, &copy));
    assert_true(copy.position[0] == crate.position[0]);
    copy.position[0] = 1;
    wg_buffer out = {0};
    wg_pack_feature(&out, &copy, WG_FOR_VIEWERS);
    assert_string_equal(json_of_bytes(out.data, out.size),
                        "{'asset':'crate','id':'added:1:0','kind':'prop','position':[1.0,0.1,3.0],"
                        "'rev':12,'rotation':[0.0,0.0,0.0,1.0],'rule':null,'scale':1.5,'state':{'hp':7}}");
    wg_buffer_clear(&out);
    wg_pack_feature(&out, &copy, WG_FOR_EDITORS);
    assert_contains(json_of_bytes(out.data, out.size), "'private':{'pin':9}");
    assert_false(wg_feature_from_json("{\"id\":\"a\"}", &arena, &copy));
    wg_buffer_free(&out);
    wg_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_read_back_at_the_extremes),
        cmocka_unit_test(a_slot_has_only_one_id),
        cmocka_unit_test(a_feature_survives_json_and_only_editors_see_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
