#include "server/live/base/outbox.h"
#include "tests/unit/support/scene.h"

#include <string.h>

static const uint8_t letters[] = "ABCDEFGHIJ";

static void assert_next(wg_outbox *output, const char *expected, bool continues)
{
    wg_slice slice = {0};
    size_t before = wg_outbox_size(output);
    wg_outbox_take(output, 4, &slice);
    assert_string_equal(wg_buffer_text(&slice.bytes), expected);
    assert_int_equal(slice.continues, continues);
    assert_int_equal(wg_outbox_size(output), before - strlen(expected));
    wg_buffer_free(&slice.bytes);
}

static void shared_bytes_come_in_their_place_a_slice_at_a_time(void **state)
{
    (void)state;
    wg_shared shared = {0};
    wg_outbox output = {0};
    wg_buffer_print(&output.own, "first head");
    wg_outbox_share(&output, &shared, letters, 6, false);
    wg_outbox_share(&output, &shared, letters + 7, 3, true);
    wg_buffer_print(&output.own, "next");
    assert_int_equal(shared.other_owners, 2);
    assert_next(&output, "first head", true);
    assert_next(&output, "ABCD", true);
    wg_buffer_print(&output.own, " head");
    wg_outbox_share(&output, &shared, letters, 1, true);
    wg_buffer_print(&output.own, "last");
    assert_next(&output, "EFHI", true);
    assert_next(&output, "J", false);
    assert_next(&output, "next head", true);
    assert_next(&output, "A", false);
    assert_int_equal(shared.other_owners, 0);
    assert_next(&output, "last", false);
    assert_next(&output, "", false);
    wg_outbox_free(&output);
}

static void what_is_never_sent_is_let_go(void **state)
{
    (void)state;
    wg_shared shared = {0};
    wg_outbox output = {0};
    wg_outbox_share(&output, &shared, letters, 10, true);
    assert_next(&output, "ABCD", true);
    wg_outbox_free(&output);
    assert_int_equal(shared.other_owners, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_bytes_come_in_their_place_a_slice_at_a_time),
        cmocka_unit_test(what_is_never_sent_is_let_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
