/* The protocol over WebSocket. Each message that is sent is one binary WebSocket message; those that arrive
 * are read as one stream. */
#ifndef WG_WEBSOCKET_H
#define WG_WEBSOCKET_H

#include "server/net/connection/connection.h"

/* The most that is handed to libwebsockets at once, and so the most that it ever holds back. */
enum { WG_WEBSOCKET_FRAGMENT = 60 << 10 };

struct lws;

/* For a socket whose handshake is done. NULL if memory runs out. */
wg_connection *wg_websocket_open(wg_connections *connections, struct lws *socket);

/* What libwebsockets has to say about it. False asks for the socket to be closed. */
void wg_websocket_received(wg_connection *connection, const void *bytes, size_t size);
bool wg_websocket_writable(wg_connection *connection);
bool wg_websocket_close_received(wg_connection *connection); /* true has the library answer it first */
void wg_websocket_gone(wg_connection *connection);

#endif
