#include "server/cli/shared/project.h"

#include "proto/base/file.h"
#include "proto/encoding/json.h"
#include "server/cli/shared/passwords.h"
#include "server/gen/places/places.h"
#include "server/stored/origin/stored_definition.h"
#include "storage/location.h"

#include <stdio.h>
#include <string.h>

wg_status wg_project_locate(wg_arguments *arguments, wg_project *project, wg_error *error)
{
    *project = (wg_project){.setup = wg_argument_setup(arguments, error)};
    project->origin.file = wg_world_file_at(arguments->operands[0], &project->arena);
    project->origin.seed = wg_argument(arguments, &wg_seed_option);
    if (project->origin.seed && arguments->error.status == WG_OK &&
        wg_seed_check(project->origin.seed, &arguments->error) != WG_OK)
        wg_error_prefix(&arguments->error, "--seed: ");
    const char *named = wg_argument(arguments, &wg_db_option);
    named = named ? named : wg_argument(arguments, &wg_meshes_db_option);
    project->database_named = named != NULL;
    project->setup.database =
        named ? wg_with_password(named) : wg_database_beside(project->origin.file, &project->arena);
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

static wg_world *load(const wg_project *project, bool whole, wg_problems *problems)
{
    wg_setup setup = project->setup;
    wg_world_origin origin = project->origin;
    origin.hold_models = whole;
    if (whole && !project->database_named)
        setup.database = NULL;
    return wg_setup_load_world(&origin, &setup, problems);
}

static int run(wg_arguments *arguments, bool whole, wg_project_action *action, void *context)
{
    wg_project project;
    wg_error error = {0};
    wg_problems problems = {0};
    bool located =
        wg_project_locate(arguments, &project, &error) == WG_OK && arguments->error.status == WG_OK;
    wg_world *world = located ? load(&project, whole, &problems) : NULL;
    project.setup.world = world;
    for (size_t i = 0; world && i < world->warnings.count; i++)
        fprintf(stderr, "worldgen: warning: %s\n", world->warnings.items[i]);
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

int wg_project_run(wg_arguments *arguments, wg_project_action *action, void *context)
{
    return run(arguments, false, action, context);
}

int wg_project_run_whole(wg_arguments *arguments, wg_project_action *action, void *context)
{
    return run(arguments, true, action, context);
}

wg_status wg_project_default_center(const wg_project *project, double *x, double *z, wg_error *error)
{
    if (!isnan(*x))
        return error->status;
    wg_arena arena = {0};
    const wg_place *spawn = wg_spawn(&(wg_generator){project->setup.world, project->setup.kernels, &arena});
    *x = spawn ? spawn->x : 0;
    *z = spawn ? spawn->z : 0;
    if (arena.failed)
        wg_fail_memory(error);
    wg_arena_free(&arena);
    return error->status;
}

wg_status wg_project_finish_disc(const wg_project *project, wg_disc *disc, wg_error *error)
{
    disc->chunk_size = project->setup.world->chunk_size;
    return wg_project_default_center(project, &disc->x, &disc->z, error);
}

wg_status wg_project_check_output(const wg_project *project, const char *output, wg_error *error)
{
    const wg_world *world = project->setup.world;
    bool own = wg_same_file(output, project->origin.file) || wg_same_file(output, project->setup.database);
    for (size_t i = 0; i < world->files.count; i++)
        own |= wg_same_file(output, world->files.items[i]);
    if (own)
        wg_fail(error, WG_INVALID, "%s is one of the world's own files, and is left as it is", output);
    return error->status;
}

wg_status wg_project_open_view(const wg_project *project, const char *output, wg_workspace *workspace,
                               wg_error *error)
{
    if (output)
        wg_project_check_output(project, output, error);
    if (wg_workspace_open(workspace, &project->setup, WG_READ, error) != WG_OK)
        return error->status;
    if (workspace->registry)
        wg_registry_begin(workspace->registry, error);
    else if (project->database_named)
        fprintf(stderr, "worldgen: note: nothing is stored in %s, so there are no edits to show\n",
                wg_database_label(project->setup.database).text);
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
                wg_database_label(project->setup.database).text);
    return error->status;
}
