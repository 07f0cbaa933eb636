/* The most bytes that a writer lets its database have. */
#ifndef WG_CAP_H
#define WG_CAP_H

#include "storage/sqlite/sql.h"

/* Starts zeroed, which is no cap. */
typedef struct wg_cap {
    int64_t bytes;
    bool is_enforced;
} wg_cap;

/* Makes SQLite refuse to grow the file past the cap. It costs nothing if that is so already. */
wg_status wg_cap_enforce(wg_cap *cap, wg_sql *sql, wg_error *error);

/* Lifts the cap until wg_cap_enforce is next called. */
wg_status wg_cap_lift(wg_cap *cap, wg_sql *sql, wg_error *error);

#endif
