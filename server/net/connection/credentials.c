#include "server/net/connection/credentials.h"

#include <stdio.h>
#include <stdlib.h>

static void free_tokens(wg_tokens *tokens)
{
    if (tokens)
        wg_tokens_free(tokens);
    free(tokens);
}

static wg_status load_tokens(wg_credentials *credentials, const wg_credential_files *files, wg_error *error)
{
    wg_tokens *tokens = calloc(1, sizeof *tokens);
    if (!tokens)
        return wg_fail_memory(error);
    bool good = wg_tokens_load(tokens, files->tokens, error) == WG_OK;
    free_tokens(good ? credentials->tokens : tokens);
    if (good)
        credentials->tokens = tokens;
    return error->status;
}

static void free_token_key(wg_token_key *key)
{
    if (key)
        wg_token_key_free(key);
    free(key);
}

static wg_status load_token_key(wg_credentials *credentials, const wg_credential_files *files,
                                wg_error *error)
{
    wg_token_key *key = calloc(1, sizeof *key);
    if (!key)
        return wg_fail_memory(error);
    bool good = wg_token_key_load(key, files->token_key, error) == WG_OK;
    free_token_key(good ? credentials->token_key : key);
    if (good)
        credentials->token_key = key;
    return error->status;
}

static wg_status load_certificate(wg_credentials *credentials, const wg_credential_files *files,
                                  wg_error *error)
{
    wg_certificate *certificate = wg_certificate_load(files->certificate, files->key, error);
    if (certificate) {
        wg_certificate_free(credentials->certificate);
        credentials->certificate = certificate;
    }
    return error->status;
}

wg_status wg_credentials_load(wg_credentials *credentials, const wg_credential_files *files, wg_error *error)
{
    if ((files->tokens && load_tokens(credentials, files, error) != WG_OK) ||
        (files->token_key && load_token_key(credentials, files, error) != WG_OK))
        return error->status;
    return files->certificate ? load_certificate(credentials, files, error) : WG_OK;
}

static void reload(wg_credentials *credentials, const wg_credential_files *files, const char *what,
                   wg_status (*load)(wg_credentials *, const wg_credential_files *, wg_error *),
                   void (*log)(const char *message))
{
    wg_error error = {0};
    char message[sizeof error.message + 64];
    if (load(credentials, files, &error) == WG_OK)
        snprintf(message, sizeof message, "reloaded the %s", what);
    else
        snprintf(message, sizeof message, "keeping the old %s: %s", what, error.message);
    log(message);
}

void wg_credentials_reload(wg_credentials *credentials, const wg_credential_files *files,
                           void (*log)(const char *message))
{
    if (files->tokens)
        reload(credentials, files, "tokens", load_tokens, log);
    if (files->token_key)
        reload(credentials, files, "token key", load_token_key, log);
    if (files->certificate)
        reload(credentials, files, "certificate", load_certificate, log);
    if (!wg_credentials_ask_for_tokens(files) && !files->certificate)
        log("there are no tokens and no certificate to reload; `reload` is for the world");
}

void wg_credentials_free(wg_credentials *credentials)
{
    free_tokens(credentials->tokens);
    free_token_key(credentials->token_key);
    wg_certificate_free(credentials->certificate);
}
