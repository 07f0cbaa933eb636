/* One world served by one loop thread, which stands between the connections, the live world and its thread
 * pool. The daemon and the library each add their own handles to that loop. It changes nothing global. */
#ifndef WG_SERVER_H
#define WG_SERVER_H

#include "server/host/runner.h"
#include "server/net/connection/connection.h"
#include "server/net/connection/credentials.h"
#include "server/net/listener.h"

typedef struct wg_server_options {
    wg_runner_options world;
    const char *listen;              /* HOST:PORT, where port 0 picks one; or NULL */
    wg_credential_files credentials; /* without tokens: loopback only, and everyone is an admin */
    size_t more_files;               /* descriptors to keep free for its owner's handles */
    bool owns_process;               /* so it may raise the limit on open files */
} wg_server_options;

/* It starts zeroed, and must not move. Its owner may use the first four. */
typedef struct wg_server {
    uv_loop_t loop;
    wg_service service;
    wg_connections connections;
    bool stopping;

    const wg_server_options *options; /* NULL until the loop exists */
    wg_runner *runner;
    wg_credentials credentials;
    wg_endpoint endpoint;
    char address[WG_ENDPOINT_TEXT_SIZE];
    uv_tcp_t listener;
    bool client_waiting; /* the listener holds one that has yet to be taken */
    uint64_t stop_by_ms; /* by the loop's clock; 0 unless it is waiting for pipes to empty */
    uv_prepare_t before_waiting;
    uv_timer_t alarm; /* it only wakes the loop */
} wg_server;

/* wg_endpoint_resolve, but it refuses to go beyond loopback without tokens. */
wg_status wg_server_resolve(const wg_server_options *options, const char *option, const char *text,
                            wg_endpoint *endpoint, wg_error *error);

/* Makes the loop, and touches no file. `options` outlive it. */
wg_status wg_server_init(wg_server *self, const wg_server_options *options, wg_error *error);

/* Reads the credentials, opens the database and listens. */
wg_status wg_server_open(wg_server *self, wg_error *error);

/* Serves until wg_server_stop, and then until edits are answered and all that is pending is stored. */
void wg_server_run(wg_server *self);
void wg_server_stop(wg_server *self);
void wg_server_stop_listening(wg_server *self);

/* Stops once every pipe's input has ended and all its requests have been taken, or after half a minute. */
void wg_server_stop_after_pipes(wg_server *self);

/* Reads the credentials again, and ends the connections that they do not admit. */
void wg_server_reload_credentials(wg_server *self);

/* Call these three in order, whatever has failed. The first closes the database, and the second every handle
 * of the loop, its owner's too. */
wg_status wg_server_close(wg_server *self, wg_error *error);
void wg_server_close_handles(wg_server *self);
void wg_server_free(wg_server *self);

#endif
