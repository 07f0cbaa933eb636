/* What the daemon answers over HTTP. It knows no sockets. */
#ifndef WG_SITE_H
#define WG_SITE_H

#include "server/net/origins.h"
#include "server/net/rpc.h"

typedef struct wg_site {
    const wg_service *service;
    wg_origins allowed;
    const char *viewer; /* its folder, which may not exist */
} wg_site;

typedef enum wg_upgrade { WG_NO_UPGRADE, WG_TO_WEBSOCKET, WG_TO_OTHER } wg_upgrade;

/* A header that was not sent is NULL. */
typedef struct wg_site_request {
    const char *path; /* decoded, without its query; NULL unless the method is GET or HEAD */
    const char *host, *origin, *authorization;
    bool head_only;
    wg_upgrade upgrade; /* with one, the response has no file */
} wg_site_request;

/* `bytes`, and then `file_bytes` of `file`. The connection closes after it. */
typedef struct wg_site_response {
    wg_buffer bytes;
    int file; /* or -1 */
    uint64_t file_bytes;
} wg_site_response;

/* Fails, in words for the admin, if the viewer's files are not there. */
wg_status wg_site_check_viewer(const wg_site *site, wg_error *error);

/* False, with no response, if the request may become a WebSocket. Free the response either way. */
bool wg_site_answer(const wg_site *site, const wg_site_request *request, wg_site_response *response);
void wg_site_response_free(wg_site_response *response);

#endif
