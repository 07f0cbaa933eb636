/* The figures of `stats`, in Prometheus' text format. */
#ifndef WG_METRICS_H
#define WG_METRICS_H

#include "server/live/stats.h"

void wg_metrics_write(const wg_live *live, wg_buffer *out);

#endif
