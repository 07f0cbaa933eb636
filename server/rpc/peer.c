#include "server/rpc/peer.h"

#include "proto/encoding/pack.h"
#include "server/rpc/methods.h"

#include <stdlib.h>
#include <string.h>

enum { MESSAGES_PER_TURN = 32, MOST_WRONG_TOKENS = 3 };

/* What a method does for a token that has an area. tests/e2e/test_player_areas.py tries each. */
typedef enum method_scope {
    WHOLE_WORLD, /* it is refused */
    IN_AREA,     /* it refuses what lies outside, and clips what reaches out */
    NO_PLACE,    /* it names no place, and tells of none */
} method_scope;

typedef struct method {
    const char *name;
    wg_role role;
    method_scope scope;
    void (*handle)(wg_rpc *rpc);
} method;

/* clang-format off */
static const method methods[] = {
    {"hello", WG_ROLE_NONE, IN_AREA, wg_method_hello},
    {"view", WG_ROLE_VIEWER, IN_AREA, wg_method_view},
    {"unview", WG_ROLE_VIEWER, NO_PLACE, wg_method_unview},
    {"ping", WG_ROLE_VIEWER, NO_PLACE, wg_method_ping},
    {"get_chunk", WG_ROLE_VIEWER, IN_AREA, wg_method_get_chunk},
    {"biome_map", WG_ROLE_VIEWER, IN_AREA, wg_method_biome_map},
    {"field", WG_ROLE_VIEWER, IN_AREA, wg_method_field},
    {"paths", WG_ROLE_VIEWER, IN_AREA, wg_method_paths},
    {"sample", WG_ROLE_VIEWER, IN_AREA, wg_method_sample},
    {"building", WG_ROLE_VIEWER, IN_AREA, wg_method_building},
    {"rooms", WG_ROLE_VIEWER, IN_AREA, wg_method_rooms},
    {"mesh", WG_ROLE_VIEWER, IN_AREA, wg_method_mesh},
    {"stand_in", WG_ROLE_VIEWER, NO_PLACE, wg_method_stand_in},
    {"raycast", WG_ROLE_VIEWER, IN_AREA, wg_method_raycast},
    {"zones", WG_ROLE_VIEWER, IN_AREA, wg_method_zones},
    {"find", WG_ROLE_EDITOR, IN_AREA, wg_method_find},
    {"locate", WG_ROLE_EDITOR, IN_AREA, wg_method_locate},
    {"get", WG_ROLE_EDITOR, IN_AREA, wg_method_get},
    {"edit", WG_ROLE_EDITOR, IN_AREA, wg_method_edit},
    {"undo", WG_ROLE_EDITOR, IN_AREA, wg_method_undo},
    {"stats", WG_ROLE_ADMIN, NO_PLACE, wg_method_stats},
    {"address", WG_ROLE_ADMIN, NO_PLACE, wg_method_address},
    {"explain", WG_ROLE_ADMIN, IN_AREA, wg_method_explain},
    {"reload", WG_ROLE_ADMIN, WHOLE_WORLD, wg_method_reload},
    {"drain", WG_ROLE_ADMIN, WHOLE_WORLD, wg_method_drain},
    {"revert", WG_ROLE_ADMIN, WHOLE_WORLD, wg_method_revert},
    {"prune", WG_ROLE_ADMIN, WHOLE_WORLD, wg_method_prune},
    {"handles", WG_ROLE_ADMIN, WHOLE_WORLD, wg_method_handles},
    {"drag", WG_ROLE_ADMIN, WHOLE_WORLD, wg_method_drag},
};
/* clang-format on */

bool wg_peer_open(wg_peer *peer, const wg_service *service, void *owner)
{
    *peer = (wg_peer){.caller = {.service = service, .session = wg_live_open_session(service->live, owner)}};
    if (peer->caller.session && !wg_service_needs_token(service))
        wg_caller_trust(&peer->caller);
    return peer->caller.session != NULL;
}

void wg_peer_close(wg_peer *peer)
{
    wg_session_close(peer->caller.session);
    peer->caller.session = NULL;
    free(peer->caller.token);
    peer->caller.token = NULL;
    wg_buffer_free(&peer->in);
}

static const method *find_method(wg_rpc *rpc, const char *name)
{
    wg_role role = wg_channel_role(rpc->caller->session->channel);
    const method *found = methods;
    while (found < methods + WG_COUNT(methods) && strcmp(found->name, name) != 0)
        found++;
    bool known = found < methods + WG_COUNT(methods);
    if (known && role >= found->role) {
        if (found->scope == WHOLE_WORLD && wg_rpc_area(rpc)->bounded)
            wg_fail(&rpc->error, WG_UNAUTHORIZED, "%s concerns the whole world, and this token has an area",
                    name);
        return found;
    }
    if (role == WG_ROLE_NONE)
        wg_fail(&rpc->error, WG_UNAUTHORIZED, "send hello with a token first");
    if (known)
        wg_fail(&rpc->error, WG_UNAUTHORIZED, "%s needs the role %s, and this token has %s", name,
                wg_role_names[found->role], wg_role_names[role]);
    wg_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < WG_COUNT(methods); i++)
        wg_suggestion_offer(&suggestion, methods[i].name);
    if (suggestion.best)
        wg_fail(&rpc->error, WG_UNKNOWN_METHOD, "no method is named \"%.96s\"; did you mean \"%s\"?", name,
                suggestion.best);
    wg_fail(&rpc->error, WG_UNKNOWN_METHOD, "no method is named \"%.96s\"", name);
    return NULL;
}

/* The one map in the array of arguments. A bare map will do too. */
static wg_fields read_params(wg_value arguments)
{
    arguments.name = "params";
    if (!wg_given(arguments) || arguments.object->type != MSGPACK_OBJECT_ARRAY)
        return wg_read_map(arguments);
    if (wg_read_array(arguments) > 1)
        wg_read_refuse(arguments, "one map of named params");
    return wg_read_map(wg_item(arguments, 0));
}

static void handle_request(wg_rpc *rpc, wg_value message)
{
    wg_value name = wg_item(message, 2);
    name.name = "the method";
    if (wg_read_array(message) > 4)
        wg_read_refuse(message, "[0, id, method, [params]]");
    const method *found = find_method(rpc, wg_read_text(name, SIZE_MAX, &rpc->arena));
    rpc->params = read_params(wg_item(message, 3));
    if (found && rpc->error.status == WG_OK)
        found->handle(rpc);
    if (rpc->error.status != WG_OK)
        wg_pack_failure(wg_channel_out(rpc->caller->session->channel), rpc->id, &rpc->error);
    rpc->caller->has_waited = rpc->is_put_off;
    wg_arena_free(&rpc->arena);
}

static void handle_message(wg_peer *peer, const msgpack_object *object)
{
    wg_rpc rpc = {.caller = &peer->caller, .setup = wg_live_setup(peer->caller.service->live)};
    wg_value message = wg_value_of(object, "a message", &rpc.error);
    /* A stray byte is a whole value in msgpack, so this is also how text and other protocols are noticed. */
    if (object->type != MSGPACK_OBJECT_ARRAY || object->via.array.size < 2)
        wg_read_refuse(message, "the MessagePack-RPC array [0, id, method, [params]]");
    wg_value part = wg_item(message, 0);
    part.name = "a message's type";
    if (wg_read_int(part, WG_MESSAGE_REQUEST, WG_MESSAGE_NOTIFICATION) != WG_MESSAGE_REQUEST &&
        rpc.error.status == WG_OK)
        return;
    part = wg_item(message, 1);
    part.name = "a request's id";
    rpc.id = wg_read_int(part, -WG_INTEGER_MAX, WG_INTEGER_MAX);
    if (rpc.error.status == WG_OK)
        handle_request(&rpc, message);
    else
        wg_channel_dismiss(peer->caller.session->channel, WG_NO_REQUEST_ID, &rpc.error);
    if (peer->caller.wrong_tokens >= MOST_WRONG_TOKENS)
        wg_channel_dismiss(peer->caller.session->channel, WG_NO_REQUEST_ID, NULL);
}

/* The id of a request that cannot be read whole, so that its sender's call fails with the reason. */
static int64_t salvage_id(const uint8_t *bytes, size_t size, msgpack_zone *zone)
{
    const uint8_t array_of_four = 0x94;
    wg_error error = {0};
    wg_frame_scanner scanner = {0};
    size_t id_size = 0;
    msgpack_object id;
    if (size < 3 || bytes[0] != array_of_four || bytes[1] != WG_MESSAGE_REQUEST ||
        wg_frame_scan(&scanner, bytes + 2, size - 2, (wg_frame_limits){.bytes = 9}, &id_size, &error) !=
            WG_OK ||
        id_size == 0 || wg_frame_unpack(bytes + 2, id_size, zone, &id, &error) != WG_OK)
        return WG_NO_REQUEST_ID;
    int64_t number = wg_read_int(wg_value_of(&id, "id", &error), -WG_INTEGER_MAX, WG_INTEGER_MAX);
    return error.status == WG_OK ? number : WG_NO_REQUEST_ID;
}

/* Returns the size of the message that it handled, or 0. */
static size_t process_one(wg_peer *peer, const uint8_t *bytes, size_t size, msgpack_zone *zone)
{
    const wg_limits *limits = &wg_live_setup(peer->caller.service->live)->limits;
    bool greeted = wg_channel_role(peer->caller.session->channel) != WG_ROLE_NONE;
    wg_frame_limits frame_limits = {greeted ? limits->request_bytes : limits->hello_bytes,
                                    limits->request_depth};
    wg_error error;
    error.status = WG_OK;
    size_t frame_size;
    msgpack_object object;
    if (wg_frame_scan(&peer->scanner, bytes, size, frame_limits, &frame_size, &error) == WG_OK &&
        frame_size > 0 && wg_frame_unpack(bytes, frame_size, zone, &object, &error) == WG_OK)
        handle_message(peer, &object);
    if (error.status != WG_OK)
        wg_channel_dismiss(peer->caller.session->channel, salvage_id(bytes, size, zone), &error);
    msgpack_zone_clear(zone);
    return peer->caller.has_waited ? 0 : frame_size;
}

static int64_t now_us(const wg_peer *peer)
{
    return peer->caller.service->clock_us ? peer->caller.service->clock_us() : 0;
}

wg_peer_state wg_peer_process(wg_peer *peer, msgpack_zone *zone, int64_t *spent_us)
{
    int64_t start_us = now_us(peer), turn_us = 0;
    wg_session *session = peer->caller.session;
    wg_error expiry;
    expiry.status = WG_OK;
    if (wg_caller_check_expiry(&peer->caller, wg_live_get_context(peer->caller.service->live)->now.unix_ms,
                               &expiry) != WG_OK)
        wg_channel_dismiss(session->channel, WG_NO_REQUEST_ID, &expiry);
    if (peer->in.failed)
        wg_channel_dismiss(session->channel, WG_NO_REQUEST_ID, &(wg_error){WG_NO_MEMORY, "out of memory"});
    wg_peer_state state = WG_PEER_HAS_MORE;
    size_t done = 0;
    for (size_t i = 0; i < MESSAGES_PER_TURN && turn_us < WG_ROUND_US && state == WG_PEER_HAS_MORE; i++) {
        size_t size = 0;
        if (wg_channel_is_dismissed(session->channel) || done == peer->in.size)
            state = WG_PEER_NEEDS_INPUT;
        else if (!wg_channel_accepts(session->channel))
            state = WG_PEER_PAUSED;
        else
            size = process_one(peer, peer->in.data + done, peer->in.size - done, zone);
        if (size == 0 && state == WG_PEER_HAS_MORE)
            state = peer->caller.has_waited ? WG_PEER_PAUSED : WG_PEER_NEEDS_INPUT;
        done += size;
        turn_us = now_us(peer) - start_us;
    }
    *spent_us += turn_us;
    wg_buffer_consume(&peer->in, done);
    /* Thousands of idle connections should hold no buffers. */
    if (peer->in.size == 0 || wg_channel_is_dismissed(session->channel))
        wg_buffer_free(&peer->in);
    return state;
}
