#include "server/cli/shared/project.h"

#include "proto/json.h"
#include "server/cli/shared/mesh_report.h"
#include "server/stored/stored_definition.h"

#include <stdio.h>

/* Prints the measures of each mesh, or with `as_json` returns them. */
static json_t *report_meshes(const wg_world *world, bool as_json)
{
    json_t *json = as_json ? json_object() : NULL;
    for (const wg_mesh *mesh = world->meshes.items; mesh < world->meshes.items + world->meshes.count;
         mesh++) {
        wg_measures measures = wg_mesh_measure(mesh, WG_DEFAULT_TOLERANCE);
        wg_mesh_warn(mesh->name, &measures,
                     mesh->flip_normals ? "`flip_normals: false`" : "`flip_normals: true`", "`scale`");
        if (as_json)
            json = wg_json_with(json, mesh->name, wg_mesh_json(mesh, &measures));
        else
            wg_mesh_print(mesh->name, mesh, &measures);
    }
    return json;
}

static wg_status check(const wg_project *project, void *arguments, wg_error *error)
{
    /* The file is right whatever the database says, but its author will want to know
     * before `serve` refuses. */
    wg_workspace workspace;
    wg_error mismatch = {0};
    wg_workspace_open(&workspace, &project->setup, WG_READ, &mismatch);
    if (wg_stored_definition_check(&workspace, &mismatch) != WG_OK)
        fprintf(stderr, "worldgen: note: %s\n", mismatch.message);
    wg_workspace_close(&workspace);

    const wg_world *world = project->setup.world;
    size_t rules = world->placers.count - world->buildings.count - world->rooms.count;
    const struct {
        const char *key, *one, *many;
        size_t count;
    } parts[] = {{"biomes", "biome", "biomes", world->biomes.count},
                 {"rules", "rule", "rules", rules},
                 {"buildings", "building", "buildings", world->buildings.count},
                 {"rooms", "kind of rooms", "kinds of rooms", world->rooms.count},
                 {"meshes", "mesh", "meshes", world->meshes.count},
                 {"zones", "zone", "zones", world->zones.count}};
    if (wg_argument(arguments, &wg_json_option)) {
        json_t *json = json_pack("{sb s[] so}", "ok", true, "errors", "measures", report_meshes(world, true));
        for (size_t i = 0; i < WG_COUNT(parts); i++)
            json = wg_json_with(json, parts[i].key, json_integer((json_int_t)parts[i].count));
        return wg_print_json(json, error);
    }
    printf("%s: ok", project->origin.file);
    for (size_t i = 0; i < WG_COUNT(parts); i++)
        if (parts[i].count > 0)
            printf(", %zu %s", parts[i].count, parts[i].count == 1 ? parts[i].one : parts[i].many);
    printf("\n");
    report_meshes(world, false);
    return WG_OK;
}

static int run(wg_arguments *arguments)
{
    return wg_project_run(arguments, check, arguments);
}

const wg_command wg_check_command = {
    .name = "check",
    .summary = "Validate a world file, and list every error",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&wg_db_option, &wg_seed_option, &wg_limit_option, &wg_json_option},
    .run = run,
};
