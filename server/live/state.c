#include "server/live/state.h"

#include "proto/pack.h"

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

void wg_session_pack_problems(const wg_session *session, wg_buffer *out)
{
    bool sees = wg_session_sees_problems(session);
    wg_pack_array(out, sees ? session->live->problem_count : 0);
    if (sees)
        wg_buffer_join(out, &session->live->problems);
}

wg_session *wg_live_session(const wg_live *live, uint64_t id)
{
    return wg_table_get(&live->sessions, id);
}
