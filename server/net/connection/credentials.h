/* The daemon's tokens and certificate: loaded at the start, and again whenever the admin asks. */
#ifndef WG_CREDENTIALS_H
#define WG_CREDENTIALS_H

#include "server/rpc/rpc.h"

/* Each may be NULL, the last two only together. */
typedef struct wg_credential_files {
    const char *tokens;
    const char *certificate, *key;
} wg_credential_files;

/* Into `service`, which has its log. Free them even if this fails. */
wg_status wg_credentials_load(wg_service *service, const wg_credential_files *files, wg_error *error);

/* Either is kept as it was if its files are bad. The outcome goes to the log. */
void wg_credentials_renew(wg_service *service, const wg_credential_files *files);

void wg_credentials_free(wg_service *service);

#endif
