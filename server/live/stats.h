/* The figures that `stats` and /metrics report, by name. */
#ifndef WG_STATS_H
#define WG_STATS_H

#include "server/live/live.h"

typedef struct wg_figure {
    const char *name;
    uint64_t value;
    bool counts; /* it only grows, from the start */
    const char *help;
} wg_figure;

/* Calls `visit` for each figure, and returns the number of figures. `visit` may be NULL. */
size_t wg_live_each_figure(const wg_live *live, void (*visit)(const wg_figure *figure, void *context),
                           void *context);

/* Writes the result of `stats`. */
void wg_live_pack_stats(const wg_live *live, wg_buffer *out);

#endif
