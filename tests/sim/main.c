/* Plays a range of seeds, each in a process of its own: no seed can affect the next, and a crash has a
 * number. */
#include "proto/base/hash.h"
#include "server/rpc/signature.h"
#include "tests/sim/daemon/host.h"
#include "tests/sim/model/check.h"
#include "tests/sim/play.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ENOUGH_FOR_EVERY_EVENT = 200, MOST_CPU_SECONDS = 30, MOST_FAILURES = 20 };

static const char usage[] = "usage: sim COUNT [FIRST]   play so many seeds, from FIRST (1) on\n"
                            "       sim --trace SEED    play one, and print all that happens\n";

/* Shared with the seeds' processes. */
typedef struct totals {
    events seen;
    uint64_t digest;
} totals;

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    interrupted = number;
}

static bool play_apart(uint64_t seed, totals *all)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
        seen = all->seen;
        all->digest = wg_hash_number(all->digest, play(seed));
        all->seen = seen;
        exit(0);
    }
    int status;
    require(child > 0 && waitpid(child, &status, 0) == child, "cannot start a process");
    if (WIFSIGNALED(status))
        printf("broken: %s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

/* Returns whether all occurred. */
static bool print_events(const events *all)
{
    bool whole = true;
    bool has_areas = wg_signatures_check_support(&(wg_error){0}) == WG_OK;
#define PRINT_EVENT(name)                           \
    printf("%10" PRIu64 " %s\n", all->name, #name); \
    whole &= all->name > 0 || (!has_areas && strstr(#name, "area"));
    EVENT_LIST(PRINT_EVENT)
    return whole;
}

static bool read_count(const char *text, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    return text[0] >= '1' && text[0] <= '9' && *end == '\0';
}

static bool play_all(const char *program, uint64_t first, uint64_t count)
{
    totals *all = mmap(NULL, sizeof *all, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(all != MAP_FAILED, "out of memory");
    play_prepare();
    uint64_t played = 0, failed = 0;
    for (; played < count && failed < MOST_FAILURES && !interrupted; played++) {
        if (play_apart(first + played, all))
            continue;
        printf("seed %" PRIu64 " failed. Replay it: %s --trace %" PRIu64 "\n", first + played, program,
               first + played);
        failed++;
    }
    bool whole = played < ENOUGH_FOR_EVERY_EVENT || failed > 0 || print_events(&all->seen);
    if (!whole)
        printf("an event above never occurred, so its checks showed nothing\n");
    printf("%" PRIu64 " seeds, %" PRIu64 " failed; digest of all that was sent: %016" PRIx64 "\n", played,
           failed, all->digest);
    return whole && failed == 0 && played == count;
}

int main(int argc, char **argv)
{
    uint64_t first = 1, count = 1;
    tracing = argc == 3 && strcmp(argv[1], "--trace") == 0;
    if (argc < 2 || argc > 3 || !(tracing || read_count(argv[1], &count)) ||
        (argc == 3 && !read_count(argv[2], &first))) {
        fputs(usage, stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    host_enter_folder();
    bool passed = play_all(argv[0], first, count);
    host_leave_folder();
    return !passed;
}
