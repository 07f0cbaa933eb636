/* The protocol through memory, between the loop and other threads of its process. */
#ifndef WG_PIPES_H
#define WG_PIPES_H

#include "server/net/server.h"

/* How much a pipe holds in each direction before its writer must wait. */
enum { WG_PIPE_BYTES = 1 << 20 };

typedef struct wg_pipe wg_pipe;

/* All the pipes of one server. It is the start of a zeroed block from malloc, which is freed once its owner
 * has released it and every pipe has been closed. Until then even a closed pipe is safe to use. */
typedef struct wg_pipes {
    uv_mutex_t mutex;  /* guards all of this, and every pipe */
    size_t references; /* its owner, the pipes that are not closed, and the reads under way */
    wg_link all;
    wg_link changed;   /* that the loop has yet to look at */
    wg_server *server; /* NULL unless the loop is there to be woken */
    uv_async_t wake;
    bool stopping;
} wg_pipes;

wg_status wg_pipes_init(wg_pipes *pipes, wg_error *error);
void wg_pipes_release(wg_pipes *pipes);

/* On the loop's thread: before the server runs, and after, when no pipe is left connected. */
wg_status wg_pipes_attach(wg_pipes *pipes, wg_server *server, wg_error *error);
void wg_pipes_detach(wg_pipes *pipes);

/* ---- On any thread. worldgen_host.h describes the last four. ---- */

/* Has the loop call wg_server_stop. */
void wg_pipes_stop_server(wg_pipes *pipes);

wg_pipe *wg_pipes_connect(wg_pipes *pipes);
int64_t wg_pipe_put(wg_pipe *pipe, const void *bytes, size_t size);
int64_t wg_pipe_take(wg_pipe *pipe, void *bytes, size_t size, int timeout_ms);
void wg_pipe_hang_up(wg_pipe *pipe);

#endif
