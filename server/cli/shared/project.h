/* A project is the world that a command works on: its world file, and its database. */
#ifndef WG_PROJECT_H
#define WG_PROJECT_H

#include "server/cli/shared/options.h"
#include "server/stored/origin/world_origin.h"

/* Made from the WORLD operand, --db, --seed and --limit. */
typedef struct wg_project {
    wg_setup setup;
    wg_world_origin origin;
    bool database_named; /* by --db */
    wg_arena arena;
} wg_project;

/* What a command does with its project. `context` is what it has read of its own options. */
typedef wg_status wg_project_action(const wg_project *project, void *context, wg_error *error);

/* Finds the files without reading them. A wrong option is left in
 * `arguments->error`. Free `project->arena`. */
wg_status wg_project_locate(wg_arguments *arguments, wg_project *project, wg_error *error);

/* Loads the world, runs `action`, and prints what went wrong at any step, wrong options included. Returns the
 * exit status. */
int wg_project_run(wg_arguments *arguments, wg_project_action *action, void *context);

/* The same with a world that holds its models, and that owes nothing to a database unless --db names one. */
int wg_project_run_whole(wg_arguments *arguments, wg_project_action *action, void *context);

/* Makes a point that was not given the spawn, or else the origin. */
wg_status wg_project_default_center(const wg_project *project, double *x, double *z, wg_error *error);

/* The same for a disc's centre. It also sets its chunk size. */
wg_status wg_project_finish_disc(const wg_project *project, wg_disc *disc, wg_error *error);

/* Fails if `output` is one of the world's own files. */
wg_status wg_project_check_output(const wg_project *project, const char *output, wg_error *error);

/* Opens a workspace that reads the stored world as it is at this moment, for a command that writes to
 * `output`, or with NULL only prints. It fails if `output` is one of the world's own files. If the stored
 * world has other ground than the world file, it warns and shows the definition alone, which is what someone
 * who is tuning it wants to see. */
wg_status wg_project_open_view(const wg_project *project, const char *output, wg_workspace *workspace,
                               wg_error *error);

/* Opens a workspace to read a database that must exist. */
wg_status wg_project_open_stored(const wg_project *project, wg_workspace *workspace, wg_error *error);

#endif
