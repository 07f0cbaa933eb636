#include "server/live/reload.h"

#include "proto/base/text.h"
#include "proto/pack.h"
#include "server/live/flow.h"
#include "server/live/request.h"
#include "server/live/stream/storing.h"
#include "server/live/stream/stream.h"
#include "server/live/stream/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

wg_status wg_session_reload(wg_session *session, int64_t request, wg_error *error)
{
    wg_request *self = wg_request_make(session, request, sizeof *self, 0, &(wg_arena){0}, error);
    if (self)
        wg_list_push(&session->live->reloads_asked, &self->job.link);
    return error->status;
}

bool wg_reload_is_asked(const wg_live *live)
{
    return !wg_list_empty(&live->reloads_asked);
}

void wg_reload_begin(wg_live *live)
{
    wg_list_splice(&live->reloads_begun, &live->reloads_asked);
}

static void set_paused(wg_live *live, bool paused)
{
    live->paused = paused;
    size_t cursor = 0;
    for (wg_session *session; (session = wg_table_next(&live->sessions, &cursor));) {
        wg_session_wake(session);
        wg_session_stir(session);
    }
}

void wg_reload_pause(wg_live *live)
{
    set_paused(live, true);
}

bool wg_reload_has_paused(const wg_live *live)
{
    return live->paused;
}

wg_status wg_renewal_make(const wg_apply_options *options, wg_renewal *renewal, wg_error *error)
{
    renewal->setup = options->workspace->setup;
    renewal->applied = error->status == WG_OK && wg_apply(options, &renewal->report, error) == WG_OK;
    return wg_records_read(options->workspace, &renewal->records, error);
}

void wg_renewal_free(wg_renewal *renewal)
{
    wg_apply_report_free(&renewal->report);
    wg_records_free(&renewal->records);
    *renewal = (wg_renewal){0};
}

/* With the report, or else with the failure. */
static void answer(wg_live *live, const wg_apply_report *report, const wg_error *failure)
{
    for (wg_link *link; (link = wg_list_pop(&live->reloads_begun));) {
        wg_request *request = WG_OWNER(link, wg_request, job.link);
        json_t *result = report ? wg_apply_report_json(report) : NULL;
        if (result)
            wg_pack_json(&request->result, result);
        if (!report)
            request->job.error = *failure;
        /* An error would say that nothing has changed. */
        wg_session *session = wg_live_session(live, request->session);
        if (session && report && (!result || request->result.failed))
            wg_session_fail(session, "out of memory");
        json_decref(result);
        wg_request_answer(request);
    }
}

static void send_problems(wg_live *live)
{
    size_t cursor = 0;
    for (wg_session *session; (session = wg_table_next(&live->sessions, &cursor));) {
        if (!wg_session_sees_problems(session) || !wg_session_keeps_up(session))
            continue;
        wg_buffer *out = wg_session_out(session);
        wg_pack_notification(out, "problems");
        wg_pack_map(out, 1);
        wg_session_pack_problems(session, wg_pack_key(out, "problems"));
    }
}

static void reset_session(wg_session *session)
{
    if (session->role == WG_ROLE_NONE)
        return;
    if (wg_session_keeps_up(session)) {
        wg_pack_notification(wg_session_out(session), "reset");
        wg_session_pack_hello(session, &session->out);
    }
    wg_viewers_restart(session);
    wg_waiters_review(session);
}

static void log_report(const wg_live *live, const wg_apply_report *report)
{
    enum { MOST_NAMED = 10 };
    wg_live_log(live, "reloaded: redid %" PRIu64 " chunk%s and kept the edits to %" PRIu64 " feature%s",
                report->chunks, wg_plural(report->chunks), report->edits, wg_plural(report->edits));
    for (size_t i = 0; i < report->stranded_count && i < MOST_NAMED; i++)
        wg_live_log(live, "%s stays where it is, but %s", report->stranded[i].id,
                    report->stranded[i].lost_rule ? "its rule no longer places it"
                                                  : "its ground has changed");
    if (report->stranded_count > MOST_NAMED)
        wg_live_log(live, "and so do %zu more", report->stranded_count - MOST_NAMED);
}

void wg_reload_commit(wg_live *live, wg_renewal *renewal, const char *epoch)
{
    bool mended = live->problem_count > 0;
    live->problem_count = 0;
    wg_buffer_free(&live->problems);
    live->setup = renewal->setup;
    snprintf(live->epoch, sizeof live->epoch, "%s", epoch);
    live->counters.reloads++;
    wg_storing_forget(live);
    wg_storing_report(live, &(wg_error){0});
    wg_cache_empty(&live->cache);
    wg_records_install(&renewal->records, live);
    size_t cursor = 0;
    for (wg_session *session; (session = wg_table_next(&live->sessions, &cursor));)
        reset_session(session);
    if (mended)
        send_problems(live);
    log_report(live, &renewal->report);
    answer(live, &renewal->report, NULL);
    set_paused(live, false);
}

void wg_reload_fail(wg_live *live, wg_status status, const wg_problems *problems)
{
    wg_buffer text = {0};
    wg_problems_print(problems, &text);
    wg_error failure = {0};
    wg_live_log(live, "cannot reload, so the world stays as it was:");
    wg_buffer_free(&live->problems);
    live->problem_count = 0;
    char *rest = NULL;
    for (char *line = strtok_r((char *)wg_buffer_text(&text), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        wg_utf8_repair(line);
        wg_live_log(live, "%s", line);
        wg_pack_text(&live->problems, line);
        live->problem_count++;
        if (problems->count > 1)
            wg_fail(&failure, status, "%.700s (and %zu more)", line, problems->count - 1);
        wg_fail(&failure, status, "%s", line);
    }
    wg_buffer_free(&text);
    wg_fail_memory(&failure);
    live->counters.failed_reloads++;
    send_problems(live);
    answer(live, NULL, &failure);
    set_paused(live, false);
}

void wg_reload_cancel(wg_live *live)
{
    wg_reload_begin(live);
    answer(live, NULL, &(wg_error){WG_BUSY, "the daemon is stopping"});
}
