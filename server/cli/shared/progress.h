/* How far a long command has got, on stderr: in place on a terminal, and a line now and then elsewhere. */
#ifndef WG_PROGRESS_H
#define WG_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct wg_progress {
    double started_s, shown_s;
    bool terminal, shown;
} wg_progress;

wg_progress wg_progress_start(void);

/* `done` of `total` chunks are finished. The rate counts only the `worked` chunks, which were not skipped. */
void wg_progress_show(wg_progress *progress, uint64_t done, uint64_t worked, uint64_t total);

/* Returns the seconds since the start. */
double wg_progress_end(const wg_progress *progress);

#endif
