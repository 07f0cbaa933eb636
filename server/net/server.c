#include "server/net/server.h"

#include "proto/base/clock.h"
#include "server/live/crew.h"
#include "server/net/http.h"
#include "server/net/listener.h"
#include "server/net/tcp.h"

#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const int stop_signals[] = {SIGINT, SIGTERM};

typedef struct server {
    const wg_server_options *options;
    char epoch[17];
    wg_worker writer;
    wg_service service;
    wg_crew *crew;
    wg_connections connections;
    char viewer[PATH_MAX];
    wg_site site;
    wg_http *http;
    bool stopping;

    uv_loop_t loop;
    uv_tcp_t listener, http_listener;
    uv_prepare_t before_waiting;
    uv_timer_t alarm; /* these two only wake the loop */
    uv_async_t job_done;
    uv_signal_t signals[WG_COUNT(stop_signals)];
} server;

static wg_time now(void)
{
    return (wg_time){wg_steady_ms(), wg_unix_ms()};
}

static void on_alarm(uv_timer_t *timer)
{
    (void)timer;
}

/* Callbacks only note what has happened. All the work is done here, once for each turn of the loop. */
static void take_turn(uv_prepare_t *handle)
{
    server *self = handle->loop->data;
    wg_live_set_time(self->service.live, now());
    wg_crew_collect(self->crew, false);
    if (!self->stopping)
        wg_connections_process(&self->connections);
    int64_t wait_ms = wg_live_step(self->service.live);
    wg_crew_submit(self->crew, wg_live_jobs(self->service.live));
    bool input_left = wg_connections_flush(&self->connections) && !self->stopping;
    uv_timer_start(&self->alarm, on_alarm, input_left ? 0 : (uint64_t)wait_ms, 0);

    /* Edits under way are answered before their connections close. */
    if (self->stopping && wg_live_idle(self->service.live)) {
        wg_connections_finish(&self->connections);
        if (self->connections.count == 0)
            uv_stop(&self->loop);
    }
}

static void on_stop_signal(uv_signal_t *handle, int number)
{
    (void)number;
    server *self = handle->loop->data;
    if (self->stopping)
        return;
    self->stopping = true;
    self->options->log("stopping");
    uv_close((uv_handle_t *)&self->listener, NULL);
    uv_close((uv_handle_t *)&self->http_listener, NULL);
    wg_live_stop(self->service.live);
}

static void on_connection(uv_stream_t *listener, int status)
{
    server *self = listener->loop->data;
    if (status == 0)
        wg_tcp_accept(&self->connections, listener);
}

static void on_http_connection(uv_stream_t *listener, int status)
{
    server *self = listener->loop->data;
    if (status == 0)
        wg_http_accept(self->http, listener);
}

static void on_job_done(void *context)
{
    uv_async_send(&((server *)context)->job_done);
}

/* At the descriptor limit libuv drops clients without a word, so the daemon stays below it. */
static size_t most_connections(const wg_server_options *options)
{
    size_t wanted = options->setup->limits.connections;
    size_t reserved =
        40 + 3 * options->workers + (options->http ? 2 * options->setup->limits.http_requests : 0);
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
    options->log(message);
    return most;
}

static wg_status open_world(server *self, wg_error *error)
{
    const wg_server_options *options = self->options;
    uint64_t random = 0;
    int result = uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    if (result != 0)
        wg_fail(error, WG_NETWORK, "no random numbers: %s", uv_strerror(result));
    snprintf(self->epoch, sizeof self->epoch, "%016" PRIx64, random);
    wg_live_options live = {&self->writer, options->workers, options->cache_bytes,
                            self->epoch,   options->log,     now()};
    if (wg_worker_open(&self->writer, options->setup, WG_WRITE, error) == WG_OK)
        wg_live_open(&live, &self->service.live, error);
    /* An edit may have to wait behind one commit of this many chunks. */
    wg_crew_options crew = {&self->writer, options->workers, .stores_per_commit = 128, on_job_done, self};
    return wg_crew_start(&crew, &self->crew, error);
}

static wg_status start_handles(server *self, wg_error *error)
{
    int result = uv_async_init(&self->loop, &self->job_done, NULL);
    uv_tcp_init(&self->loop, &self->listener);
    uv_tcp_init(&self->loop, &self->http_listener);
    uv_timer_init(&self->loop, &self->alarm);
    uv_prepare_init(&self->loop, &self->before_waiting);
    uv_prepare_start(&self->before_waiting, take_turn);
    for (size_t i = 0; i < WG_COUNT(stop_signals) && result == 0; i++) {
        result = uv_signal_init(&self->loop, &self->signals[i]);
        if (result == 0)
            result = uv_signal_start(&self->signals[i], on_stop_signal, stop_signals[i]);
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
    self->site = (wg_site){&self->service, self->options->allowed, self->viewer};
    if (wg_listen(&self->http_listener, endpoint, on_http_connection, address, error) != WG_OK ||
        wg_http_open(&self->connections, &self->site, &self->http, error) != WG_OK)
        return error->status;
    wg_error missing = {0};
    if (wg_site_check_viewer(&self->site, &missing) != WG_OK)
        self->options->log(missing.message);
    return WG_OK;
}

static void run(server *self, const wg_endpoint *endpoint, const wg_endpoint *http_endpoint, wg_error *error)
{
    const wg_server_options *options = self->options;
    char address[WG_ENDPOINT_TEXT_SIZE];
    char http_address[WG_ENDPOINT_TEXT_SIZE];
    self->service = (wg_service){.tokens = options->tokens, .log = options->log};
    self->connections.loop = &self->loop;
    self->connections.service = &self->service;
    self->connections.most = most_connections(options);
    if (start_handles(self, error) != WG_OK || open_world(self, error) != WG_OK ||
        wg_listen(&self->listener, endpoint, on_connection, address, error) != WG_OK ||
        (options->http && start_http(self, http_endpoint, http_address, error) != WG_OK))
        return;
    if (!wg_connections_init(&self->connections)) {
        wg_fail_memory(error);
        return;
    }
    options->on_listening(address, options->http ? http_address : NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    wg_connections_free(&self->connections);
}

static wg_status resolve(const wg_server_options *options, const char *option, const char *text,
                         wg_endpoint *endpoint, wg_error *error)
{
    if (wg_endpoint_resolve(option, text, endpoint, error) == WG_OK && !options->tokens &&
        !wg_endpoint_is_loopback(endpoint))
        wg_fail(error, WG_UNAUTHORIZED,
                "%s is not loopback, and without --tokens anyone who reached it would be an admin", text);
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
    self->options = options;
    self->loop.data = self;
    run(self, &endpoint, &http_endpoint, error);

    wg_crew_stop(self->crew);
    wg_live_close(self->service.live, error);
    wg_worker_close(&self->writer);
    close_loop(self);
    free(self);
    return error->status;
}
