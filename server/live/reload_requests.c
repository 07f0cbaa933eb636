#include "server/live/reload_requests.h"

void wg_reload_requests_init(wg_reload_requests *requests, const wg_live_base *base)
{
    *requests = (wg_reload_requests){.base = base};
    wg_list_init(&requests->waiting);
    wg_list_init(&requests->begun);
}

void wg_reload_requests_add(wg_reload_requests *requests, wg_channel *channel, wg_incoming call,
                            bool keep_edited)
{
    wg_request *request = wg_request_make(requests->base, channel, call, sizeof *request, 0);
    if (!request)
        return;
    wg_list_push(&requests->waiting, &request->job.link);
    requests->keep_edited |= keep_edited;
}

bool wg_reload_requests_are_waiting(const wg_reload_requests *requests)
{
    return !wg_list_empty(&requests->waiting);
}

bool wg_reload_requests_begin(wg_reload_requests *requests)
{
    bool keep_edited = requests->keep_edited;
    requests->keep_edited = false;
    wg_list_splice(&requests->begun, &requests->waiting);
    return keep_edited;
}

void wg_reload_requests_put_back(wg_reload_requests *requests, bool keep_edited)
{
    requests->keep_edited |= keep_edited;
    wg_list_splice(&requests->begun, &requests->waiting);
    wg_list_splice(&requests->waiting, &requests->begun);
}

void wg_reload_requests_answer(wg_reload_requests *requests, const wg_apply_report *report,
                               const wg_error *failure)
{
    json_t *result = report && !wg_list_empty(&requests->begun) ? wg_apply_report_json(report) : NULL;
    for (wg_link *link; (link = wg_list_pop(&requests->begun));) {
        wg_request *request = WG_OWNER(link, wg_request, job.link);
        if (result)
            wg_pack_json(&request->result, result);
        if (!report)
            request->job.error = *failure;
        /* An error would say that nothing has changed. */
        wg_channel *channel = wg_request_channel(request);
        if (channel && report && (!result || request->result.failed))
            wg_channel_fail(channel, "out of memory");
        wg_request_answer(request);
    }
    json_decref(result);
}

void wg_reload_requests_cancel(wg_reload_requests *requests)
{
    wg_reload_requests_begin(requests);
    wg_reload_requests_answer(requests, NULL, &(wg_error){WG_BUSY, "the daemon is stopping"});
}
