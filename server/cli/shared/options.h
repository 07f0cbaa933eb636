/* The options that several commands of `worldgen` take, and the functions that read them. */
#ifndef WG_OPTIONS_H
#define WG_OPTIONS_H

#include "proto/base/command.h"
#include "server/stored/reading/workspace.h"

#include <jansson.h>

extern const wg_option wg_db_option, wg_seed_option, wg_meshes_db_option, wg_limit_option, wg_json_option,
    wg_center_option, wg_radius_option, wg_workers_option, wg_output_option;

/* From now on a signal that ends the program also deletes what it has half written of that file. */
void wg_clean_up_after(const char *path);

/* The value of -o, which is cleaned up after. */
const char *wg_argument_output(const wg_arguments *arguments);

/* Reads --limit and WORLDGEN_SIMD. The setup has no world and no database yet. */
wg_setup wg_argument_setup(wg_arguments *arguments, wg_error *error);

/* Without the option, both are NaN until wg_project_default_center has seen them. */
void wg_argument_center(wg_arguments *arguments, const wg_option *option, double *x, double *z);

/* Reads --center and --radius. The disc needs wg_project_finish_disc. */
wg_disc wg_argument_disc(wg_arguments *arguments);

size_t wg_argument_workers(wg_arguments *arguments);

/* Prints one line on stdout, and releases `json`. */
wg_status wg_print_json(json_t *json, wg_error *error);

#endif
