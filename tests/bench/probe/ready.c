/* The C client, from nothing to `ready`: a view of `radius` at (`x`, `z`) from the daemon on `port`. It may
 * have a `near_radius`, a `far_radius` and a `horizon`. */
#include "tests/bench/probe/probe.h"

#include "client/c/worldgen_client.h"
#include "proto/base/clock.h"

#include <stdio.h>

static void count_chunk(void *user, const wg_client_chunk *chunk)
{
    (void)chunk;
    ++*(int *)user;
}

json_t *probe_ready(const json_t *params)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%.0f", probe_number(params, "port"));
    int chunks = 0;
    wg_client_options options = wg_client_options_default();
    options.address = address;
    options.timeout_ms = 60000;
    options.compress = json_is_true(json_object_get(params, "compress"));
    options.user = &chunks;
    options.on_chunk = count_chunk;
    wg_client_view view = wg_client_view_default();
    view.position[0] = probe_number(params, "x");
    view.position[2] = probe_number(params, "z");
    view.radius = probe_number(params, "radius");
    view.near_radius = json_number_value(json_object_get(params, "near_radius"));
    view.far_radius = json_number_value(json_object_get(params, "far_radius"));
    view.horizon = json_number_value(json_object_get(params, "horizon"));

    double start_s = wg_steady_seconds();
    wg_client *client = wg_client_create(&options);
    if (!client || wg_client_connect(client) != WG_OK || wg_client_set_view(client, &view) != WG_OK ||
        wg_client_wait_ready(client, view.viewer) != WG_OK)
        probe_fail("%s", wg_client_error(client));
    double ms = (wg_steady_seconds() - start_s) * 1000;
    wg_client_destroy(client);
    return json_pack("{sf si}", "ms", ms, "chunks", chunks);
}
