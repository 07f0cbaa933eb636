/* Methods about the connection itself and what it sees. */
#include "server/rpc/methods.h"

#include "proto/encoding/pack.h"
#include "proto/encoding/planes.h"
#include "server/live/stats.h"

#include <stdio.h>
#include <string.h>

static void authenticate(wg_rpc *rpc, wg_value given)
{
    /* The usual complaint about a wrong type would quote the value. */
    const char *token = wg_is_text(given) ? wg_read_text(given, SIZE_MAX, &rpc->arena) : NULL;
    int64_t now_ms = wg_live_get_context(rpc->caller->service->live)->now.unix_ms;
    if (!token)
        wg_fail(&rpc->error, WG_UNAUTHORIZED, "this daemon needs a token, as text");
    else if (rpc->error.status == WG_OK)
        wg_caller_sign_in(rpc->caller, token, now_ms, &rpc->error);
    else
        rpc->caller->wrong_tokens++;
}

/* A later client may offer ways that this daemon does not know. */
static bool offers_compression(wg_rpc *rpc)
{
    wg_value ways = wg_param(rpc, "compression");
    size_t count = wg_given(ways) ? wg_read_array(ways) : 0;
    bool offered = false;
    for (size_t i = 0; i < count; i++)
        offered |= strcmp(wg_read_text(wg_item(ways, i), SIZE_MAX, &rpc->arena), WG_COMPRESSION_NAME) == 0;
    return offered;
}

/* Unknown keys are ignored here, and only here, so that a later client can offer what a later daemon may
 * accept. */
void wg_method_hello(wg_rpc *rpc)
{
    wg_value protocol = wg_param(rpc, "protocol");
    if (wg_given(protocol) && wg_read_number(protocol) != WG_PROTOCOL_VERSION)
        wg_fail(&rpc->error, WG_INVALID, "protocol %g is not supported: this daemon speaks protocol %d",
                wg_read_number(protocol), WG_PROTOCOL_VERSION);
    wg_value name = wg_param(rpc, "name");
    const char *text = wg_given(name) ? wg_read_text(name, WG_ACTOR_MAX, &rpc->arena) : "";
    bool compressed = offers_compression(rpc);
    wg_value ground_deltas = wg_param(rpc, "ground_deltas");
    bool patches = wg_given(ground_deltas) && wg_read_bool(ground_deltas);
    wg_value seen = wg_param(rpc, "min_rev");
    int64_t rev = wg_given(seen) ? wg_read_int(seen, 0, WG_INTEGER_MAX) : 0;
    wg_role role_before = wg_channel_role(rpc->caller->session->channel);
    if (rpc->error.status == WG_OK && !rpc->caller->trusted)
        authenticate(rpc, wg_param(rpc, "token"));
    if (rpc->error.status != WG_OK)
        return;
    snprintf(rpc->caller->name, sizeof rpc->caller->name, "%s", text);
    wg_stream_set_compression(rpc->caller->session->stream, compressed);
    wg_stream_set_patches(rpc->caller->session->stream, patches);
    wg_live_follow_role(rpc->caller->service->live, rpc->caller->session, role_before);
    wg_stream_follow_area(rpc->caller->session->stream);
    if (wg_rpc_has_definition(rpc) && wg_rpc_wait_for_rev(rpc, rev))
        wg_greeting_pack(wg_live_greeting(rpc->caller->service->live), rpc->caller->session,
                         wg_rpc_reply(rpc));
}

static int64_t read_viewer(wg_rpc *rpc)
{
    wg_value viewer = wg_param(rpc, "viewer");
    return wg_given(viewer) ? wg_read_int(viewer, 0, WG_INTEGER_MAX) : 0;
}

void wg_method_ping(wg_rpc *rpc)
{
    read_viewer(rpc);
    if (wg_params_end(rpc))
        wg_pack_map(wg_rpc_reply(rpc), 0);
}

void wg_method_stats(wg_rpc *rpc)
{
    if (wg_params_end(rpc))
        wg_live_pack_stats(rpc->caller->service->live, wg_rpc_reply(rpc));
}

void wg_method_address(wg_rpc *rpc)
{
    if (!wg_params_end(rpc))
        return;
    wg_buffer *out = wg_rpc_reply(rpc);
    wg_pack_map(out, 1);
    wg_pack_text(wg_pack_key(out, "listen"), rpc->caller->service->address);
}

void wg_method_reload(wg_rpc *rpc)
{
    wg_value keep = wg_param(rpc, "keep_edited");
    bool keep_edited = wg_given(keep) && wg_read_bool(keep);
    if (wg_params_end(rpc))
        wg_reload_requests_add(wg_live_reload_requests(rpc->caller->service->live),
                               rpc->caller->session->channel, wg_rpc_incoming(rpc), keep_edited);
}

static void read_tile_claims(wg_rpc *rpc, wg_value tiles, wg_view *view)
{
    wg_tile_claim *claims = wg_rpc_array(rpc, tiles, SIZE_MAX, sizeof *claims, &view->have.tile_count);
    for (size_t i = 0; i < view->have.tile_count; i++) {
        wg_value item = wg_item(tiles, i);
        if (wg_read_array(item) != 4)
            wg_read_refuse(item, "[level, tx, tz, rev]");
        wg_tile_coord at = wg_read_tile_coord(wg_item(item, 0), wg_item(item, 1), wg_item(item, 2));
        claims[i] = wg_tile_claim_of(at, wg_read_int(wg_item(item, 3), -1, WG_INTEGER_MAX));
    }
    view->have.tiles = claims;
}

/* Returns whether it was given. */
static bool read_radius(wg_rpc *rpc, const char *name, double *radius)
{
    wg_value value = wg_param(rpc, name);
    if (wg_given(value))
        *radius = wg_read_distance(value);
    return wg_given(value);
}

static void read_have(wg_rpc *rpc, wg_value value, wg_view *view)
{
    wg_fields have = wg_read_map(value);
    view->have.epoch = wg_read_text(wg_field(&have, "epoch"), WG_NAME_MAX, &rpc->arena);
    view->have.layers = wg_read_layers(wg_field(&have, "layers"), WG_ALL_LAYERS);
    wg_value chunks = wg_field(&have, "chunks");
    wg_value tiles = wg_field(&have, "tiles");
    if (wg_given(tiles))
        read_tile_claims(rpc, tiles, view);
    wg_claimed_chunk *claims = wg_given(chunks) || !wg_given(tiles)
                                   ? wg_rpc_array(rpc, chunks, SIZE_MAX, sizeof *claims, &view->have.count)
                                   : NULL;
    for (size_t i = 0; claims && i < view->have.count; i++) {
        wg_value item = wg_item(chunks, i);
        size_t size = wg_read_array(item);
        if (size != 3 && size != 4)
            wg_read_refuse(item, "[cx, cz, rev] or [cx, cz, rev, near]");
        claims[i].near = size == 4 && wg_read_bool(wg_item(item, 3));
        claims[i].at = (wg_chunk_coord){(int32_t)wg_read_int(wg_item(item, 0), INT32_MIN, INT32_MAX),
                                        (int32_t)wg_read_int(wg_item(item, 1), INT32_MIN, INT32_MAX)};
        claims[i].rev = wg_read_int(wg_item(item, 2), -1, WG_INTEGER_MAX);
    }
    view->have.chunks = claims;
    wg_fields_end(&have);
}

static int64_t latest_claim(const wg_view *view)
{
    int64_t rev = 0;
    for (size_t i = 0; view->have.chunks && i < view->have.count; i++)
        rev = view->have.chunks[i].rev > rev ? view->have.chunks[i].rev : rev;
    for (size_t i = 0; view->have.tiles && i < view->have.tile_count; i++)
        rev = view->have.tiles[i].rev > rev ? view->have.tiles[i].rev : rev;
    return rev;
}

void wg_method_view(wg_rpc *rpc)
{
    wg_value position = wg_param(rpc, "position");
    wg_value have = wg_param(rpc, "have");
    wg_view view = {.viewer = read_viewer(rpc), .has_position = wg_given(position)};
    if (view.has_position)
        wg_rpc_position(rpc, position, view.position);
    view.has_radius = read_radius(rpc, "radius", &view.radius);
    view.has_near_radius = read_radius(rpc, "near_radius", &view.near_radius);
    view.has_far_radius = read_radius(rpc, "far_radius", &view.far_radius);
    view.has_horizon = read_radius(rpc, "horizon", &view.horizon);
    wg_value budget = wg_param(rpc, "shadow_budget");
    view.has_shadow_budget = wg_given(budget);
    if (view.has_shadow_budget)
        view.shadow_budget = (size_t)wg_read_int(budget, -1, WG_INTEGER_MAX); /* so -1 is the most there is */
    view.layers = wg_read_layers(wg_param(rpc, "layers"), 0);
    if (wg_read_map(have).count > 0)
        read_have(rpc, have, &view);
    if (wg_params_end(rpc) && wg_rpc_has_definition(rpc) && wg_rpc_wait_for_rev(rpc, latest_claim(&view)))
        wg_stream_view(rpc->caller->session->stream, wg_rpc_incoming(rpc), &view);
}

void wg_method_unview(wg_rpc *rpc)
{
    int64_t viewer = read_viewer(rpc);
    if (wg_params_end(rpc))
        wg_stream_unview(rpc->caller->session->stream, wg_rpc_incoming(rpc), viewer);
}
