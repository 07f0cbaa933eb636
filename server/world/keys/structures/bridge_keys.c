#include "server/world/keys/structures/bridge_keys.h"

#include "server/world/keys/structures/structure_keys.h"
#include "server/world/schema/values.h"

#define PIECE_KEY(name, kind, help)                              \
    {                                                            \
        WG_PIECE_KEY(name, offsetof(wg_kit, pieces), kind, help) \
    }

static const wg_key bridge_keys[] = {
    PIECE_KEY("deck", WG_DECK, "one module of roadway, as wide as the path"),
    PIECE_KEY("pier", WG_PIER, "a support, which is stacked from the deck down to the bed"),
    PIECE_KEY("rail", WG_RAIL, "one module of railing, for each edge of the deck"),
    {WG_KEY(wg_kit, module, number), "the length of one piece of deck, in metres", .min = 1, .max = 32},
    {"thickness", &wg_number_type, offsetof(wg_kit, floor_thickness), "of the deck, in metres", .max = 10},
    {"pier_height", &wg_number_type, offsetof(wg_kit, storey_height), "of one piece of pier, in metres",
     .min = 0.5, .max = 100},
    {WG_KEY(wg_bridge_kit, pier_every, whole), "in modules: the longest span between two piers", .min = 1,
     .max = 160},
    {WG_KEY(wg_bridge_kit, visibility, choice), "far: it is seen from afar", WG_COSMETIC,
     .choices = wg_structure_visibilities},
};
static const wg_bridge_kit bridge_defaults = WG_BRIDGE_DEFAULTS;
const wg_section wg_bridge_section = WG_SECTION(wg_bridge_kit, bridge_keys, bridge_defaults, NULL);

static void supply(wg_kit *kit, wg_kind kind, wg_variant *usual)
{
    if (!wg_kit_has(kit, kind))
        kit->pieces[kind] = (wg_variants){usual, 1};
}

void wg_finish_bridge(const wg_world *world, wg_bridge_kit *bridge, const char *path_name, double width)
{
    static wg_variant deck = {"bridge_deck", 1}, pier = {"bridge_pier", 1}, rail = {"bridge_rail", 1};
    wg_kit *kit = &bridge->kit;
    kit->name = path_name;
    kit->seed = wg_hash_text(wg_hash_text(world->seed, "bridge"), path_name);
    bridge->width = width;
    /* A deck of the game's own may come with its railing. */
    if (!wg_kit_has(kit, WG_DECK))
        supply(kit, WG_RAIL, &rail);
    supply(kit, WG_DECK, &deck);
    supply(kit, WG_PIER, &pier);
}
