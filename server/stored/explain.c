#include "server/stored/explain.h"

#include "proto/encoding/json.h"
#include "server/gen/places/tally.h"
#include "server/stored/explain_path.h"

const wg_rule *wg_find_rule(const wg_world *world, const char *name, wg_error *error)
{
    const wg_placer *placer = WG_FIND(world->placers, name);
    if (placer && placer->rule)
        return placer->rule;
    wg_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < world->placers.count; i++)
        if (world->placers.items[i].rule)
            wg_suggestion_offer(&suggestion, world->placers.items[i].name);
    for (size_t i = 0; i < world->places.count; i++)
        wg_suggestion_offer(&suggestion, world->places.items[i].name);
    for (size_t i = 0; i < world->paths.count; i++)
        wg_suggestion_offer(&suggestion, world->paths.items[i].name);
    for (size_t i = 0; i < world->placers.count; i++) {
        const char *dot = strchr(world->placers.items[i].name, '.');
        if (dot && strcmp(dot + 1, name) == 0)
            suggestion.best = world->placers.items[i].name;
    }
    if (placer)
        wg_fail(error, WG_NOT_FOUND, "\"%s\" names %s, not a feature rule", name,
                placer->style ? "a building" : "rooms");
    if (suggestion.best)
        wg_fail(error, WG_NOT_FOUND, "no rule is named \"%.200s\"; did you mean \"%s\"?", name,
                suggestion.best);
    wg_fail(error, WG_NOT_FOUND, "no rule is named \"%.200s\"", name);
    return NULL;
}

wg_status wg_explain(wg_workspace *workspace, const wg_disc *area, wg_trace *trace, wg_error *error)
{
    for (wg_disc_walk walk = wg_disc_walk_start(area, NULL);
         error->status == WG_OK && wg_disc_walk_next(&walk);) {
        wg_arena_reset(&workspace->arena);
        if (!wg_chunk_trace(&workspace->generator, walk.at, trace))
            wg_fail_memory(error);
    }
    return error->status;
}

json_t *wg_explanation(const wg_disc *area, const wg_trace *trace)
{
    json_t *rejected = json_object();
    for (size_t i = 0; i < WG_PASSED; i++)
        rejected = wg_json_with(rejected, wg_filter_names[i], json_integer((json_int_t)trace->counts[i]));
    return json_pack("{ss sI sI so sI}", "rule", trace->rule->name, "chunks", (json_int_t)wg_disc_count(area),
                     "candidates", (json_int_t)wg_trace_candidates(trace), "rejected", rejected, "placed",
                     (json_int_t)trace->counts[WG_PASSED]);
}

static json_t *explain_place(const wg_generator *generator, const wg_place_kind *kind, const wg_disc *area)
{
    wg_tally tally;
    if (!wg_tally_places(generator, kind,
                         wg_rect_grown((wg_rect){area->x, area->z, area->x, area->z}, area->radius), &tally))
        return NULL;
    uint64_t candidates = tally.objections[WG_NO_OBJECTION];
    json_t *rejected = json_object();
    for (size_t i = WG_NO_OBJECTION + 1; i < WG_OBJECTION_COUNT; i++) {
        rejected =
            wg_json_with(rejected, wg_objection_keys[i], json_integer((json_int_t)tally.objections[i]));
        candidates += tally.objections[i];
    }
    return json_pack("{ss sI sI sI so sI}", "place", kind->name, "squares", (json_int_t)tally.squares,
                     "unlucky", (json_int_t)tally.unlucky, "candidates", (json_int_t)candidates, "rejected",
                     rejected, "placed", (json_int_t)tally.objections[WG_NO_OBJECTION]);
}

json_t *wg_explain_named(wg_workspace *workspace, const char *name, const wg_disc *area, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    const wg_path *path = WG_FIND(world->paths, name);
    const wg_place_kind *place = WG_FIND(world->places, name);
    json_t *json = NULL;
    wg_arena_reset(&workspace->arena);
    if (place) {
        json = explain_place(&workspace->generator, place, area);
    } else if (path) {
        json = wg_explain_path(&workspace->generator, path, area);
    } else {
        wg_trace trace = {.rule = wg_find_rule(world, name, error)};
        if (trace.rule && wg_explain(workspace, area, &trace, error) == WG_OK)
            json = wg_explanation(area, &trace);
    }
    if (!json)
        wg_fail_memory(error);
    return json;
}
