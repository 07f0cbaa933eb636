#include "proto/encoding/json_parse.h"
#include "tests/faults/disk.h"
#include "tests/faults/scenarios.h"
#include "tests/faults/stage.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "usage: faults once|lasting|disk|power every|STRIDE [SCENARIO...]\n";

/* In the order of trial_kind. */
static const char *const kind_names[] = {"once", "lasting", "disk", "power", NULL};

int main(int argc, char **argv)
{
    int kind = argc > 2 ? wg_text_index(kind_names, argv[1]) : -1;
    if (kind < 0) {
        fputs(usage, stderr);
        return 2;
    }
    wg_json_guard_parser();
    size_t stride = strtoul(argv[2], NULL, 10);
    const char *const *words = (const char *const *)argv + 3;
    size_t tried = 0, wrong = 0;
    fault_shelter++;
    disk_install();
    stage_open();
    const scenario *const lists[] = {scenarios, controls};
    for (size_t i = 0; i < WG_COUNT(lists); i++) {
        for (const scenario *one = lists[i]; one->name; one++) {
            if (*words ? wg_text_index(words, one->name) < 0 : lists[i] == controls)
                continue;
            tried++;
            wrong += trial_run(one, (trial_kind)kind, stride);
        }
    }
    stage_close();
    if (tried == 0)
        fputs(usage, stderr);
    return tried == 0 ? 2 : wrong > 0;
}
