#include "server/live/explain.h"

#include "proto/pack.h"

const wg_rule *wg_find_rule(const wg_world *world, const char *name, wg_error *error)
{
    const wg_placer *placer = WG_FIND(world->placers, name);
    if (placer && placer->rule)
        return placer->rule;
    wg_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < world->placers.count; i++)
        if (world->placers.items[i].rule)
            wg_suggestion_offer(&suggestion, world->placers.items[i].name);
    if (placer)
        wg_fail(error, WG_NOT_FOUND, "\"%s\" names %s, not a feature rule", name,
                placer->style ? "a building" : "rooms");
    if (suggestion.best)
        wg_fail(error, WG_NOT_FOUND, "no rule is named \"%.200s\"; did you mean \"%s\"?", name,
                suggestion.best);
    wg_fail(error, WG_NOT_FOUND, "no rule is named \"%.200s\"", name);
    return NULL;
}

wg_status wg_explain(wg_worker *worker, const wg_disc *area, wg_trace *trace, wg_error *error)
{
    for (wg_disc_walk walk = wg_disc_walk_start(area, NULL);
         error->status == WG_OK && wg_disc_walk_next(&walk);) {
        wg_arena_reset(&worker->arena);
        if (!wg_chunk_trace(&worker->generator, walk.at, trace))
            wg_fail_memory(error);
    }
    return error->status;
}

void wg_pack_explanation(wg_buffer *out, const wg_disc *area, const wg_trace *trace)
{
    wg_pack_map(out, 5);
    wg_pack_text(wg_pack_key(out, "rule"), trace->rule->name);
    wg_pack_int(wg_pack_key(out, "chunks"), (int64_t)wg_disc_count(area));
    wg_pack_int(wg_pack_key(out, "candidates"), (int64_t)wg_trace_candidates(trace));
    wg_pack_map(wg_pack_key(out, "rejected"), WG_PASSED);
    for (size_t i = 0; i < WG_PASSED; i++)
        wg_pack_int(wg_pack_key(out, wg_filter_names[i]), (int64_t)trace->counts[i]);
    wg_pack_int(wg_pack_key(out, "placed"), (int64_t)trace->counts[WG_PASSED]);
}
