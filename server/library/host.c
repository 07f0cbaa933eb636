/* A host is a server on a thread of its own. Even opening and closing happen there, so nothing depends on the
 * caller's locale, signal mask or stack. */
#include "server/library/worldgen_host.h"

#include "proto/base/system.h"
#include "proto/base/text.h"
#include "server/host/watch.h"
#include "server/library/host_options.h"
#include "server/net/pipes.h"
#include "server/stored/apply/apply.h"
#include "server/stored/origin/stored_definition.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What wg_host_open shares with the host's thread, until that posts `done`. */
typedef struct opening {
    const char *options_json;
    const void *bundle;
    size_t bundle_size;
    wg_error error;
    wg_buffer problems; /* of the world's files, as lines, if they are why it failed */
    uv_sem_t done;
} opening;

struct wg_host {
    wg_pipes pipes; /* it frees this block, which may have to outlive the world */
    wg_thread thread;
    opening opening;
    wg_host_options options;
    wg_server server;
};

/* Only a loop's own thread writes to its log. */
static _Thread_local FILE *log_file;

static void log_line(const char *message)
{
    if (!log_file)
        return;
    fprintf(log_file, "worldgen: %s\n", message);
    fflush(log_file);
}

static wg_status load_world(wg_host_options *options, wg_buffer *lines, wg_error *error)
{
    wg_problems problems = {0};
    options->server.world.loaded_ns = wg_file_clock_ns();
    options->setup.world = wg_setup_load_world(&options->server.world.origin, &options->setup, &problems);
    wg_problems_print(&problems, lines);
    wg_problems_free(&problems);
    if (options->setup.world)
        return WG_OK;
    if (lines->failed)
        return wg_fail_memory(error);
    lines->size--; /* the last newline */
    return wg_fail(error, WG_INVALID, "the world has problems");
}

static wg_status update_save(const wg_host_options *options, wg_error *error)
{
    if (options->apply == WG_APPLY_NEVER)
        return WG_OK;
    wg_workspace workspace = {0};
    wg_apply_report report = {0};
    wg_apply_options how = {.keep_edited = options->apply == WG_APPLY_KEEP_EDITED,
                            .file = options->server.world.origin.file};
    if (wg_workspace_open(&workspace, &options->setup, WG_WRITE, error) == WG_OK &&
        wg_stored_definition_is_outdated(&workspace, error))
        wg_apply(&workspace, &how, &report, error);
    wg_workspace_close(&workspace);
    wg_apply_report_free(&report);
    return error->status;
}

static wg_status open_world(wg_host *self, opening *asked)
{
    wg_host_options *options = &self->options;
    wg_error *error = &asked->error;
    if (wg_host_options_read(options, asked->options_json, asked->bundle, asked->bundle_size, error) != WG_OK)
        return error->status;
    options->server.world.log = log_line;
    if (options->log && !(log_file = wg_file_stream(options->log, WG_TO_APPEND)))
        return wg_fail(error, WG_STORAGE, "log: cannot open %s: %s", options->log, strerror(errno));
    if (load_world(options, &asked->problems, error) == WG_OK && update_save(options, error) == WG_OK &&
        wg_server_init(&self->server, &options->server, error) == WG_OK &&
        wg_server_open(&self->server, error) == WG_OK)
        wg_pipes_attach(&self->pipes, &self->server, error);
    return error->status;
}

static void close_world(wg_host *self)
{
    wg_error error = {0};
    wg_pipes_detach(&self->pipes);
    if (wg_server_close(&self->server, &error) != WG_OK)
        log_line(error.message);
    wg_server_close_handles(&self->server);
    wg_server_free(&self->server);
    wg_world_free((wg_world *)self->options.setup.world);
    wg_arena_free(&self->options.arena);
    if (log_file)
        fclose(log_file);
}

static void run(void *argument)
{
    wg_host *self = argument;
    bool opened = open_world(self, &self->opening) == WG_OK;
    uv_sem_post(&self->opening.done);
    if (opened)
        wg_server_run(&self->server);
    close_world(self);
}

static void give_reason(const char *reason, char *error, size_t error_size)
{
    if (!error || error_size == 0)
        return;
    snprintf(error, error_size, "%s", reason);
    wg_utf8_repair(error);
}

/* NULL if memory runs out. */
static wg_host *new_host(void)
{
    wg_host *host = calloc(1, sizeof *host);
    if (host && uv_sem_init(&host->opening.done, 0) == 0) {
        if (wg_pipes_init(&host->pipes, &(wg_error){0}) == WG_OK)
            return host;
        uv_sem_destroy(&host->opening.done);
    }
    free(host);
    return NULL;
}

wg_host *wg_host_open(const char *options_json, const void *bundle, size_t bundle_size, char *error,
                      size_t error_size)
{
    wg_host *host = new_host();
    if (!host) {
        give_reason("out of memory", error, error_size);
        return NULL;
    }
    opening *asked = &host->opening;
    asked->options_json = options_json;
    asked->bundle = bundle;
    asked->bundle_size = bundle_size;
    host->thread = (wg_thread){.name = "wg-loop", .run = run, .argument = host};
    wg_error starting = {0};
    if (wg_thread_start(&host->thread, &starting) == WG_OK)
        uv_sem_wait(&asked->done);
    else
        asked->error = starting;
    const char *problems = asked->problems.size > 0 ? wg_buffer_text(&asked->problems) : "";
    give_reason(problems[0] ? problems : asked->error.message, error, error_size);
    wg_buffer_free(&asked->problems);
    if (asked->error.status == WG_OK)
        return host;
    wg_thread_join(&host->thread);
    wg_host_close(host);
    return NULL;
}

void wg_host_close(wg_host *host)
{
    if (!host)
        return;
    wg_pipes_stop_server(&host->pipes);
    wg_thread_join(&host->thread);
    uv_sem_destroy(&host->opening.done);
    wg_pipes_release(&host->pipes);
}

wg_pipe *wg_host_connect(wg_host *host)
{
    return host ? wg_pipes_connect(&host->pipes) : NULL;
}

int64_t wg_pipe_write(wg_pipe *pipe, const void *bytes, size_t size)
{
    return pipe ? wg_pipe_put(pipe, bytes, size) : -1;
}

int64_t wg_pipe_read(wg_pipe *pipe, void *bytes, size_t size, int timeout_ms)
{
    return pipe ? wg_pipe_take(pipe, bytes, size, timeout_ms) : -1;
}

void wg_pipe_close(wg_pipe *pipe)
{
    if (pipe)
        wg_pipe_hang_up(pipe);
}
