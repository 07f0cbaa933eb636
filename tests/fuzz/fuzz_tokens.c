/* The file of tokens: each one that is read opens its own entry, and no other. */
#include "server/rpc/tokens.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wg_tokens tokens = {0};
    if (wg_tokens_load(&tokens, fuzz_write("tokens", data, size), &(wg_error){0}) == WG_OK) {
        fuzz_require(tokens.count > 0 && !wg_tokens_match(&tokens, ""));
        for (const wg_token *token = tokens.items; token < tokens.items + tokens.count; token++)
            fuzz_require(wg_tokens_match(&tokens, token->secret) == token && token->role >= WG_ROLE_VIEWER);
    }
    wg_tokens_free(&tokens);
    return 0;
}
