/* The daemon's tokens, token key and certificate: loaded at the start, and again whenever the admin asks. */
#ifndef WG_CREDENTIALS_H
#define WG_CREDENTIALS_H

#include "server/net/connection/tls.h"
#include "server/rpc/player_tokens.h"
#include "server/rpc/tokens.h"

/* Each may be NULL, but `certificate` and `key` are given both or neither. */
typedef struct wg_credential_files {
    const char *tokens, *token_key;
    const char *certificate, *key;
} wg_credential_files;

/* Whether clients need a token. If they do not, everyone is an admin. */
static inline bool wg_credentials_ask_for_tokens(const wg_credential_files *files)
{
    return files->tokens || files->token_key;
}

/* Starts zeroed. Each is NULL if it has no file. */
typedef struct wg_credentials {
    wg_tokens *tokens;
    wg_token_key *token_key;
    wg_certificate *certificate;
} wg_credentials;

/* Free `credentials` even if this fails. */
wg_status wg_credentials_load(wg_credentials *credentials, const wg_credential_files *files, wg_error *error);

/* Loads the files again. Each credential is kept as it was if its files are bad. The outcome goes to the
 * log. */
void wg_credentials_reload(wg_credentials *credentials, const wg_credential_files *files,
                           void (*log)(const char *message));

void wg_credentials_free(wg_credentials *credentials);

#endif
