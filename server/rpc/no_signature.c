/* In place of signature.c, where libjwt is not to be had. */
#include "server/rpc/signature.h"

wg_status wg_signatures_check_support(wg_error *error)
{
    return wg_fail(error, WG_INVALID, "players' tokens need libjwt, and this build has WORLDGEN_JWT=OFF");
}

const char *wg_signed_claims(const char *token, const wg_buffer *key, wg_arena *arena, wg_error *error)
{
    (void)token, (void)key, (void)arena;
    wg_signatures_check_support(error);
    return NULL;
}
