#include "server/net/daemon.h"

#include "proto/base/list.h"
#include "proto/base/process.h"
#include "proto/base/system.h"
#include "server/net/drain.h"
#include "server/net/http/http.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct daemon_state {
    wg_server server;
    wg_daemon_options options;
    bool at_terminal;
    uv_signal_t signals[WG_ENDING_SIGNALS];
    uv_signal_t drain_signal;
    wg_drain drain;

    wg_endpoint http_endpoint;
    char http_address[WG_ENDPOINT_TEXT_SIZE];
    uv_tcp_t http_listener;
    uv_check_t http_retry; /* runs while the listener holds a client that has yet to be taken */
    wg_routes routes;
    wg_http *http;
    wg_arena arena;
} daemon_state;

static daemon_state *daemon_of(const uv_loop_t *loop)
{
    return WG_OWNER(loop->data, daemon_state, server);
}

static void tell_supervisor(const daemon_state *self, const char *notice)
{
    wg_error error = {0};
    if (wg_supervisor_tell(notice, &error) != WG_OK)
        self->server.service.log(error.message);
}

static void stop(daemon_state *self)
{
    if (self->server.stopping)
        return;
    wg_server_stop(&self->server);
    tell_supervisor(self, "STOPPING=1");
    uv_check_stop(&self->http_retry);
    uv_close((uv_handle_t *)&self->http_listener, NULL);
}

static void on_signal(uv_signal_t *handle, int number)
{
    daemon_state *self = daemon_of(handle->loop);
    /* SIGHUP also has its first meaning: a daemon must not outlive, unseen, the terminal that started it. */
    if (!wg_signal_may_reload(number) || (self->at_terminal && !wg_has_terminal()))
        stop(self);
    else
        wg_server_reload_credentials(&self->server);
}

static void on_drained(wg_server *server)
{
    stop(daemon_of(&server->loop));
}

static void drain(const wg_service *service, uint64_t over_ms)
{
    daemon_state *self = daemon_of(&WG_OWNER(service, wg_server, service)->loop);
    wg_drain_start(&self->drain, &self->server, over_ms, on_drained);
}

static void on_drain_signal(uv_signal_t *handle, int number)
{
    (void)number;
    drain(&daemon_of(handle->loop)->server.service, (uint64_t)WG_DRAIN_SECONDS * 1000);
}

static wg_status start_handles(daemon_state *self, wg_error *error)
{
    uv_loop_t *loop = &self->server.loop;
    self->server.service.drain = drain;
    int result = uv_signal_init(loop, &self->drain_signal);
    if (result == 0 && wg_draining_signal != 0)
        result = uv_signal_start(&self->drain_signal, on_drain_signal, wg_draining_signal);
    uv_tcp_init(loop, &self->http_listener);
    uv_check_init(loop, &self->http_retry);
    for (size_t i = 0; i < WG_ENDING_SIGNALS && result == 0; i++) {
        result = uv_signal_init(loop, &self->signals[i]);
        if (result == 0)
            result = uv_signal_start(&self->signals[i], on_signal, wg_ending_signals[i]);
    }
    return result == 0 ? WG_OK
                       : wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
}

static void take_http_client(uv_check_t *retry)
{
    daemon_state *self = daemon_of(retry->loop);
    if (wg_http_accept(self->http, (uv_stream_t *)&self->http_listener))
        uv_check_stop(retry);
    else
        uv_check_start(retry, take_http_client);
}

static void on_http_connection(uv_stream_t *listener, int status)
{
    if (status == 0)
        take_http_client(&daemon_of(listener->loop)->http_retry);
}

static wg_status start_http(daemon_state *self, wg_error *error)
{
    /* The viewer is installed beside the programs, wherever that is. */
    char folder[WG_PATH_SIZE];
    wg_own_folder(folder);
    const char *viewer = wg_arena_format(&self->arena, "%s/../share/worldgen/viewer", folder);
    if (self->arena.failed)
        return wg_fail_memory(error);
    self->routes = (wg_routes){&self->server.service, self->options.allowed, viewer};
    if (wg_listen(&self->http_listener, &self->http_endpoint, on_http_connection, self->http_address,
                  error) != WG_OK ||
        wg_http_open(&self->server.connections, &self->routes, &self->http, error) != WG_OK)
        return error->status;
    wg_error missing = {0};
    if (wg_routes_check_viewer(&self->routes, &missing) != WG_OK)
        self->server.service.log(missing.message);
    return WG_OK;
}

static void run(daemon_state *self, wg_error *error)
{
    const wg_daemon_options *options = &self->options;
    if (wg_server_init(&self->server, &options->server, error) != WG_OK ||
        (options->http && wg_server_resolve(&options->server, "--http", options->http, &self->http_endpoint,
                                            error) != WG_OK) ||
        start_handles(self, error) != WG_OK || wg_server_open(&self->server, error) != WG_OK ||
        (options->http && start_http(self, error) != WG_OK))
        return;
    char url[WG_ENDPOINT_TEXT_SIZE + 16];
    snprintf(url, sizeof url, "%s://%s", options->server.credentials.certificate ? "https" : "http",
             self->http_address);
    options->on_listening(self->server.service.address, options->http ? url : NULL);
    tell_supervisor(self, "READY=1");
    wg_server_run(&self->server);
}

wg_status wg_serve(const wg_daemon_options *options, wg_error *error)
{
    daemon_state *self = calloc(1, sizeof *self);
    if (!self)
        return wg_fail_memory(error);
    wg_process_become_daemon(options->server.world.cache_bytes, options->server.world.workers);
    self->at_terminal = wg_has_terminal();
    self->options = *options;
    self->options.server.owns_process = true;
    self->options.server.more_files =
        options->http ? 2 * options->server.world.setup->limits.http_requests : 0;
    run(self, error);

    wg_server_close(&self->server, error);
    /* libwebsockets closes its own handles, and must have done so before the rest are swept up. */
    if (self->http) {
        wg_http_close(self->http);
        uv_run(&self->server.loop, UV_RUN_NOWAIT);
    }
    wg_server_close_handles(&self->server);
    wg_http_free(self->http);
    wg_server_free(&self->server);
    wg_arena_free(&self->arena);
    free(self);
    return error->status;
}
