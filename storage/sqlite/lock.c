#include "storage/sqlite/lock.h"

#include "proto/base/buffer.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The lock is a file of its own: closing any descriptor of the database would drop SQLite's locks on it. */
wg_status wg_lock_take(wg_lock *lock, const char *database, wg_error *error)
{
    assert(!lock->is_open);
    wg_buffer path = {0};
    wg_buffer_print(&path, "%s.lock", database);
    if (path.failed)
        return wg_fail_memory(error);
    lock->descriptor = open(wg_buffer_text(&path), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    lock->is_open = lock->descriptor >= 0;
    if (!lock->is_open) {
        wg_fail(error, WG_STORAGE, "cannot create %s: %s", wg_buffer_text(&path), strerror(errno));
    } else if (flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0) {
        char holder[24] = "";
        if (errno != EWOULDBLOCK || read(lock->descriptor, holder, sizeof holder - 1) < 0)
            wg_fail(error, WG_STORAGE, "cannot lock %s: %s", wg_buffer_text(&path), strerror(errno));
        wg_fail(error, WG_BUSY, "already in use by another worldgen (process %.*s); stop that one first",
                (int)strcspn(holder, "\n"), holder);
    } else if (ftruncate(lock->descriptor, 0) == 0) {
        dprintf(lock->descriptor, "%ld\n", (long)getpid());
    }
    wg_buffer_free(&path);
    return error->status;
}

void wg_lock_release(wg_lock *lock)
{
    if (lock->is_open)
        close(lock->descriptor);
    *lock = (wg_lock){0};
}
