#include "client/c/call.h"

#include "proto/base/clock.h"
#include "proto/encoding/pack.h"

#include <stdlib.h>

enum { SETTLE_AGAIN_MS = 1000, MOST_SETTLINGS = 30 };

wg_call *wg_call_begin(wg_client *client, const char *method, wg_on_break on_break,
                       wg_reply_reader *read_reply)
{
    wg_call *call = malloc(sizeof *call);
    if (!call)
        return NULL;
    *call =
        (wg_call){.client = client, .id = ++client->last_id, .on_break = on_break, .read_reply = read_reply};
    wg_pack_request(&call->request, call->id, method);
    return call;
}

static void complete(wg_call *call)
{
    wg_link_remove(&call->link);
    wg_table_remove(&call->client->calls_by_id, (uint64_t)call->id);
    wg_buffer_free(&call->request);
    call->client = NULL;
}

static void finish(wg_call *call)
{
    complete(call);
    if (call->freed)
        wg_call_free(call);
}

void wg_call_skip(wg_call *call)
{
    finish(call);
}

/* The daemon would hang up on a request that is too large or too deep, and so fail all the others with it. */
static void transmit(wg_call *call)
{
    wg_client *client = call->client;
    const wg_buffer *request = &call->request;
    if (request->size > client->request_limits.bytes)
        wg_fail(&call->error, WG_LIMIT, "a request of %zu bytes is over the limit of %zu", request->size,
                client->request_limits.bytes);
    else
        wg_frame_scan(&(wg_frame_scanner){0}, request->data, request->size, client->request_limits,
                      &(size_t){0}, &call->error);
    if (call->error.status != WG_OK)
        return;
    wg_buffer_join(&client->out, request);
    call->sent = true;
}

wg_call *wg_call_send(wg_call *call)
{
    wg_client *client = call->client;
    if (client->phase == WG_PHASE_ENDED)
        call->error = client->error;
    else if (call->request.failed || !wg_table_put(&client->calls_by_id, (uint64_t)call->id, call))
        wg_fail_memory(&call->error);
    if (call->error.status == WG_OK && client->phase == WG_PHASE_CONNECTED) {
        transmit(call);
        /* During a poll, all requests are sent together at its end. So the views of a resume arrive
         * together, and none makes the daemon resend a chunk whose layers another view asked for. */
        if (!client->polling)
            wg_transport_send(&client->transport, &client->out);
    }
    if (call->error.status == WG_OK)
        wg_list_push(&client->calls, &call->link);
    else
        complete(call);
    return call;
}

void wg_calls_send_all(wg_client *client)
{
    client->settle_ms = 0;
    WG_LIST_EACH (link, &client->calls) {
        wg_call *call = WG_OWNER(link, wg_call, link);
        if (!call->sent)
            transmit(call);
        if (call->error.status != WG_OK)
            finish(call);
    }
}

void wg_read_failure(wg_value value, wg_error *failure)
{
    wg_arena arena = {0};
    wg_fields fields = wg_read_map(value);
    wg_status status = wg_status_from_code(wg_read_text(wg_field(&fields, "code"), SIZE_MAX, &arena));
    wg_fail(failure, status, "%s", wg_read_text(wg_field(&fields, "message"), SIZE_MAX, &arena));
    wg_arena_free(&arena);
}

/* Returns whether an edit that has failed will be sent again. While the database is away, a failure says
 * nothing of an earlier attempt. */
static bool settle_later(wg_call *call)
{
    wg_client *client = call->client;
    wg_status status = call->error.status;
    bool is_away = client->world_is_shared && (status == WG_BUSY || status == WG_STORAGE);
    if (status != WG_IN_DOUBT && !(call->in_doubt && is_away))
        return false;
    if (call->settlings++ == MOST_SETTLINGS) {
        call->error.status = WG_IN_DOUBT;
        return false;
    }
    call->error.status = WG_OK;
    call->in_doubt = true;
    call->sent = false;
    if (client->settle_ms == 0)
        client->settle_ms = wg_steady_ms() + SETTLE_AGAIN_MS;
    return true;
}

void wg_calls_receive(wg_client *client, int64_t id, wg_value failure, wg_value result, wg_error *refusal)
{
    wg_call *call = wg_table_get(&client->calls_by_id, (uint64_t)id);
    if (!call)
        return;
    if (wg_given(failure))
        wg_read_failure(failure, &call->error);
    if (call->asked.keyed_edit && settle_later(call))
        return;
    if (call->on_break == WG_FORGET_ON_BREAK && call->error.status == WG_BUSY && client->world_is_shared &&
        client->options.reconnect) {
        *refusal = call->error;
        return;
    }
    if (!wg_given(failure) || call->on_break == WG_FORGET_ON_BREAK)
        call->read_reply(call, result);
    if (result.error->status != WG_OK)
        wg_fail(&call->error, result.error->status == WG_NO_MEMORY ? WG_NO_MEMORY : WG_PROTOCOL,
                "the reply cannot be read: %s", result.error->message);
    if (call->asked.keyed_edit && call->result.rev > client->edited_rev)
        client->edited_rev = call->result.rev;
    finish(call);
}

void wg_calls_break(wg_client *client)
{
    WG_LIST_EACH (link, &client->calls) {
        wg_call *call = WG_OWNER(link, wg_call, link);
        bool lives = client->phase != WG_PHASE_ENDED && (call->on_break == WG_REPEAT_ON_BREAK ||
                                                         (call->on_break == WG_FAIL_ON_BREAK && !call->sent));
        call->in_doubt |= call->sent;
        call->sent = false;
        if (lives)
            continue;
        call->error = client->error;
        finish(call);
    }
}

bool wg_call_done(const wg_call *call)
{
    return !call || !call->client;
}

const wg_result *wg_call_result(const wg_call *call)
{
    return call && !call->client && call->error.status == WG_OK ? &call->result : NULL;
}

const char *wg_call_error(const wg_call *call)
{
    return !call ? "out of memory" : call->client ? "no reply yet" : call->error.message;
}

void wg_call_free(wg_call *call)
{
    if (!call)
        return;
    call->freed = true;
    if (call->client)
        return;
    wg_arena_free(&call->arena);
    free(call);
}
