#include "tests/faults/scenarios.h"

#include "server/gen/regions/rivers.h"
#include "server/live/live.h"
#include "server/stored/apply/apply.h"
#include "server/stored/origin/stored_definition.h"
#include "server/stored/origin/world_origin.h"
#include "server/stored/pregen.h"
#include "server/stored/verify.h"
#include "server/world/load.h"
#include "storage/history.h"
#include "storage/sqlite/format.h"
#include "storage/sqlite/registry.h"
#include "tests/faults/client.h"
#include "tests/faults/fault.h"
#include "tests/faults/stage.h"
#include "tests/faults/talk.h"

#include <stdlib.h>

static const wg_setup *const first = &stage_setups[STAGE_FIRST];

/* ---- Loading a world file, and generating from it ---- */

/* With no database. Between them these chunks have every kind of feature that the golden world has. */
static uint64_t hash_chunks(const wg_world *world, wg_error *error)
{
    static const wg_chunk_coord chunks[] = {{-1, -1}, {0, -1}, {-1, 0}, {0, 0}, {3, -4}, {-1, 3}};
    wg_setup setup = {world, first->kernels, NULL, first->limits};
    wg_workspace workspace;
    uint64_t hash = 0;
    wg_workspace_open(&workspace, &setup, WG_READ, error);
    for (size_t i = 0; i < WG_COUNT(chunks); i++) {
        wg_chunk chunk;
        if (wg_workspace_view(&workspace, chunks[i], WG_MAKE_ALL, &chunk, error) != WG_OK)
            break;
        fault_shelter++;
        free(wg_chunk_encode(&chunk, WG_ALL_LAYERS, &workspace.scratch));
        fault_shelter--;
        hash = wg_hash_bytes(hash, workspace.scratch.data, workspace.scratch.size);
    }
    wg_workspace_close(&workspace);
    return hash;
}

static uint64_t hash_world(const wg_world *world)
{
    uint64_t hash = wg_hash_text(world->stored_rules.digest, world->stored_rules.names) + world->files.count;
    for (size_t i = 0; i < world->ground.count; i++)
        hash = wg_hash_text(wg_hash_text(hash, world->ground.items[i].path), world->ground.items[i].value);
    for (size_t i = 0; i < world->features.count; i++)
        hash = wg_hash_text(hash, world->features.items[i].data ? world->features.items[i].data : "");
    return hash + hash_chunks(world, &(wg_error){0});
}

static void loaded(wg_world *world, wg_problems *problems)
{
    fault_shelter++;
    wg_buffer text = {0};
    wg_problems_print(problems, &text);
    wg_error error = {0};
    if (!world)
        wg_fail(&error, WG_INVALID, "%s", wg_buffer_text(&text));
    step_ended(world ? hash_world(world) : 0, &error);
    /* None of them may blame the file. */
    for (size_t i = 0; i < problems->kept; i++) {
        error.status = WG_OK;
        wg_fail(&error, WG_INVALID, "%s", problems->items[i].cause);
        step_failed(&error);
    }
    wg_buffer_free(&text);
    wg_problems_free(problems);
    wg_world_free(world);
    fault_shelter--;
}

static void load(void)
{
    wg_problems problems = {0};
    loaded(wg_world_load(STAGE_WORLD_FILE, &first->limits, &stage_recall, &problems), &problems);
}

static void import(void)
{
    static const char text[] = "meshes: {rock: rock.obj}";
    wg_problems problems = {0};
    loaded(wg_world_parse(STAGE_WORLD_FILE, text, sizeof text - 1, &first->limits, NULL, &problems),
           &problems);
}

static bool fetch_prefab_file(void *context, wg_input_kind kind, const char *name, wg_buffer *bytes)
{
    static const char *const files[][2] = {
        {"a.csv", "id,asset,kind,x,z,state\n1,well,prop,0,0,{deep: 3}\n2,torch,light,1,0,{}\n"},
        {"b.json", "[{\"asset\": \"post\", \"rotation\": [0, 1, 0, 0]}]"},
        {"c.glb", "WGO1\n0123456789abcdef c.glb\n0 m 1 0 0 0 1 0 0 0 1 1 0 2 post.001\n"},
        {"post.gltf", "{\"asset\": {}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 0}],"
                      " \"accessors\": [{\"min\": [0, 0, 0], \"max\": [1, 1, 1]}],"
                      " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}]}"}};
    (void)context;
    (void)kind;
    for (size_t i = 0; i < WG_COUNT(files); i++)
        if (strcmp(name, files[i][0]) == 0)
            wg_buffer_print(bytes, "%s", files[i][1]);
    return !bytes->failed;
}

static void prefabs(void)
{
    static const char text[] =
        "terrain: {height: 1, base: f}\nmodels: {post: post.gltf}\nassets: {post: {size: model}}\n"
        "fields: {n: {noise: {warp: 5}}, c: {cells: {}}, f: 'curve(n(x + c, z), 0, 1, 1, 0) * distance(0, "
        "0)'}\n"
        "prefabs: {a: {file: a.csv, lights: {torch: {}}}, b: b.json, c: c.glb, d: [post]}\n"
        "features: {r: {prefab: a, chance: 1%}, s: {prefab: c, chance: 1%}}";
    wg_problems problems = {0};
    wg_load_options options = {.source = {fetch_prefab_file, NULL}, .source_only = true};
    loaded(wg_world_parse(STAGE_WORLD_FILE, text, sizeof text - 1, &first->limits, &options, &problems),
           &problems);
}

/* Of a coarse grid that has water, and then of chunks. */
static uint64_t hash_land(const wg_world *world, wg_error *error)
{
    enum { SIDE = 33, COUNT = SIDE * SIDE };
    wg_arena arena = {0};
    wg_ground ground;
    uint64_t hash = 0;
    wg_generator generator = {world, first->kernels, &arena};
    wg_stretches rivers;
    if (wg_ground_map(&generator, -320, -320, 20, SIDE, SIDE, &ground) &&
        wg_rivers_in(&generator, (wg_rect){-320, -320, 320, 320}, &rivers)) {
        REQUIRE(ground.water && rivers.count > 0);
        hash = wg_hash_bytes(wg_hash_bytes(rivers.count, ground.heights, COUNT * sizeof(float)), ground.water,
                             COUNT * sizeof(float));
    } else {
        wg_fail_memory(error);
    }
    wg_arena_free(&arena);
    return hash + hash_chunks(world, error);
}

/* A failure must leave nothing wrong in the cache of regions. */
static void try_twice(uint64_t (*hash)(const wg_world *, wg_error *), const wg_world *world)
{
    for (int tries = 0; tries < 2; tries++) {
        wg_error error = {0};
        if (step_ended(hash(world, &error), &error))
            return;
    }
    step_given_up();
}

/* The world is loaded each time, so that its cache of regions starts empty. */
static void regions(void)
{
    static const char text[] =
        "sample_size: 2\nfields: {hills: {noise: {wavelength: 900, octaves: 2}}, low: hills < 0.9}\n"
        "terrain: {height: 90, base: hills, sea_level: 45, erosion: {mask: low}, rivers: {spacing: 40, "
        "width: 6,"
        " density: 5, lakes: 100%, biome: bank}}\nbiomes: {plain: {}, bank: {climate: painted}}\n"
        "features: {reed: {asset: reed, chance: 1, water: allow, mask: water_distance / 250 + water_depth}}\n"
        "buildings: {hut: {chance: 100%, site_size: 64, pieces: {wall: w, window: n, door: d, floor: f, "
        "roof: r}}}";
    wg_problems problems = {0};
    fault_shelter++;
    wg_world *world =
        wg_world_parse(STAGE_WORLD_FILE, text, sizeof text - 1, &first->limits, NULL, &problems);
    REQUIRE(world);
    fault_shelter--;
    try_twice(hash_land, world);
    wg_problems_free(&problems);
    wg_world_free(world);
}

/* Places, roads and a settlement. Loading is part of it. */
static void villages(void)
{
    wg_problems problems = {0};
    wg_world *world =
        wg_world_load(WG_SOURCE_DIR "/tests/fixtures/strait.yaml", &first->limits, NULL, &problems);
    if (!world) {
        loaded(NULL, &problems);
        return;
    }
    try_twice(hash_chunks, world);
    wg_problems_free(&problems);
    wg_world_free(world);
}

/* The mesh comes from the database. */
static void stored_meshes(void)
{
    wg_problems problems = {0};
    loaded(wg_setup_load_world(&(wg_world_origin){.file = STAGE_WORLD_FILE}, first, &problems), &problems);
}

/* It has every stage of the generator, and is too slow to use everywhere. */
static wg_world *golden_world;

static void load_golden(void)
{
    static wg_problems problems;
    golden_world =
        wg_world_load(WG_SOURCE_DIR "/tests/fixtures/golden.yaml", &first->limits, NULL, &problems);
    REQUIRE(golden_world);
}

static void golden(void)
{
    wg_error error = {0};
    step_ended(hash_chunks(golden_world, &error), &error);
}

static void free_golden(void)
{
    wg_world_free(golden_world);
}

/* ---- The commands ---- */

static void start_daemon(void)
{
    wg_workspace writer, reader = {0};
    wg_live *live = NULL;
    wg_error error = {0};
    wg_live_options options = {.writer = &writer, .workers = 1, .epoch = "epoch"};
    if (wg_workspace_open(&writer, first, WG_WRITE, &error) == WG_OK)
        wg_live_open(&options, &live, &error);
    /* It may have recorded the definition, which the next start would do anyway. */
    step_in_doubt();
    if (step_ended(0, &error)) {
        wg_workspace_open(&reader, first, WG_READ, &error);
        step_ended(reader.registry != NULL, &error);
    }
    wg_workspace_close(&reader);
    wg_live_close(live, &error);
    wg_workspace_close(&writer);
}

static void pregen(void)
{
    wg_workspace writer;
    wg_error error = {0};
    wg_pregen_progress progress = {0};
    wg_pregen_options options = {&writer, 1, .disc = {0, 0, 1, first->world->chunk_size}};
    if (wg_workspace_open(&writer, first, WG_WRITE, &error) == WG_OK)
        wg_pregen(&options, &progress, &error);
    step_ended(wg_hash_number(progress.stored, progress.features), &error);
    wg_workspace_close(&writer);
}

static void apply_world(const wg_setup *setup, bool keep_edited)
{
    wg_workspace writer;
    wg_error error = {0};
    wg_apply_report report = {0};
    if (wg_workspace_open(&writer, setup, WG_WRITE, &error) == WG_OK &&
        wg_apply(&writer, &(wg_apply_options){.keep_edited = keep_edited, .file = STAGE_WORLD_FILE}, &report,
                 &error) == WG_OK) {
        step_done(wg_hash_text(0, wg_buffer_text(&report.ground_changes)));
        const char *json = wg_json_finish(wg_apply_report_json(&report), &report.arena);
        if (!json)
            wg_fail_memory(&error);
        step_ended(wg_hash_text(0, json ? json : ""), &error);
    } else {
        step_failed(&error);
    }
    wg_apply_report_free(&report);
    wg_workspace_close(&writer);
}

static void apply(void)
{
    apply_world(&stage_setups[STAGE_RESHAPED], false);
}

static void keep_edited(void)
{
    apply_world(&stage_setups[STAGE_RAISED], true);
}

static void regrid(void)
{
    apply_world(&stage_setups[STAGE_REGRIDDED], false);
}

static void backup(void)
{
    wg_registry *registry;
    wg_error error = {0};
    if (wg_registry_open(STAGE_DATABASE, WG_READ, &registry, &error) == WG_OK)
        wg_registry_backup(registry, STAGE_BACKUP, &error);
    /* It is in its place, and whole, before its folder is synced. */
    step_in_doubt();
    step_ended(0, &error);
    wg_registry_close(registry);
}

static void verify(void)
{
    wg_workspace reader;
    wg_error error = {0};
    wg_verify_report report = {0};
    if (wg_workspace_open(&reader, first, WG_READ, &error) == WG_OK && reader.registry)
        wg_verify(&reader, &report, &error);
    step_ended(wg_hash_number(report.chunks, report.differing + report.older), &error);
    wg_arena_free(&report.difference.arena);
    wg_workspace_close(&reader);
}

/* As the command does, but each entry is a batch, and so a step, of its own. */
static void prune(void)
{
    wg_registry *writer;
    wg_error error = {0};
    wg_pruning pruning = {.before_ms = INT64_MAX, .served_ms = INT64_MAX, .batch_rows = 1};
    wg_registry_open(STAGE_DATABASE, WG_WRITE, &writer, &error);
    do {
        if (writer)
            wg_registry_prune(writer, &pruning, &error);
    } while (step_ended((uint64_t)pruning.dropped, &error) && !pruning.done);
    wg_registry_close(writer);
}

/* ---- Older and restored databases ---- */

/* What the files hold is the same before and after, so it must be the same wherever this is cut short. */
static void migrate(void)
{
    wg_registry *writer;
    wg_error error = {0};
    int format = 0;
    if (wg_registry_open(STAGE_DATABASE, WG_WRITE, &writer, &error) == WG_OK)
        format = wg_format_of(&writer->sql, &error);
    REQUIRE(error.status != WG_OK || format == WG_DATABASE_FORMAT);
    step_ended(0, &error);
    wg_registry_close(writer);
}

static void restore(void)
{
    const int64_t now_us = INT64_C(1800000000000000);
    wg_registry *writer;
    wg_lost_edits lost = {0};
    wg_error error = {0};
    if (wg_registry_open(STAGE_DATABASE, WG_WRITE, &writer, &error) == WG_OK)
        wg_registry_skip_lost_revs(writer, now_us, &lost, &error);
    REQUIRE(error.status != WG_OK || lost.rev == now_us);
    step_ended(0, &error);
    wg_registry_close(writer);
}

/* ---- Requests ---- */

#define VIEW "view {'position': [0, 5, 0], 'radius': 1}"
#define POST "'post:-1:0:0'"
#define OTHER_POST "'post:0:-1:2'"

static void generate(void)
{
    static const talk talks[] = {
        {.requests = {"hello {'protocol': 1}", VIEW, "view {'position': [-4, 5, -4]}"}},
        {.requests = {"hello {'protocol': 1, 'compression': ['zstd-planes']}",
                      "get_chunk {'cx': 0, 'cz': 0}"}},
    };
    talk_through(talks, WG_COUNT(talks));
}

static void edit(void)
{
    static const talk talks[] = {
        {{VIEW, "edit {'key': 'a', 'actor': 'ann', 'ops': ["
                "{'op': 'add', 'rule': 'lamp', 'position': [-3, 13, 3], 'private': {'owner': 'ann'},"
                " 'state': {'words': 'more of them than fit in a small buffer', 'numbers': [1, 2.5]}},"
                "{'op': 'update', 'id': " POST ", 'position': [9, 5, -1]}]}"},
         .writes = true},
        {{"edit {'key': 'b', 'actor': 'bob', 'ops': [{'op': 'remove', 'id': " OTHER_POST "}]}"},
         .writes = true},
    };
    talk_through(talks, WG_COUNT(talks));
}

static void revert(void)
{
    static const talk talks[] = {
        {{"edit {'key': 'c', 'ops': [{'op': 'remove', 'id': 'added:1:0', 'restore_after': 1}]}"},
         .writes = true},
        {.awaits_timers = true, .writes = true},
        {{"revert {'actor': 'ann'}"}, .writes = true},
    };
    talk_through(talks, WG_COUNT(talks));
}

/* One holder is sent whole chunks, and one a patch. */
static void sculpt(void)
{
    static const talk talks[] = {
        {{VIEW, "edit {'key': 'd', 'actor': 'dug', 'ops': [{'op': 'sculpt', 'mode': 'flatten', 'height': 2,"
                " 'center': [-4, 4], 'radius': 1, 'falloff': 4}]}"},
         .writes = true,
         .resends = true},
        {{"hello {'ground_deltas': true}", VIEW,
          "edit {'key': 'e', 'actor': 'dug', 'ops': [{'op': 'sculpt', 'mode': 'raise', 'amount': 1,"
          " 'center': [4, -4], 'radius': 1, 'props': 'remove'}]}"},
         .writes = true},
        {{"edit {'key': 'f', 'actor': 'dug', 'ops': [{'op': 'clear', 'box': {'min': [-7, 1], 'max': [-1, "
          "7]}}]}"},
         .writes = true},
    };
    talk_through(talks, WG_COUNT(talks));
}

static void unsculpt(void)
{
    static const talk talks[] = {
        {.requests = {"sample {'points': [[-3, 3]]}",
                      "biome_map {'origin': [-4, 0], 'size': [2, 2], 'step': 3}",
                      "raycast {'origin': [-2, 30, 3], 'direction': [0, -1, 0]}"}},
        {{"revert {'actor': 'dug'}"}, .writes = true},
    };
    talk_through(talks, WG_COUNT(talks));
}

static void prune_when_asked(void)
{
    static const talk talks[] = {{{"prune {'before': '2999-01-01'}"}, .writes = true}};
    talk_through(talks, WG_COUNT(talks));
}

/* At the world's corner, where the four tiles around a point have few chunks to generate. */
static void tiles(void)
{
    static const talk talks[] = {
        {{"edit {'ops': [{'op': 'add', 'rule': 'lamp', 'position': [9999999, 0, 9999999]}], 'key': 'k'}"},
         .writes = true},
        {.requests =
             {"hello {'compression': ['zstd-planes']}",
              "view {'position': [1e7, 0, 1e7], 'radius': 0, 'layers': ['features'], 'far_radius': 1, "
              "'have': {'epoch': 'epoch', 'tiles': [[1, 625000, 625000, -1], [2, 9, 9, 0]]}}",
              "unview {}"}},
    };
    talk_through(talks, WG_COUNT(talks));
}

static void query(void)
{
    static const talk talks[] = {
        {.requests = {"get_chunk {'cx': -1, 'cz': 0}", "get {'ids': ['added:1:0', " POST ", 'post:5:5:0']}",
                      "find {'position': [-4, 0, 4], 'radius': 3, 'kind': ['prop', 'light']}"}},
        {.requests = {"sample {'points': [[1, 2]]}",
                      "biome_map {'origin': [0, 0], 'size': [2, 2], 'step': 1, 'packed': true}",
                      "raycast {'origin': [-2, 30, 3], 'direction': [0, -1, 0]}",
                      "building {'style': 'hut'}"}},
        {.requests = {"mesh {'name': 'rock'}", "zones {'center': [0, 0], 'radius': 20}",
                      "explain {'rule': 'post', 'center': [-4, 4], 'radius': 1}"}},
    };
    talk_through(talks, WG_COUNT(talks));
}

static void reload(void)
{
    static const talk talks[] = {
        {{"reload {}"}, .writes = true},
        {.requests = {"get_chunk {'cx': -1, 'cz': 0}"}},
    };
    talk_through(talks, WG_COUNT(talks));
}

/* ---- What they start from ---- */

static void pregenerated(void)
{
    start_daemon();
    pregen();
}

static void edited(void)
{
    start_daemon();
    edit();
}

static void sculpted(void)
{
    start_daemon();
    sculpt();
}

static void reverted(void)
{
    edited();
    revert();
}

/* The edits are in the log alone, as after a crash: a reader that is open keeps the writer from moving them.
 */
static void crashed(void)
{
    wg_registry *reader;
    start_daemon();
    REQUIRE(wg_registry_open(STAGE_DATABASE, WG_READ, &reader, &(wg_error){0}) == WG_OK);
    edit();
    wg_registry_close(reader);
}

static void backed_up_before(void)
{
    start_daemon();
    backup();
    crashed();
}

static void format_1_backup(void)
{
    stage_start_from(STAGE_FORMAT_1 "/stored.sqlite");
}

/* As release 1 leaves it when it is killed, with its last commit in the log alone. */
static void format_1_crashed(void)
{
    wg_sql sql;
    wg_error error = {0};
    format_1_backup();
    wg_sql_connect(&sql, STAGE_DATABASE, SQLITE_OPEN_READWRITE, &error);
    wg_sql_script(&sql, &error, "PRAGMA journal_mode = WAL; UPDATE history SET rev = 9 WHERE rev = 6");
    REQUIRE(error.status == WG_OK && sqlite3_changes(sql.db) > 0);
    wg_sql_disconnect(&sql);
}

static void format_1_restored(void)
{
    format_1_backup();
    backup();
    stage_start_from(STAGE_BACKUP);
}

const scenario scenarios[] = {
    {"load", .play = load},
    {"prefabs", .play = prefabs},
    {"import", .play = import},
    {"recall", .play = stored_meshes, .prepare = start_daemon},
    {"golden", .play = golden, .prepare = load_golden, .clean_up = free_golden},
    {"regions", .play = regions, .is_slow = true},
    {"villages", .play = villages, .is_slow = true},
    {"create", .play = start_daemon},
    {"recover", .play = start_daemon, .prepare = crashed},
    {"generate", .play = generate, .prepare = start_daemon, .stores_lazily = true},
    {"pregen", .play = pregen, .prepare = start_daemon, .stores_lazily = true},
    {"edit", .play = edit, .prepare = start_daemon, .stores_lazily = true},
    {"revert", .play = revert, .prepare = edited, .stores_lazily = true},
    {"sculpt", .play = sculpt, .prepare = start_daemon, .stores_lazily = true},
    {"unsculpt", .play = unsculpt, .prepare = sculpted, .stores_lazily = true},
    {"reshape", .play = apply, .prepare = sculpted},
    {"prune", .play = prune, .prepare = reverted},
    {"ask_prune", .play = prune_when_asked, .prepare = reverted},
    {"query", .play = query, .prepare = edited, .stores_lazily = true},
    {"tiles", .play = tiles, .prepare = start_daemon, .stores_lazily = true},
    {"apply", .play = apply, .prepare = edited},
    {"keep", .play = keep_edited, .prepare = edited},
    {"regrid", .play = regrid, .prepare = pregenerated},
    {"reload", .play = reload, .prepare = edited, .stores_lazily = true},
    {"backup", .play = backup, .prepare = edited},
    {"rebackup", .play = backup, .prepare = backed_up_before},
    {"verify", .play = verify, .prepare = edited},
    {"migrate", .play = migrate, .prepare = format_1_crashed},
    {"read_old", .play = backup, .prepare = format_1_crashed},
    {"restore", .play = restore, .prepare = format_1_restored},
    {"client", .play = client_play, .prepare = client_prepare, .clean_up = client_clean_up},
    {0},
};
