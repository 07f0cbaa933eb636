#include "server/cli/shared/options.h"

#include "proto/base/partial.h"
#include "proto/base/process.h"
#include "proto/encoding/json.h"
#include "server/gen/base/simd.h"
#include "server/host/runner.h"

#include <stdio.h>
#include <stdlib.h>

const wg_option wg_db_option = {"--db", "FILE|URL",
                                .help = "SQLite or postgresql:// (default: world.db beside the world file)"};
const wg_option wg_meshes_db_option = {
    "--db", "FILE|URL", .help = "take meshes as this database has them (default: import them afresh)"};
const wg_option wg_seed_option = {"--seed", "TEXT",
                                  .help = "in place of the world file's; a database remembers it"};
const wg_option wg_limit_option = {"--limit", "NAME=VALUE", "change a limit; may be repeated",
                                   .repeatable = true};
const wg_option wg_json_option = {"--json", .help = "print the result as JSON"};
const wg_option wg_center_option = {"--center", "X,Z",
                                    .help = "the middle of the area (default: the spawn, or 0,0)"};
const wg_option wg_radius_option = {"--radius", "M", "its radius, in metres", .required = true};
const wg_option wg_workers_option = {"--workers", "N",
                                     .help = "threads that generate (default: one for each core)"};
const wg_option wg_output_option = {"-o", "FILE", "the file to write", .required = true, .alias = "--output"};

void wg_clean_up_after(const char *path)
{
    static wg_partial unfinished;
    if (wg_partial_name(&unfinished, path))
        wg_remove_when_ended(unfinished.name);
}

const char *wg_argument_output(const wg_arguments *arguments)
{
    const char *path = wg_argument(arguments, &wg_output_option);
    wg_clean_up_after(path);
    return path;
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

void wg_argument_center(wg_arguments *arguments, const wg_option *option, double *x, double *z)
{
    double center[2] = {NAN, NAN};
    if (wg_argument_numbers(arguments, option, center, 2, 2))
        wg_check_in_world(option->name, center[0], center[1], &arguments->error);
    *x = center[0];
    *z = center[1];
}

wg_disc wg_argument_disc(wg_arguments *arguments)
{
    wg_disc disc = {0};
    wg_argument_center(arguments, &wg_center_option, &disc.x, &disc.z);
    disc.radius = wg_argument_number(arguments, &wg_radius_option, 1, 0, WG_WORLD_EXTENT);
    return disc;
}

size_t wg_argument_workers(wg_arguments *arguments)
{
    return wg_argument_count(arguments, &wg_workers_option, wg_default_workers(), 1, WG_MAX_WORKERS);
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
