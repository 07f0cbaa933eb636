/* The part of a JSON Web Token that libjwt checks. A build without it has no_signature.c. */
#ifndef WG_SIGNATURE_H
#define WG_SIGNATURE_H

#include "proto/base/arena.h"
#include "proto/base/buffer.h"

/* Fails if this build cannot check signatures. */
wg_status wg_signatures_check_support(wg_error *error);

/* The claims of a token that was signed by HS256 with `key`, as JSON text in `arena`. Otherwise NULL. */
const char *wg_signed_claims(const char *token, const wg_buffer *key, wg_arena *arena, wg_error *error);

#endif
