/* The protocol straight over TCP. */
#ifndef WG_TCP_H
#define WG_TCP_H

#include "server/net/connection/connection.h"

/* Takes the client that is waiting at `listener`. False, and it still waits, if memory runs out. */
bool wg_tcp_accept(wg_connections *connections, uv_stream_t *listener);

#endif
