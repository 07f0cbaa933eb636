#include "tests/faults/sites.h"

#include "proto/base/hash.h"
#include "proto/base/table.h"
#include "tests/faults/stage.h"

#include <errno.h>
#include <execinfo.h>
#include <stdio.h>

enum { MOST_CALLS = 1 << 16, MOST_FRAMES = 96, FRAMES_KEPT = 12, FRAMES_COMPARED = 6 };

/* The linker's marks around the program's own code. */
extern const char __executable_start[], etext[]; /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */

typedef struct site {
    uint64_t hash;
    uint32_t frames[FRAMES_KEPT];
    bool is_sample;
} site;

static site sites[MOST_CALLS];
static fault *recorded;
static atomic_size_t recorded_calls;

static void note(size_t call)
{
    REQUIRE(call < MOST_CALLS);
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    site *self = &sites[call];
    *self = (site){0};
    /* The first two are this function and the one that counts. */
    for (int i = 0, kept = -2; i < count && kept < FRAMES_KEPT; i++) {
        uintptr_t offset = (uintptr_t)frames[i] - (uintptr_t)__executable_start;
        if ((uintptr_t)frames[i] >= (uintptr_t)etext || kept++ < 0)
            continue;
        if (kept <= FRAMES_COMPARED)
            self->hash = wg_hash_number(self->hash, offset);
        self->frames[kept - 1] = (uint32_t)offset - 1;
    }
    recorded_calls++;
}

void sites_record(fault *watched)
{
    recorded_calls = 0;
    recorded = watched;
    watched->on_call = note;
}

void sites_stop(unsigned series)
{
    static wg_table seen;
    recorded->on_call = NULL;
    wg_table lasts = {0};
    for (site *self = sites + 1; self <= sites + recorded_calls; self++) {
        self->is_sample = !wg_table_get(&seen, self->hash + series);
        if (self->is_sample || wg_table_get(&lasts, self->hash))
            REQUIRE(wg_table_put(&seen, self->hash + series, self) && wg_table_put(&lasts, self->hash, self));
    }
    size_t cursor = 0;
    for (site *last; (last = wg_table_next(&lasts, &cursor));)
        last->is_sample = true;
    wg_table_free(&lasts);
}

bool sites_is_sample(size_t call)
{
    return sites[call].is_sample;
}

void sites_print(size_t call)
{
    printf("    addr2line -fpse %s", program_invocation_name);
    for (size_t i = 0; i < FRAMES_KEPT && sites[call].frames[i]; i++)
        printf(" %x", sites[call].frames[i]);
    printf("\n");
}
