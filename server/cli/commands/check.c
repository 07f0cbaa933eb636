#include "server/cli/shared/project.h"

#include "proto/encoding/json.h"
#include "server/cli/shared/mesh_report.h"
#include "server/gen/places/places.h"
#include "server/gen/settlements/settlements.h"
#include "server/stored/origin/stored_definition.h"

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

static void warn_of_cramped_settlement(const wg_generator *generator, const wg_place *place)
{
    const wg_town_plan *plan = place->kind->settlement ? wg_town_plan_of(generator, place) : NULL;
    if (plan && plan->missing > 0)
        fprintf(stderr,
                "worldgen: warning: %s at [%.1f, %.1f] has no room for %zu of its required buildings\n",
                place->kind->name, place->x, place->z, (size_t)plan->missing);
}

/* Prints where the fixed and counted places are, or with `as_json` returns that. */
static json_t *report_places(const wg_generator *generator, bool as_json)
{
    json_t *json = as_json ? json_array() : NULL;
    for (size_t i = 0; i < generator->world->places.count; i++) {
        wg_places found;
        wg_places_of(generator, &generator->world->places.items[i], &found);
        for (const wg_place *place = found.items; place && place < found.items + found.count; place++) {
            const char *name = place->kind->name;
            warn_of_cramped_settlement(generator, place);
            if (!as_json)
                printf("%s at [%.1f, %.1f, %.1f]\n", name, place->x, place->y, place->z);
            else if (json_array_append_new(json, json_pack("{ss s[fff] sf sf}", "name", name, "position",
                                                           place->x, place->y, place->z, "yaw",
                                                           place->yaw * 360, "radius", place->radius)) != 0)
                generator->arena->failed = true;
        }
    }
    return json;
}

static size_t count_rules(const wg_world *world)
{
    size_t count = 0;
    for (size_t i = 0; i < world->placers.count; i++)
        count += world->placers.items[i].rule != NULL;
    return count;
}

/* The file is right whatever the database says, but its author will want to know before `serve` refuses. */
static void note_mismatch(const wg_project *project)
{
    wg_workspace workspace;
    wg_error mismatch = {0};
    wg_workspace_open(&workspace, &project->setup, WG_READ, &mismatch);
    if (wg_stored_definition_check(&workspace, &mismatch) != WG_OK)
        fprintf(stderr, "worldgen: note: %s\n", mismatch.message);
    wg_workspace_close(&workspace);
}

static wg_status check(const wg_project *project, void *arguments, wg_error *error)
{
    note_mismatch(project);
    const wg_world *world = project->setup.world;
    wg_arena arena = {0};
    wg_generator generator = {world, project->setup.kernels, &arena};
    const struct {
        const char *key, *one, *many;
        size_t count;
    } parts[] = {{"biomes", "biome", "biomes", world->biomes.count},
                 {"rules", "rule", "rules", count_rules(world)},
                 {"buildings", "building", "buildings", world->buildings.count},
                 {"rooms", "kind of rooms", "kinds of rooms", world->rooms.count},
                 {"meshes", "mesh", "meshes", world->meshes.count},
                 {"places", "kind of place", "kinds of place", world->places.count},
                 {"paths", "path", "paths", world->paths.count},
                 {"zones", "zone", "zones", world->zones.count}};
    json_t *json = NULL;
    bool as_json = wg_argument(arguments, &wg_json_option);
    if (as_json) {
        json = json_pack("{sb s[] so}", "ok", true, "errors", "measures", report_meshes(world, true));
        for (size_t i = 0; i < WG_COUNT(parts); i++)
            json = wg_json_with(json, parts[i].key, json_integer((json_int_t)parts[i].count));
        json = wg_json_with(json, "found", report_places(&generator, true));
    } else {
        printf("%s: ok", project->origin.file);
        for (size_t i = 0; i < WG_COUNT(parts); i++)
            if (parts[i].count > 0)
                printf(", %zu %s", parts[i].count, parts[i].count == 1 ? parts[i].one : parts[i].many);
        printf("\n");
        report_places(&generator, false);
        report_meshes(world, false);
    }
    if (arena.failed) {
        json_decref(json);
        wg_fail_memory(error);
    } else if (as_json) {
        json_t *warnings = json_array();
        for (size_t i = 0; i < world->warnings.count; i++)
            warnings = wg_json_with(warnings, NULL, json_string(world->warnings.items[i]));
        wg_print_json(wg_json_with(json, "warnings", warnings), error);
    }
    wg_arena_free(&arena);
    return error->status;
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
