#include "client/c/tool/crowd.h"
#include "client/c/tool/tool.h"
#include "proto/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const wg_option players_option = {"--players", "N", .help = "default 10"};
static const wg_option seconds_option = {"--seconds", "S", .help = "from when all have joined (default 10)"};
static const wg_option joining_option = {"--joining", "N", .help = "how many join at one time (default 4)"};
static const wg_option speed_option = {"--speed", "M", .help = "metres a second (default 6)"};
static const wg_option radius_option = {"--radius", "M", .help = "how far each sees (default 256)"};
static const wg_option spread_option = {"--spread", "M",
                                        .help = "the side of the square that they start in (default 4000)"};
static const wg_option views_option = {"--views", "N", .help = "views a second for each player (default 10)"};
static const wg_option edits_option = {
    "--edits", "N", .help = "edits a second for each player (default 0.5); a viewer's token makes none"};
static const wg_option dig_option = {"--dig", "M",
                                     .help = "each edit digs a pit of this radius, where its player stands"};
static const wg_option whole_option = {"--no-ground-deltas", .help = "take dug chunks whole"};
static const wg_option share_option = {"--per-connection", "N",
                                       .help = "players on each connection (default 1)"};
static const wg_option seed_option = {"--seed", "N", .help = "where they start and walk (default 1)"};

static const char *const latency_names[WG_LATENCY_COUNT] = {"first_view", "view", "ping", "edit"};

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* By nearest rank, and to the microsecond. */
static double percentile(const double *sorted, size_t count, double share)
{
    return round(sorted[(size_t)ceil(share * (double)count) - 1] * 1000) / 1000;
}

static void print_report(wg_crowd_report *report, size_t players, bool as_json)
{
    json_t *json =
        json_pack("{sI sf sf sI sI sI sI}", "players", (json_int_t)players, "join_seconds",
                  round(report->join_seconds * 1e6) / 1e6, "seconds", round(report->seconds * 1000) / 1000,
                  "views", (json_int_t)report->views, "chunks", (json_int_t)report->chunks, "deltas",
                  (json_int_t)report->deltas, "failed_calls", (json_int_t)report->failed_calls);
    if (!as_json)
        printf("%zu player%s for %.1f s: %" PRIu64 " chunk%s (%.0f a second), %" PRIu64
               " delta%s\n%-12s %9s %9s %9s %9s %9s\n",
               players, wg_plural(players), report->seconds, report->chunks, wg_plural(report->chunks),
               (double)report->chunks / report->seconds, report->deltas, wg_plural(report->deltas), "ms",
               "count", "p50", "p90", "p99", "max");
    for (size_t i = 0; i < WG_LATENCY_COUNT; i++) {
        double *times = (double *)(void *)report->latencies[i].data;
        size_t count = report->latencies[i].size / sizeof *times;
        if (count == 0)
            continue;
        qsort(times, count, sizeof *times, compare_doubles);
        double p[] = {percentile(times, count, 0.5), percentile(times, count, 0.9),
                      percentile(times, count, 0.99), percentile(times, count, 1)};
        json_object_set_new(json, latency_names[i],
                            json_pack("{sI sf sf sf sf}", "count", (json_int_t)count, "p50_ms", p[0],
                                      "p90_ms", p[1], "p99_ms", p[2], "max_ms", p[3]));
        if (!as_json)
            printf("%-12s %9zu %9.2f %9.2f %9.2f %9.2f\n", latency_names[i], count, p[0], p[1], p[2], p[3]);
    }
    if (as_json)
        wg_tool_print(json);
    else
        json_decref(json);
}

static void on_joined(const wg_crowd_options *options, const wg_crowd_report *report)
{
    fprintf(stderr, "%zu %s joined, in %.1f s\n", options->players,
            options->players == 1 ? "player has" : "players have", report->join_seconds);
}

static int run(wg_arguments *arguments)
{
    wg_crowd_options options = {
        .client = wg_tool_options(arguments),
        .players = wg_argument_count(arguments, &players_option, 10, 1, 100000),
        .per_connection = wg_argument_count(arguments, &share_option, 1, 1, 65535),
        .joining = wg_argument_count(arguments, &joining_option, 4, 1, 100000),
        .seconds = wg_argument_number(arguments, &seconds_option, 10, 0.01, 86400),
        .speed = wg_argument_number(arguments, &speed_option, 6, 0, 10000),
        .radius = wg_argument_number(arguments, &radius_option, 256, 0, 65536),
        .spread = wg_argument_number(arguments, &spread_option, 4000, 0, 1e7),
        .view_rate = wg_argument_number(arguments, &views_option, 10, 0.01, 1000),
        .edit_rate = wg_argument_number(arguments, &edits_option, 0.5, 0, 10000),
        .dig_radius = wg_argument_number(arguments, &dig_option, 0, 0, 1000),
        .seed = wg_argument_count(arguments, &seed_option, 1, 0, UINT32_MAX),
        .on_joined = on_joined,
    };
    options.client.ground_deltas = !wg_argument(arguments, &whole_option);
    if (arguments->error.status != WG_OK)
        return wg_exit_usage(arguments);
    wg_crowd_report report;
    wg_error error = {0};
    wg_catch_interrupts();
    wg_crowd_run(&options, &report, &error);
    if (report.seconds > 0)
        print_report(&report, options.players, wg_argument(arguments, &wg_json_option));
    if (report.failed_calls > 0)
        wg_fail(&error, report.first_failure.status, "%" PRIu64 " call%s failed, the first with %s",
                report.failed_calls, wg_plural(report.failed_calls), report.first_failure.message);
    for (size_t i = 0; i < WG_LATENCY_COUNT; i++)
        wg_buffer_free(&report.latencies[i]);
    return wg_exit_with(arguments, &error);
}

static void more_help(wg_buffer *out)
{
    wg_buffer_print(
        out, "\nA view is timed until its `ready`, and an edit until its reply, which follows its delta.\n"
             "The ground that players cross is stored, and their edits stay in the history: use a scratch "
             "world.\n");
}

const wg_command wg_load_command = {
    .name = "load",
    .summary = "Simulate walking, editing players, and report latencies",
    .operands = "",
    .options = {&players_option, &seconds_option, &joining_option, &speed_option, &radius_option,
                &spread_option, &views_option, &edits_option, &dig_option, &whole_option, &share_option,
                &seed_option, WG_TOOL_OPTIONS},
    .run = run,
    .more_help = more_help,
};
