#include "proto/limits.h"

#include "proto/base/text.h"
#include "proto/encoding/pack.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct limit_row {
    const char *name;
    size_t offset;
    int initial, least, most;
    const char *meaning;
} limit_row;

#define WG_LIMIT_ROW(name, initial, least, most, meaning) \
    {#name, offsetof(wg_limits, name), initial, least, most, meaning},
static const limit_row rows[] = {WG_LIMIT_LIST(WG_LIMIT_ROW)};

static void set(wg_limits *limits, const limit_row *row, size_t value)
{
    memcpy((char *)limits + row->offset, &value, sizeof value);
}

wg_limits wg_limits_default(void)
{
    wg_limits limits;
    for (size_t i = 0; i < WG_COUNT(rows); i++)
        set(&limits, &rows[i], (size_t)rows[i].initial);
    return limits;
}

wg_status wg_limits_set(wg_limits *limits, const char *assignment, wg_error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return wg_fail(error, WG_INVALID, "expected NAME=VALUE, got \"%s\"", assignment);
    char name[WG_NAME_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    wg_suggestion suggestion = {.word = name};
    for (const limit_row *row = rows; row < rows + WG_COUNT(rows); row++) {
        wg_suggestion_offer(&suggestion, row->name);
        if (strcmp(name, row->name) != 0)
            continue;
        double value;
        if (!wg_number_parse(equals + 1, &value) || value != floor(value) || value < row->least ||
            value > row->most)
            return wg_fail(error, WG_INVALID, "%s takes a whole number from %d to %d, not \"%s\"", name,
                           row->least, row->most, equals + 1);
        set(limits, row, (size_t)value);
        return WG_OK;
    }
    if (suggestion.best)
        return wg_fail(error, WG_INVALID, "no limit is named \"%s\"; did you mean \"%s\"?", name,
                       suggestion.best);
    return wg_fail(error, WG_INVALID, "no limit is named \"%s\"; `worldgen serve --help` lists them", name);
}

void wg_limits_describe(wg_buffer *out)
{
    for (size_t i = 0; i < WG_COUNT(rows); i++)
        wg_buffer_print(out, "  %-18s %9d  %s\n", rows[i].name, rows[i].initial, rows[i].meaning);
}

void wg_pack_limits(wg_buffer *out, const wg_limits *limits)
{
    wg_pack_map(out, WG_COUNT(rows));
    for (size_t i = 0; i < WG_COUNT(rows); i++) {
        size_t value;
        memcpy(&value, (const char *)limits + rows[i].offset, sizeof value);
        wg_pack_int(wg_pack_key(out, rows[i].name), (int64_t)value);
    }
}

wg_status wg_check_limit(const char *what, double value, size_t limit, wg_error *error)
{
    if (value > (double)limit)
        wg_fail(error, WG_LIMIT, "%s %.15g is over the limit of %zu", what, value, limit);
    return error->status;
}
