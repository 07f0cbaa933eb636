#include "storage/postgres/link.h"

#include "proto/base/clock.h"
#include "storage/location.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum { OLDEST_SERVER = 150000, SILENCE_MS = 5000, MOST_UNEXPLAINED_MS = 60000 };

/* libpq's messages have several lines, of which those with a tab only give advice. */
static wg_status fail_with(wg_error *error, wg_status status, const char *context, const char *message)
{
    char text[sizeof error->message] = "";
    size_t size = 0;
    for (const char *line = message; *line && size < sizeof text; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        if (*line != '\t' && length > 0)
            size +=
                (size_t)snprintf(text + size, sizeof text - size, "%s%.*s", size ? "; " : "", length, line);
        line += length;
    }
    return wg_fail(error, status, "%s%s", context, text);
}

wg_status wg_pq_fail(const PGconn *link, const PGresult *result, wg_error *error)
{
    static const char lost[] = "the connection to PostgreSQL was lost: ";
    static const struct {
        const char *state; /* the start of an SQLSTATE */
        wg_status status;
        const char *context;
    } causes[] = {
        {"40", WG_BUSY, "the database is busy: "},
        {"42501", WG_STORAGE, "the database's role lacks a right: "},
        {"53100", WG_STORAGE, "the database's disk is full: "},
        {"XX00", WG_STORAGE, "the database is damaged: "},
        {"57P", WG_STORAGE, lost},
        {"25P03", WG_STORAGE, lost},
        {"", WG_STORAGE, "PostgreSQL: "},
    };
    const char *state = wg_pq.PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = wg_pq.PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || !message)
        return fail_with(error, WG_STORAGE, lost, wg_pq.PQerrorMessage(link));
    if (strcmp(state, "55P03") == 0)
        return wg_fail(error, WG_BUSY, "the database is locked by another program");
    size_t i = 0;
    while (strncmp(state, causes[i].state, strlen(causes[i].state)) != 0)
        i++;
    return fail_with(error, causes[i].status, causes[i].context, message);
}

static void ignore_notice(void *context, const PGresult *notice)
{
    (void)context, (void)notice;
}

/* The URL overrides what comes before it. A standby would show a world that is out of date. */
static const char *const keys[] = {"connect_timeout",
                                   "keepalives_idle",
                                   "keepalives_interval",
                                   "keepalives_count",
                                   "tcp_user_timeout",
                                   "fallback_application_name",
                                   "dbname",
                                   "target_session_attrs",
                                   "client_encoding",
                                   NULL};
#define VALUES(url, name)                                               \
    (const char *[])                                                    \
    {                                                                   \
        "5", "5", "2", "3", "15000", name, url, "primary", "UTF8", NULL \
    }

static PGconn *dial(const char *url, const char *name)
{
    PGconn *link = wg_pq.PQconnectdbParams(keys, VALUES(url, name), true);
    if (link)
        wg_pq.PQsetNoticeReceiver(link, ignore_notice, NULL);
    return link;
}

/* libpq's own message would quote the URL. */
static wg_status check_url(const char *url, wg_error *error)
{
    if (wg_database_check_url(url, error) != WG_OK || wg_libpq_load(error) != WG_OK)
        return error->status;
    PQconninfoOption *options = wg_pq.PQconninfoParse(url, NULL);
    if (!options)
        wg_fail(error, WG_INVALID,
                "the URL cannot be read: it has a parameter that libpq does not know, or a %%, &, = or "
                "bracket that should be percent-encoded");
    wg_pq.PQconninfoFree(options);
    return error->status;
}

PGconn *wg_pq_connect(const char *url, bool writes, wg_error *error)
{
    if (check_url(url, error) != WG_OK)
        return NULL;
    PGconn *link = dial(url, writes ? "worldgen writer" : "worldgen reader");
    const char *encoding = wg_pq.PQparameterStatus(link, "server_encoding");
    if (!link)
        wg_fail_memory(error);
    else if (wg_pq.PQstatus(link) != CONNECTION_OK)
        fail_with(error, WG_STORAGE, "cannot connect to PostgreSQL: ", wg_pq.PQerrorMessage(link));
    else if (wg_pq.PQserverVersion(link) < OLDEST_SERVER)
        wg_fail(error, WG_STORAGE, "the server is PostgreSQL %d, and worldgen needs %d or later",
                wg_pq.PQserverVersion(link) / 10000, OLDEST_SERVER / 10000);
    else if (encoding && strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0)
        wg_fail(error, WG_STORAGE, "the database's encoding is %s, and worldgen needs UTF8", encoding);
    else if (wg_pq.PQsetnonblocking(link, true) != 0)
        wg_pq_fail(link, NULL, error);
    else
        return link;
    wg_pq.PQfinish(link);
    return NULL;
}

/* False if nothing happened in that time. */
static bool poll_link(const PGconn *link, short events, int timeout_ms)
{
    struct pollfd socket = {.fd = wg_pq.PQsocket(link), .events = events};
    int count;
    while ((count = poll(&socket, 1, timeout_ms)) < 0 && errno == EINTR)
        continue;
    return count > 0;
}

bool wg_pq_is_open(PGconn *link)
{
    while (wg_pq.PQstatus(link) == CONNECTION_OK && poll_link(link, POLLIN, 0))
        if (!wg_pq.PQconsumeInput(link))
            return false;
    return wg_pq.PQstatus(link) == CONNECTION_OK;
}

static bool take_notifications(PGconn *link)
{
    bool any = false;
    for (PGnotify *one; (one = wg_pq.PQnotifies(link)); wg_pq.PQfreemem(one))
        any = true;
    return any;
}

bool wg_pq_await_notification(PGconn *link, int wake, int timeout_ms)
{
    if (take_notifications(link))
        return true;
    struct pollfd both[] = {{.fd = wg_pq.PQsocket(link), .events = POLLIN}, {.fd = wake, .events = POLLIN}};
    if (poll(both, WG_COUNT(both), timeout_ms) > 0 && both[0].revents)
        wg_pq.PQconsumeInput(link);
    return take_notifications(link);
}

static wg_status fail_silent(wg_error *error)
{
    return wg_fail(error, WG_STORAGE, "PostgreSQL has not answered for %d s", SILENCE_MS / 1000);
}

/* Fails unless the server is at work on the link's statement. */
static void ask_about(const PGconn *link, PGconn *probe, wg_error *error)
{
    char text[256];
    snprintf(text, sizeof text,
             "SELECT wait_event FROM pg_stat_activity WHERE pid = %d AND usename = session_user "
             "AND (wait_event_type = 'Client') IS NOT TRUE",
             wg_pq.PQbackendPID(link));
    PGresult *found = NULL;
    if (wg_pq.PQsendQuery(probe, text)) {
        while (wg_pq.PQisBusy(probe) && poll_link(probe, POLLIN, SILENCE_MS) && wg_pq.PQconsumeInput(probe))
            continue;
        found = wg_pq.PQisBusy(probe) ? NULL : wg_pq.PQgetResult(probe);
    }
    if (wg_pq.PQntuples(found) == 0)
        fail_silent(error);
    else if (strcmp(wg_pq.PQgetvalue(found, 0, 0), "SyncRep") == 0)
        wg_fail(error, WG_STORAGE, "PostgreSQL's synchronous standby has not answered for %d s",
                SILENCE_MS / 1000);
    wg_pq.PQclear(found);
}

/* No timeout could tell a long statement from a frozen server or a cut line. A second connection can ask. A
 * server that turns it away, as at max_connections, is alive, and is given longer. */
static wg_status check_on_server(const PGconn *link, const char *url, int silent_ms, wg_error *error)
{
    int64_t start_ms = wg_steady_ms();
    PGconn *probe = dial(url, "worldgen probe");
    bool has_timed_out = wg_steady_ms() - start_ms > SILENCE_MS / 2;
    if (wg_pq.PQstatus(probe) == CONNECTION_OK)
        ask_about(link, probe, error);
    else if (has_timed_out || wg_pq.PQpingParams(keys, VALUES(url, "worldgen probe"), true) != PQPING_OK)
        fail_silent(error);
    else if (silent_ms >= MOST_UNEXPLAINED_MS)
        fail_with(error, WG_STORAGE, "PostgreSQL has not answered for a minute, and cannot be asked why: ",
                  wg_pq.PQerrorMessage(probe));
    wg_pq.PQfinish(probe);
    return error->status;
}

wg_status wg_pq_wait(PGconn *link, const char *url, wg_error *error)
{
    int unsent = wg_pq.PQflush(link);
    if (unsent < 0)
        return wg_pq_fail(link, NULL, error);
    /* Flushing reads too. */
    if (!wg_pq.PQisBusy(link))
        return WG_OK;
    short events = unsent ? POLLIN | POLLOUT : POLLIN;
    for (int silent_ms = SILENCE_MS; !poll_link(link, events, SILENCE_MS); silent_ms += SILENCE_MS) {
        wg_error silence = {0};
        if (check_on_server(link, url, silent_ms, &silence) != WG_OK && !poll_link(link, events, 0))
            return wg_fail(error, silence.status, "%s", silence.message);
    }
    return wg_pq.PQconsumeInput(link) ? WG_OK : wg_pq_fail(link, NULL, error);
}
