#include "tests/sim/rest.h"

#include "tests/sim/client/inbox.h"
#include "tests/sim/client/tiles.h"
#include "tests/sim/model/check.h"

/* After a failure each thing is tried again within a second, and may then wait for one other. */
enum { RETRY_MS = 2100, STORED_MS = 1000, LIMITED_MS = 60000 };

/* How long after an edit a tile may lack it. */
enum { TILE_MS = 2000 };

bool take_round(host *daemon, player *players, size_t count)
{
    bool busy = false;
    for (player *one = players; one < players + count; one++) {
        busy |= line_push(&one->line, SIZE_MAX);
        busy |= inbox_read(one, SIZE_MAX);
    }
    while (host_run_worker(daemon, 0) || host_return_worker(daemon, 0) || host_run_writer(daemon, SIZE_MAX) ||
           host_return_writer(daemon, SIZE_MAX))
        busy = true;
    busy |= host_read_file(daemon, daemon->ledger.model.definition);
    if (!host_is_due(daemon))
        return busy;
    host_turn(daemon);
    return true;
}

void run_until_still(host *daemon, player *players, size_t count)
{
    for (size_t rounds = 0; take_round(daemon, players, count); rounds++)
        require(rounds < 10000, "the daemon never comes to rest");
    /* Whatever this found to do would have waited for the next alarm. */
    host_turn(daemon);
    require(!take_round(daemon, players, count), "the loop went to sleep with work to do");
}

static bool is_limited(const host *daemon)
{
    return daemon->options.limits.new_chunks < wg_limits_default().new_chunks;
}

/* Whether anything is unfinished, or a failure still remembered. Only failures and a low `new_chunks` excuse
 * a player's wait. */
static bool may_wait(const host *daemon, const player *players, size_t count, int64_t waited_ms)
{
    bool late = waited_ms > (daemon->troubled ? RETRY_MS : 0);
    bool limited = is_limited(daemon);
    bool storing = host_figure(daemon, "chunks_pending") > 0 || wg_live_storage_error(daemon->live);
    bool timer = model_has_timer_due(&daemon->ledger.model, true_time(daemon->now.unix_ms));
    bool owed = false;
    for (const player *one = players; one < players + count; one++) {
        owed |= player_is_owed(one);
        require(!owed || (limited ? waited_ms < LIMITED_MS : !late), "%s is still waiting", one->name);
    }
    seen.rate_limited += owed && !daemon->troubled;
    require(!timer || (daemon->troubled && !late), "a timer is late");
    require(!storing || waited_ms < (limited ? LIMITED_MS : RETRY_MS + STORED_MS), "chunks are not stored");
    require(!daemon->stopping && wg_reloader_idle(daemon->reloader), "a stop or a reload never ends");
    return owed || storing || timer || (daemon->troubled && waited_ms < RETRY_MS / 2);
}

static bool may_wait_for_tiles(const player *players, size_t count, int64_t since_edit_ms)
{
    bool behind = false;
    for (const player *one = players; one < players + count; one++)
        behind |= player_is_connected(one) && tiles_are_behind(&one->replica);
    require(!behind || since_edit_ms < TILE_MS, "a tile is late");
    seen.tile_awaited += behind;
    return behind;
}

void come_to_rest(host *daemon, player *players, size_t count)
{
    trace("coming to rest");
    int64_t start_ms = daemon->now.steady_ms;
    run_until_still(daemon, players, count);
    for (player *one = players; one < players + count; one++) {
        require(!player_is_owed(one) || one->stalled_steps > 0 || daemon->troubled || is_limited(daemon),
                "%s is still waiting, with nothing to wait for", one->name);
        one->stalled_steps = 0;
    }
    run_until_still(daemon, players, count);
    int64_t edited_ms = start_ms;
    while (may_wait(daemon, players, count, daemon->now.steady_ms - start_ms) ||
           may_wait_for_tiles(players, count, daemon->now.steady_ms - edited_ms)) {
        int64_t rev = daemon->ledger.model.rev;
        host_pass_time(daemon, daemon->alarm_ms - daemon->now.steady_ms);
        run_until_still(daemon, players, count);
        edited_ms = daemon->ledger.model.rev > rev ? daemon->now.steady_ms : edited_ms;
    }
    daemon->troubled = false;
    uint64_t connections = 0, viewers = 0;
    for (player *one = players; one < players + count; one++) {
        inbox_check_at_rest(one);
        connections += player_is_connected(one);
        for (size_t i = 0; i < VIEWER_COUNT; i++)
            viewers += one->replica.viewers[i].exists;
    }
    require(host_figure(daemon, "connections") == connections && host_figure(daemon, "viewers") == viewers &&
                host_figure(daemon, "rev") == (uint64_t)daemon->ledger.model.rev &&
                host_figure(daemon, "jobs") == 0,
            "stats has lost count");
}
