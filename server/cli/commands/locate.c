#include "server/cli/shared/project.h"

#include "server/stored/locating.h"

#include <stdio.h>

/* By wg_sought. */
static const wg_option name_options[] = {
    {"--place", "NAME", "an entry of `places`; may be repeated", .repeatable = true},
    {"--structure", "NAME", "or an entry of `buildings`", .repeatable = true},
    {"--biome", "NAME", "or an entry of `biomes`", .repeatable = true},
};
static const wg_option from_option = {"--from", "X,Z", "where to start (default: the spawn, or 0,0)",
                                      .alias = "--center"};
static const wg_option distance_option = {"--max-distance", "M", .help = "how far to look (default 20000)"};
static const wg_option count_option = {"--count", "N", .help = "how many to find (default 1)"};

enum { MOST_NAMES = 256 };

typedef struct locating {
    wg_locate_query query;
    const char *names[MOST_NAMES];
    bool json;
} locating;

static void print_findings(const wg_locate_query *query, const json_t *result)
{
    size_t index;
    const json_t *found, *list = json_object_get(result, "found");
    json_array_foreach (list, index, found) {
        const json_t *at = json_object_get(found, "position");
        printf("%s at %.1f,%.1f (y %.1f), %.0f m away\n", json_string_value(json_object_get(found, "name")),
               json_number_value(json_array_get(at, 0)), json_number_value(json_array_get(at, 2)),
               json_number_value(json_array_get(at, 1)),
               json_number_value(json_object_get(found, "distance")));
    }
    double searched = json_number_value(json_object_get(result, "searched"));
    if (json_array_size(list) < query->count)
        printf("%s within %.0f m of %.1f,%.1f%s\n", json_array_size(list) > 0 ? "no more" : "none", searched,
               query->x, query->z,
               searched < query->max_distance ? ", where the search gave up; start another farther out" : "");
}

static wg_status locate(const wg_project *project, void *context, wg_error *error)
{
    locating *self = context;
    wg_workspace workspace;
    json_t *result = NULL;
    if (wg_project_open_view(project, NULL, &workspace, error) == WG_OK &&
        wg_project_default_center(project, &self->query.x, &self->query.z, error) == WG_OK)
        result = wg_workspace_locate(&workspace, &self->query, error);
    if (result && self->json)
        wg_print_json(json_incref(result), error);
    else if (result)
        print_findings(&self->query, result);
    json_decref(result);
    wg_workspace_close(&workspace);
    return error->status;
}

static void read_names(wg_arguments *arguments, locating *self)
{
    size_t kinds = 0;
    for (wg_sought sought = 0; sought < WG_SOUGHT_COUNT; sought++) {
        if (wg_argument(arguments, &name_options[sought])) {
            self->query.sought = sought;
            kinds++;
        }
    }
    if (kinds != 1)
        wg_fail(&arguments->error, WG_INVALID, "give one of --place, --structure and --biome");
    const wg_option *option = &name_options[self->query.sought];
    size_t *count = &self->query.name_count;
    for (; *count < MOST_NAMES && wg_argument_at(arguments, option, *count); ++*count)
        self->names[*count] = wg_argument_at(arguments, option, *count);
    if (wg_argument_at(arguments, option, MOST_NAMES))
        wg_fail(&arguments->error, WG_INVALID, "%s may be given at most %d times", option->name, MOST_NAMES);
}

static int run(wg_arguments *arguments)
{
    locating self = {
        .query = {.names = self.names,
                  .max_distance = wg_argument_number(arguments, &distance_option, WG_USUAL_LOCATE_DISTANCE, 0,
                                                     3 * WG_WORLD_EXTENT),
                  .count = wg_argument_count(arguments, &count_option, 1, 1, INT32_MAX)},
        .json = wg_argument(arguments, &wg_json_option),
    };
    wg_argument_center(arguments, &from_option, &self.query.x, &self.query.z);
    read_names(arguments, &self);
    return wg_project_run(arguments, locate, &self);
}

const wg_command wg_locate_command = {
    .name = "locate",
    .summary = "Find the nearest place, building or biome",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&name_options[0], &name_options[1], &name_options[2], &from_option, &distance_option,
                &count_option, &wg_db_option, &wg_seed_option, &wg_limit_option, &wg_json_option},
    .run = run,
};
