#include "server/net/http/metrics.h"

#include <stdio.h>
#include <string.h>

static void write_metric(wg_buffer *out, const char *name, const char *type, const char *help, double value)
{
    wg_buffer_print(out, "# HELP worldgen_%s %s\n# TYPE worldgen_%s %s\nworldgen_%s %.16g\n", name, help,
                    name, type, name, value);
}

/* Prometheus wants time in seconds, and the names of counters to end in _total. */
static void write_figure(const wg_figure *figure, void *out)
{
    char name[64];
    int stem = (int)strlen(figure->name) - 3;
    bool timed = stem > 0 && strcmp(figure->name + stem, "_ms") == 0;
    if (timed)
        snprintf(name, sizeof name, "%.*s_seconds", stem, figure->name);
    else
        snprintf(name, sizeof name, "%s%s", figure->name, figure->counts ? "_total" : "");
    write_metric(out, name, figure->counts ? "counter" : "gauge", figure->help,
                 (double)figure->value / (timed ? 1000 : 1));
}

void wg_metrics_write(const wg_live *live, wg_buffer *out)
{
    wg_live_each_figure(live, write_figure, out);
    write_metric(out, "storage_failing", "gauge", "1 while edits or chunks cannot be stored",
                 wg_live_storage_error(live) != NULL);
    write_metric(out, "storage_nearly_full", "gauge", "1 while the database or its disk is nearly full",
                 wg_live_storage_warning(live) != NULL);
}
