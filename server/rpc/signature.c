#include "server/rpc/signature.h"

#include <errno.h>
#include <jwt.h>
#include <stdlib.h>
#include <string.h>

/* With no key, it checks no signature. */
static jwt_t *decode(const char *token, const wg_buffer *key, const char *complaint, wg_error *error)
{
    jwt_t *jwt = NULL;
    int result = jwt_decode(&jwt, token, key ? key->data : NULL, key ? (int)key->size : 0);
    if (result == ENOMEM)
        wg_fail_memory(error);
    else if (result != 0)
        wg_fail(error, WG_UNAUTHORIZED, "%s", complaint);
    return result == 0 ? jwt : NULL;
}

/* libjwt verifies by whichever algorithm the token names. For RS256 it would read the key as PEM, and leave
 * that failure in OpenSSL's queue of errors, which TLS reads too. So the header is judged first. */
static wg_status check_header(const char *token, wg_error *error)
{
    jwt_t *jwt = decode(token, NULL, "the token is not known here, and is no JWT with the alg HS256", error);
    if (!jwt)
        return error->status;
    const char *algorithm = jwt_get_header(jwt, "alg");
    char *critical = jwt_get_headers_json(jwt, "crit");
    if (!algorithm || strcmp(algorithm, "HS256") != 0)
        wg_fail(error, WG_UNAUTHORIZED, "the token's alg must be HS256");
    if (critical)
        wg_fail(error, WG_UNAUTHORIZED, "the token's header has crit, and no extension is supported");
    free(critical);
    jwt_free(jwt);
    return error->status;
}

wg_status wg_signatures_check_support(wg_error *error)
{
    return error->status;
}

const char *wg_signed_claims(const char *token, const wg_buffer *key, wg_arena *arena, wg_error *error)
{
    jwt_t *jwt = check_header(token, error) == WG_OK
                     ? decode(token, key, "the token's signature does not match this daemon's key", error)
                     : NULL;
    if (!jwt)
        return NULL;
    char *json = jwt_get_grants_json(jwt, NULL);
    const char *claims = wg_arena_string(arena, json);
    if (!claims)
        wg_fail_memory(error);
    free(json);
    jwt_free(jwt);
    return claims;
}
