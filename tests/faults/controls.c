#include "tests/faults/scenarios.h"

#include "server/stored/origin/stored_definition.h"
#include "storage/sqlite/registry.h"
#include "tests/faults/stage.h"

static void adopt_after(const char *sql)
{
    wg_workspace writer;
    wg_error error = {0};
    if (wg_workspace_open(&writer, &stage_setups[STAGE_FIRST], WG_WRITE, &error) == WG_OK)
        wg_sql_script(&writer.registry->sql, &error, sql);
    wg_stored_definition_adopt(&writer, &error);
    step_ended(0, &error);
    wg_workspace_close(&writer);
}

static void sync_off(void)
{
    adopt_after("PRAGMA synchronous = OFF");
}

/* Enough to keep the file sound, but not to keep what was acknowledged. */
static void sync_normal(void)
{
    adopt_after("PRAGMA synchronous = NORMAL");
}

static void leaky(void)
{
    wg_buffer one = {0}, other = {0};
    if (wg_buffer_extend(&one, 1) && wg_buffer_extend(&other, 1)) {
        wg_buffer_free(&one);
        wg_buffer_free(&other);
        step_done(0);
    }
}

static void careless(void)
{
    wg_buffer text = {0};
    wg_buffer_print(&text, "unchecked");
    step_done(text.size);
    wg_buffer_free(&text);
}

const scenario controls[] = {
    {"sync_off", .play = sync_off},
    {"sync_normal", .play = sync_normal},
    {"leaky", .play = leaky},
    {"careless", .play = careless},
    {0},
};
