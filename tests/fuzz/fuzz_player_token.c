/* A player's token. The input is tried as one, and then signed as one's claims, and as its header. */
#include "server/rpc/player_tokens.h"
#include "tests/fuzz/fuzz.h"
#include "tests/signing/signing.h"

#include <math.h>
#include <openssl/err.h>
#include <string.h>

static const int64_t now_ms = INT64_C(2000000000000);

static bool admits(const char *token)
{
    static wg_token_key key;
    if (key.text.size == 0)
        wg_buffer_print(&key.text, "%s", signing_key);
    wg_identity player;
    wg_error error = {0};
    wg_player_token_read(&key, token, now_ms, &player, &error);
    fuzz_require(ERR_peek_error() == 0); /* TLS would take it for its own */
    if (error.status != WG_OK) {
        fuzz_require(error.status == WG_UNAUTHORIZED && !strstr(error.message, signing_key));
        return false;
    }
    fuzz_require(player.is_player && player.role >= WG_ROLE_VIEWER && player.expires_ms > now_ms);
    fuzz_require(player.name[0] && wg_utf8_valid(player.name, strlen(player.name)));
    fuzz_require(isfinite(player.area.radius) &&
                 wg_player_area_holds_point(&player.area, player.area.x, player.area.z));
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char claims[] = "{\"sub\": \"ann\", \"role\": \"viewer\", \"exp\": 3e9}";
    wg_buffer input = {0};
    wg_buffer_append(&input, data, size);
    const char *text = wg_buffer_text(&input);
    fuzz_require(!admits(text)); /* no seed is signed with the key */
    admits(sign_text("{\"alg\": \"HS256\"}", data, size));
    fuzz_require(!admits(sign_text(text, claims, strlen(claims))) || strstr(text, "HS256") ||
                 strchr(text, '\\'));
    wg_buffer_free(&input);
    return 0;
}
