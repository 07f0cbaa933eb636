#include "server/world/keys/structures/structure_keys.h"

#include "server/world/keys/structures/roof_keys.h"
#include "server/world/keys/structures/room_type_keys.h"
#include "server/world/schema/values.h"

/* In metres. Lengths that fit exactly as they are written may not quite fit in binary. */
static const double slack = 1e-9;

static const wg_key variant_keys[] = {
    {WG_KEY(wg_variant, asset, asset), "the name that the game maps to a model", WG_REQUIRED},
    {WG_KEY(wg_variant, weight, number), "how often it is chosen, relative to the others", .min = 1e-6,
     .max = 1e6},
};
static const wg_variant variant_defaults = {.asset = "", .weight = 1};
const wg_section wg_variant_section = WG_SHORT_SECTION(wg_variant, variant_keys, variant_defaults, NULL);

#define PIECE_KEY(name, kind, help)       \
    {                                     \
        WG_PIECE_KEY(name, 0, kind, help) \
    }

/* Rooms have the first six, and buildings all but the first. */
static const wg_key piece_keys[] = {
    PIECE_KEY("pillar", WG_PILLAR, "a pillar in a large hall"),
    PIECE_KEY("wall", WG_WALL, "a solid wall"),
    PIECE_KEY("door", WG_DOOR, "a wall with a doorway"),
    PIECE_KEY("floor", WG_FLOOR, "a square of floor"),
    PIECE_KEY("ceiling", WG_CEILING, "a square of ceiling"),
    PIECE_KEY("stairs", WG_STAIRS, "one storey of a stairwell"),
    PIECE_KEY("window", WG_WINDOW, "a wall with a window"),
    PIECE_KEY("roof", WG_ROOF, "a square of flat roof"),
    PIECE_KEY("corner", WG_CORNER, "a post at each corner of the footprint"),
    PIECE_KEY("parapet", WG_PARAPET, "a low wall around the roof"),
    PIECE_KEY("inner_wall", WG_INNER_WALL, "a wall between rooms"),
    PIECE_KEY("inner_door", WG_INNER_DOOR, "a doorway between rooms"),
    PIECE_KEY("roof_slope", WG_ROOF_SLOPE, "a tile of pitched roof, half a module square"),
    PIECE_KEY("roof_hip", WG_ROOF_HIP, "a tile where two slopes meet in an outward corner"),
    PIECE_KEY("roof_valley", WG_ROOF_VALLEY, "a tile where two slopes meet in an inward corner"),
    PIECE_KEY("gable", WG_GABLE, "a block of gable wall, as wide and as high as a tile"),
    PIECE_KEY("gable_left", WG_GABLE_LEFT, "a triangle of gable wall that rises to the right"),
    PIECE_KEY("gable_right", WG_GABLE_RIGHT, "a triangle of gable wall that rises to the left"),
    PIECE_KEY("eave", WG_EAVE, "the overhang below a lowest tile"),
    PIECE_KEY("eave_corner", WG_EAVE_CORNER, "the overhang at the corner of a hip roof"),
    PIECE_KEY("ridge", WG_RIDGE, "a cap along the ridge, half a module long"),
};
static const wg_variants no_pieces[WG_KIND_COUNT];
static const wg_section building_pieces = {
    piece_keys + 1, WG_COUNT(piece_keys) - 1, sizeof no_pieces, no_pieces, NULL, false};
static const wg_section room_pieces = {piece_keys, 6, sizeof no_pieces, no_pieces, NULL, false};

/* A kit is the first member of both kinds of structure. */
#define KIT_KEYS(pieces_section)                                                                             \
    {WG_KEY(wg_kit, module, number), "the width of one piece, in metres", .min = 0.25, .max = 100},          \
        {WG_KEY(wg_kit, storey_height, number), "metres from one floor to the next", .min = 0.25,            \
         .max = 100},                                                                                        \
        {WG_KEY(wg_kit, wall_thickness, number),                                                             \
         "of the kit's walls, so that what hangs on them touches them", .max = 50},                          \
        {WG_KEY(wg_kit, floor_thickness, number), "from a floor down to the ceiling beneath it", .max = 50}, \
        {WG_KEY(wg_kit, pieces, section), "the assets of each class of piece", WG_REQUIRED,                  \
         .section = &(pieces_section)},                                                                      \
        {WG_KEY(wg_kit, room_types, named), "what its rooms are for, by name", .max = WG_MAX_ROOM_TYPES,     \
         .section = &wg_room_type_section},                                                                  \
        {WG_KEY(wg_kit, walkway, number),                                                                    \
         "the width of the way that furniture leaves between doors and stairs", .max = 100},                 \
        {WG_KEY(wg_kit, biomes, biomes), "the biomes it appears in"},                                        \
    {                                                                                                        \
        WG_KEY(wg_kit, data, data), "a free map handed to every client", WG_COSMETIC                         \
    }

#define KIT_DEFAULTS                                                                                 \
    {                                                                                                \
        .module = 2, .storey_height = 3, .sill_height = -1, .walkway = -1, .roof = WG_ROOF_DEFAULTS, \
        .biomes = WG_EVERY_BIOME                                                                     \
    }

static void need_piece(wg_reading *reading, const wg_node *node, wg_kind kind, const char *why)
{
    const wg_node *pieces = wg_node_get(node, "pieces");
    if (pieces && pieces->kind == WG_NODE_MAP && !wg_node_entry(pieces, wg_kind_names[kind]))
        wg_reject(reading, pieces, "pieces has no \"%s\", %s", wg_kind_names[kind], why);
}

static void finish_kit(wg_reading *reading, const wg_node *node, wg_kit *kit)
{
    const wg_world *world = reading->world;
    kit->seed = wg_hash_text(wg_hash_text(world->seed, "structure"), kit->name);
    if (world->chunk_size / kit->module > WG_MAX_MODULES_PER_CHUNK)
        wg_reject(reading, wg_node_get_or_map(node, "module"),
                  "module %g goes more than %d times into chunk_size", kit->module, WG_MAX_MODULES_PER_CHUNK);
    if (kit->wall_thickness > kit->module / 2)
        wg_reject(reading, wg_node_get_or_map(node, "wall_thickness"),
                  "wall_thickness %g is over half the module", kit->wall_thickness);
    if (kit->floor_thickness > kit->storey_height / 2)
        wg_reject(reading, wg_node_get_or_map(node, "floor_thickness"),
                  "floor_thickness %g is over half the storey_height", kit->floor_thickness);
    double clear = kit->module - kit->wall_thickness;
    if (kit->walkway < 0)
        kit->walkway = wg_min(0.8, clear);
    else if (kit->walkway > clear + slack)
        wg_reject(reading, wg_node_get_or_map(node, "walkway"),
                  "walkway %g is wider than the %g m between two walls that are a module apart", kit->walkway,
                  clear);
    if (kit->sill_height < 0)
        kit->sill_height = kit->storey_height * 0.33;
    else if (kit->sill_height >= kit->storey_height)
        wg_reject(reading, wg_node_get_or_map(node, "sill_height"),
                  "sill_height %g is not under the storey_height", kit->sill_height);
    need_piece(reading, node, WG_WALL, "which it cannot do without");
    need_piece(reading, node, WG_FLOOR, "which it cannot do without");
}

/* The first sample outside the walls is still level, or a triangle would rise through the floor. Beyond that
 * the default eases the ground over five metres, if the site has room. */
static void fit_site(wg_reading *reading, const wg_node *node, wg_style *style)
{
    double sample_size = reading->world->sample_size;
    double longest = wg_max(style->width.max, style->depth.max) * style->kit.module;
    double least_margin = wg_max(sample_size, style->kit.module / 4);
    if (!wg_node_get(node, "margin"))
        style->margin = wg_max(wg_min(sample_size + 5, (style->site_size - longest) / 2), least_margin);
    if (style->margin < least_margin)
        wg_reject(reading, wg_node_get_or_map(node, "margin"),
                  "margin %g is under %g: it must be a sample_size or more, and a quarter of a module",
                  style->margin, least_margin);
    else if (longest + 2 * style->margin > style->site_size + slack)
        wg_reject(reading, wg_node_get_or_map(node, "site_size"),
                  "it does not fit its site: %g m of building and a margin of %g m on each side need a "
                  "site_size of %g, not %g",
                  longest, style->margin, longest + 2 * style->margin, style->site_size);
}

static void finish_style(wg_reading *reading, const wg_node *node, void *item)
{
    wg_style *style = item;
    const wg_terrain *terrain = &reading->world->terrain;
    finish_kit(reading, node, &style->kit);
    wg_finish_roof(reading, node, style);
    int storeys = (int)style->storeys.max;
    wg_check_room_types(reading, node, &style->kit,
                        (wg_room_scope){storeys, wg_style_has_stairs(style, storeys), style->doors.max > 0});
    fit_site(reading, node, style);
    if (!terrain->exists)
        wg_reject(reading, node, "there is no terrain to build on; `terrain: {height: 0}` gives flat ground");
    if (!wg_node_get(node, "altitude"))
        style->altitude.min = terrain->sea_level;

    if (style->kit.roof.shape == WG_FLAT)
        need_piece(reading, node, WG_ROOF, "which it cannot do without");
    if (style->doors.max > 0)
        need_piece(reading, node, WG_DOOR, "and doors is not 0");
    if (style->windows.chance > 0)
        need_piece(reading, node, WG_WINDOW, "and the chance of windows is not 0");
    if (wg_kit_has(&style->kit, WG_INNER_WALL))
        need_piece(reading, node, WG_INNER_DOOR, "so the rooms behind inner walls would be sealed");
    if (wg_kit_has(&style->kit, WG_INNER_DOOR))
        need_piece(reading, node, WG_INNER_WALL, "so its inner doors would never be used");

    int least = wg_style_least_side(style, storeys);
    if (style->width.min < least || style->depth.min < least)
        wg_reject(reading, wg_node_get_or_map(node, style->width.min < least ? "width" : "depth"),
                  "width and depth must be %d or more, to leave room for %s", least,
                  least > 2 ? "an L or a U" : "the stairs");
    int slots = wg_style_door_slots(style, (int)style->width.min, (int)style->depth.min, storeys);
    if (style->doors.max > slots)
        wg_reject(reading, wg_node_get_or_map(node, "doors"),
                  "the smallest building has room for %d doors, not %.0f", slots, style->doors.max);
}

static const char *const algorithms[] = {"streak", "quota", "balanced", NULL};
static const wg_key window_keys[] = {
    {WG_KEY(wg_windows, algorithm, choice), "how windows are spread along a facade", .choices = algorithms},
    {WG_KEY(wg_windows, chance, chance), "the share of slots that are windows"},
    {WG_KEY(wg_windows, boost, number), "for streak: multiplies the chance after two walls", .max = 100},
    {WG_KEY(wg_windows, variation, whole), "for quota and balanced: how far the count may stray",
     .max = WG_MAX_BUILDING_SIDE},
    {WG_KEY(wg_windows, aligned, flag), "lines windows up between storeys"},
};
#define WINDOW_DEFAULTS              \
    {                                \
        .chance = 0.33, .boost = 1.5 \
    }
static const wg_windows window_defaults = WINDOW_DEFAULTS;
static const wg_section window_section = WG_SHORT_SECTION(wg_windows, window_keys, window_defaults, NULL);

static const char *const footprints[] = {"rectangle", "L", "U", NULL};
static const char *const water_uses[] = {"avoid", "allow", NULL};
const char *const wg_structure_visibilities[] = {
    [WG_VISIBLE_NORMAL] = "normal", [WG_VISIBLE_FAR] = "far", NULL};
static const wg_key style_keys[] = {
    KIT_KEYS(building_pieces),
    {WG_KEY(wg_style, chance, chance),
     "per site, as 30% or 0.3. A style that a place or a settlement names needs none", .alias = "rarity"},
    {WG_KEY(wg_style, site_size, number), "there is one site in each square of this many metres", .min = 1,
     .max = 100000},
    {WG_KEY(wg_style, margin, number), "metres around it in which the ground is eased", .max = 1000},
    {WG_KEY(wg_style, order, whole), "where styles compete, the lower order wins", .min = -1e9, .max = 1e9},
    {WG_KEY(wg_style, slope, slope), "[min, max] in degrees, of the ground before it is levelled", .max = 90},
    {WG_KEY(wg_style, altitude, range), "[min, max] of the floor's y", .min = -WG_WORLD_HEIGHT,
     .max = WG_WORLD_HEIGHT},
    {WG_KEY(wg_style, water, choice), "allow: it may stand in a river or a lake", .choices = water_uses},
    {WG_KEY(wg_style, width, counts), "in modules: a number, or [min, max]", .min = 1,
     .max = WG_MAX_BUILDING_SIDE},
    {WG_KEY(wg_style, depth, counts), "in modules: a number, or [min, max]", .min = 1,
     .max = WG_MAX_BUILDING_SIDE},
    {WG_KEY(wg_style, storeys, counts), "a number, or [min, max]", .min = 1, .max = WG_MAX_STOREYS},
    {WG_KEY(wg_style, doors, counts), "a number, or [min, max]", .max = 4 * WG_MAX_BUILDING_SIDE},
    {WG_KEY(wg_style, room_size, counts), "[min, max] of a room's side, in modules", .min = 1,
     .max = WG_MAX_BUILDING_SIDE},
    {WG_KEY(wg_style, footprints, choices), "the shapes to choose from", .choices = footprints},
    {WG_KEY(wg_style, windows, section), "how windows are placed", .section = &window_section},
    {WG_KEY(wg_kit, roof, section), "its shape and pitch", .section = &wg_roof_section},
    {WG_KEY(wg_kit, sill_height, number),
     "the height of the windows' lower edge, which furniture stays under", .max = 100},
    {WG_KEY(wg_style, visibility, choice), "far: its outside is seen from afar", WG_COSMETIC,
     .choices = wg_structure_visibilities},
};
static const wg_style style_defaults = {
    .kit = KIT_DEFAULTS,
    .site_size = 64,
    .slope = WG_ANY_SLOPE,
    .altitude = WG_ANY_ALTITUDE,
    .width = {3, 6},
    .depth = {3, 5},
    .storeys = {1, 1},
    .doors = {1, 1},
    .room_size = {2, 4},
    .footprints = 1U << WG_RECTANGLE,
    .windows = WINDOW_DEFAULTS,
};
const wg_section wg_style_section = WG_SECTION(wg_style, style_keys, style_defaults, finish_style);

static bool is_named(const wg_world *world, const wg_style *style)
{
    for (size_t i = 0; i < world->places.count; i++)
        if (world->places.items[i].building == style)
            return true;
    for (size_t i = 0; i < world->settlements.count; i++)
        if (WG_FIND(world->settlements.items[i].buildings, style->kit.name))
            return true;
    return false;
}

void wg_check_styles_are_built(wg_reading *reading, const wg_node *root)
{
    const wg_world *world = reading->world;
    for (size_t i = 0; i < world->buildings.count; i++) {
        const wg_style *style = &world->buildings.items[i];
        const wg_node *node = wg_node_get(root, "buildings")->entries[i].value;
        if (!wg_node_entry(node, "chance") && !wg_node_entry(node, "rarity") && !is_named(world, style))
            wg_reject_at(
                reading, "buildings", style->kit.name, node,
                "\"chance\" is missing (per site, as 30%% or 0.3), and no place or settlement names it");
    }
}

static void finish_rooms(wg_reading *reading, const wg_node *node, void *item)
{
    wg_rooms *rooms = item;
    wg_kit *kit = &rooms->kit;
    finish_kit(reading, node, kit);
    wg_check_room_types(reading, node, kit, (wg_room_scope){rooms->storeys, rooms->storeys > 1, false});
    need_piece(reading, node, WG_DOOR, "so every room would be sealed");
    if (rooms->storeys > 1)
        need_piece(reading, node, WG_STAIRS, "so the upper storeys could not be reached");
    if (rooms->storeys > 1 && rooms->size.max < 2)
        wg_reject(reading, wg_node_get_or_map(node, "size"), "stairs need rooms of 2 by 2 modules or more");
    if (rooms->floor_y + rooms->storeys * kit->storey_height > WG_WORLD_HEIGHT)
        wg_reject(reading, wg_node_get_or_map(node, "storeys"),
                  "the top storey ends above y = %g, the world's top", (double)WG_WORLD_HEIGHT);
    if (wg_node_get(node, "pillar_width") || wg_node_get(node, "pillar_every"))
        need_piece(reading, node, WG_PILLAR, "so there would be no pillars");
    if (kit->pillar_width == 0)
        kit->pillar_width = kit->module / 4;
    else if (kit->pillar_width > kit->module / 2)
        wg_reject(reading, wg_node_get_or_map(node, "pillar_width"),
                  "pillar_width %g is over half the module", kit->pillar_width);
}

static const wg_key rooms_keys[] = {
    KIT_KEYS(room_pieces),
    {WG_KEY(wg_rooms, floor_y, number), "the height of the floor", .min = -WG_WORLD_HEIGHT,
     .max = WG_WORLD_HEIGHT - 100},
    {WG_KEY(wg_rooms, size, counts), "[min, max] of a room's side, in modules", .min = 1, .max = 32},
    {WG_KEY(wg_rooms, corridors, chance), "that a long dividing wall is a corridor instead"},
    {WG_KEY(wg_rooms, loops, chance), "of a door between neighbours that are joined some other way already"},
    {WG_KEY(wg_rooms, storeys, whole), "how many lie on top of each other, joined by stairs", .min = 1,
     .max = WG_MAX_STOREYS},
    {WG_KEY(wg_rooms, stairwells, whole), "how many each block has, with several storeys", .min = 1,
     .max = WG_MAX_STAIRWELLS},
    {WG_KEY(wg_rooms, pillar_every, whole), "in modules: a room that is wider both ways has pillars",
     .min = 2, .max = 32},
    {WG_KEY(wg_kit, pillar_width, number), "of the kit's pillars, in metres", .min = 0.01, .max = 50},
    {WG_KEY(wg_rooms, stagger, flag), "sets the blocks out of line, so that no wall crosses the world"},
};
static const wg_rooms rooms_defaults = {
    .kit = KIT_DEFAULTS,
    .size = {2, 6},
    .corridors = 0.5,
    .loops = 0.25,
    .storeys = 1,
    .stairwells = 1,
    .pillar_every = 4,
};
const wg_section wg_rooms_section = WG_SECTION(wg_rooms, rooms_keys, rooms_defaults, finish_rooms);

static bool suits_all(const wg_joined_rooms *joined, int side, int factor)
{
    bool suits = side <= WG_MAX_BLOCK_SIDE;
    for (size_t i = 0; i < joined->members.count; i++) {
        wg_range size = joined->members.items[i]->size;
        suits &= side >= factor * size.max && wg_rooms_can_fill(size, side);
    }
    return suits;
}

/* A block that is exactly a chunk is the cheapest, if it holds two of the largest rooms. 0 if no side will
 * do. */
static int choose_block_side(const wg_world *world, const wg_joined_rooms *joined)
{
    const int smallest = 12;
    double per_chunk = world->chunk_size / joined->members.items[0]->kit.module;
    if (per_chunk == floor(per_chunk) && per_chunk >= smallest && suits_all(joined, (int)per_chunk, 2))
        return (int)per_chunk;
    for (int factor = 2; factor > 0; factor--)
        for (int side = 16; side <= WG_MAX_BLOCK_SIDE; side++)
            if (suits_all(joined, side, factor))
                return side;
    return 0;
}

/* The side of the small blocks: as near to half that of the others as the sizes allow. 0 if none will do. */
static int choose_stagger(const wg_joined_rooms *joined)
{
    int half = joined->block_side / 2;
    for (int off = 0; off < half; off++)
        for (int side = half - off; side <= half + off; side += off ? 2 * off : 1)
            if (suits_all(joined, side, 0))
                return side;
    return 0;
}

static void choose_blocks(wg_reading *reading, const wg_node *node, wg_joined_rooms *joined,
                          const wg_rooms *rooms)
{
    bool had_side = joined->members.count == 1 || joined->block_side > 0;
    joined->block_side = choose_block_side(reading->world, joined);
    joined->stagger = rooms->stagger ? choose_stagger(joined) : 0;
    if (had_side && joined->block_side == 0)
        wg_reject_at(reading, "rooms", rooms->kit.name, wg_node_get_or_map(node, "size"),
                     "no square of up to %d modules can be filled with each of the sizes at this height; "
                     "widen the range",
                     WG_MAX_BLOCK_SIDE);
    else if (rooms->stagger && joined->block_side > 0 && joined->stagger == 0)
        wg_reject_at(
            reading, "rooms", rooms->kit.name, wg_node_get_or_map(node, "stagger"),
            "stagger needs a square of under %d modules that each of the sizes at this height can fill; "
            "widen the range",
            joined->block_side);
}

static void add_member(wg_reading *reading, const wg_node *node, wg_joined_rooms *joined,
                       const wg_rooms *rooms)
{
    const wg_world *world = reading->world;
    const wg_kit *kit = &rooms->kit;
    const wg_rooms *first = joined->members.count ? joined->members.items[0] : rooms;
    if (first->floor_y != rooms->floor_y || first->kit.module != kit->module ||
        first->kit.storey_height != kit->storey_height || first->kit.wall_thickness != kit->wall_thickness ||
        first->kit.floor_thickness != kit->floor_thickness)
        wg_reject_at(reading, "rooms", kit->name, node,
                     "it lies at the height of \"%s\", so the two need the same floor_y, module, "
                     "storey_height and thicknesses",
                     first->kit.name);
    else if (first->storeys != rooms->storeys || first->stagger != rooms->stagger)
        wg_reject_at(reading, "rooms", kit->name, node,
                     "it shares its layout with \"%s\", so the two need the same storeys and stagger",
                     first->kit.name);
    joined->members.items[joined->members.count++] = rooms;
    for (size_t id = 0; id < world->biomes.count; id++) {
        if (!wg_biome_set_has(&kit->biomes, (uint8_t)id))
            continue;
        if (joined->member_of[id]) {
            wg_reject_at(reading, "rooms", kit->name, wg_node_get_or_map(node, "biomes"),
                         "\"%s\" already has the biome \"%s\" at this height",
                         joined->members.items[joined->member_of[id] - 1]->kit.name,
                         world->biomes.items[id].name);
            break;
        }
        joined->member_of[id] = (uint8_t)joined->members.count;
    }
    choose_blocks(reading, node, joined, rooms);
}

static bool lies_at_height_of(const wg_rooms *a, const wg_rooms *b)
{
    return a->floor_y + slack < b->floor_y + b->storeys * b->kit.storey_height &&
           b->floor_y + slack < a->floor_y + a->storeys * a->kit.storey_height;
}

void wg_join_rooms(wg_reading *reading, const wg_node *node)
{
    wg_world *world = reading->world;
    world->joined_rooms.items = WG_ZEROED(&world->arena, wg_joined_rooms, world->rooms.count);
    for (size_t i = 0; i < world->rooms.count && !world->arena.failed; i++) {
        const wg_rooms *rooms = &world->rooms.items[i];
        wg_joined_rooms *joined = world->joined_rooms.items;
        while (joined->members.count > 0 && !lies_at_height_of(joined->members.items[0], rooms))
            joined++;
        if (joined->members.count == 0) {
            char height[WG_NUMBER_TEXT_SIZE];
            joined->seed =
                wg_hash_text(wg_hash_text(world->seed, "rooms"), wg_number_format(rooms->floor_y, height));
            joined->members.items = WG_ARRAY(&world->arena, const wg_rooms *, world->rooms.count);
            world->joined_rooms.count++;
        }
        if (joined->members.items)
            add_member(reading, node->entries[i].value, joined, rooms);
    }
}
