#include "server/cli/shared/project.h"

#include "proto/iso_time.h"
#include "storage/history.h"

#include <inttypes.h>
#include <stdio.h>

static const wg_option before_option = {"--before", "TIME", .required = true,
                                        .help = "such as 2031-05-17 or 2031-05-17T09:30Z"};

/* Opening to read comes first, since opening to write would make a database that does not exist. */
static wg_status open_to_prune(const wg_project *project, wg_workspace *writer, wg_error *error)
{
    wg_project_open_stored(project, writer, error);
    wg_workspace_close(writer);
    if (wg_workspace_open(writer, &project->setup, WG_WRITE, error) == WG_BUSY)
        wg_error_prefix(error, "a daemon that is running prunes by the method `prune`: ");
    return error->status;
}

static wg_status prune(wg_registry *writer, wg_pruning *pruning, wg_error *error)
{
    wg_clocks clocks;
    wg_registry_get_clocks(writer, &clocks, error);
    pruning->served_ms = clocks.served_ms;
    wg_catch_interrupts();
    while (!pruning->done && wg_registry_prune(writer, pruning, error) == WG_OK)
        if (wg_interrupted() && !pruning->done)
            wg_fail(error, WG_CONFLICT, "interrupted after %" PRId64 " ops; the same command drops the rest",
                    pruning->dropped);
    return error->status;
}

static void report(wg_arguments *arguments, wg_registry *writer, const wg_pruning *pruning, wg_error *error)
{
    wg_registry_size size;
    if (wg_registry_measure(writer, &size, error) != WG_OK)
        return;
    if (wg_argument(arguments, &wg_json_option))
        wg_print_json(
            json_pack("{sI sI}", "rev", (json_int_t)pruning->rev, "dropped", (json_int_t)pruning->dropped),
            error);
    else
        printf("dropped %" PRId64 " op%s from the history; the database holds %.1f MiB\n", pruning->dropped,
               wg_plural((uint64_t)pruning->dropped), (double)size.database_bytes / (1 << 20));
}

/* Like `backup`, it does not read the world file. */
static int run(wg_arguments *arguments)
{
    const char *before = wg_argument(arguments, &before_option);
    wg_pruning pruning = {.batch_rows = 16 * (size_t)WG_PRUNE_BATCH_ROWS}; /* no edit is waiting */
    if (!wg_iso_time_parse(before, &pruning.before_ms)) {
        wg_fail(&arguments->error, WG_INVALID, "--before: expected " WG_ISO_TIME_EXAMPLE ", not \"%s\"",
                before);
        return wg_exit_usage(arguments);
    }
    wg_project project;
    wg_workspace writer = {0};
    wg_error error = {0};
    if (wg_project_locate(arguments, &project, &error) == WG_OK &&
        open_to_prune(&project, &writer, &error) == WG_OK &&
        prune(writer.registry, &pruning, &error) == WG_OK)
        report(arguments, writer.registry, &pruning, &error);
    wg_workspace_close(&writer);
    wg_arena_free(&project.arena);
    return wg_exit_with(arguments, &error);
}

const wg_command wg_prune_command = {
    .name = "prune",
    .summary = "Drop the history of edits from before a time",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&before_option, &wg_db_option, &wg_json_option},
    .run = run,
};
