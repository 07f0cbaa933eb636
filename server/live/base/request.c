#include "server/live/base/request.h"

#include "proto/encoding/pack.h"

#include <stdlib.h>

/* Bounds how many requests a client can have waiting, however small. */
enum { LEAST_COST = 16 << 10 };

void *wg_request_make(const wg_live_base *base, wg_channel *channel, wg_incoming call, size_t size,
                      size_t cost)
{
    wg_request *request = calloc(1, size);
    if (!request) {
        wg_fail_memory(call.error);
        return NULL;
    }
    *request = (wg_request){.base = base,
                            .channel = wg_channel_id(channel),
                            .area = *wg_channel_area(channel),
                            .id = call.id,
                            .cost = cost + LEAST_COST,
                            .arena = *call.params};
    *call.params = (wg_arena){0};
    wg_channel_promise(channel, request->cost);
    return request;
}

wg_channel *wg_request_channel(const wg_request *request)
{
    return wg_channels_find(request->base->channels, request->channel);
}

void wg_request_answer(wg_request *request)
{
    wg_channel *channel = wg_request_channel(request);
    if (request->result.failed)
        wg_fail_memory(&request->job.error);
    if (channel)
        wg_channel_fulfil(channel, request->cost);
    if (channel && wg_channel_check_pace(channel)) {
        wg_buffer *out = wg_channel_late_reply(channel);
        if (request->job.error.status == WG_OK) {
            wg_pack_reply(out, request->id);
            wg_buffer_join(out, &request->result);
        } else {
            wg_pack_failure(out, request->id, &request->job.error);
        }
    }
    wg_request_free(request);
}

void wg_request_free(wg_request *request)
{
    wg_arena_free(&request->arena);
    wg_buffer_free(&request->result);
    free(request);
}
