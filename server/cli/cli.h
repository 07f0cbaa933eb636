/* What the subcommands of `worldgen` share. */
#ifndef WG_CLI_H
#define WG_CLI_H

#include "proto/base/command.h"
#include "server/stored/workspace.h"
#include "server/world/schema/problems.h"

#include <jansson.h>

extern const wg_option wg_db_option, wg_limit_option, wg_json_option, wg_center_option, wg_radius_option,
    wg_workers_option, wg_output_option;

/* The value of -o. From now on a signal that ends the program also deletes what it has half written. */
const char *wg_argument_output(const wg_arguments *arguments);

/* The WORLD operand, with --db and --limit. */
typedef struct wg_project {
    wg_setup setup;
    const char *file;
    bool database_named; /* by --db */
    wg_arena arena;
} wg_project;

/* What a command does with its project. `context` is what it has read of its own options. */
typedef wg_status wg_project_action(const wg_project *project, void *context, wg_error *error);

/* Finds the files without reading them. A wrong option is left in
 * `arguments->error`. Free `project->arena`. */
wg_status wg_project_locate(wg_arguments *arguments, wg_project *project, wg_error *error);

/* The one way in which the commands load a world. Any thread may call it. NULL with problems. */
wg_world *wg_project_load(const wg_project *project, wg_problems *problems);

/* Loads the world, runs `action`, and prints what went wrong at any step, wrong options included. Returns the
 * exit status. */
int wg_project_run(wg_arguments *arguments, wg_project_action *action, void *context);

/* Opens a worker that shows the stored world as it is at this moment, for writing to `output`, which must not
 * be one of the world's own files. If the stored world has other ground, it warns and shows the definition
 * alone, which is what someone who is tuning it wants to see. */
wg_status wg_project_open_view(const wg_project *project, const char *output, wg_workspace *workspace,
                               wg_error *error);

/* Opens a worker to read a database that must exist. */
wg_status wg_project_open_stored(const wg_project *project, wg_workspace *workspace, wg_error *error);

/* The limits and the kernels, with no world and no database. */
wg_setup wg_argument_setup(wg_arguments *arguments, wg_error *error);

/* --center and --radius. The chunk size is left 0. */
wg_disc wg_argument_disc(wg_arguments *arguments);

size_t wg_argument_workers(wg_arguments *arguments);

/* Prints one line on stdout, and releases `json`. */
wg_status wg_print_json(json_t *json, wg_error *error);

#endif
