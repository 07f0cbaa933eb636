/* Which web pages may reach the daemon. A browser lets any page send requests to any address, loopback too.
 * It names the page in Origin; and a page that has pointed its own name at this machine shows in Host. */
#ifndef WG_ORIGINS_H
#define WG_ORIGINS_H

#include "proto/base/error.h"

/* Both lists end with NULL. */
typedef struct wg_origins {
    const char *const *hosts;   /* names of this machine, besides localhost */
    const char *const *origins; /* pages besides the daemon's own, or "*" */
} wg_origins;

/* Whether the text can be an entry of `hosts`, or of `origins`. */
wg_status wg_host_name_check(const char *text, wg_error *error);
wg_status wg_origin_check(const char *text, wg_error *error);

/* Judges a request by its two headers. One that it lacks is NULL. */
wg_status wg_origins_admit(const wg_origins *allowed, const char *host, const char *origin, wg_error *error);

#endif
