/* Players' tokens: JSON Web Tokens that a login service signs with a key that it shares with the daemon. No
 * message quotes the key, a token or any part of one. */
#ifndef WG_PLAYER_TOKENS_H
#define WG_PLAYER_TOKENS_H

#include "proto/base/buffer.h"
#include "server/rpc/identity.h"

/* The shortest key is the size of the hash, as RFC 7518 demands. */
enum { WG_TOKEN_KEY_MIN = 32, WG_TOKEN_KEY_MAX = 4096, WG_PLAYER_TOKEN_MAX = 8192 };

/* Starts zeroed. */
typedef struct wg_token_key {
    wg_buffer text;
} wg_token_key;

/* Free `key` even if this fails. */
wg_status wg_token_key_load(wg_token_key *key, const char *path, wg_error *error);
void wg_token_key_free(wg_token_key *key);

/* Fails with WG_UNAUTHORIZED unless the token is signed with the key, and holds at the Unix time `now_ms`. */
wg_status wg_player_token_read(const wg_token_key *key, const char *token, int64_t now_ms,
                               wg_identity *player, wg_error *error);

#endif
