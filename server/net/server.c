#include "server/net/server.h"

#include "proto/base/clock.h"
#include "server/net/http/http.h"
#include "server/net/listener.h"
#include "server/net/supervisor.h"
#include "server/net/tcp.h"

#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const int caught_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct server {
    const wg_server_options *options;
    wg_runner *runner;
    wg_credentials credentials;
    wg_service service;
    wg_connections connections;
    char viewer[PATH_MAX];
    wg_routes routes;
    wg_http *http;
    bool at_terminal;
    bool stopping;

    uv_loop_t loop;
    uv_tcp_t listener, http_listener;
    bool tcp_waiting, http_waiting; /* the listener holds a client that has yet to be taken */
    uv_prepare_t before_waiting;
    uv_timer_t alarm; /* it only wakes the loop */
    uv_signal_t signals[WG_COUNT(caught_signals)];
} server;

static void on_alarm(uv_timer_t *timer)
{
    (void)timer;
}

static void tell_supervisor(const server *self, const char *notice)
{
    wg_error error = {0};
    if (wg_supervisor_tell(notice, &error) != WG_OK)
        self->service.log(error.message);
}

static void stop(server *self)
{
    if (self->stopping)
        return;
    self->stopping = true;
    self->service.log("stopping");
    tell_supervisor(self, "STOPPING=1");
    uv_close((uv_handle_t *)&self->listener, NULL);
    uv_close((uv_handle_t *)&self->http_listener, NULL);
    wg_runner_stop(self->runner);
}

/* Until a listener's client is taken, libuv reports no other, and leaves them in the kernel's queue. */
static void take_clients(server *self)
{
    if (self->tcp_waiting)
        self->tcp_waiting = !wg_tcp_accept(&self->connections, (uv_stream_t *)&self->listener);
    if (self->http_waiting)
        self->http_waiting = !wg_http_accept(self->http, (uv_stream_t *)&self->http_listener);
}

/* Callbacks only note what has happened. All the work is done here, once for each turn of the loop. */
static void take_turn(uv_prepare_t *handle)
{
    server *self = handle->loop->data;
    wg_runner_begin_turn(self->runner);
    if (!self->stopping) {
        take_clients(self);
        wg_connections_process(&self->connections);
    }
    int64_t wait_ms = wg_runner_end_turn(self->runner);
    bool hurry = wg_connections_flush(&self->connections) || wg_live_needs_step(self->service.live);
    uv_timer_start(&self->alarm, on_alarm, hurry ? 0 : (uint64_t)wait_ms, 0);

    /* Edits under way are answered before their connections close. */
    if (self->stopping && wg_runner_idle(self->runner)) {
        wg_connections_finish(&self->connections);
        if (self->connections.count == 0)
            uv_stop(&self->loop);
    }
}

static void use_credentials(server *self)
{
    self->service.tokens = self->credentials.tokens;
    self->service.token_key = self->credentials.token_key;
    self->connections.certificate = self->credentials.certificate;
}

static void on_signal(uv_signal_t *handle, int number)
{
    server *self = handle->loop->data;
    /* SIGHUP also has its first meaning: a daemon must not outlive, unseen, the terminal that started it. */
    if (number != SIGHUP || (self->at_terminal && !isatty(STDERR_FILENO))) {
        stop(self);
        return;
    }
    wg_credentials_reload(&self->credentials, &self->options->credentials, self->service.log);
    use_credentials(self);
    wg_connections_check_tokens(&self->connections);
}

static void on_connection(uv_stream_t *listener, int status)
{
    server *self = listener->loop->data;
    if (status != 0)
        return;
    *(listener == (uv_stream_t *)&self->listener ? &self->tcp_waiting : &self->http_waiting) = true;
    take_clients(self);
}

/* At the descriptor limit libuv drops clients without a word, so the daemon stays below it. */
static size_t most_connections(const wg_server_options *options)
{
    size_t wanted = options->world.setup->limits.connections;
    size_t reserved = 40 + 8 * options->world.workers +
                      (options->http ? 2 * options->world.setup->limits.http_requests : 0);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted + reserved)
        return wanted;
    struct rlimit raised = {files.rlim_max < wanted + reserved ? files.rlim_max : wanted + reserved,
                            files.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) == 0)
        files = raised;
    if (files.rlim_cur >= wanted + reserved)
        return wanted;
    size_t most = files.rlim_cur > reserved ? (size_t)files.rlim_cur - reserved : 1;
    char message[128];
    snprintf(message, sizeof message, "the limit on open files leaves room for only %zu connections", most);
    options->world.log(message);
    return most;
}

static wg_status open_world(server *self, wg_error *error)
{
    if (wg_runner_open(&self->options->world, &self->loop, &self->runner, error) == WG_OK)
        self->service.live = wg_runner_live(self->runner);
    return error->status;
}

static wg_status start_handles(server *self, wg_error *error)
{
    int result = 0;
    uv_tcp_init(&self->loop, &self->listener);
    uv_tcp_init(&self->loop, &self->http_listener);
    uv_timer_init(&self->loop, &self->alarm);
    uv_prepare_init(&self->loop, &self->before_waiting);
    uv_prepare_start(&self->before_waiting, take_turn);
    for (size_t i = 0; i < WG_COUNT(caught_signals) && result == 0; i++) {
        result = uv_signal_init(&self->loop, &self->signals[i]);
        if (result == 0)
            result = uv_signal_start(&self->signals[i], on_signal, caught_signals[i]);
    }
    return result == 0 ? WG_OK
                       : wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* The viewer is installed beside the programs, wherever that is. */
static void find_viewer(char folder[PATH_MAX])
{
    const char relative[] = "/../share/worldgen/viewer";
    size_t size = PATH_MAX - sizeof relative;
    char *name = uv_exepath(folder, &size) == 0 ? strrchr(folder, '/') : NULL;
    if (name)
        memcpy(name, relative, sizeof relative);
    else
        folder[0] = '\0';
}

static wg_status start_http(server *self, const wg_endpoint *endpoint, char *address, wg_error *error)
{
    find_viewer(self->viewer);
    self->routes = (wg_routes){&self->service, self->options->allowed, self->viewer};
    if (wg_listen(&self->http_listener, endpoint, on_connection, address, error) != WG_OK ||
        wg_http_open(&self->connections, &self->routes, &self->http, error) != WG_OK)
        return error->status;
    wg_error missing = {0};
    if (wg_routes_check_viewer(&self->routes, &missing) != WG_OK)
        self->options->world.log(missing.message);
    return WG_OK;
}

static void run(server *self, const wg_endpoint *endpoint, const wg_endpoint *http_endpoint, wg_error *error)
{
    const wg_server_options *options = self->options;
    char address[WG_ENDPOINT_TEXT_SIZE];
    char http_address[WG_ENDPOINT_TEXT_SIZE] = "";
    self->service = (wg_service){.log = options->world.log, .clock_us = wg_steady_us};
    self->at_terminal = isatty(STDERR_FILENO);
    self->connections.loop = &self->loop;
    self->connections.service = &self->service;
    self->connections.most = most_connections(options);
    wg_credentials_load(&self->credentials, &options->credentials, error);
    use_credentials(self);
    if (error->status != WG_OK || start_handles(self, error) != WG_OK || open_world(self, error) != WG_OK ||
        wg_listen(&self->listener, endpoint, on_connection, address, error) != WG_OK ||
        (options->http && start_http(self, http_endpoint, http_address, error) != WG_OK))
        return;
    if (!wg_connections_init(&self->connections)) {
        wg_fail_memory(error);
        return;
    }
    char url[WG_ENDPOINT_TEXT_SIZE + 16];
    snprintf(url, sizeof url, "%s://%s", self->credentials.certificate ? "https" : "http", http_address);
    options->on_listening(address, options->http ? url : NULL);
    tell_supervisor(self, "READY=1");
    uv_run(&self->loop, UV_RUN_DEFAULT);
    wg_connections_free(&self->connections);
}

static wg_status resolve(const wg_server_options *options, const char *option, const char *text,
                         wg_endpoint *endpoint, wg_error *error)
{
    if (wg_endpoint_resolve(option, text, endpoint, error) == WG_OK &&
        !wg_credentials_ask_for_tokens(&options->credentials) && !wg_endpoint_is_loopback(endpoint))
        wg_fail(
            error, WG_UNAUTHORIZED,
            "%s is not loopback, and without --tokens or --token-key anyone who reached it would be an admin",
            text);
    return error->status;
}

/* libwebsockets closes its own handles, and must have done so before the rest are swept up. */
static void close_loop(server *self)
{
    if (self->http) {
        uv_prepare_stop(&self->before_waiting);
        wg_http_close(self->http);
        uv_run(&self->loop, UV_RUN_NOWAIT);
    }
    uv_walk(&self->loop, close_handle, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    wg_http_free(self->http);
    uv_loop_close(&self->loop);
}

/* Sessions free their buffers between bursts. By default glibc hands such memory straight back to the kernel,
 * and faulting it in again costs more than sending it. */
static void keep_freed_memory(void)
{
#ifdef M_TRIM_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

wg_status wg_serve(const wg_server_options *options, wg_error *error)
{
    wg_endpoint endpoint;
    wg_endpoint http_endpoint = {0};
    if (resolve(options, "--listen", options->listen, &endpoint, error) != WG_OK ||
        (options->http && resolve(options, "--http", options->http, &http_endpoint, error) != WG_OK))
        return error->status;
    server *self = calloc(1, sizeof *self);
    int result = self ? uv_loop_init(&self->loop) : UV_ENOMEM;
    if (result != 0) {
        free(self);
        return wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
    }
    signal(SIGPIPE, SIG_IGN);
    keep_freed_memory();
    self->options = options;
    self->loop.data = self;
    run(self, &endpoint, &http_endpoint, error);

    wg_runner_close(self->runner, error);
    close_loop(self);
    wg_runner_free(self->runner);
    wg_credentials_free(&self->credentials);
    free(self);
    return error->status;
}
