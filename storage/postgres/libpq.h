/* libpq, loaded when it is first needed. With the twenty libraries that it brings, it would cost each start
 * several milliseconds and megabytes, even with SQLite. */
#ifndef WG_LIBPQ_H
#define WG_LIBPQ_H

#include "proto/base/error.h"

#include <libpq-fe.h>

#define WG_LIBPQ_LIST(X)   \
    X(PQbackendPID)        \
    X(PQclear)             \
    X(PQcmdTuples)         \
    X(PQconnectdbParams)   \
    X(PQconninfoFree)      \
    X(PQconninfoParse)     \
    X(PQconsumeInput)      \
    X(PQenterPipelineMode) \
    X(PQerrorMessage)      \
    X(PQexitPipelineMode)  \
    X(PQfinish)            \
    X(PQflush)             \
    X(PQfreemem)           \
    X(PQgetResult)         \
    X(PQgetisnull)         \
    X(PQgetlength)         \
    X(PQgetvalue)          \
    X(PQisBusy)            \
    X(PQnfields)           \
    X(PQnotifies)          \
    X(PQntuples)           \
    X(PQparameterStatus)   \
    X(PQpingParams)        \
    X(PQpipelineSync)      \
    X(PQresultErrorField)  \
    X(PQresultStatus)      \
    X(PQsendPrepare)       \
    X(PQsendQuery)         \
    X(PQsendQueryParams)   \
    X(PQsendQueryPrepared) \
    X(PQserverVersion)     \
    X(PQsetNoticeReceiver) \
    X(PQsetnonblocking)    \
    X(PQsocket)            \
    X(PQstatus)            \
    X(PQtransactionStatus)

#define WG_LIBPQ_POINTER(name) __typeof__(name) *(name);
typedef struct wg_libpq {
    WG_LIBPQ_LIST(WG_LIBPQ_POINTER)
} wg_libpq;

/* Its functions, once wg_libpq_load has succeeded. Any thread may call that. */
extern wg_libpq wg_pq;
wg_status wg_libpq_load(wg_error *error);

#endif
