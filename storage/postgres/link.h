/* Reaching a PostgreSQL server, and telling what has gone wrong with it. */
#ifndef WG_POSTGRES_LINK_H
#define WG_POSTGRES_LINK_H

#include "storage/postgres/libpq.h"

#include <stdbool.h>

/* Connects to the primary among the URL's hosts. NULL after a failure. */
PGconn *wg_pq_connect(const char *url, bool writes, wg_error *error);

/* Waits until more has arrived, sending meanwhile what is left to send. It waits for as long as the server is
 * at work on the statement, and fails within seconds if it is not. */
wg_status wg_pq_wait(PGconn *link, const char *url, wg_error *error);

/* Takes in what has arrived, without waiting. False if the server has hung up. */
bool wg_pq_is_open(PGconn *link);

/* Waits for a notification, for `wake` to be readable, or for the time to pass. Returns whether there were
 * notifications, and discards them. */
bool wg_pq_await_notification(PGconn *link, int wake, int timeout_ms);

/* Records the failure that a result holds or, with NULL, the connection's. */
wg_status wg_pq_fail(const PGconn *link, const PGresult *result, wg_error *error);

#endif
