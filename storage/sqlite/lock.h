/* Keeps a second worldgen from writing a database. */
#ifndef WG_LOCK_H
#define WG_LOCK_H

#include "proto/base/error.h"

#include <stdbool.h>

/* Starts zeroed. */
typedef struct wg_lock {
    bool is_open;
    int descriptor;
} wg_lock;

/* WG_BUSY if another writer has it. Release it even if this fails. */
wg_status wg_lock_take(wg_lock *lock, const char *database, wg_error *error);
void wg_lock_release(wg_lock *lock);

#endif
