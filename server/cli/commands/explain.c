#include "server/cli/shared/project.h"

#include "proto/base/text.h"
#include "server/gen/places/tally.h"
#include "server/stored/explain.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_CHUNKS = 1000000, DEFAULT_RADIUS_M = 500 };

static const wg_option rule_option = {
    "--rule", "NAME", "a feature rule, a place or a path; a zone's rule is ZONE.RULE", .required = true};

static const wg_option radius_option = {"--radius", "M", .help = "its radius, in metres (default: 500)"};

typedef struct explaining {
    const char *name;
    wg_disc area;
    bool json;
} explaining;

static uint64_t count_in(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_in(const json_t *object, const char *key, size_t index)
{
    return json_number_value(json_array_get(json_object_get(object, key), index));
}

static void print_rule(const wg_world *world, const json_t *report)
{
    const wg_placer *placer = WG_FIND(world->placers, text_in(report, "rule"));
    uint64_t chunks = count_in(report, "chunks"), candidates = count_in(report, "candidates");
    printf("%s, in %" PRIu64 " chunk%s\n%10" PRIu64 "  candidates\n", placer->name, chunks, wg_plural(chunks),
           candidates);
    for (size_t i = 0; i < WG_PASSED; i++) {
        uint64_t count = count_in(json_object_get(report, "rejected"), wg_filter_names[i]);
        if (count > 0)
            printf("%10" PRIu64 "  %-10s %s\n", count, wg_filter_names[i], wg_filter_meanings[i]);
    }
    printf("%10" PRIu64 "  placed\n", count_in(report, "placed"));
    if (candidates == 0 && !wg_rule_is_scattered(placer->rule))
        printf("No room here has a place for it. Is its target in this area, and is anything that "
               "`on_top_of` or "
               "`near` names placed there?\n");
    else if (candidates == 0)
        printf("No ray met its surface here. Is its target in this area, and do `every`, `height` and "
               "`tolerance` reach it?\n");
}

static void print_place(const json_t *report)
{
    uint64_t squares = count_in(report, "squares");
    printf("%s", text_in(report, "place"));
    if (squares > 0)
        printf(", in %" PRIu64 " square%s, of which %" PRIu64 " lost to its chance", squares,
               wg_plural(squares), count_in(report, "unlucky"));
    printf("\n%10" PRIu64 "  candidates\n", count_in(report, "candidates"));
    for (size_t i = WG_NO_OBJECTION + 1; i < WG_OBJECTION_COUNT; i++) {
        uint64_t count = count_in(json_object_get(report, "rejected"), wg_objection_keys[i]);
        if (count > 0)
            printf("%10" PRIu64 "  %-10s ruled out by %s\n", count, wg_objection_keys[i],
                   wg_objection_meanings[i]);
    }
    printf("%10" PRIu64 "  placed\n", count_in(report, "placed"));
}

static void print_spot(const json_t *spot)
{
    if (text_in(spot, "name"))
        printf("%s at ", text_in(spot, "name"));
    printf("%.0f,%.0f", number_in(spot, "position", 0), number_in(spot, "position", 2));
}

static void print_path(const wg_world *world, const json_t *report)
{
    const wg_path *path = WG_FIND(world->paths, text_in(report, "path"));
    const json_t *routes = json_object_get(report, "routes"), *unlinked = json_object_get(report, "unlinked");
    size_t count = json_array_size(routes), failed = 0;
    for (size_t i = 0; i < count; i++)
        failed += text_in(json_array_get(routes, i), "problem") != NULL;
    printf("%s: %zu route%s, %zu made\n", path->name, count, wg_plural(count), count - failed);
    for (size_t i = 0; i < count; i++) {
        const json_t *route = json_array_get(routes, i);
        printf("  ");
        print_spot(json_object_get(route, "from"));
        printf(" to ");
        print_spot(json_object_get(route, "to"));
        if (text_in(route, "problem"))
            printf(": not made: %s (near %.0f,%.0f)\n", text_in(route, "message"), number_in(route, "at", 0),
                   number_in(route, "at", 1));
        else
            printf(": %.0f m, %" PRIu64 " bridge%s\n", json_number_value(json_object_get(route, "length")),
                   count_in(route, "bridges"), wg_plural(count_in(route, "bridges")));
    }
    for (size_t i = 0; i < json_array_size(unlinked); i++) {
        printf("  ");
        print_spot(json_array_get(unlinked, i));
        printf(": no other place is within the max_length of %g m\n", path->max_length);
    }
    if (count == 0 && json_array_size(unlinked) == 0)
        printf("None of its places is in this area. Try a greater --radius, or explain those places.\n");
}

static wg_status explain(const wg_project *project, void *context, wg_error *error)
{
    explaining *self = context;
    wg_project_finish_disc(project, &self->area, error);
    wg_workspace workspace;
    wg_check_limit("the count of chunks", (double)wg_disc_count(&self->area), MOST_CHUNKS, error);
    json_t *report = wg_project_open_view(project, NULL, &workspace, error) == WG_OK
                         ? wg_explain_named(&workspace, self->name, &self->area, error)
                         : NULL;
    if (report && self->json)
        wg_print_json(json_incref(report), error);
    else if (report && text_in(report, "place"))
        print_place(report);
    else if (report && text_in(report, "path"))
        print_path(project->setup.world, report);
    else if (report)
        print_rule(project->setup.world, report);
    json_decref(report);
    wg_workspace_close(&workspace);
    return error->status;
}

static int run(wg_arguments *arguments)
{
    explaining self = {wg_argument(arguments, &rule_option), .json = wg_argument(arguments, &wg_json_option)};
    wg_argument_center(arguments, &wg_center_option, &self.area.x, &self.area.z);
    self.area.radius = wg_argument_number(arguments, &radius_option, DEFAULT_RADIUS_M, 0, WG_WORLD_EXTENT);
    return wg_project_run(arguments, explain, &self);
}

const wg_command wg_explain_command = {
    .name = "explain",
    .summary = "Say what became of a rule, a place or a path, and why",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&rule_option, &wg_center_option, &radius_option, &wg_db_option, &wg_seed_option,
                &wg_limit_option, &wg_json_option},
    .run = run,
};
