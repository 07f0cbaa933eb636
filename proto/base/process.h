/* What changes the whole process, and so is for programs alone: a library never calls it. */
#ifndef WG_PROCESS_H
#define WG_PROCESS_H

#include "proto/base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* The first call of `main`. It undoes what a careless parent has left, makes the standard streams carry
 * bytes, and returns the arguments as UTF-8. */
char **wg_process_start(char **arguments);

/* Has the process end after `seconds`, and its allocations fail beyond `bytes` unless that is 0. A crash then
 * leaves neither a core nor a dialog. False if the memory cannot be limited. */
bool wg_process_limit(size_t seconds, size_t bytes);

/* A daemon goes on when a client's socket breaks, and keeps freed memory for any thread's next burst.
 * Its heap is made ready for a cache of this size, and so many workers. */
void wg_process_become_daemon(size_t cache_bytes, size_t workers);

/* Whether standard error is a terminal, which knows the usual escapes. */
bool wg_has_terminal(void);

/* The signals that ask a program to end, as libuv numbers them. */
enum { WG_ENDING_SIGNALS = 3 };
extern const int wg_ending_signals[WG_ENDING_SIGNALS];

/* Whether a daemon takes that one as a request to read its credentials again: SIGHUP, or Ctrl-Break. */
bool wg_signal_may_reload(int number);

/* SIGUSR1, or 0 where there is none. */
extern const int wg_draining_signal;

/* Has an ending signal delete a file before it ends the process. `path` must last. */
void wg_remove_when_ended(const char *path);

/* Sends a line such as READY=1 to systemd, or to whatever else has named a socket in NOTIFY_SOCKET. Without a
 * supervisor it does nothing. */
wg_status wg_supervisor_tell(const char *notice, wg_error *error);

#endif
