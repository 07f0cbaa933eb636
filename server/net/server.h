/* The daemon: one loop thread between the sockets, the live world and its thread pool. */
#ifndef WG_SERVER_H
#define WG_SERVER_H

#include "server/host/runner.h"
#include "server/net/connection/credentials.h"
#include "server/net/http/origins.h"

typedef struct wg_server_options {
    wg_runner_options world;
    const char *listen;              /* HOST:PORT; port 0 picks one */
    wg_credential_files credentials; /* without tokens: loopback only, and everyone is an admin */
    const char *http;                /* HOST:PORT, or NULL */
    wg_origins allowed;
    void (*on_listening)(const char *address, const char *viewer_url); /* the second may be NULL */
} wg_server_options;

/* Serves until SIGINT or SIGTERM, and then stores all that is pending. SIGHUP reloads the credentials. */
wg_status wg_serve(const wg_server_options *options, wg_error *error);

#endif
