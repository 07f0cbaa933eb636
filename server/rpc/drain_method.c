#include "server/rpc/methods.h"

#include "proto/encoding/pack.h"

enum { MOST_SECONDS = 3600 };

void wg_method_drain(wg_rpc *rpc)
{
    const wg_service *service = rpc->caller->service;
    wg_value given = wg_param(rpc, "seconds");
    double seconds = wg_given(given) ? wg_read_number(given) : WG_DRAIN_SECONDS;
    if (seconds < 0 || seconds > MOST_SECONDS)
        wg_read_refuse(given, "from 0 to 3600");
    if (!service->drain)
        wg_fail(&rpc->error, WG_INVALID, "a world inside a game cannot be drained: close its host");
    else if (wg_params_end(rpc)) {
        service->drain(service, (uint64_t)(seconds * 1000));
        wg_pack_map(wg_rpc_reply(rpc), 0);
    }
}
