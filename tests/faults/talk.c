#include "tests/faults/talk.h"

#include "client/c/call.h"
#include "proto/encoding/pack.h"
#include "server/rpc/peer.h"
#include "tests/faults/fault.h"
#include "tests/faults/stage.h"
#include "tests/faults/trial.h"
#include "tests/faults/turns.h"

#include <string.h>

enum { TRIES = 2, MOST_TURNS = 12, TURN_MS = 1000 };

typedef struct rig {
    wg_workspace writer, reader;
    wg_live *live;
    wg_reloader *reloader;
    wg_time now;
} rig;

/* What came of one try. */
typedef struct hearing {
    uint64_t hash; /* of the messages, in any order */
    wg_error refusal;
    bool cut_off;
    bool dropped; /* a chunk */
} hearing;

static void turn(rig *self)
{
    self->now.steady_ms += TURN_MS;
    wg_live_set_time(self->live, self->now);
    take_turn(self->live, self->reloader, &self->reader, &self->writer);
}

static void finish_jobs(rig *self)
{
    for (int turns = 0; turns == 0 || !wg_live_idle(self->live) || !wg_reloader_idle(self->reloader);
         turns++) {
        REQUIRE(turns < MOST_TURNS);
        turn(self);
    }
}

static void open_sheltered(wg_workspace *workspace, const wg_setup *setup, wg_access access)
{
    fault_shelter++;
    REQUIRE(wg_workspace_open(workspace, setup, access, &(wg_error){0}) == WG_OK);
    fault_shelter--;
}

static void send_request(wg_peer *peer, const char *request)
{
    wg_buffer text = {0}, bytes = {0};
    fault_shelter++;
    wg_buffer_print(&text, "%s", request);
    for (char *quote; (quote = strchr(wg_buffer_text(&text), '\''));)
        *quote = '"';
    char *params = strchr(wg_buffer_text(&text), ' ');
    *params++ = '\0';
    wg_pack_request(&bytes, 1, (const char *)text.data);
    wg_pack_json_text(&bytes, params);
    REQUIRE(!bytes.failed);
    fault_shelter--;
    wg_buffer_join(&peer->in, &bytes);
    wg_buffer_free(&text);
    wg_buffer_free(&bytes);
}

/* When a chunk comes late, its lights come in a message of their own. So they count one by one. */
static uint64_t hash_lights(wg_value params)
{
    static const char *const tiers[] = {"high", "low", "off"};
    wg_fields fields = wg_read_map(params);
    uint64_t hash = 0;
    for (size_t tier = 0; tier < WG_COUNT(tiers); tier++) {
        wg_value ids = wg_field(&fields, tiers[tier]);
        for (size_t i = 0, size; i < wg_read_array(ids); i++) {
            const char *id = wg_read_bin(wg_item(ids, i), &size);
            hash += wg_hash_bytes(tier, id, size);
        }
    }
    return hash;
}

static void receive(wg_session *session, hearing *heard)
{
    wg_buffer out = take_all_output(session->channel);
    msgpack_zone zone;
    fault_shelter++;
    REQUIRE(msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE));
    for (size_t start = 0, end = 0; start < out.size; start = end) {
        msgpack_object object;
        REQUIRE(msgpack_unpack((char *)out.data, out.size, &end, &zone, &object) > MSGPACK_UNPACK_CONTINUE);
        wg_error error = {0};
        wg_value message = wg_value_of(&object, "a message", &error);
        bool is_reply = wg_read_array(message) == 4;
        size_t size = 0;
        const char *method = is_reply ? "" : wg_read_bin(wg_item(message, 1), &size);
        heard->dropped |= size == strlen("drop") && memcmp(method, "drop", size) == 0;
        if (is_reply && wg_given(wg_item(message, 2)))
            wg_read_failure(wg_item(message, 2), &heard->refusal);
        else if (size == strlen("lights") && memcmp(method, "lights", size) == 0)
            heard->hash += hash_lights(wg_item(wg_item(message, 2), 0));
        else if (size != strlen("problems") || memcmp(method, "problems", size) != 0)
            heard->hash += wg_hash_bytes(0, out.data + start, end - start);
        REQUIRE(error.status == WG_OK);
    }
    msgpack_zone_destroy(&zone);
    fault_shelter--;
    wg_buffer_free(&out);
}

static void ask(rig *self, wg_peer *peer, const char *request, hearing *heard)
{
    wg_session *session = peer->caller.session;
    /* With no room to begin with, unpacking has to allocate. */
    fault_shelter++;
    msgpack_zone *zone = msgpack_zone_new(1);
    fault_shelter--;
    send_request(peer, request);
    wg_peer_process(peer, zone, &(int64_t){0});
    msgpack_zone_free(zone);
    for (int turns = 0; !heard->cut_off; turns++) {
        turn(self);
        if (turns == MOST_TURNS)
            step_given_up();
        heard->cut_off = wg_channel_failure(session->channel) || turns == MOST_TURNS;
        if (!heard->cut_off)
            receive(session, heard);
        if (!wg_channel_owes(session->channel))
            break;
    }
}

static void ignore(const char *message)
{
    (void)message;
}

static hearing await_timers(rig *self)
{
    for (int turns = 0; turns < MOST_TURNS && wg_live_get_figures(self->live).next_restore_ms; turns++) {
        self->now.steady_ms += TURN_MS;
        self->now.unix_ms += TURN_MS;
        turn(self);
    }
    return (hearing){.cut_off = wg_live_get_figures(self->live).next_restore_ms != 0};
}

static hearing try_once(rig *self, const talk *script)
{
    if (script->awaits_timers)
        return await_timers(self);
    const wg_service service = {.live = self->live, .log = ignore};
    wg_peer peer;
    hearing heard = {.cut_off = !wg_peer_open(&peer, &service, &peer)};
    for (size_t i = 0; i < WG_COUNT(script->requests) && script->requests[i]; i++)
        if (!heard.cut_off && heard.refusal.status == WG_OK)
            ask(self, &peer, script->requests[i], &heard);
    wg_peer_close(&peer);
    return heard;
}

static bool have_talk(rig *self, const talk *script)
{
    bool in_doubt = false;
    for (int tries = 0; tries < TRIES; tries++) {
        hearing heard = try_once(self, script);
        if (heard.refusal.status != WG_OK) {
            step_failed(&heard.refusal);
        } else if (!heard.cut_off) {
            in_doubt || (script->resends && heard.dropped) ? step_done_again() : step_done(heard.hash);
            return true;
        } else if (script->writes) {
            in_doubt = true;
            step_in_doubt();
        }
    }
    step_given_up();
    return false;
}

void talk_through(const talk *talks, size_t count)
{
    rig self = {.now.unix_ms = 1700000000000};
    wg_error error = {0};
    wg_live_options options = {
        .writer = &self.writer, .workers = 1, .cache_bytes = 1 << 20, .epoch = "epoch", .now = self.now};
    open_sheltered(&self.writer, &stage_setups[STAGE_FIRST], WG_WRITE);
    fault_shelter++;
    REQUIRE(wg_live_open(&options, &self.live, &error) == WG_OK);
    REQUIRE(self.reloader = reloader_to(self.live, stage_setups[STAGE_RESHAPED].world));
    fault_shelter--;
    open_sheltered(&self.reader, self.writer.setup, WG_READ);

    size_t had = 0;
    while (had < count && have_talk(&self, &talks[had]))
        had++;

    wg_live_stop(self.live);
    wg_reloader_stop(self.reloader);
    finish_jobs(&self);
    wg_workspace_close(&self.reader);
    if (wg_live_close(self.live, &error) != WG_OK || had == count)
        step_ended(0, &error);
    wg_workspace_close(&self.writer);
    wg_reloader_free(self.reloader);
}
