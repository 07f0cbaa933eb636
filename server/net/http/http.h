/* The HTTP listener's sockets, through libwebsockets on the daemon's loop. Each carries one request, or
 * becomes a WebSocket. */
#ifndef WG_HTTP_H
#define WG_HTTP_H

#include "server/net/connection/connection.h"
#include "server/net/http/routes.h"

typedef struct wg_http wg_http;

/* Both outlive it. The limit on open files must not be raised afterwards. */
wg_status wg_http_open(wg_connections *connections, const wg_routes *routes, wg_http **http, wg_error *error);

/* Takes the client that is waiting at `listener`. False, and it still waits, if there is no room for it. */
bool wg_http_accept(wg_http *http, uv_stream_t *listener);

/* Closing takes two steps, with the loop run dry between them. Both take NULL. */
void wg_http_close(wg_http *http);
void wg_http_free(wg_http *http);

#endif
