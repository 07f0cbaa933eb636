#include "server/world/keys/places/place_keys.h"

#include "server/world/keys/formula_keys.h"
#include "server/world/schema/values.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In metres. */
static const double least_radius = 2;
static const double spawn_pad = 4, spawn_radius = 8;
static const double least_ease = 8, most_ease = 64;
static const double size_step = 2; /* so that most changes to a prefab or a mesh move no ground */

/* In degrees: unless `slope` says otherwise, a pad is not cut into anything steeper. */
static const double steepest_pad = 12;

/* ---- Names of other things ---- */

static bool read_carried(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    const wg_world *world = reading->world;
    wg_place_kind *kind = (wg_place_kind *)(void *)((char *)field - key->offset);
    int index;
    if (field == &kind->prefab && (index = WG_RESOLVE(reading, node, key->name, world->prefabs)) >= 0)
        kind->prefab = &world->prefabs.items[index];
    else if (field == &kind->building &&
             (index = WG_RESOLVE(reading, node, key->name, world->buildings)) >= 0)
        kind->building = &world->buildings.items[index];
    else if (field == &kind->settlement &&
             (index = WG_RESOLVE(reading, node, key->name, world->settlements)) >= 0)
        kind->settlement = &world->settlements.items[index];
    else if (field == &kind->mesh && (index = WG_RESOLVE(reading, node, key->name, world->meshes)) >= 0)
        kind->mesh = &world->meshes.items[index];
    else
        return false;
    wg_note_value(reading, node->text);
    return true;
}

static const wg_key_type wg_carried_type = {sizeof(void *), read_carried, WG_TEXT_FORM};

static bool read_near(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    wg_world *world = reading->world;
    if (node->kind != WG_NODE_MAP || node->count == 0)
        return wg_reject_kind(reading, node, "a map from places to distances, such as {village: [100, 160]}");
    if (node->count > WG_MAX_PLACE_NEIGHBOURS)
        return wg_reject(reading, node, "%zu of them is over the limit of %d", node->count,
                         WG_MAX_PLACE_NEIGHBOURS);
    wg_place_neighbours *near = field;
    near->items = WG_ZEROED(&world->arena, wg_place_neighbour, node->count);
    for (const wg_entry *entry = node->entries; near->items && entry < node->entries + node->count; entry++) {
        int index = WG_RESOLVE(reading, entry->key, "place", world->places);
        wg_note_value(reading, entry->key->text);
        if (wg_up_to_type.read(reading, key, entry->value, &near->items[near->count].distance) && index >= 0)
            near->items[near->count++].kind = &world->places.items[index];
    }
    return near->count == node->count;
}

static const wg_key_type wg_near_places_type = {sizeof(void *), read_near,
                                                WG_MAP_FORM(WG_ONE_OR_PAIR_FORM(WG_NUMBER_FORM), 4)};

/* ---- One kind ---- */

static void refuse_keys(wg_reading *reading, const wg_node *node, const char *const *keys, const char *why)
{
    for (; *keys; keys++)
        if (wg_node_get(node, *keys))
            wg_reject(reading, wg_node_entry(node, *keys)->key, "\"%s\" %s", *keys, why);
}

static void check_mode(wg_reading *reading, const wg_node *node, const wg_place_kind *kind)
{
    if (kind->mode != WG_COUNTED_PLACE)
        refuse_keys(reading, node, (const char *[]){"distance", NULL}, "goes only with \"count\"");
    else if (!wg_node_entry(node, "distance"))
        wg_reject(reading, node, "\"count\" needs \"distance\": [min, max] metres from the origin");
    if (kind->mode != WG_RECURRING_PLACE)
        refuse_keys(reading, node, (const char *[]){"chance", NULL}, "goes only with \"site_size\"");
    if (kind->mode == WG_FIXED_PLACE)
        refuse_keys(reading, node,
                    (const char *[]){"biomes", "slope", "altitude", "mask", "apart", "near", NULL},
                    "helps to choose a spot, and \"at\" has given one");
    if (kind->mode == WG_RECURRING_PLACE && kind->apart >= kind->site_size)
        wg_reject(reading, wg_node_get_or_map(node, "apart"), "apart %g must be less than site_size %g",
                  kind->apart, kind->site_size);
    else if (kind->mode == WG_RECURRING_PLACE && 2 * wg_place_kind_reach(kind) > kind->site_size)
        wg_reject(reading, wg_node_get_or_map(node, "site_size"),
                  "site_size %g is too small: each place takes up %g m from side to side", kind->site_size,
                  2 * wg_place_kind_reach(kind));
}

/* How far its members lie from its origin, as seen from above. */
static double prefab_spread(const wg_prefab *prefab)
{
    double most = 0;
    for (size_t i = 0; prefab && i < prefab->members.count; i++) {
        wg_vec3 at = prefab->members.items[i].position;
        most = wg_max(most, at.x * at.x + at.z * at.z);
    }
    return sqrt(most);
}

static double building_reach(const wg_style *style)
{
    if (!style)
        return 0;
    return 1 + style->kit.module / 2 *
                   sqrt(style->width.max * style->width.max + style->depth.max * style->depth.max);
}

/* A chunk looks for prefabs and buildings only on the places whose circles meet it. */
static void check_fit(wg_reading *reading, const wg_node *node, const wg_place_kind *kind)
{
    double spread = prefab_spread(kind->prefab);
    if (kind->settlement && spread > kind->least_radius)
        wg_reject(reading, wg_node_get(node, "prefab"),
                  "a member lies %.6g m from its centre, beyond the settlement's least radius of %g", spread,
                  kind->least_radius);
    else if (spread > WG_MAX_PLACE_RADIUS)
        wg_reject(
            reading, wg_node_get(node, "prefab"),
            "a member lies %.6g m from its centre, over the limit of %d for a place's radius; split the "
            "prefab among several places",
            spread, WG_MAX_PLACE_RADIUS);
    if (building_reach(kind->building) > WG_MAX_PLACE_RADIUS)
        wg_reject(reading, wg_node_get(node, "building"),
                  "it may reach %.6g m from its centre, over the limit of %d for a place's radius",
                  building_reach(kind->building), WG_MAX_PLACE_RADIUS);
}

static void check_load(wg_reading *reading, const wg_node *node, const wg_place_kind *kind)
{
    if (kind->building && kind->settlement)
        wg_reject(reading, wg_node_get(node, "building"),
                  "it would stand on the settlement's square; list it among the settlement's buildings, with "
                  "count: 1");
    if (kind->mesh && kind->count != 1)
        wg_reject(reading, wg_node_get(node, "mesh"),
                  "a mesh stands in one spot, so its place needs \"at\" or count: 1. For many, use a prefab");
    if (kind->settlement && kind->water != WG_AVOID_WATER)
        wg_reject(reading, wg_node_get(node, "water"), "a settlement needs dry ground");
    if (kind->mask && wg_formula_uses(kind->mask, WG_GIVEN_PATH_DISTANCE))
        wg_reject(reading, wg_node_get(node, "mask"),
                  "a place's mask cannot use path_distance, since paths are laid after places");
}

static void check_spawn(wg_reading *reading, const wg_node *node, const wg_place_kind *kind)
{
    if (kind->count != 1)
        wg_reject(reading, node, "players start in one spot, so it needs \"at\" or count: 1");
    if (kind->water != WG_AVOID_WATER)
        wg_reject(reading, wg_node_get(node, "water"), "players start on dry ground");
    if (kind->building)
        wg_reject(
            reading, wg_node_get(node, "building"),
            "players might start in a wall; give the building a place of its own, with near: {spawn: 60}");
}

/* How far the mesh reaches from its place. One that is all underground takes no room. */
static double mesh_reach(const wg_mesh *mesh)
{
    if (!mesh || !mesh->form || mesh->bounds.max.y <= 0)
        return 0;
    double x = wg_max(-mesh->bounds.min.x, mesh->bounds.max.x),
           z = wg_max(-mesh->bounds.min.z, mesh->bounds.max.z);
    return sqrt(x * x + z * z);
}

/* The radius of what stands at the centre. */
static double load_reach(const wg_place_kind *kind)
{
    double reach = wg_max(wg_max(mesh_reach(kind->mesh), building_reach(kind->building)),
                          kind->prefab ? kind->prefab->reach + 1 : 0);
    return wg_min(ceil(reach / size_step) * size_step, WG_MAX_PLACE_RADIUS);
}

static void measure(wg_reading *reading, const wg_node *node, wg_place_kind *kind)
{
    const wg_settlement *settlement = kind->settlement;
    bool is_spawn = strcmp(kind->name, WG_SPAWN) == 0;
    double load = load_reach(kind);
    if (isnan(kind->flatten))
        kind->flatten = wg_clamp(load, is_spawn ? spawn_pad : 0, WG_MAX_PAD_RADIUS);
    /* Neither a building nor a square levels any ground for itself. */
    kind->flatten =
        wg_max(kind->flatten, settlement ? settlement->level_radius : building_reach(kind->building));
    if (kind->flatten > 0)
        kind->ease =
            wg_clamp(kind->flatten, least_ease, most_ease) + WG_PAD_OVERHANG * reading->world->sample_size;
    if (!wg_node_get(node, "radius"))
        kind->radius = wg_max(load, is_spawn ? spawn_radius : least_radius);
    double spread = wg_min(ceil(prefab_spread(kind->prefab)), WG_MAX_PLACE_RADIUS);
    kind->least_radius = kind->radius = wg_max(kind->radius, wg_max(kind->flatten, spread));
    kind->dry_radius = wg_max(kind->radius, kind->flatten + kind->ease);
    if (settlement) {
        refuse_keys(reading, node, (const char *[]){"radius", NULL}, "is given by its settlement");
        kind->dry_radius = wg_max(kind->dry_radius, settlement->core_radius);
        kind->least_radius = settlement->radius.min;
        kind->radius = settlement->radius.max;
    }
    if (kind->flatten > 0 && !wg_node_get(node, "slope")) {
        double sine;
        wg_sincos(steepest_pad / 360, &sine, &kind->slope.min);
    }

    /* What it carries decides these, and so shapes the ground even if it is only a prefab. */
    char size[96];
    snprintf(size, sizeof size, "radius %g, flatten %g", kind->radius, kind->flatten);
    wg_record_derived(reading, "size", size);
}

static void finish_place(wg_reading *reading, const wg_node *node, void *item)
{
    wg_place_kind *kind = item;
    kind->index = (uint32_t)(kind - reading->world->places.items);
    kind->seed = wg_hash_text(wg_hash_text(reading->world->seed, "place"), kind->name);
    kind->line = node->at.line;
    kind->column = node->at.column;
    kind->mode = wg_node_entry(node, "count") ? WG_COUNTED_PLACE
                 : wg_node_entry(node, "at")  ? WG_FIXED_PLACE
                                              : WG_RECURRING_PLACE;
    if (kind->mode == WG_FIXED_PLACE)
        kind->count = 1;
    measure(reading, node, kind);
    /* Without one of these there has been a problem, and more would only repeat it. */
    if (kind->count == 0 && kind->site_size == 0)
        return;
    if (!reading->world->terrain.exists)
        wg_reject(reading, node, "there is no terrain to stand on; `terrain: {height: 0}` gives flat ground");
    check_mode(reading, node, kind);
    check_load(reading, node, kind);
    check_fit(reading, node, kind);
    if (strcmp(kind->name, WG_SPAWN) == 0)
        check_spawn(reading, node, kind);
}

static const char *const water_names[] = {"avoid", "allow", NULL};

static const wg_key place_keys[] = {
    {WG_KEY(wg_place_kind, count, whole), "exactly how many there are", WG_ONE_OF, .min = 1,
     .max = WG_MAX_PLACE_COUNT},
    {WG_KEY(wg_place_kind, distance, up_to), "with count: [min, max] metres from the origin",
     .max = WG_MAX_PLACE_DISTANCE},
    {WG_KEY(wg_place_kind, at, xz), "[x, z] of the only one", WG_ONE_OF, .min = -WG_WORLD_EXTENT,
     .max = WG_WORLD_EXTENT},
    {WG_KEY(wg_place_kind, site_size, number), "there is at most one in each square of this side, for ever",
     WG_ONE_OF, .min = WG_MIN_PLACE_SITE, .max = WG_MAX_PLACE_DISTANCE},
    {WG_KEY(wg_place_kind, chance, chance), "with site_size: per square, as 70% or 0.7"},
    {WG_KEY(wg_place_kind, yaw, number), "degrees that it is turned by", .min = -3600, .max = 3600},
    {WG_KEY(wg_place_kind, biomes, biomes), "the biomes it may lie in"},
    {WG_KEY(wg_place_kind, slope, slope), "[min, max] in degrees from level", .max = 90},
    {WG_KEY(wg_place_kind, altitude, range), "[min, max] of world y", .min = -WG_WORLD_HEIGHT,
     .max = WG_WORLD_HEIGHT},
    {WG_KEY(wg_place_kind, mask, mask), "a formula, from 0 to 1: the chance that a spot will do"},
    {WG_KEY(wg_place_kind, water, choice), "whether it keeps out of water", .choices = water_names},
    {WG_KEY(wg_place_kind, near, near_places),
     "metres to the nearest place of other kinds, as {village: [100, 160]}", .max = WG_MAX_PLACE_NEARNESS},
    {WG_KEY(wg_place_kind, apart, number), "the least metres between two of them",
     .max = WG_MAX_PLACE_DISTANCE},
    {WG_KEY(wg_place_kind, flatten, number), "the radius of the ground that is levelled",
     .max = WG_MAX_PAD_RADIUS},
    {WG_KEY(wg_place_kind, radius, number), "the radius that rules, buildings and other places keep out of",
     .min = 1, .max = WG_MAX_PLACE_RADIUS},
    {WG_KEY(wg_place_kind, prefab, carried), "a prefab that stands there", WG_COSMETIC},
    {WG_KEY(wg_place_kind, building, carried), "a style of building that stands there"},
    {WG_KEY(wg_place_kind, settlement, carried), "a settlement that lies round it"},
    {WG_KEY(wg_place_kind, mesh, carried), "a mesh that stands there"},
};

static const wg_place_kind place_defaults = {.chance = 1,
                                             .yaw = NAN,
                                             .flatten = NAN,
                                             .biomes = WG_EVERY_BIOME,
                                             .slope = WG_ANY_SLOPE,
                                             .altitude = WG_ANY_ALTITUDE};

const wg_section wg_place_section = WG_SECTION(wg_place_kind, place_keys, place_defaults, finish_place);

/* ---- All kinds ---- */

/* How long the chain of `near` beneath each kind is. On a circle, or behind one, it is the number of kinds.
 */
static void measure_chains(const wg_world *world, size_t *depths)
{
    for (size_t round = 0; round < world->places.count; round++) {
        for (size_t i = 0; i < world->places.count; i++) {
            const wg_place_neighbours *near = &world->places.items[i].near;
            for (size_t k = 0; k < near->count; k++)
                if (depths[i] <= depths[near->items[k].kind->index] && depths[i] < world->places.count)
                    depths[i]++;
        }
    }
}

/* A kind comes after those that it is near. Then those with less choice come first, and then the larger. So
 * the order of two kinds never depends on a third that neither follows. */
static bool comes_before(const wg_place_kind *a, const wg_place_kind *b, const size_t *depths)
{
    if (depths[a->index] != depths[b->index])
        return depths[a->index] < depths[b->index];
    if (a->mode != b->mode)
        return a->mode < b->mode;
    if (wg_place_kind_reach(a) != wg_place_kind_reach(b))
        return wg_place_kind_reach(a) > wg_place_kind_reach(b);
    return a->index < b->index;
}

static void check_neighbours(wg_reading *reading, const wg_node *node, const wg_place_kind *kind)
{
    for (size_t i = 0; i < kind->near.count; i++) {
        const wg_place_kind *other = kind->near.items[i].kind;
        double least = wg_place_kind_reach(kind) + wg_max(other->least_radius, other->flatten + other->ease);
        if (kind->near.items[i].distance.max < least)
            wg_reject_at(reading, "places", kind->name, wg_node_get_or_map(node, "near"),
                         "places keep off each other, so its centre is at least %.0f m from that of %s, and "
                         "\"near\" allows only %g",
                         ceil(least), other->name, kind->near.items[i].distance.max);
    }
}

/* A piece's id says only where it is, so two buildings of one style must not share any ground. Only fixed
 * places can come so near. */
static void check_buildings_apart(wg_reading *reading, const wg_node *node, const wg_place_kind *kind,
                                  const wg_place_kind *other)
{
    if (!kind->building || kind->building != other->building || kind->mode != WG_FIXED_PLACE ||
        other->mode != WG_FIXED_PLACE)
        return;
    double x = kind->at[0] - other->at[0], z = kind->at[1] - other->at[1];
    double distance = sqrt(x * x + z * z), least = 2 * building_reach(kind->building);
    if (distance < least)
        wg_reject_at(
            reading, "places", kind->name, wg_node_get_or_map(node, "at"),
            "its building could run into that of %s, which is %.4g m away; two of this style must be "
            "%.0f m apart",
            other->name, distance, ceil(least));
}

void wg_rank_places(wg_reading *reading, const wg_node *node)
{
    wg_place_kind *kinds = reading->world->places.items;
    size_t count = reading->world->places.count;
    size_t depths[WG_MAX_PLACE_KINDS] = {0};
    measure_chains(reading->world, depths);
    for (size_t i = 0; i < count; i++) {
        const wg_node *own = node->entries[i].value;
        if (depths[i] == count)
            wg_reject_at(reading, "places", kinds[i].name, wg_node_get_or_map(own, "near"),
                         "\"near\" leads round in a circle, so none of those places can be chosen first");
        else
            check_neighbours(reading, own, &kinds[i]);
        for (size_t k = 0; k < count; k++) {
            kinds[i].rank += comes_before(&kinds[k], &kinds[i], depths);
            if (k < i)
                check_buildings_apart(reading, own, &kinds[i], &kinds[k]);
            if (k < i && kinds[i].mesh && kinds[i].mesh == kinds[k].mesh)
                wg_reject_at(reading, "places", kinds[i].name, wg_node_get(own, "mesh"),
                             "that mesh already stands at %s; name its file a second time under meshes",
                             kinds[k].name);
        }
    }
}
