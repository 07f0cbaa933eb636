#include "server/rpc/caller.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wg_status wg_service_identify(const wg_service *service, const char *token, int64_t now_ms,
                              wg_identity *identity, wg_error *error)
{
    const wg_token *listed = service->tokens ? wg_tokens_match(service->tokens, token) : NULL;
    *identity = (wg_identity){0};
    if (!listed)
        return service->token_key ? wg_player_token_read(service->token_key, token, now_ms, identity, error)
                                  : wg_fail(error, WG_UNAUTHORIZED, "the token is not known here");
    identity->role = listed->role;
    snprintf(identity->name, sizeof identity->name, "%s", listed->name);
    return WG_OK;
}

void wg_caller_trust(wg_caller *caller)
{
    caller->trusted = true;
    wg_channel_set_role(caller->session->channel, WG_ROLE_ADMIN);
}

wg_status wg_caller_sign_in(wg_caller *caller, const char *token, int64_t now_ms, wg_error *error)
{
    wg_identity identity;
    if (wg_service_identify(caller->service, token, now_ms, &identity, error) != WG_OK) {
        caller->wrong_tokens += error->status == WG_UNAUTHORIZED;
        return error->status;
    }
    char *copy = strdup(token);
    if (!copy)
        return wg_fail_memory(error);
    free(caller->token);
    caller->token = copy;
    caller->identity = identity;
    wg_channel_set_role(caller->session->channel, identity.role);
    wg_channel_set_area(caller->session->channel, &identity.area);
    return WG_OK;
}

int64_t wg_caller_expires_ms(const wg_caller *caller)
{
    return caller->identity.is_player ? caller->identity.expires_ms : INT64_MAX;
}

wg_status wg_caller_check_expiry(const wg_caller *caller, int64_t now_ms, wg_error *error)
{
    return now_ms < wg_caller_expires_ms(caller)
               ? error->status
               : wg_fail(error, WG_UNAUTHORIZED,
                         "this token has expired; another hello renews one before exp");
}

wg_status wg_caller_check_token(const wg_caller *caller, int64_t now_ms, wg_error *error)
{
    if (!caller->token || wg_caller_check_expiry(caller, now_ms, error) != WG_OK)
        return error->status;
    const wg_identity *was = &caller->identity;
    wg_identity is;
    if (wg_service_identify(caller->service, caller->token, now_ms, &is, &(wg_error){0}) == WG_OK &&
        is.role == was->role && is.is_player == was->is_player && strcmp(is.name, was->name) == 0)
        return WG_OK;
    return wg_fail(error, WG_UNAUTHORIZED, "this token has been revoked or changed");
}
