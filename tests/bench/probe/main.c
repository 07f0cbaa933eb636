#include "tests/bench/probe/probe.h"

#include "proto/base/command.h"
#include "server/gen/base/simd.h"
#include "server/world/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_ROUNDS = 4096 };

void probe_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(arguments);
    fputc('\n', stderr);
    exit(WG_EXIT_FAILED);
}

double probe_number(const json_t *params, const char *key)
{
    if (!json_is_number(json_object_get(params, key)))
        probe_fail("this probe needs the number \"%s\"", key);
    return json_number_value(json_object_get(params, key));
}

const char *probe_text(const json_t *params, const char *key)
{
    if (!json_is_string(json_object_get(params, key)))
        probe_fail("this probe needs the text \"%s\"", key);
    return json_string_value(json_object_get(params, key));
}

wg_world *probe_world(const json_t *params)
{
    const char *path = probe_text(params, "world");
    wg_problems problems = {0};
    wg_limits limits = wg_limits_default();
    wg_world *world = wg_world_load(path, &limits, NULL, &problems);
    if (!world)
        probe_fail("%s does not load; run `worldgen check` on it", path);
    return world;
}

const wg_kernels *probe_kernels(const json_t *params)
{
    const char *name = json_string_value(json_object_get(params, "kernels"));
    wg_error error = {0};
    const wg_kernels *kernels = wg_kernels_named(name ? name : getenv("WORLDGEN_SIMD"), &error);
    if (!kernels)
        probe_fail("%s", error.message);
    return kernels;
}

double probe_thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double probe_rate(const json_t *params, double (*work)(void *context), void *context)
{
    double rates[MOST_ROUNDS];
    size_t rounds = 0;
    double end = probe_thread_seconds() + probe_number(params, "seconds");
    do {
        double before = probe_thread_seconds();
        double amount = work(context);
        rates[rounds++] = amount / (probe_thread_seconds() - before);
    } while (rounds < MOST_ROUNDS && probe_thread_seconds() < end);
    qsort(rates, rounds, sizeof *rates, compare_doubles);
    return rates[rounds / 2];
}

int main(int argc, char **argv)
{
#define PROBE_ROW(name) {#name, probe_##name},
    static const struct {
        const char *name;
        json_t *(*run)(const json_t *params);
    } probes[] = {PROBE_LIST(PROBE_ROW)};
    for (size_t i = 0; argc == 3 && i < WG_COUNT(probes); i++) {
        if (strcmp(argv[1], probes[i].name) != 0)
            continue;
        json_t *params = json_loads(argv[2], 0, NULL);
        json_t *result = probes[i].run(params);
        json_dumpf(result ? result : json_null(), stdout, JSON_ENCODE_ANY);
        putchar('\n');
        json_decref(result);
        json_decref(params);
        return WG_EXIT_DONE;
    }
    fprintf(stderr, "usage: worldgen-probe NAME JSON\nThis is a part of `./dev bench`.\n");
    return WG_EXIT_USAGE;
}
