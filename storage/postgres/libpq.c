#include "storage/postgres/libpq.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

wg_libpq wg_pq;

static wg_error failure;

static void refuse(void)
{
    wg_fail(&failure, WG_INVALID, "PostgreSQL needs libpq 14 or later (Debian's package is libpq5): %s",
            dlerror());
}

/* ISO C has no cast from what dlsym returns to a function's pointer. */
static void find(void *library, const char *name, void *pointer)
{
    void *function = dlsym(library, name);
    if (!function)
        refuse();
    memcpy(pointer, (const void *)&function, sizeof function);
}

#define FIND(name) find(library, #name, (void *)&wg_pq.name);

static void load(void)
{
    void *library = dlopen("libpq.so.5", RTLD_NOW);
    if (!library) {
        refuse();
        return;
    }
    WG_LIBPQ_LIST(FIND)
}

wg_status wg_libpq_load(wg_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return failure.status == WG_OK ? error->status : wg_fail(error, failure.status, "%s", failure.message);
}
