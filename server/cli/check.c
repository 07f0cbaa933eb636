#include "server/cli/cli.h"

#include "server/live/lineage.h"

#include <stdio.h>

static wg_status check(const wg_project *project, void *arguments, wg_error *error)
{
    /* The file is right whatever the database says, but its author will want to know before `serve` refuses.
     */
    wg_worker worker;
    wg_error mismatch = {0};
    wg_worker_open(&worker, &project->setup, WG_READ, &mismatch);
    if (wg_lineage_check(&worker, &mismatch) != WG_OK)
        fprintf(stderr, "worldgen: note: %s\n", mismatch.message);
    wg_worker_close(&worker);

    const wg_world *world = project->setup.world;
    if (wg_argument(arguments, &wg_json_option))
        return wg_print_json(json_pack("{sb s[] si si}", "ok", true, "errors", "biomes",
                                       (int)world->biomes.count, "rules", (int)world->rules.count),
                             error);
    printf("%s: ok, %zu biome%s and %zu rule%s\n", project->file, world->biomes.count,
           world->biomes.count == 1 ? "" : "s", world->rules.count, world->rules.count == 1 ? "" : "s");
    return WG_OK;
}

static int run(wg_arguments *arguments)
{
    return wg_project_run(arguments, check, arguments);
}

const wg_command wg_check_command = {"check",
                                     "WORLD",
                                     1,
                                     1,
                                     "Validate a world file, and list every error",
                                     run,
                                     {&wg_db_option, &wg_limit_option, &wg_json_option},
                                     NULL};
