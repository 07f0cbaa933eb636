/* Keeps a second worldgen from writing a database. */
#ifndef WG_LOCK_H
#define WG_LOCK_H

#include "proto/base/error.h"

/* The lock is held twice over. A file beside the database names the holder, and is what release 1 looks at.
 * But anyone may delete that file, so a byte of the database itself is locked too. */
typedef struct wg_lock {
    int file, database; /* descriptors, or -1 */
} wg_lock;

#define WG_NO_LOCK ((wg_lock){-1, -1})

/* WG_BUSY if another writer has the lock. Call wg_lock_release even if this fails. */
wg_status wg_lock_take(wg_lock *lock, const char *database, wg_error *error);

/* Makes the lock's file again if it has been deleted or replaced. If that fails, the lock still holds. */
void wg_lock_renew(wg_lock *lock, const char *database);

/* Call it once the process has closed its connections: closing any descriptor of a database drops the locks
 * that SQLite holds on it. */
void wg_lock_release(wg_lock *lock);

#endif
