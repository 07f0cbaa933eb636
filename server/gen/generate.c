#include "server/gen/generate.h"

#include "proto/rule_set.h"
#include "server/gen/scatter.h"

#include <string.h>

bool wg_rules_pending(const wg_world *world, const char *rules_run)
{
    if (strcmp(rules_run, world->stored_rules.names) == 0)
        return false;
    for (size_t i = 0; i < world->rules.count; i++)
        if (world->rules.items[i].persist && !wg_rule_set_has(rules_run, world->rules.items[i].name))
            return true;
    return false;
}

bool wg_chunk_generate(const wg_generator *generator, unsigned parts, wg_chunk *chunk)
{
    const wg_world *world = generator->world;
    bool storing = (parts & WG_MAKE_STORED) && wg_rules_pending(world, chunk->rules_run.names);
    bool decorating = (parts & WG_MAKE_DECORATION) == WG_MAKE_DECORATION;
    if (!storing && !decorating && !(parts & WG_MAKE_GROUND))
        return true;

    wg_patch patch;
    if (!wg_patch_of_chunk(generator, chunk->at, &patch))
        return false;
    chunk->ground = patch.ground;
    if (!storing && !decorating)
        return true;

    wg_biome_set present = wg_ground_biomes(&patch.ground);
    wg_draft draft;
    wg_draft_begin(&draft, generator, chunk);
    for (size_t i = 0; i < world->rules.count; i++) {
        const wg_rule *rule = world->run_order[i];
        if (!(rule->persist ? storing : decorating) || !wg_biome_sets_meet(&rule->biomes, &present))
            continue;
        /* A rule that was stored once, and is decoration now, still has its features here. */
        if (!wg_rule_set_has(chunk->rules_run.names, rule->name))
            wg_scatter(world, rule, chunk->at, &patch, &draft);
    }
    wg_draft_finish(&draft, chunk);
    return !generator->arena->failed;
}
