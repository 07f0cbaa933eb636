/* The connection's life: connecting, reading messages, breaking and coming back. */
#include "client/c/call.h"
#include "client/c/decode.h"
#include "client/c/held_chunks.h"
#include "client/c/held_tiles.h"
#include "client/c/inflate.h"
#include "client/c/views.h"
#include "proto/base/clock.h"
#include "proto/encoding/pack.h"
#include "proto/encoding/planes.h"

#include <stdlib.h>

enum { FIRST_RETRY_MS = 50, LAST_RETRY_MS = 2000, MESSAGE_MAX_BYTES = 1 << 30 };

/* Calls have ids from 1. */
enum { HELLO_ID = 0, PING_ID = 0 };

wg_client *wg_client_create(const wg_client_options *options)
{
    wg_client *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (wg_client){.options = wg_client_options_default(),
                          .retry_ms = FIRST_RETRY_MS,
                          .transport = WG_TRANSPORT_CLOSED,
                          .nonce = wg_transport_nonce()};
    wg_client_options *own = &client->options;
    if (options &&
        wg_copy_sized_struct(own, sizeof *own, options, "wg_client_options", &client->error) != WG_OK)
        client->phase = WG_PHASE_ENDED;
    if (own->host || own->host_connect)
        own->address = "the host"; /* for messages */
    wg_daemons_init(&client->daemons, own->address ? own->address : wg_client_options_default().address,
                    client->nonce, &client->option_text);
    if (!client->option_text.failed && client->daemons.count > 1 &&
        wg_daemons_check(&client->daemons, &client->error) != WG_OK)
        client->phase = WG_PHASE_ENDED;
    own->token = wg_arena_string(&client->option_text, own->token);
    own->name = wg_arena_string(&client->option_text, own->name);
    own->ca_file = wg_arena_string(&client->option_text, own->ca_file);
    own->tls |= own->ca_file != NULL;
    own->mirror |= own->on_feature || own->on_light;
    client->mirror = (wg_mirror){.options = own, .lights = &client->lights};
    wg_lights_init(&client->lights, own);
    wg_list_init(&client->calls);
    if (!client->option_text.failed && msgpack_zone_init(&client->zone, MSGPACK_ZONE_CHUNK_SIZE))
        return client;
    wg_arena_free(&client->option_text);
    free(client);
    return NULL;
}

void wg_client_destroy(wg_client *client)
{
    if (!client)
        return;
    client->phase = WG_PHASE_ENDED;
    client->error = (wg_error){WG_NETWORK, "the client was destroyed"};
    wg_calls_break(client);
    wg_table_free(&client->calls_by_id);
    wg_views_free(client);
    wg_held_free(client);
    wg_held_tiles_free(client);
    wg_lights_free(&client->lights);
    wg_transport_free(&client->transport);
    wg_buffer_free(&client->in);
    wg_buffer_free(&client->out);
    msgpack_zone_destroy(&client->zone);
    wg_arena_free(&client->scratch);
    wg_arena_free(&client->world_arena);
    wg_arena_free(&client->option_text);
    free(client->renewed_token);
    free(client);
}

static void tell_connection(const wg_client *client, bool connected)
{
    if (client->options.on_connection)
        client->options.on_connection(client->options.user, connected);
}

static void pack_hello(const wg_client *client, const char *token, wg_buffer *out)
{
    bool compress = client->options.compress && wg_can_inflate;
    wg_pack_map(out, 3U + compress + client->options.ground_deltas + (client->edited_rev > 0));
    wg_pack_int(wg_pack_key(out, "protocol"), WG_PROTOCOL_VERSION);
    wg_pack_text(wg_pack_key(out, "token"), token);
    wg_pack_text(wg_pack_key(out, "name"), client->options.name);
    if (client->edited_rev > 0)
        wg_pack_int(wg_pack_key(out, "min_rev"), client->edited_rev);
    if (client->options.ground_deltas)
        wg_pack_bool(wg_pack_key(out, "ground_deltas"), true);
    if (compress) {
        wg_pack_array(wg_pack_key(out, "compression"), 1);
        wg_pack_text(out, WG_COMPRESSION_NAME);
    }
}

/* The last renewal that is under way, or NULL. */
static const wg_call *last_renewal(wg_client *client)
{
    const wg_call *last = NULL;
    WG_LIST_EACH (link, &client->calls) {
        const wg_call *call = WG_OWNER(link, wg_call, link);
        last = call->asked.token ? call : last;
    }
    return last;
}

static void start_connecting(wg_client *client, wg_error *error)
{
    client->phase = WG_PHASE_GREETING;
    client->options.address = wg_daemons_address(&client->daemons);
    client->deadline_ms = wg_steady_ms() + client->options.timeout_ms;
    client->greeted_after_call = client->last_id;
    const wg_call *renewal = last_renewal(client);
    wg_pack_request(&client->out, HELLO_ID, "hello");
    pack_hello(client, renewal ? renewal->asked.token : client->options.token, &client->out);
    wg_transport_open(&client->transport, &client->options, error);
}

/* At random, so that a restarted daemon is not met by all its clients at once. */
static int64_t next_pause_ms(wg_client *client)
{
    uint32_t half = (uint32_t)client->retry_ms / 2;
    client->retry_ms = client->retry_ms * 2 < LAST_RETRY_MS ? client->retry_ms * 2 : LAST_RETRY_MS;
    return half + wg_hash_below(wg_hash_number(client->nonce, client->breaks), half);
}

static void break_connection(wg_client *client, const wg_error *cause)
{
    /* Trying again cannot mend a wrong token or certificate, or a request that makes the daemon hang up. A
     * full daemon may empty, and a token that has yet to be tried may be right. */
    const wg_call *renewal = last_renewal(client);
    bool was_connected = client->phase == WG_PHASE_CONNECTED;
    bool transient =
        cause->status == WG_NETWORK || cause->status == WG_TIMEOUT || cause->status == WG_BUSY ||
        (cause->status == WG_LIMIT && !was_connected) ||
        (cause->status == WG_UNAUTHORIZED && renewal && renewal->id > client->greeted_after_call);
    client->error = *cause;
    wg_error_prefix(&client->error, "%s: ", client->options.address);
    wg_daemons *daemons = &client->daemons;
    if (!was_connected)
        wg_daemons_count_failure(daemons, transient);
    bool has_hope = was_connected ? transient : daemons->refusals < daemons->count;
    bool untried = wg_daemons_any_untried(daemons);
    client->phase = has_hope && (untried || client->options.reconnect) ? WG_PHASE_WAITING : WG_PHASE_ENDED;
    client->breaks += !untried;
    /* All its daemons may be as busy as this one. */
    if (was_connected && cause->status == WG_BUSY && client->world_is_shared)
        client->retry_ms = LAST_RETRY_MS / 4;
    client->deadline_ms = wg_steady_ms() + (untried ? 0 : next_pause_ms(client));
    wg_daemons_go_on(daemons);
    wg_transport_close(&client->transport);
    wg_buffer_clear(&client->in);
    wg_buffer_clear(&client->out);
    client->scanner = (wg_frame_scanner){0};
    wg_calls_break(client);
    wg_lights_turn_off_for(&client->lights, WG_EVERY_VIEWER);
    if (was_connected)
        tell_connection(client, false);
}

/* From the result of `hello`. False if it cannot be read. */
static bool adopt_world(wg_client *client, wg_value result)
{
    wg_arena arena = {0};
    wg_fields fields = wg_read_map(result);
    wg_fields limits = wg_read_map(wg_field(&fields, "limits"));
    client->request_limits.bytes = (size_t)wg_read_int(wg_field(&limits, "request_bytes"), 1, INT32_MAX);
    client->request_limits.depth = (size_t)wg_read_int(wg_field(&limits, "request_depth"), 1, INT32_MAX);
    const wg_client_world *world = wg_decode_world(result, &arena);
    if (!world) {
        wg_arena_free(&arena);
        return false;
    }
    if (client->world && strcmp(client->world->epoch, world->epoch) != 0) {
        wg_held_outdate(client);
        wg_held_tiles_outdate(client);
    }
    wg_arena_free(&client->world_arena);
    client->light_types = wg_decode_light_types(result, &arena);
    client->world_arena = arena;
    client->world = world;
    return true;
}

static void adopt_token(wg_client *client, const char *token, wg_error *error)
{
    char *copy = strdup(token);
    if (!copy) {
        wg_fail_memory(error);
        return;
    }
    free(client->renewed_token);
    client->options.token = client->renewed_token = copy;
}

/* Under another area the daemon streams every view again. */
static void read_renewal(wg_call *call, wg_value result)
{
    wg_client *client = call->client;
    const wg_client_world before = *client->world;
    adopt_token(client, call->asked.token, result.error);
    if (!adopt_world(client, result))
        return;
    bool same_area = before.has_area == client->world->has_area;
    for (size_t i = 0; i < WG_COUNT(before.area); i++)
        same_area &= before.area[i] == client->world->area[i];
    if (!same_area)
        wg_views_restart(client);
}

wg_call *wg_client_renew(wg_client *client, const char *token)
{
    wg_call *call = wg_call_begin(client, "hello", WG_REPEAT_ON_BREAK, read_renewal);
    if (!call)
        return NULL;
    if (!token)
        wg_fail(&call->error, WG_INVALID, "a renewal needs a token");
    else if (!(call->asked.token = wg_arena_string(&call->arena, token)))
        wg_fail_memory(&call->error);
    pack_hello(client, token, &call->request);
    return wg_call_send(call);
}

/* Of the renewals that waited for this connection, its `hello` has made the last. The rest are outdated. */
static void settle_renewals(wg_client *client, wg_error *error)
{
    WG_LIST_EACH (link, &client->calls) {
        wg_call *call = WG_OWNER(link, wg_call, link);
        if (call->asked.token && call->id <= client->greeted_after_call) {
            adopt_token(client, call->asked.token, error);
            wg_call_skip(call);
        }
    }
}

static void receive_hello(wg_client *client, wg_value result, wg_error *refusal)
{
    wg_fields fields = wg_read_map(result);
    wg_value id = wg_field(&fields, "world_id");
    const char *world_id = wg_given(id) ? wg_read_text(id, SIZE_MAX, &client->scratch) : NULL;
    if (result.error->status != WG_OK ||
        wg_daemons_accept(&client->daemons, world_id, &client->option_text, refusal) != WG_OK ||
        !adopt_world(client, result))
        return;
    client->world_is_shared = world_id != NULL;
    settle_renewals(client, result.error);
    client->phase = WG_PHASE_CONNECTED;
    client->retry_ms = FIRST_RETRY_MS;
    wg_calls_send_all(client);
    wg_views_resume(client, result.error);
    tell_connection(client, true);
}

/* `refusal` gets a failure that concerns the whole connection. */
static void receive_reply(wg_client *client, wg_value message, wg_error *refusal)
{
    wg_value id = wg_item(message, 1);
    wg_value failure = wg_item(message, 2);
    bool greeting = client->phase == WG_PHASE_GREETING;
    if (wg_given(failure) && (greeting || !wg_given(id)))
        wg_read_failure(failure, refusal);
    else if (greeting)
        receive_hello(client, wg_item(message, 3), refusal);
    else
        wg_calls_receive(client, wg_read_int(id, 0, WG_INTEGER_MAX), failure, wg_item(message, 3), refusal);
}

static void receive_lights(wg_client *client, wg_value params)
{
    wg_lights_receive(&client->lights, params);
}

/* Chunks and lights are dropped before the new world is adopted, since it is the old world's rules that
 * describe them. */
static void receive_reset(wg_client *client, wg_value params)
{
    wg_views_restart(client);
    wg_lights_turn_off_for(&client->lights, WG_EVERY_VIEWER);
    wg_held_drop_claimed(client, WG_ANY_CLAIM, params.error);
    wg_held_tiles_drop_claimed(client, WG_ANY_CLAIM, params.error);
    if (adopt_world(client, params) && client->options.on_reset)
        client->options.on_reset(client->options.user, client->world);
}

static void receive_notification(wg_client *client, wg_value message)
{
    static const struct {
        const char *name;
        void (*receive)(wg_client *, wg_value);
    } notifications[] = {{"chunk", wg_receive_chunk}, {"drop", wg_receive_drop},
                         {"near", wg_receive_near},   {"drop_near", wg_receive_drop_near},
                         {"tile", wg_receive_tile},   {"drop_tiles", wg_receive_drop_tiles},
                         {"delta", wg_receive_delta}, {"lights", receive_lights},
                         {"ready", wg_receive_ready}, {"reset", receive_reset}};
    const char *name = wg_read_text(wg_item(message, 1), SIZE_MAX, &client->scratch);
    for (size_t i = 0; i < WG_COUNT(notifications) && client->phase == WG_PHASE_CONNECTED; i++)
        if (strcmp(name, notifications[i].name) == 0)
            notifications[i].receive(client, wg_item(wg_item(message, 2), 0));
}

/* Returns the size of the message that it handled, or 0. */
static size_t receive_one(wg_client *client, const uint8_t *bytes, size_t size, wg_error *error)
{
    wg_error reading;
    reading.status = WG_OK;
    size_t frame_size;
    msgpack_object object;
    if (wg_frame_scan(&client->scanner, bytes, size, (wg_frame_limits){MESSAGE_MAX_BYTES, WG_FRAME_MAX_DEPTH},
                      &frame_size, &reading) == WG_OK &&
        frame_size > 0 && wg_frame_unpack(bytes, frame_size, &client->zone, &object, &reading) == WG_OK) {
        wg_value message = wg_value_of(&object, "a message", &reading);
        wg_read_array(message);
        int64_t type = wg_read_int(wg_item(message, 0), WG_MESSAGE_REPLY, WG_MESSAGE_NOTIFICATION);
        if (reading.status == WG_OK && type == WG_MESSAGE_REPLY)
            receive_reply(client, message, error);
        else if (reading.status == WG_OK)
            receive_notification(client, message);
    }
    msgpack_zone_clear(&client->zone);
    wg_arena_reset(&client->scratch);
    if (client->mirror.failed)
        wg_fail_memory(error);
    if (reading.status == WG_INVALID || reading.status == WG_LIMIT)
        wg_fail(error, WG_PROTOCOL, "this is not worldgen's protocol: %s", reading.message);
    else if (reading.status != WG_OK)
        wg_fail(error, reading.status, "%s", reading.message);
    return frame_size;
}

static void receive_all(wg_client *client, wg_error *error)
{
    size_t done = 0;
    for (size_t size = 1; size > 0 && done < client->in.size && error->status == WG_OK; done += size)
        size = receive_one(client, client->in.data + done, client->in.size - done, error);
    wg_buffer_consume(&client->in, done);
}

/* Only where there is another to go to. The ping has its time from when it is sent, so a game that has not
 * polled for a while does not blame the daemon. */
static void mind_silence(wg_client *client, bool heard, wg_error *error)
{
    int64_t now_ms = wg_steady_ms();
    int third_ms = client->options.timeout_ms / 3;
    if (heard) {
        client->pinged = false;
        client->deadline_ms = now_ms + third_ms;
    } else if (now_ms >= client->deadline_ms && client->pinged) {
        wg_fail(error, WG_TIMEOUT, "no answer within %d ms", client->options.timeout_ms);
    } else if (now_ms >= client->deadline_ms) {
        client->pinged = true;
        client->deadline_ms = now_ms + client->options.timeout_ms - third_ms;
        wg_pack_request(&client->out, PING_ID, "ping");
        wg_pack_map(&client->out, 0);
    }
}

static bool minds_silence(const wg_client *client)
{
    return client->phase == WG_PHASE_CONNECTED && client->daemons.count > 1 && client->options.reconnect;
}

/* Cuts a wait short for what is due. */
static int64_t time_to_wait(const wg_client *client, int64_t timeout_ms)
{
    int64_t now_ms = wg_steady_ms();
    int64_t until_ms = now_ms + timeout_ms;
    bool connected = client->phase == WG_PHASE_CONNECTED;
    if ((!connected || minds_silence(client)) && client->deadline_ms < until_ms)
        until_ms = client->deadline_ms;
    if (connected && client->settle_ms != 0 && client->settle_ms < until_ms)
        until_ms = client->settle_ms;
    return until_ms > now_ms ? until_ms - now_ms : 0;
}

/* Each read is handled before the next, so that the buffer stays small, and in the processor's cache. Returns
 * whether anything came. What callbacks ask for meanwhile waits for the end of the poll. */
static bool exchange(wg_client *client, int timeout_ms, wg_error *error)
{
    enum { MOST_READS = 16, WORTH_ANOTHER = WG_READ_SIZE / 2 };
    bool heard = false;
    for (size_t i = 0, size = WORTH_ANOTHER;
         i < MOST_READS && size >= WORTH_ANOTHER && error->status == WG_OK; i++) {
        wg_error transport = {0};
        size_t unread = client->in.size;
        wg_transport_exchange(&client->transport, heard ? 0 : timeout_ms,
                              heard ? &(wg_buffer){0} : &client->out, &client->in, &transport);
        size = client->in.size - unread;
        heard |= size > 0;
        /* What came before a hang-up may say why, so it is read first. */
        receive_all(client, error);
        if (transport.status != WG_OK && error->status == WG_OK)
            *error = transport;
    }
    return heard;
}

static void pump(wg_client *client, int64_t timeout_ms)
{
    wg_error error = {0};
    client->polling = true;
    if (client->phase == WG_PHASE_WAITING && wg_steady_ms() >= client->deadline_ms)
        start_connecting(client, &error);
    bool heard = exchange(client, (int)time_to_wait(client, timeout_ms), &error);
    if (client->phase == WG_PHASE_GREETING && wg_steady_ms() >= client->deadline_ms)
        wg_fail(&error, WG_TIMEOUT, "no answer within %d ms", client->options.timeout_ms);
    if (minds_silence(client))
        mind_silence(client, heard, &error);
    if (error.status != WG_OK)
        break_connection(client, &error);
    if (client->phase == WG_PHASE_CONNECTED && client->settle_ms != 0 && wg_steady_ms() >= client->settle_ms)
        wg_calls_send_all(client);
    wg_transport_send(&client->transport, &client->out);
    client->polling = false;
}

static wg_status set_error(wg_client *client, wg_status status, const char *message)
{
    client->error.status = WG_OK;
    return wg_fail(&client->error, status, "%s", message);
}

static wg_status may_wait(wg_client *client)
{
    if (client->phase == WG_PHASE_ENDED)
        return client->error.status;
    return client->polling ? set_error(client, WG_INVALID, "a callback may not poll or wait") : WG_OK;
}

/* Polls once, for a function that began to wait at `since_ms`. */
static wg_status wait_more(wg_client *client, int64_t since_ms, int64_t timeout_ms, bool first)
{
    if (may_wait(client) != WG_OK)
        return client->error.status;
    int64_t left_ms = since_ms + timeout_ms - wg_steady_ms();
    if (left_ms <= 0 && !first)
        return set_error(client, WG_TIMEOUT, "timed out while waiting for the daemon");
    pump(client, left_ms);
    return client->phase == WG_PHASE_ENDED ? client->error.status : WG_OK;
}

/* Returns `status` if it is a failure. Otherwise returns the refusal of a view, if one is waiting to be
 * reported. */
static wg_status status_or_refusal(wg_client *client, wg_status status)
{
    if (status != WG_OK || client->refusal.status == WG_OK)
        return status;
    client->error = client->refusal;
    client->refusal.status = WG_OK;
    return client->error.status;
}

wg_status wg_client_poll(wg_client *client, int timeout_ms)
{
    return status_or_refusal(client, wait_more(client, wg_steady_ms(), timeout_ms, true));
}

wg_status wg_client_connect(wg_client *client)
{
    int64_t since_ms = wg_steady_ms();
    int64_t timeout_ms = (int64_t)client->options.timeout_ms * (int64_t)client->daemons.count + LAST_RETRY_MS;
    unsigned breaks = client->breaks;
    wg_status status = WG_OK;
    while (status == WG_OK && client->phase != WG_PHASE_CONNECTED)
        status =
            client->breaks == breaks ? wait_more(client, since_ms, timeout_ms, false) : client->error.status;
    return status;
}

wg_status wg_client_wait_ready(wg_client *client, int64_t viewer)
{
    int64_t since_ms = wg_steady_ms();
    wg_status status = may_wait(client);
    while (status == WG_OK && client->refusal.status == WG_OK && !wg_viewer_ready(client, viewer))
        status = wait_more(client, since_ms, client->options.timeout_ms, false);
    return status_or_refusal(client, status);
}

wg_status wg_call_wait(wg_call *call)
{
    if (!call)
        return WG_NO_MEMORY;
    int64_t since_ms = wg_steady_ms();
    wg_status status = WG_OK;
    while (status == WG_OK && call->client)
        status = wait_more(call->client, since_ms, call->client->options.timeout_ms, false);
    return call->client ? status : call->error.status;
}

const char *wg_client_error(const wg_client *client)
{
    return client ? client->error.message : "out of memory";
}

const wg_client_world *wg_client_get_world(const wg_client *client)
{
    return client->world;
}

const wg_client_light *wg_client_light_of(const wg_client *client, const char *rule, const char *asset)
{
    const wg_client_light *found = NULL;
    for (const wg_named_light *type = client->light_types; type && rule; type = type->next)
        if (strcmp(type->rule, rule) == 0 &&
            (type->asset ? asset && strcmp(type->asset, asset) == 0 : !found))
            found = &type->light;
    return found;
}

intptr_t wg_client_socket(const wg_client *client)
{
    return client->transport.socket;
}

const char *wg_status_name(wg_status status)
{
    return wg_status_code(status);
}
