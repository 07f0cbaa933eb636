/* The benchmark: rows of work, each measured against a target. */
#ifndef WG_BENCH_H
#define WG_BENCH_H

#include "server/gen/generator.h"

typedef struct bench_result {
    double value;
    char note[160]; /* what exactly was measured */
} bench_result;

typedef struct bench_row {
    const char *name;
    const char *unit;
    double target; /* the least that `value` should be; 0 for none */
    bench_result (*measure)(void);
} bench_row;

/* Ends with a row of NULLs. */
extern const bench_row generation_rows[];

/* Loads examples/NAME, or exits. */
wg_world *bench_example(const char *name);

/* Calls `work`, which returns how much it did, for about a second. Returns the best round's amount for each
 * second of this thread's processor time. */
double bench_rate(double (*work)(void *context), void *context);

#endif
