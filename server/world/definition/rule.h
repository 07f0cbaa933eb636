/* The definition of feature rules, and of the collections that they place. */
#ifndef WG_RULE_H
#define WG_RULE_H

#include "proto/space/geometry.h"
#include "server/mesh/mesh.h"
#include "server/world/definition/asset.h"
#include "server/world/definition/formula.h"
#include "server/world/definition/landmark.h"
#include "server/world/definition/landscape.h"
#include "server/world/definition/prefab.h"
#include "server/world/definition/structure.h"

/* The key in a feature's id has room for this many tries of one rule in a chunk, and for this many
 * features from one try. */
enum { WG_MAX_TRIES_PER_CHUNK = 1 << 18, WG_MAX_MEMBERS = 64 };

/* A room takes this much furniture, and has this many places for one rule along a side. */
enum { WG_MAX_ROOM_FEATURES = 16384, WG_MAX_ROOM_ROWS = 128 };

typedef struct wg_light {
    uint32_t color;
    double intensity;
    double range, low_range;
    double high_distance, low_distance;
    double flicker; /* from 0, which is steady, to 1 */
} wg_light;

typedef struct wg_collection wg_collection;

/* What a rule or a member places: one asset, a collection or a prefab. */
typedef struct wg_placeable {
    const char *asset;
    const wg_collection *collection;
    const wg_prefab *prefab;
    /* Makes the asset a light. On the others, it applies to each member that has no light of its own. */
    const wg_light *light;
} wg_placeable;

typedef struct wg_member {
    wg_placeable thing;
    double weight; /* in a pick */
    double chance; /* in a group */
    wg_vec3 offset;
    double yaw;
    wg_range scale;
} wg_member;

struct wg_collection {
    const char *name;
    bool is_group;
    WG_LIST(wg_member) members;

    /* Each feature that it can place has a number, which goes into its id. This is how many numbers it
     * needs; the members of a pick share theirs. */
    uint32_t id_count;
    size_t size;  /* the most features that it places at once */
    double reach; /* how far a member can lie from the anchor, at a scale of 1 */
    int depth;    /* levels of nesting; 0 until `id_count` and `reach` have been worked out */
};

static inline uint32_t wg_thing_id_count(const wg_placeable *thing)
{
    return thing->collection ? thing->collection->id_count : 1;
}

static inline bool wg_thing_is_single(const wg_placeable *thing)
{
    return !thing->collection && !thing->prefab;
}

/* The most features that it places at once. */
static inline size_t wg_thing_size(const wg_placeable *thing)
{
    return thing->collection ? thing->collection->size : thing->prefab ? thing->prefab->members.count : 1;
}

/* How far one of them can lie from the anchor, at a scale of 1. */
static inline double wg_thing_reach(const wg_placeable *thing)
{
    return thing->collection ? thing->collection->reach : thing->prefab ? thing->prefab->reach : 0;
}

/* One asset that a rule can place. */
typedef struct wg_rule_asset {
    const char *asset;
    const wg_light *light;
    const wg_asset *solid; /* or NULL */
} wg_rule_asset;

typedef enum wg_rotation {
    WG_ROTATE_NONE,
    WG_ROTATE_RANDOM,
    WG_ROTATE_RANDOM_YAW,
    WG_ROTATE_YAW4,
    WG_ROTATE_YAW8,
    WG_ROTATE_TOWARD_ORIGIN,
    WG_ROTATE_ALONG,
    WG_ROTATE_ACROSS,
    WG_ROTATE_FIXED
} wg_rotation;

typedef struct wg_turning {
    wg_rotation kind;
    wg_quat fixed;
} wg_turning;

static inline bool wg_turns_with_landmark(wg_turning turning)
{
    return turning.kind == WG_ROTATE_ALONG || turning.kind == WG_ROTATE_ACROSS;
}

/* Where in a room, or on a place or a plot. */
typedef enum wg_arrangement {
    WG_ANYWHERE,
    WG_AT_WALL,
    WG_IN_CORNER,
    WG_AT_CENTER,
    WG_ON_GRID,
    WG_FACING
} wg_arrangement;

typedef enum wg_on_occupied { WG_ABORT, WG_OVERRIDE, WG_ALONGSIDE } wg_on_occupied;
typedef enum wg_sampling { WG_SAMPLE_RAYS, WG_SAMPLE_AREA, WG_SAMPLE_VERTICES } wg_sampling;

/* The first two are a building's, and the rest a line's. */
typedef enum wg_side { WG_INSIDE, WG_OUTSIDE, WG_LEFT, WG_RIGHT, WG_BOTH_SIDES, WG_ALTERNATE } wg_side;

/* By sampling, and ending with NULL. */
extern const char *const wg_sampling_names[];

/* What a rule places features on: a kit's buildings or rooms, a mesh, or with neither the terrain. */
typedef struct wg_target {
    const char *name;
    const wg_kit *kit;
    const wg_mesh *mesh;
    const char *source; /* the first part of the ids of what the rule places there */
    bool furnished;     /* the rule's features there are arranged room by room, not scattered over cells */
} wg_target;

static inline bool wg_is_terrain(const wg_target *target)
{
    return !target->kit && !target->mesh;
}

/* The ground that a mesh covers, and a little more for rounding. */
static inline wg_rect wg_mesh_rect(const wg_mesh *mesh)
{
    const wg_volume *box = &mesh->bounds;
    return wg_rect_grown((wg_rect){box->min.x, box->min.z, box->max.x, box->max.z}, 0.01);
}

typedef struct wg_cluster {
    double size;
    double cover;
} wg_cluster;

typedef struct wg_sphere {
    wg_vec3 center;
    double radius;
} wg_sphere;

/* One entry of `near` or `avoid`. */
typedef struct wg_neighbour {
    const char *name;
    wg_range distance; /* to the nearest of its features. For `avoid`, the max is infinite */
    const struct wg_rule *rule;
} wg_neighbour;

typedef WG_LIST(wg_neighbour) wg_neighbours;

typedef struct wg_rule {
    const char *name;
    wg_placeable thing;
    double chance;
    WG_LIST(wg_target) targets;
    wg_side side;
    wg_surface surface;
    double tolerance;
    wg_sampling sampling;
    double density;
    wg_biome_set biomes;
    wg_turning rotation;
    wg_range tilt; /* in degrees */
    int order;
    wg_on_occupied on_occupied;
    double jitter;
    int per_cell;
    int every;
    wg_range scale;
    double align;
    wg_range offsets;
    bool settle;
    wg_range slope; /* as a range of the normal's y */
    wg_range altitude;
    wg_water_use water;
    const wg_formula *mask; /* or NULL */
    wg_range height;
    double spacing;
    const wg_cluster *cluster;
    WG_LIST(wg_sphere) within;
    wg_neighbours near, avoid;
    wg_names room;     /* the types of room that it is for; with none, it is for all */
    wg_range per_room; /* both 0 if it is not given */
    wg_arrangement placement;
    double step;
    wg_names on_top_of; /* the rules or assets on whose features it stands */
    wg_names along;
    double beside; /* NAN if it is not given */
    bool join;
    double row_step;
    bool persist;
    wg_visibility visibility;
    const char *data; /* a JSON object, or NULL */

    const struct wg_zone *zone;       /* the zone that it belongs to, or NULL */
    WG_NAMED(wg_rule_asset) products; /* by asset */
    double lowest_ground;             /* on terrain: the sea level, unless it asks for the sea */
    double stray;                     /* how far from its cell a candidate may lie */
    double reach;                     /* how far beyond a chunk the rule has to look */
    double offset;                    /* the greatest of `offsets`, either way */
    double sprawl;                    /* how far from its cell a feature's pivot may lie */
    bool is_solid;                    /* one of its products is */
    size_t turn;                      /* its place among all the world's rules, in the order of running */
    size_t displaces_from; /* the turn of the first rule that it may displace; its own if there is none */
    double girth;     /* how far its solids reach from a candidate's point, on the map, at a scale of 1 */
    double clearance; /* how far it keeps from rivers and lakes, at a scale of 1 */
    uint64_t seed;

    wg_landmarks lines;              /* those that `along` names */
    wg_landmarks targeted_landmarks; /* the places and plots of its `target`. In `targets`, the terrain stands
                                        for them */
    bool only_on_landmarks;          /* it has no other target */
    bool has_posts; /* it tries points along lines, in rows or at middles, rather than in each cell */
    WG_LIST(wg_landmark_distance) distances;
    uint64_t places_entered;    /* a bit for each kind of place on which it may stand */
    double verge;               /* how far from the edge of a way it stands, unless it has `beside` */
    double bulk;                /* how far any of it can be from a candidate's point, in any direction */
    const wg_place_kind *place; /* or NULL. The rule does nothing but put that kind's prefab on its places */
} wg_rule;

_Static_assert(WG_MAX_PLACE_KINDS <= 64, "a bit for each in `places_entered`");

/* Whether it takes a cell from an earlier rule. A zone's rule takes it from whatever is not of its zone. */
static inline bool wg_rule_displaces(const wg_rule *rule, const wg_rule *earlier)
{
    return earlier->turn >= rule->displaces_from && rule->on_occupied != WG_ALONGSIDE &&
           (rule->on_occupied == WG_OVERRIDE || (rule->zone && rule->zone != earlier->zone));
}

/* Whether it has a target that is not furnished. */
static inline bool wg_rule_scatters(const wg_rule *rule)
{
    for (size_t i = 0; !rule->place && i < rule->targets.count; i++)
        if (!rule->targets.items[i].furnished)
            return true;
    return false;
}

/* In each square metre. */
static inline double wg_rule_tries_per_area(const wg_rule *rule, double cell_size)
{
    /* Lines are seldom closer together than this, nor the middles of plots. */
    const double apart = 8;
    if (rule->has_posts)
        return 1 / ((rule->step > 0 ? rule->step : apart) * (rule->row_step > 0 ? rule->row_step : apart));
    return rule->sampling == WG_SAMPLE_AREA ? rule->density : rule->per_cell / (cell_size * cell_size);
}

static inline bool wg_rule_has_neighbours(const wg_rule *rule)
{
    return rule->near.count + rule->avoid.count > 0;
}

static inline bool wg_rule_follows_zone(const wg_rule *rule, const struct wg_zone *zone)
{
    for (size_t i = 0; i < rule->lines.count; i++)
        if (rule->lines.items[i].zone == zone)
            return true;
    return false;
}

/* Of a rule for rooms: whether it tries each cell. */
static inline bool wg_rule_is_scattered(const wg_rule *rule)
{
    return rule->per_room.max == 0 && rule->placement == WG_ANYWHERE && rule->on_top_of.count == 0;
}

/* How far apart two candidates can be, on their surfaces, and still be too close once they are offset. */
static inline double wg_rule_spacing_reach(const wg_rule *rule)
{
    return rule->spacing > 0 ? rule->spacing + 2 * rule->offset : 0;
}

#endif
