/* What the server needs of the operating system that libuv does not give it. None of it changes anything for
 * the rest of the process, which may be a game's. */
#ifndef WG_SYSTEM_H
#define WG_SYSTEM_H

#include "proto/base/arena.h"

#include <limits.h>
#include <pthread.h>

/* The caller sets the first four, and keeps it in place until it has been joined. */
typedef struct wg_thread {
    const char *name; /* of up to 15 bytes */
    int niceness;     /* more than its starter's */
    void (*run)(void *argument);
    void *argument;

    pthread_t handle;
    void *locale;
    bool started;
} wg_thread;

/* Whatever its starter has set, the thread has the C locale, the default floating-point environment and a
 * large stack. It takes no signals, so a broken pipe or a file too large is an error like any other. */
wg_status wg_thread_start(wg_thread *thread, wg_error *error);

/* Does nothing unless it was started. */
void wg_thread_join(wg_thread *thread);

/* The folder of the program or shared library that this code is a part of, or "" if that is unknown. */
void wg_own_folder(char folder[PATH_MAX]);

/* A path to the same place that does not depend on the working directory. It passes NULL through. */
const char *wg_full_path(const char *path, wg_arena *arena, wg_error *error);

/* How many descriptors the process may have open. With `raise` it first tries to make that `wanted`, which
 * only a program may do. */
size_t wg_most_open_files(size_t wanted, bool raise);

#endif
