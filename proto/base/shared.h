/* Memory with several owners, all on one thread. The last to let go frees it. */
#ifndef WG_SHARED_H
#define WG_SHARED_H

#include <stdlib.h>

/* The first member of what is shared. Zeroed, it has one owner, and is for free(). */
typedef struct wg_shared {
    size_t other_owners;
    void (*destroy)(struct wg_shared *shared); /* in place of free(), unless it is NULL */
} wg_shared;

static inline void wg_shared_retain(wg_shared *shared)
{
    shared->other_owners++;
}

/* Takes NULL. */
static inline void wg_shared_release(wg_shared *shared)
{
    if (!shared)
        return;
    if (shared->other_owners > 0)
        shared->other_owners--;
    else if (shared->destroy)
        shared->destroy(shared);
    else
        free(shared);
}

#endif
