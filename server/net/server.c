#include "server/net/server.h"

#include "proto/base/clock.h"
#include "proto/base/system.h"
#include "server/net/tcp.h"

#include <stdio.h>

enum { PIPE_PATIENCE_MS = 30000 };

/* Descriptors that connections may not take: those of the loop and the log, and each thread's database. */
enum { OWN_FILES = 40, FILES_PER_WORKER = 8 };

static void on_alarm(uv_timer_t *timer)
{
    (void)timer;
}

/* Until a listener's client is taken, libuv reports no other, and leaves them in the kernel's queue. */
static void take_client(wg_server *self)
{
    if (self->client_waiting)
        self->client_waiting = !wg_tcp_accept(&self->connections, (uv_stream_t *)&self->listener);
}

static void on_connection(uv_stream_t *listener, int status)
{
    wg_server *self = listener->loop->data;
    self->client_waiting |= status == 0;
    take_client(self);
}

static bool has_emptied_pipes(const wg_server *self)
{
    return self->stop_by_ms != 0 &&
           (!wg_connections_have_piped_input(&self->connections) || uv_now(&self->loop) >= self->stop_by_ms);
}

/* Callbacks only note what has happened. All the work is done here, once for each turn of the loop. */
static void take_turn(uv_prepare_t *handle)
{
    wg_server *self = handle->loop->data;
    wg_runner_begin_turn(self->runner);
    if (wg_runner_must_stop(self->runner) || has_emptied_pipes(self))
        wg_server_stop(self);
    if (!self->stopping) {
        take_client(self);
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

wg_status wg_server_resolve(const wg_server_options *options, const char *option, const char *text,
                            wg_endpoint *endpoint, wg_error *error)
{
    if (wg_endpoint_resolve(option, text, endpoint, error) == WG_OK &&
        !wg_credentials_ask_for_tokens(&options->credentials) && !wg_endpoint_is_loopback(endpoint))
        wg_fail(error, WG_UNAUTHORIZED,
                "%s is not loopback, and without %s anyone who reached it would be an admin", text,
                options->owns_process ? "--tokens or --token-key" : "tokens or token_key");
    return error->status;
}

wg_status wg_server_init(wg_server *self, const wg_server_options *options, wg_error *error)
{
    if (options->listen && wg_server_resolve(options, options->owns_process ? "--listen" : "listen",
                                             options->listen, &self->endpoint, error) != WG_OK)
        return error->status;
    if (!wg_connections_init(&self->connections))
        return wg_fail_memory(error);
    int result = uv_loop_init(&self->loop);
    if (result != 0) {
        wg_connections_free(&self->connections);
        return wg_fail(error, WG_NETWORK, "cannot start the event loop: %s", uv_strerror(result));
    }
    self->options = options;
    self->loop.data = self;
    self->service = (wg_service){.log = options->world.log, .clock_us = wg_steady_us};
    self->connections.loop = &self->loop;
    self->connections.service = &self->service;
    uv_tcp_init(&self->loop, &self->listener);
    uv_timer_init(&self->loop, &self->alarm);
    uv_prepare_init(&self->loop, &self->before_waiting);
    return error->status;
}

/* At the descriptor limit libuv drops clients without a word, so the server stays below it. */
static size_t most_connections(const wg_server_options *options)
{
    size_t wanted = options->world.setup->limits.connections;
    size_t reserved = OWN_FILES + FILES_PER_WORKER * options->world.workers + options->more_files;
    size_t files = wg_most_open_files(wanted + reserved, options->owns_process);
    if (files >= wanted + reserved || !options->listen)
        return wanted;
    size_t most = files > reserved ? files - reserved : 1;
    char message[128];
    snprintf(message, sizeof message, "the limit on open files leaves room for only %zu connections", most);
    options->world.log(message);
    return most;
}

static void use_credentials(wg_server *self)
{
    self->service.tokens = self->credentials.tokens;
    self->service.token_key = self->credentials.token_key;
    self->connections.certificate = self->credentials.certificate;
}

wg_status wg_server_open(wg_server *self, wg_error *error)
{
    const wg_server_options *options = self->options;
    self->connections.most = most_connections(options);
    if (wg_credentials_load(&self->credentials, &options->credentials, error) != WG_OK ||
        wg_runner_open(&options->world, &self->loop, &self->runner, error) != WG_OK)
        return error->status;
    use_credentials(self);
    self->service.live = wg_runner_live(self->runner);
    if (options->listen &&
        wg_listen(&self->listener, &self->endpoint, on_connection, self->address, error) == WG_OK)
        self->service.address = self->address;
    return error->status;
}

void wg_server_run(wg_server *self)
{
    uv_prepare_start(&self->before_waiting, take_turn);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_prepare_stop(&self->before_waiting);
}

void wg_server_stop_listening(wg_server *self)
{
    self->client_waiting = false;
    if (!uv_is_closing((uv_handle_t *)&self->listener))
        uv_close((uv_handle_t *)&self->listener, NULL);
}

void wg_server_stop(wg_server *self)
{
    if (self->stopping)
        return;
    self->stopping = true;
    self->service.log("stopping");
    wg_server_stop_listening(self);
    wg_runner_stop(self->runner);
}

void wg_server_stop_after_pipes(wg_server *self)
{
    if (self->stop_by_ms == 0)
        self->stop_by_ms = uv_now(&self->loop) + PIPE_PATIENCE_MS;
}

void wg_server_reload_credentials(wg_server *self)
{
    wg_credentials_reload(&self->credentials, &self->options->credentials, self->service.log);
    use_credentials(self);
    wg_connections_check_tokens(&self->connections);
}

wg_status wg_server_close(wg_server *self, wg_error *error)
{
    return wg_runner_close(self->runner, error);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void wg_server_close_handles(wg_server *self)
{
    if (!self->options)
        return;
    uv_walk(&self->loop, close_handle, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
}

void wg_server_free(wg_server *self)
{
    if (!self->options)
        return;
    uv_loop_close(&self->loop);
    wg_connections_free(&self->connections);
    wg_runner_free(self->runner);
    wg_credentials_free(&self->credentials);
}
