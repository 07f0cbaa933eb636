#include "server/rpc/tokens.h"
#include "tests/unit/support/scene.h"

#include <string.h>

static void only_the_whole_token_matches_at_every_length(void **state)
{
    (void)state;
    for (size_t size = 1; size <= WG_TOKEN_MAX; size++) {
        wg_token items[2] = {{.secret = "another"}};
        wg_tokens tokens = {.items = items, .count = WG_COUNT(items)};
        char given[2 * WG_TOKEN_MAX] = {0};
        memset(items[1].secret, 'x', size);
        for (size_t at = 0; at + 1 < sizeof given; given[at++] = 'x')
            assert_ptr_equal(wg_tokens_match(&tokens, given), at == size ? &items[1] : NULL);
        given[size] = '\0';
        for (size_t at = 0; at < size; given[at++] = 'x') {
            given[at] = 'y';
            assert_null(wg_tokens_match(&tokens, given));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_whole_token_matches_at_every_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
