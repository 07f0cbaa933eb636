#include "tests/signing/signing.h"

#include "proto/base/buffer.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <stdlib.h>
#include <string.h>

const char signing_key[] = "the key that the tests share with their daemon";

static void append_base64url(wg_buffer *out, const void *bytes, size_t size)
{
    char *text = malloc(size / 3 * 4 + 5);
    if (!text)
        abort();
    EVP_EncodeBlock((unsigned char *)text, bytes, (int)size);
    for (const char *at = text; *at && *at != '='; at++)
        wg_buffer_append(out, *at == '+' ? "-" : *at == '/' ? "_" : at, 1);
    free(text);
}

const char *sign_text(const char *header, const void *claims, size_t size)
{
    static wg_buffer token;
    wg_buffer_clear(&token);
    append_base64url(&token, header, strlen(header));
    wg_buffer_append(&token, ".", 1);
    append_base64url(&token, claims, size);
    unsigned char mac[EVP_MAX_MD_SIZE];
    unsigned mac_size = 0;
    HMAC(EVP_sha256(), signing_key, (int)strlen(signing_key), token.data, token.size, mac, &mac_size);
    wg_buffer_append(&token, ".", 1);
    append_base64url(&token, mac, mac_size);
    return wg_buffer_text(&token);
}

const char *sign_token(const char *name, const char *role, int64_t expires_ms, const wg_player_area *area)
{
    wg_buffer claims = {0};
    wg_buffer_print(&claims, "{\"sub\": \"%s\", \"role\": \"%s\", \"exp\": %.4f, \"jti\": \"%0800d\"", name,
                    role, ((double)expires_ms + 0.5) / 1000, 0);
    if (area->bounded)
        wg_buffer_print(&claims, ", \"area\": [%.17g, %.17g, %.17g]", area->x, area->z, area->radius);
    wg_buffer_print(&claims, "}");
    const char *token = sign_text("{\"alg\": \"HS256\"}", claims.data, claims.size);
    wg_buffer_free(&claims);
    return token;
}
