/* Reloads, with and without `keep_edited`, while players build, sculpt, clear and revert between the
 * reloader's steps. The model knows no eased ground, so the judge is a twin: a second database that gets the
 * same edits first, and is then applied at once with no daemon. Both must show the very same chunks. */
#include "client/c/call.h"
#include "proto/encoding/pack.h"
#include "server/rpc/peer.h"
#include "server/stored/apply/apply.h"
#include "server/stored/verify.h"
#include "tests/faults/turns.h"
#include "tests/unit/support/daemon.h"
#include "tests/unit/support/scene.h"
#include "tests/unit/support/wire.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SEEDS = 5, RELOADS = 4, MOST_REQUESTS = 12, STORED_SPAN = 5, COMPARED_SPAN = 12 };

static bool one_in(uint32_t count)
{
    return dice_below(count) == 0;
}

typedef struct world_version {
    int height, trees, seed;
} world_version;

/* A camp's torch often overhangs its chunk, and a hut often lies in several. */
static scene *load_version(world_version version)
{
    return scene_of("seed: %d\nchunk_size: 16\ncell_size: 4\nsample_size: 4\n"
                    "terrain: {height: %d, noise: {wavelength: 60, octaves: 2}}\n"
                    "buildings:\n"
                    "  hut: {chance: 70%%, site_size: 24, width: [3, 5], depth: [3, 5], storeys: 1,\n"
                    "        pieces: {wall: w, window: v, door: d, floor: f, roof: r}}\n"
                    "collections: {camp: {group: [tent, {asset: torch, offset: [12, 0, 0]}]}}\n"
                    "features:\n"
                    "  tree: {asset: tree, chance: %d%%, spacing: 5}\n"
                    "  camp: {collection: camp, chance: 10%%, on_occupied: alongside}\n"
                    "  stool: {asset: stool, target: hut, chance: 50%%}\n"
                    "  grass: {asset: grass, chance: 20%%, persist: false}\n",
                    version.seed, version.height, version.trees);
}

typedef struct request_text {
    const char *method;
    char params[256];
} request_text;

/* A daemon with one admin. */
typedef struct rig {
    scene *first, *next;
    wg_setup setup;
    wg_workspace writer;
    wg_live *live;
    wg_reloader *reloader;
    wg_service service;
    wg_peer admin, player;
} rig;

static wg_world *find_next(void *context, char epoch[WG_EPOCH_SIZE], wg_problems *problems)
{
    (void)problems;
    snprintf(epoch, WG_EPOCH_SIZE, "next");
    return ((rig *)context)->next->world;
}

static void leave_loaded(void *context, wg_world *world)
{
    (void)context, (void)world;
}

/* So fast that each job takes one step. */
static int64_t racing_clock_us(void)
{
    static int64_t now_us;
    return now_us += 1000000;
}

static void ignore(const char *message)
{
    (void)message;
}

static void check(const wg_error *error)
{
    if (error->status != WG_OK)
        fail_msg("%s", error->message);
}

static wg_setup setup_of(const scene *loaded, const char *database)
{
    return (wg_setup){loaded->world, loaded->generator.kernels, database, wg_limits_default()};
}

static void store_middle(wg_workspace *writer, wg_error *error)
{
    wg_chunk chunk;
    wg_registry_begin(writer->registry, error);
    for (wg_chunk_coord at = {0, -STORED_SPAN}; at.z < STORED_SPAN; at.z++)
        for (at.x = -STORED_SPAN; at.x < STORED_SPAN; at.x++)
            if (wg_workspace_load(writer, at, WG_MAKE_STORED, &chunk, error) == WG_OK)
                wg_registry_add_chunk(writer->registry, &chunk, writer->setup->world->stored_rules, error);
    wg_registry_end(writer->registry, error);
}

static void rig_open(rig *self, const char *database, world_version first, world_version next)
{
    wg_error error = {0};
    *self = (rig){.first = load_version(first), .next = load_version(next)};
    self->setup = setup_of(self->first, database);
    wg_live_options options = {
        .writer = &self->writer, .workers = 1, .epoch = "first", .now.unix_ms = 1700000000000};
    if (wg_workspace_open(&self->writer, &self->setup, WG_WRITE, &error) == WG_OK)
        wg_live_open(&options, &self->live, &error);
    store_middle(&self->writer, &error);
    check(&error);
    self->reloader = wg_reloader_new(
        self->live, &(wg_world_source){"w.yaml", find_next, leave_loaded, self, racing_clock_us, 0});
    self->service = (wg_service){.live = self->live, .log = ignore};
    assert_true(wg_peer_open(&self->admin, &self->service, self) &&
                wg_peer_open(&self->player, &self->service, self));
}

static void turn(rig *self)
{
    take_turn(self->live, self->reloader, &self->writer, &self->writer);
}

static void rig_close(rig *self)
{
    wg_error error = {0};
    do
        turn(self);
    while (!wg_reloader_idle(self->reloader) || !wg_live_idle(self->live));
    wg_peer_close(&self->admin);
    wg_peer_close(&self->player);
    wg_live_close(self->live, &error);
    check(&error);
    wg_workspace_close(&self->writer);
    wg_reloader_free(self->reloader);
    scene_free(self->first);
    scene_free(self->next);
}

static void send_request(wg_peer *peer, const char *method, const char *params)
{
    wg_pack_request(&peer->in, 1, method);
    wg_pack_json_text(&peer->in, params);
    msgpack_zone *zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
    wg_peer_process(peer, zone, &(int64_t){0});
    msgpack_zone_free(zone);
}

/* It must succeed. */
static void ask(rig *self, const request_text *request)
{
    wg_channel *channel = self->player.caller.session->channel;
    send_request(&self->player, request->method, request->params);
    while (wg_channel_owes(channel) && !wg_channel_has_output(channel))
        turn(self);
    wg_buffer reply = take_all_output(channel);
    static const uint8_t success[] = {0x94, 1, 1, 0xc0};
    if (reply.size < sizeof success || memcmp(reply.data, success, sizeof success) != 0)
        fail_msg("%s %s was refused", request->method, request->params);
    wg_buffer_free(&reply);
}

/* What is built while a reload prepares stays kept even if it is taken back, so no twin would match that. */
static request_text draw_request(bool may_revert)
{
    request_text request = {.method = "edit"};
    int x = (int)dice_below(200) - 100, z = (int)dice_below(200) - 100, size = 3 + (int)dice_below(12);
    unsigned kind = dice_below(may_revert ? 6 : 5);
    const char *actor = one_in(2) ? "ann" : "bob";
    char op[160];
    if (kind == 0)
        snprintf(op, sizeof op, "\"op\": \"add\", \"asset\": \"bed\", \"position\": [%d, 0, %d]", x, z);
    else if (kind == 1)
        snprintf(op, sizeof op, "\"op\": \"clear\", \"center\": [%d, %d], \"radius\": %d", x, z, size);
    else
        snprintf(
            op, sizeof op,
            "\"op\": \"sculpt\", \"mode\": \"raise\", \"amount\": 1.3, \"falloff\": 3, \"center\": [%d, %d], "
            "\"radius\": %d",
            x, z, size);
    snprintf(request.params, sizeof request.params, "{\"actor\": \"%s\", \"ops\": [{%s}]}", actor, op);
    return kind == 5 ? (request_text){"revert", "{\"actor\": \"bob\"}"} : request;
}

typedef struct patch {
    world_version from, to;
    bool keep_edited;
    request_text requests[MOST_REQUESTS];
    size_t count;
    wg_apply_report report; /* the twin's */
} patch;

static void reload_live(patch *self)
{
    rig daemon;
    rig_open(&daemon, "live.db", self->from, self->to);
    send_request(&daemon.admin, "reload", self->keep_edited ? "{\"keep_edited\": true}" : "{}");
    unsigned pace = 1 + dice_below(12);
    for (turn(&daemon);
         !wg_live_get_context(daemon.live)->paused && wg_live_setup(daemon.live) == &daemon.setup;) {
        assert_false(wg_reloader_idle(daemon.reloader));
        if (self->count < MOST_REQUESTS && one_in(pace)) {
            self->requests[self->count] = draw_request(!self->keep_edited);
            ask(&daemon, &self->requests[self->count++]);
        } else {
            turn(&daemon);
        }
    }
    rig_close(&daemon);
}

static void apply_twin(patch *self)
{
    rig daemon;
    rig_open(&daemon, "twin.db", self->from, self->to);
    for (size_t i = 0; i < self->count; i++)
        ask(&daemon, &self->requests[i]);
    rig_close(&daemon);

    scene *next = load_version(self->to);
    wg_setup setup = setup_of(next, "twin.db");
    wg_workspace writer;
    wg_error error = {0};
    if (wg_workspace_open(&writer, &setup, WG_WRITE, &error) == WG_OK)
        wg_apply(&writer, &(wg_apply_options){.keep_edited = self->keep_edited, .file = "w.yaml"},
                 &self->report, &error);
    check(&error);
    wg_workspace_close(&writer);
    scene_free(next);
}

typedef uint64_t chunk_hashes[2 * COMPARED_SPAN][2 * COMPARED_SPAN];

static void verify_and_hash(const char *database, world_version version, chunk_hashes hashes)
{
    scene *loaded = load_version(version);
    wg_setup setup = setup_of(loaded, database);
    wg_workspace reader;
    wg_verify_report report = {0};
    wg_error error = {0};
    if (wg_workspace_open(&reader, &setup, WG_READ, &error) == WG_OK)
        wg_verify(&reader, &report, &error);
    assert_int_equal(report.differing, 0);
    for (int z = 0; z < 2 * COMPARED_SPAN; z++) {
        for (int x = 0; x < 2 * COMPARED_SPAN; x++) {
            wg_chunk chunk;
            wg_workspace_view(&reader, (wg_chunk_coord){x - COMPARED_SPAN, z - COMPARED_SPAN}, WG_MAKE_ALL,
                              &chunk, &error);
            check(&error);
            hashes[z][x] = chunk_hash(&chunk);
        }
    }
    wg_arena_free(&report.difference.arena);
    wg_workspace_close(&reader);
    scene_free(loaded);
}

static void compare(const patch *self)
{
    static chunk_hashes live, twin;
    verify_and_hash("live.db", self->to, live);
    verify_and_hash("twin.db", self->to, twin);
    for (int z = 0; z < 2 * COMPARED_SPAN; z++)
        for (int x = 0; x < 2 * COMPARED_SPAN; x++)
            if (live[z][x] != twin[z][x])
                fail_msg("chunk %d, %d differs from its twin", x - COMPARED_SPAN, z - COMPARED_SPAN);
}

static world_version draw_change(world_version version)
{
    version.trees = 20 + (version.trees - 19 + (int)dice_below(30)) % 40;
    if (one_in(3))
        return version;
    version.height = 5 + (int)dice_below(15);
    version.seed += one_in(3);
    return version;
}

static void a_reload_among_players_gives_what_apply_would(void **state)
{
    (void)state;
    size_t requests[2] = {0};
    uint64_t eased = 0, released = 0, still_kept = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        print_message("seed %" PRIu64 "\n", seed);
        dice_seed(seed);
        remove("live.db");
        remove("twin.db");
        world_version version = {10, 30, 1};
        for (int i = 0; i < RELOADS; i++) {
            patch one = {.from = version, .to = draw_change(version)};
            one.keep_edited = i == 0 || one_in(2);
            reload_live(&one);
            apply_twin(&one);
            compare(&one);
            version = one.to;
            requests[one.keep_edited] += one.count;
            eased += one.report.chunks_eased;
            released += one.report.chunks_released;
            still_kept += one.keep_edited ? 0 : one.report.chunks_kept;
            wg_apply_report_free(&one.report);
        }
    }
    assert_true(requests[false] > 20 && requests[true] > 20 && eased > 0 && released > 0 && still_kept > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_reload_among_players_gives_what_apply_would)};
    char folder[FOLDER_SIZE];
    if (access("/dev/shm", W_OK) == 0)
        setenv("TMPDIR", "/dev/shm", false);
    folder_make(folder);
    if (chdir(folder) != 0)
        return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    folder_remove(folder);
    return failed;
}
