#include "server/net/connection/credentials.h"

#include <stdio.h>
#include <stdlib.h>

static void free_tokens(wg_tokens *tokens)
{
    if (tokens)
        wg_tokens_free(tokens);
    free(tokens);
}

static wg_status load_tokens(wg_service *service, const wg_credential_files *files, wg_error *error)
{
    wg_tokens *tokens = calloc(1, sizeof *tokens);
    if (!tokens)
        return wg_fail_memory(error);
    bool good = wg_tokens_load(tokens, files->tokens, error) == WG_OK;
    free_tokens(good ? service->tokens : tokens);
    if (good)
        service->tokens = tokens;
    return error->status;
}

static wg_status load_certificate(wg_service *service, const wg_credential_files *files, wg_error *error)
{
    wg_certificate *certificate = wg_certificate_load(files->certificate, files->key, error);
    if (certificate) {
        wg_certificate_free(service->certificate);
        service->certificate = certificate;
    }
    return error->status;
}

wg_status wg_credentials_load(wg_service *service, const wg_credential_files *files, wg_error *error)
{
    if (files->tokens && load_tokens(service, files, error) != WG_OK)
        return error->status;
    return files->certificate ? load_certificate(service, files, error) : WG_OK;
}

static void renew(wg_service *service, const wg_credential_files *files, const char *what,
                  wg_status (*load)(wg_service *, const wg_credential_files *, wg_error *))
{
    wg_error error = {0};
    char message[sizeof error.message + 64];
    if (load(service, files, &error) == WG_OK)
        snprintf(message, sizeof message, "reloaded the %s", what);
    else
        snprintf(message, sizeof message, "keeping the old %s: %s", what, error.message);
    service->log(message);
}

void wg_credentials_renew(wg_service *service, const wg_credential_files *files)
{
    if (files->tokens)
        renew(service, files, "tokens", load_tokens);
    if (files->certificate)
        renew(service, files, "certificate", load_certificate);
    if (!files->tokens && !files->certificate)
        service->log("there are no tokens and no certificate to reload; `reload` is for the world");
}

void wg_credentials_free(wg_service *service)
{
    free_tokens(service->tokens);
    wg_certificate_free(service->certificate);
}
