/* What the daemon answers over HTTP. It knows no sockets. */
#ifndef WG_ROUTES_H
#define WG_ROUTES_H

#include "server/net/http/origins.h"
#include "server/rpc/rpc.h"

typedef struct wg_routes {
    const wg_service *service;
    wg_origins allowed;
    const char *viewer; /* its folder, which may not exist */
} wg_routes;

typedef enum wg_upgrade { WG_NO_UPGRADE, WG_TO_WEBSOCKET, WG_TO_OTHER } wg_upgrade;

/* A header that was not sent is NULL. */
typedef struct wg_http_request {
    const char *path; /* decoded, without its query; NULL unless the method is GET or HEAD */
    const char *host, *origin, *authorization;
    bool head_only;
    wg_upgrade upgrade; /* with one, the response has no file */
} wg_http_request;

/* `bytes`, and then `file_bytes` of `file` or of `held`. The connection closes after it. */
typedef struct wg_http_response {
    wg_buffer bytes;
    int file;            /* or -1 */
    wg_held_bytes *held; /* or NULL */
    uint64_t file_bytes;
} wg_http_response;

/* Fails, in words for the admin, if the viewer's files are not there. */
wg_status wg_routes_check_viewer(const wg_routes *routes, wg_error *error);

/* False, with no response, if the request may become a WebSocket. Free the response either way. */
bool wg_routes_answer(const wg_routes *routes, const wg_http_request *request, wg_http_response *response);

/* Takes the next `size` of its `file_bytes`. False if the file has shrunk. */
bool wg_http_response_read(wg_http_response *response, void *into, size_t size);
void wg_http_response_free(wg_http_response *response);

#endif
