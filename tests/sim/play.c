#include "tests/sim/play.h"

#include "server/rpc/signature.h"
#include "tests/faults/disk.h"
#include "tests/signing/signing.h"
#include "tests/sim/asks.h"
#include "tests/sim/client/inbox.h"
#include "tests/sim/model/check.h"
#include "tests/sim/rest.h"

enum { PLAYER_COUNT = 4, STEPS_IN_AN_ACT = 600 };

static struct {
    host *host;
    player players[PLAYER_COUNT];
    player *actor;
    unsigned locked_steps, failing_steps;
} story;

static size_t draw_size(void)
{
    return one_in(3) ? 1 + dice_below(one_in(2) ? 8 : 1000) : SIZE_MAX;
}

static bool may_ask(const player *self)
{
    return player_is_connected(self) && !self->line.shut && !self->rude;
}

static void push(void)
{
    for (size_t i = 0; i < PLAYER_COUNT; i++)
        if (one_in(2))
            line_push(&story.players[i].line, draw_size());
}

static void pull(void)
{
    for (size_t i = 0; i < PLAYER_COUNT; i++)
        if (one_in(2))
            inbox_read(&story.players[i], draw_size());
}

static void turn(void)
{
    host_turn(story.host);
}

static void run_workers(void)
{
    for (size_t i = 1 + dice_below(6); i > 0; i--)
        host_run_worker(story.host, dice_below(4));
}

static void return_workers(void)
{
    for (size_t i = 1 + dice_below(6); i > 0; i--)
        host_return_worker(story.host, dice_below(16));
}

static void run_writer(void)
{
    host_run_writer(story.host, 1 + dice_below(32));
}

static void return_writer(void)
{
    host_return_writer(story.host, one_in(3) ? 1 : SIZE_MAX);
}

static void pass_time(void)
{
    host_pass_time(story.host, dice_below(one_in(8) ? 1000 : 50));
}

static void read_file(void)
{
    bool regrids = story.host->ledger.model.rev == 0 && one_in(2);
    definition *file = definition_at(regrids ? DEFINITION_COUNT - 1 : dice_below(DEFINITION_COUNT));
    host_read_file(story.host, one_in(6) ? NULL : file);
}

static void connect_player(void)
{
    if (!player_is_connected(story.actor) && !story.host->stopping)
        player_connect(story.actor, one_in(3));
}

static void disconnect_player(void)
{
    if (story.actor->stalled_steps > 0 && !one_in(4))
        return;
    seen.disconnection += player_is_owed(story.actor);
    player_disconnect(story.actor);
}

static void stall(void)
{
    if (!player_is_connected(story.actor) || story.actor->replica.chunks.count == 0)
        return;
    trace("%s stops reading", story.actor->name);
    story.actor->stalled_steps = dice_below(2 * STEPS_IN_AN_ACT);
    seen.stall++;
    player *other = &story.players[dice_below(PLAYER_COUNT)];
    if (may_ask(other) && story.host->ledger.model.rev > 0)
        ask_flood(other, story.actor);
}

static void shut_sending_side(player *self)
{
    trace("%s shuts its side", self->name);
    self->line.shut = true;
}

static void save_file(void)
{
    wg_reloader_ask(story.host->reloader);
    story.host->woken = true;
}

static void fail_disk(void)
{
    size_t first = 1 + dice_below(30);
    size_t last = one_in(2) ? first + dice_below(3) : SIZE_MAX;
    trace("the disk will fail from call %zu to %zu", first, last);
    fault_arm(&disk_fault, first, last);
    story.failing_steps = 1 + dice_below(200);
}

static void lock_database(void)
{
    trace("another program locks the database");
    ledger_lock(&story.host->ledger, true);
    story.locked_steps = 1 + dice_below(100);
    seen.database_locked++;
}

static void stop(void)
{
    host_stop(story.host);
}

static void disconnect_all(void)
{
    for (size_t i = 0; i < PLAYER_COUNT; i++)
        player_disconnect(&story.players[i]);
}

static void cut_power(void)
{
    disconnect_all();
    host_cut_power(story.host);
}

static int draw_days(void)
{
    return one_in(2) ? 3 : -3;
}

static void set_clock(void)
{
    host_set_clock(story.host, draw_days());
}

static void set_clock_while_stopped(void)
{
    disconnect_all();
    host_set_clock_while_stopped(story.host, draw_days());
}

static void back_up_or_restore(void)
{
    if (story.host->backup.rev == 0 || one_in(3)) {
        host_back_up(story.host);
        return;
    }
    disconnect_all();
    host_restore(story.host);
}

typedef struct action {
    unsigned weight;
    bool optional; /* some seeds leave it out, so that others get further without it */
    void (*happen)(void);
    void (*ask)(player *self);
} action;

static const action actions[] = {
    {1200, false, turn, NULL},
    {900, false, push, NULL},
    {900, false, pull, NULL},
    {600, false, run_workers, NULL},
    {600, false, return_workers, NULL},
    {400, false, run_writer, NULL},
    {400, false, return_writer, NULL},
    {300, false, pass_time, NULL},
    {200, false, read_file, NULL},
    {400, false, connect_player, NULL},
    {400, false, NULL, ask_view},
    {400, false, NULL, ask_edit},
    {300, true, NULL, ask_ground_edit},
    {150, true, NULL, ask_edit_again},
    {250, true, NULL, ask_revert},
    {30, true, NULL, ask_prune},
    {60, false, NULL, ask_stale_edit},

    {60, true, NULL, ask_unview},
    {60, true, NULL, ask_chunk},
    {60, true, NULL, ask_feature},
    {20, true, NULL, ask_hello},
    {200, true, NULL, ask_new_area},
    {20, true, NULL, ask_reload},
    {12, true, NULL, shut_sending_side},
    {4, true, NULL, player_send_garbage},
    {60, true, disconnect_player, NULL},
    {40, true, stall, NULL},
    {10, true, save_file, NULL},
    {30, true, fail_disk, NULL},
    {6, true, lock_database, NULL},
    {3, true, stop, NULL},
    {2, true, cut_power, NULL},
    {40, true, set_clock, NULL},
    {3, true, set_clock_while_stopped, NULL},
    {10, true, back_up_or_restore, NULL},
};

static void count_down(void)
{
    for (size_t i = 0; i < PLAYER_COUNT; i++)
        story.players[i].stalled_steps -= story.players[i].stalled_steps > 0;
    if (story.failing_steps > 0 && --story.failing_steps == 0)
        fault_arm(&disk_fault, 0, 0);
    if (story.locked_steps > 0 && --story.locked_steps == 0)
        ledger_lock(&story.host->ledger, false);
}

static void step(const unsigned *weights, unsigned total)
{
    size_t chosen = 0;
    for (unsigned roll = dice_below(total); roll >= weights[chosen]; chosen++)
        roll -= weights[chosen];
    player *actor = story.actor = &story.players[dice_below(PLAYER_COUNT)];
    if (actions[chosen].happen)
        actions[chosen].happen();
    else if (may_ask(actor))
        actions[chosen].ask(actor);
    count_down();
}

/* In each act other things are slow, rare or absent. It ends at rest. */
static void act(bool with_edits)
{
    static const unsigned paces[] = {1, 3, 3, 3, 9};
    unsigned weights[WG_COUNT(actions)], total = 0;
    for (size_t i = 0; i < WG_COUNT(actions); i++) {
        bool absent = (actions[i].ask == ask_edit && !with_edits) || (actions[i].optional && one_in(3));
        total += weights[i] = absent ? 0 : actions[i].weight * paces[dice_below(WG_COUNT(paces))];
    }
    for (size_t i = 0; i < STEPS_IN_AN_ACT; i++)
        step(weights, total);

    fault_arm(&disk_fault, 0, 0);
    ledger_lock(&story.host->ledger, false);
    story.locked_steps = story.failing_steps = 0;
    come_to_rest(story.host, story.players, PLAYER_COUNT);
    ledger_audit(&story.host->ledger);
}

static host_options draw_options(void)
{
    /* Two share a name, and so their keys. */
    static wg_token roster[PLAYER_COUNT] = {{.name = "ops", .role = WG_ROLE_ADMIN, .secret = "first"},
                                            {.name = "game", .role = WG_ROLE_EDITOR, .secret = "second"},
                                            {.name = "game", .role = WG_ROLE_EDITOR, .secret = "third"},
                                            {.name = "guest", .role = WG_ROLE_VIEWER, .secret = "fourth"}};
    static wg_tokens tokens = {.items = roster, .count = PLAYER_COUNT};
    static const size_t cache_sizes[] = {0, 3 << 10, 12 << 10, 1 << 20};
    host_options options = {.limits = wg_limits_default()};
    options.workers = 1 + dice_below(2);
    options.cache_bytes = cache_sizes[dice_below(WG_COUNT(cache_sizes))];
    options.socket_bytes = one_in(2) ? 0 : 1 + dice_below(8 << 10);
    options.tokens = one_in(2) ? &tokens : NULL;
    static wg_token_key key;
    if (key.text.size == 0)
        wg_buffer_print(&key.text, "%s", signing_key);
    if (options.tokens && !one_in(3) && wg_signatures_check_support(&(wg_error){0}) == WG_OK)
        options.token_key = &key;
    options.definition = definition_at(one_in(12) ? DEFINITION_COUNT - 1 : dice_below(DEFINITION_COUNT - 1));
    wg_limits *limits = &options.limits;
    if (one_in(2))
        limits->unsent_bytes = one_in(4) ? 128 << 10 : 4 << 10;
    if (one_in(8))
        limits->lights = 1 + dice_below(20);
    if (one_in(4))
        limits->new_chunks = limits->editor_new_chunks = 1 + dice_below(3);
    if (one_in(4)) {
        limits->chunks = 20 + dice_below(20);
        limits->editor_chunks = 20 + dice_below(20);
        limits->viewers = 2;
        limits->editor_viewers = 3;
    }
    limits->revert_features = one_in(2) ? 1 + dice_below(2) : MOST_UNDONE - 1;
    options.pruning.batch_rows = one_in(4) ? 0 : 1 + dice_below(8);
    options.pruning.keep_ms = one_in(4) ? 200 + dice_below(3000) : 0;
    return options;
}

void play_prepare(void)
{
    for (size_t i = 0; i < DEFINITION_COUNT; i++) {
        int32_t span = 64 / definition_at(i)->chunk_size;
        for (wg_chunk_coord at = {0, -span}; at.z < span; at.z++)
            for (at.x = -span; at.x < span; at.x++)
                definition_chunk(definition_at(i), at);
    }
}

uint64_t play(uint64_t seed)
{
    static const char *const names[PLAYER_COUNT] = {"ann", "bob", "cat", "dan"};
    dice_seed(seed);
    host_options options = draw_options();
    trace("%zu workers, a cache of %zu bytes, %s tokens; unsent_bytes %zu, new_chunks %zu, editor_chunks %zu",
          options.workers, options.cache_bytes, options.tokens ? "with" : "no", options.limits.unsent_bytes,
          options.limits.new_chunks, options.limits.editor_chunks);
    story.host = host_open(&options);
    for (size_t i = 0; i < PLAYER_COUNT; i++) {
        story.players[i] =
            (player){names[i], story.host, .token = options.tokens ? &options.tokens->items[i] : NULL};
        story.players[i].of_release_1 = one_in(3);
        story.players[i].replica.takes_patches = !story.players[i].of_release_1 && one_in(2);
    }
    /* An editor who is now and then a viewer. */
    if (options.tokens)
        story.players[2].other_token = &options.tokens->items[3];
    if (options.token_key)
        story.players[PLAYER_COUNT - 1].area = draw_area();
    /* Only a world without edits can change its grid. */
    act(!one_in(5));
    act(true);
    for (size_t i = 0; i < PLAYER_COUNT; i++)
        player_free(&story.players[i]);
    uint64_t digest = story.host->digest;
    host_close(story.host);
    return digest;
}
