#include "tests/bench/bench.h"

#include "proto/base/command.h"
#include "proto/json.h"
#include "server/world/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

wg_world *bench_example(const char *name)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/examples/%s/world.yaml", WG_SOURCE_DIR, name);
    wg_problems problems = {0};
    wg_limits limits = wg_limits_default();
    wg_world *world = wg_world_load(path, &limits, &problems);
    if (world)
        return world;
    fprintf(stderr, "%s does not load; run `worldgen check` on it\n", path);
    exit(WG_EXIT_FAILED);
}

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_rate(double (*work)(void *context), void *context)
{
    double best = 0;
    double start = thread_seconds();
    for (int round = 0; round < 3 || thread_seconds() - start < 1; round++) {
        double before = thread_seconds();
        double amount = work(context);
        double rate = amount / (thread_seconds() - before);
        best = rate > best ? rate : best;
    }
    return best;
}

static void print_row(const bench_row *row, bench_result result, bool as_json)
{
    if (!as_json) {
        char target[48] = "";
        if (row->target > 0)
            snprintf(target, sizeof target, "%g %s", row->target,
                     result.value >= row->target ? "met" : "MISSED");
        printf("%-10s %10.*f %-12s %-13s %s\n", row->name, result.value < 100 ? 2 : 0, result.value,
               row->unit, target, result.note);
        return;
    }
    json_t *json = json_pack("{ss sf ss sf ss}", "row", row->name, "value", result.value, "unit", row->unit,
                             "target", row->target, "note", result.note);
    wg_buffer text = {0};
    wg_json_print(&text, json, 0);
    puts(wg_buffer_text(&text));
    wg_buffer_free(&text);
    json_decref(json);
}

static int usage(FILE *to, int status)
{
    fprintf(to, "usage: worldgen-bench [--json] [ROW]\nrows:");
    for (const bench_row *row = generation_rows; row->name; row++)
        fprintf(to, " %s", row->name);
    fprintf(to, "\n");
    return status;
}

int main(int argc, char **argv)
{
    bool as_json = false;
    const char *only = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0)
            return usage(stdout, WG_EXIT_DONE);
        if (strcmp(argv[i], "--json") == 0)
            as_json = true;
        else if (only)
            return usage(stderr, WG_EXIT_USAGE);
        else
            only = argv[i];
    }
    size_t measured = 0;
    for (const bench_row *row = generation_rows; row->name; row++) {
        if (only && strcmp(only, row->name) != 0)
            continue;
        if (measured++ == 0 && !as_json)
            printf("%-10s %10s %-12s %-13s %s\n", "row", "measured", "", "target", "work");
        print_row(row, row->measure(), as_json);
        fflush(stdout);
    }
    return measured > 0 ? WG_EXIT_DONE : usage(stderr, WG_EXIT_USAGE);
}
