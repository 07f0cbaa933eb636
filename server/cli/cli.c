#include "server/cli/cli.h"

#include "proto/base/file.h"
#include "proto/base/partial.h"
#include "proto/json.h"
#include "server/gen/base/simd.h"
#include "server/stored/stored_definition.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

const wg_option wg_db_option = {"--db", "FILE",
                                .help = "the database (default: world.db beside the world file)"};
const wg_option wg_limit_option = {"--limit", "NAME=VALUE", "change a limit; may be repeated",
                                   .repeatable = true};
const wg_option wg_json_option = {"--json", .help = "print the result as JSON"};
const wg_option wg_center_option = {"--center", "X,Z", "the middle of the area, in metres", .required = true};
const wg_option wg_radius_option = {"--radius", "M", "its radius, in metres", .required = true};
const wg_option wg_workers_option = {"--workers", "N",
                                        .help = "threads that generate (default: one for each core)"};
const wg_option wg_output_option = {"-o", "FILE", "the file to write", .required = true, .alias = "--output"};

static wg_partial unfinished;

static void abandon_output(int number)
{
    unlink(unfinished.name);
    signal(number, SIG_DFL);
    raise(number);
}

const char *wg_argument_output(const wg_arguments *arguments)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    const char *path = wg_argument(arguments, &wg_output_option);
    if (!wg_partial_name(&unfinished, path))
        return path;
    for (size_t i = 0; i < WG_COUNT(endings); i++)
        if (signal(endings[i], abandon_output) == SIG_IGN)
            signal(endings[i], SIG_IGN);
    return path;
}

static void locate_files(wg_project *project, const char *operand, const char *database)
{
    struct stat file;
    size_t size = strlen(operand);
    bool folder = stat(operand, &file) == 0 && S_ISDIR(file.st_mode);
    project->file = folder ? wg_arena_format(&project->arena, "%s%sworld.yaml", operand,
                                             operand[size - 1] == '/' ? "" : "/")
                           : operand;
    const char *slash = project->file ? strrchr(project->file, '/') : NULL;
    project->database_named = database != NULL;
    project->setup.database =
        database ? database
                 : wg_arena_format(&project->arena, "%.*sworld.db",
                                   slash ? (int)(slash - project->file) + 1 : 0, slash ? project->file : "");
}

wg_setup wg_argument_setup(wg_arguments *arguments, wg_error *error)
{
    wg_setup setup = {.limits = wg_limits_default()};
    for (size_t i = 0; wg_argument_at(arguments, &wg_limit_option, i) && arguments->error.status == WG_OK;
         i++)
        if (wg_limits_set(&setup.limits, wg_argument_at(arguments, &wg_limit_option, i), &arguments->error) !=
            WG_OK)
            wg_error_prefix(&arguments->error, "--limit: ");
    setup.kernels = wg_kernels_named(getenv("WORLDGEN_SIMD"), error);
    if (!setup.kernels)
        wg_error_prefix(error, "WORLDGEN_SIMD: ");
    return setup;
}

wg_status wg_project_locate(wg_arguments *arguments, wg_project *project, wg_error *error)
{
    *project = (wg_project){.setup = wg_argument_setup(arguments, error)};
    locate_files(project, arguments->operands[0], wg_argument(arguments, &wg_db_option));
    return project->arena.failed ? wg_fail_memory(error) : error->status;
}

static void print_problems(const wg_arguments *arguments, const wg_problems *problems)
{
    wg_buffer text = {0};
    wg_problems_print(problems, &text);
    fputs(wg_buffer_text(&text), stderr);
    if (text.failed)
        fputs("worldgen: out of memory\n", stderr);
    wg_buffer_free(&text);
    if (!wg_argument(arguments, &wg_json_option))
        return;
    json_t *list = json_array();
    for (const wg_problem *problem = problems->items; problem < problems->items + problems->kept; problem++)
        list =
            wg_json_with(list, NULL,
                         json_pack("{ss si si ss}", "file", problem->at.file, "line", (int)problem->at.line,
                                   "column", (int)problem->at.column, "cause", problem->cause));
    wg_print_json(json_pack("{sb so}", "ok", false, "errors", list), &(wg_error){0});
}

wg_world *wg_project_load(const wg_project *project, wg_problems *problems)
{
    return wg_setup_load_world(project->file, &project->setup, problems);
}

int wg_project_run(wg_arguments *arguments, wg_project_action *action, void *context)
{
    wg_project project;
    wg_error error = {0};
    wg_problems problems = {0};
    bool located =
        wg_project_locate(arguments, &project, &error) == WG_OK && arguments->error.status == WG_OK;
    wg_world *world = located ? wg_project_load(&project, &problems) : NULL;
    project.setup.world = world;
    if (world)
        action(&project, context, &error);
    else if (located)
        print_problems(arguments, &problems);
    wg_world_free(world);
    wg_problems_free(&problems);
    wg_arena_free(&project.arena);
    if (arguments->error.status != WG_OK)
        return wg_exit_usage(arguments);
    return located && !world ? WG_EXIT_FAILED : wg_exit_with(arguments, &error);
}

wg_status wg_project_open_view(const wg_project *project, const char *output, wg_workspace *workspace,
                               wg_error *error)
{
    const wg_world *world = project->setup.world;
    bool own = wg_same_file(output, project->file) || wg_same_file(output, project->setup.database);
    for (size_t i = 0; i < world->files.count; i++)
        own |= wg_same_file(output, world->files.items[i]);
    if (own)
        wg_fail(error, WG_INVALID, "%s is one of the world's own files, and is left as it is", output);
    if (wg_workspace_open(workspace, &project->setup, WG_READ, error) != WG_OK)
        return error->status;
    if (workspace->registry)
        wg_registry_begin(workspace->registry, error);
    else if (project->database_named)
        fprintf(stderr, "worldgen: note: nothing is stored in %s, so there are no edits to show\n",
                project->setup.database);
    if (wg_stored_definition_check(workspace, error) != WG_CONFLICT)
        return error->status;
    fprintf(stderr, "worldgen: showing the world file alone, without stored features or edits, because %s\n",
            error->message);
    wg_registry_close(workspace->registry);
    workspace->registry = NULL;
    *error = (wg_error){0};
    return WG_OK;
}

wg_status wg_project_open_stored(const wg_project *project, wg_workspace *workspace, wg_error *error)
{
    wg_workspace_open(workspace, &project->setup, WG_READ, error);
    if (!workspace->registry)
        wg_fail(error, WG_NOT_FOUND,
                "nothing is stored in %s; `serve` or `pregen` makes it, and --db names another",
                project->setup.database);
    return error->status;
}

wg_disc wg_argument_disc(wg_arguments *arguments)
{
    double center[2] = {0};
    wg_argument_numbers(arguments, &wg_center_option, center, 2, 2);
    wg_check_in_world("--center", center[0], center[1], &arguments->error);
    return (wg_disc){center[0], center[1],
                     wg_argument_number(arguments, &wg_radius_option, 1, 0, WG_WORLD_EXTENT), 0};
}

size_t wg_argument_workers(wg_arguments *arguments)
{
    enum { MOST_BY_DEFAULT = 32, MOST = 256 };
    size_t cores = uv_available_parallelism();
    return wg_argument_count(arguments, &wg_workers_option,
                             cores < MOST_BY_DEFAULT ? cores : MOST_BY_DEFAULT, 1, MOST);
}

wg_status wg_print_json(json_t *json, wg_error *error)
{
    wg_buffer text = {0};
    wg_json_print(&text, json, 0);
    if (text.failed)
        wg_fail(error, WG_INVALID,
                "the result cannot be written as JSON: a file's name is not UTF-8, or memory has run out");
    else
        puts(wg_buffer_text(&text));
    wg_buffer_free(&text);
    json_decref(json);
    return error->status;
}
