/* An admin's bytes, through the real methods, the live world and a new database. Whatever they are, all that
 * comes back is the protocol, the work ends, and storage never fails. */
#include "client/c/call.h"
#include "proto/base/file.h"
#include "proto/encoding/pack.h"
#include "server/gen/base/simd.h"
#include "server/rpc/peer.h"
#include "tests/faults/turns.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

enum { MOST_TURNS = 10000 };

/* Most inputs write nothing, so a database serves until one does. */
static wg_workspace workspace;
static bool written = true;
static wg_reloader *reloader; /* to the same definition */

static const wg_setup *stage(void)
{
    static wg_setup setup;
    static wg_buffer text, database;
    if (setup.world)
        return &setup;
    fuzz_require(wg_buffer_read_file(&text, fuzz_path("stage.yaml"), 1 << 20, &(wg_error){0}) == WG_OK);
    wg_buffer_print(&database, "%s", fuzz_path("world.db"));
    setup = (wg_setup){fuzz_world(text.data, text.size, NULL), wg_kernels_at(0), wg_buffer_text(&database),
                       wg_limits_default()};
    fuzz_require(setup.world);
    setup.limits.radius = 16;
    setup.limits.far_radius = 32;
    setup.limits.editor_tiles = 48;
    setup.limits.editor_chunks = 48;
    setup.limits.editor_viewers = 3;
    setup.limits.biome_map_samples = 64;
    setup.limits.building_pieces = 500;
    return &setup;
}

static void check_value(const msgpack_object *value)
{
    if (value->type == MSGPACK_OBJECT_STR)
        fuzz_require(wg_utf8_valid(value->via.str.ptr, value->via.str.size));
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        fuzz_require(value->via.u64 <= (uint64_t)WG_INTEGER_MAX);
    for (size_t i = 0; value->type == MSGPACK_OBJECT_ARRAY && i < value->via.array.size; i++)
        check_value(&value->via.array.ptr[i]);
    for (size_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++) {
        check_value(&value->via.map.ptr[i].key);
        check_value(&value->via.map.ptr[i].val);
    }
}

static void check_output(wg_session *session, msgpack_zone *zone)
{
    wg_buffer out = take_all_output(session->channel);
    for (size_t at = 0; at < out.size; msgpack_zone_clear(zone)) {
        msgpack_object message;
        fuzz_require(msgpack_unpack((char *)out.data, out.size, &at, zone, &message) >
                     MSGPACK_UNPACK_CONTINUE);
        check_value(&message);
        wg_error error = {0}, failure = {0};
        wg_value parts = wg_value_of(&message, "a message", &error);
        if (wg_read_array(parts) == 4 && wg_given(wg_item(parts, 2)))
            wg_read_failure(wg_item(parts, 2), &failure);
        fuzz_require(error.status == WG_OK && !wg_is_storage_failure(failure.status));
    }
    wg_buffer_free(&out);
}

/* One worker does every job. A second passes. */
static void turn(wg_live *live, wg_time *now)
{
    *now = (wg_time){now->steady_ms + 1000, now->unix_ms + 1000};
    wg_live_set_time(live, *now);
    written |= take_turn(live, reloader, &workspace, &workspace);
}

static void ignore(const char *message)
{
    (void)message;
}

/* Its connection would now be closed, whatever it is still owed. */
static bool has_ended(const wg_channel *channel)
{
    return wg_channel_failure(channel) || wg_channel_is_dismissed(channel);
}

static void converse(wg_live *live, wg_time *now, const uint8_t *data, size_t size)
{
    wg_peer peer;
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    const wg_service service = {.live = live, .log = ignore};
    fuzz_require(wg_peer_open(&peer, &service, &peer));
    wg_session *session = peer.caller.session;
    /* In two parts, so that later requests meet what earlier ones have done. */
    const size_t ends[] = {0, size / 2, size};
    for (size_t part = 0, turns = 0; part < 2; part++) {
        wg_buffer_append(&peer.in, data + ends[part], ends[part + 1] - ends[part]);
        for (bool busy = true; busy && !has_ended(session->channel); turns++) {
            fuzz_require(turns < MOST_TURNS);
            busy = wg_peer_process(&peer, zone, &(int64_t){0}) != WG_PEER_NEEDS_INPUT ||
                   wg_channel_owes(session->channel);
            turn(live, now);
            check_output(session, zone);
        }
    }
    wg_peer_close(&peer);
    msgpack_zone_free(zone);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wg_error error = {0};
    if (written) {
        wg_workspace_close(&workspace);
        remove(stage()->database);
        remove(fuzz_path("world.db-wal"));
        fuzz_require(wg_workspace_open(&workspace, stage(), WG_WRITE, &error) == WG_OK);
        written = false;
    }
    wg_live *live;
    wg_live_options options = {.writer = &workspace,
                               .workers = 2,
                               .cache_bytes = 16 << 10,
                               .epoch = "epoch",
                               .now = {0, 1700000000000}};
    fuzz_require(wg_live_open(&options, &live, &error) == WG_OK);
    fuzz_require(reloader = reloader_to(live, stage()->world));
    converse(live, &options.now, data, size);
    wg_live_stop(live);
    wg_reloader_stop(reloader);
    for (size_t turns = 0; turns == 0 || !wg_live_idle(live) || !wg_reloader_idle(reloader); turns++) {
        fuzz_require(turns < MOST_TURNS);
        turn(live, &options.now);
    }
    fuzz_require(wg_live_close(live, &error) == WG_OK);
    wg_reloader_free(reloader);
    wg_workspace_set_setup(&workspace, stage());
    return 0;
}
