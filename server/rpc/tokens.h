/* Who may connect: a file of "name role token" lines. No message ever quotes a token, or a line that may hold
 * one. */
#ifndef WG_TOKENS_H
#define WG_TOKENS_H

#include "proto/base/arena.h"
#include "proto/roles.h"

enum { WG_TOKEN_MAX = 256, WG_TOKEN_ROOM = WG_TOKEN_MAX + 8 /* whole words, for comparing */ };

typedef struct wg_token {
    const char *name;
    wg_role role;
    char secret[WG_TOKEN_ROOM]; /* padded with zeros */
} wg_token;

/* Starts zeroed. */
typedef struct wg_tokens {
    wg_token *items;
    size_t count;
    wg_arena arena;
} wg_tokens;

wg_status wg_tokens_load(wg_tokens *tokens, const char *path, wg_error *error);
void wg_tokens_free(wg_tokens *tokens);

/* The entry for `secret`, or NULL. The time taken tells nothing about any token. */
const wg_token *wg_tokens_match(const wg_tokens *tokens, const char *secret);

#endif
