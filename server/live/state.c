#include "server/live/state.h"

#include <stdarg.h>
#include <stdio.h>

void wg_live_log(const wg_live *live, const char *format, ...)
{
    if (!live->log)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    live->log(message);
}

void wg_live_start_job(wg_live *live, wg_job *job)
{
    live->jobs++;
    job->error.status = WG_OK;
    wg_lanes_push(&live->lanes, job);
}

void wg_live_end_job(wg_live *live)
{
    live->jobs--;
}

wg_session *wg_live_session(const wg_live *live, uint64_t id)
{
    return wg_table_get(&live->sessions, id);
}
