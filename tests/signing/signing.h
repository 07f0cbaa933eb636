/* A login service for the tests in C. It uses OpenSSL alone, so it shares no code with the daemon's check. */
#ifndef WG_SIGNING_H
#define WG_SIGNING_H

#include "proto/space/player_area.h"

#include <stddef.h>

extern const char signing_key[];

/* A JWT of any header and claims, signed by HS256. Like the next, it lasts until the next call. */
const char *sign_text(const char *header, const void *claims, size_t size);

/* A player's token, of more than a thousand bytes. */
const char *sign_token(const char *name, const char *role, int64_t expires_ms, const wg_player_area *area);

#endif
