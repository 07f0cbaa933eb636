/* libworldgen: runs a world inside your own process.
 *
 * A host is the daemon without the process: it has threads of its own, and speaks the daemon's protocol
 * through pipes in place of sockets. docs/embedding.md teaches it, and docs/protocol.md has the protocol.
 *
 * Any thread may call any function, and any number of hosts may be open. The library never prints, and
 * changes nothing that belongs to the whole process. All text is UTF-8. */
#ifndef WORLDGEN_HOST_H
#define WORLDGEN_HOST_H

#include <stddef.h>
#include <stdint.h>

#if !defined(WG_BUILDING_HOST)
#define WG_HOST_API extern
#elif defined(_WIN32)
#define WG_HOST_API __declspec(dllexport)
#else
#define WG_HOST_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wg_host wg_host;
typedef struct wg_pipe wg_pipe;

/* Opens a world, and returns once it can be used. The options are those of `worldgen serve`, as a JSON object
 * such as {"world": "my-world", "db": "saves/1.db"}. `bundle` is a bundle in memory to use in place of
 * `world`, or NULL. Both are copied.
 *
 * NULL on failure, with the reason in `error`, cut to fit. That may have several lines. `error` may be NULL.
 */
WG_HOST_API wg_host *wg_host_open(const char *options_json, const void *bundle, size_t bundle_size,
                                  char *error, size_t error_size);

/* Carries out the edits that have been written to its pipes, ends every connection, and returns once the
 * database is closed. Only the option `log` shows a failure in that. Each of its pipes must still be closed,
 * before or after. Call it once. It takes NULL. */
WG_HOST_API void wg_host_close(wg_host *host);

/* A new connection, which is an admin's and needs no token. NULL if memory runs out, or if the host has been
 * closed: asking is safe for as long as one of its pipes has not. */
WG_HOST_API wg_pipe *wg_host_connect(wg_host *host);

/* Returns how many bytes it took, which is fewer than `size`, or 0, while the pipe is full. It never waits.
 * -1 once either end has closed. */
WG_HOST_API int64_t wg_pipe_write(wg_pipe *pipe, const void *bytes, size_t size);

/* Waits up to `timeout_ms` for bytes, or for ever if that is negative, and returns how many it gave: 0 if
 * none came. -1 once you have closed the pipe, or the host has and you have read all that it sent. */
WG_HOST_API int64_t wg_pipe_read(wg_pipe *pipe, void *bytes, size_t size, int timeout_ms);

/* Ends the connection, once what was written has been handled, and wakes any thread that is waiting to read.
 * Calls on the pipe return -1 from then on, until its host is closed too: after both, make none. It takes
 * NULL. */
WG_HOST_API void wg_pipe_close(wg_pipe *pipe);

#ifdef __cplusplus
}
#endif

#endif
