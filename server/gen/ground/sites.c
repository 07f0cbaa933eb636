#include "server/gen/ground/sites.h"

#include "server/gen/base/dice.h"
#include "server/gen/ground/stages.h"
#include "server/gen/paths/paths.h"
#include "server/gen/places/places.h"
#include "server/gen/regions/natural_ground.h"
#include "server/gen/regions/region_cache.h"
#include "server/gen/regions/rivers.h"
#include "server/gen/settlements/settlements.h"
#include "server/gen/terrain/land.h"

enum { DRAW_BUILDING, DRAW_PLACE };

/* Metres within which two things count as touching. */
static const double touch = 1e-6;

static wg_turned_rect walls_of(const wg_building_spec *spec, wg_xz middle, wg_xz front)
{
    double module = spec->style->kit.module;
    return (wg_turned_rect){middle, front, spec->width * module / 2, spec->depth * module / 2};
}

/* Somewhere from `least` to `most`, on a multiple of the module if there is one: then walls
 * lie along cells. */
static double throw_position(wg_dice *dice, double least, double most, double module)
{
    int32_t first = -wg_floor(-least / module);
    int32_t last = wg_floor(most / module);
    return first <= last ? wg_throw_between(dice, first, last) * module : (least + most) / 2;
}

bool wg_site_propose(const wg_style *style, int32_t column, int32_t row, wg_site *site)
{
    uint64_t roll = wg_hash_number(style->kit.seed, wg_pair(column, row));
    if (wg_hash_unit(roll) >= style->chance)
        return false;
    wg_dice dice = wg_dice_for(roll, DRAW_PLACE);
    *site = (wg_site){.spec = wg_building_spec_of(style, wg_hash_number(roll, DRAW_BUILDING)),
                      .column = column,
                      .row = row,
                      .roll = roll};
    int heading = wg_throw_between(&dice, 0, 3);
    double module = style->kit.module;
    double size_x = (heading % 2 ? site->spec.depth : site->spec.width) * module;
    double size_z = (heading % 2 ? site->spec.width : site->spec.depth) * module;
    double size = style->site_size;
    double x = throw_position(&dice, column * size + style->margin,
                              (column + 1) * size - style->margin - size_x, module);
    double z =
        throw_position(&dice, row * size + style->margin, (row + 1) * size - style->margin - size_z, module);
    site->footprint = (wg_rect){x, z, x + size_x, z + size_z};
    static const wg_xz fronts[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    site->walls = walls_of(&site->spec, (wg_xz){x + size_x / 2, z + size_z / 2}, fronts[heading]);
    return x >= -WG_WORLD_EXTENT && z >= -WG_WORLD_EXTENT && x + size_x <= WG_WORLD_EXTENT &&
           z + size_z <= WG_WORLD_EXTENT;
}

static wg_rect with_margin(const wg_site *site)
{
    return wg_rect_grown(site->footprint, site->spec.style->margin);
}

/* Whether rivers and lakes keep clear of all that the building levels, so that it neither floods nor dams.
 * That is cut into nine parts, and no water may be as near to the middle of one as its corners are. */
static bool is_dry(const wg_generator *generator, const wg_site *site)
{
    wg_rect rect = with_margin(site);
    double width = (rect.max_x - rect.min_x) / 3;
    double depth = (rect.max_z - rect.min_z) / 3;
    double reach = wg_min(sqrt(width * width + depth * depth) / 2, WG_WATER_DISTANCE_MAX);
    double xs[9], zs[9];
    float distances[9];
    for (int i = 0; i < 9; i++) {
        int column = i % 3, row = i / 3;
        xs[i] = rect.min_x + (column + 0.5) * width;
        zs[i] = rect.min_z + (row + 0.5) * depth;
    }
    bool dry = wg_water_distances(generator, xs, zs, 9, distances);
    for (int i = 0; dry && i < 9; i++)
        dry = distances[i] >= reach;
    return dry;
}

/* Whether the line between two points meets a rectangle. */
static bool crosses(const wg_way_point *a, const wg_way_point *b, const wg_rect *rect)
{
    wg_rect bounds = {wg_min(a->x, b->x), wg_min(a->z, b->z), wg_max(a->x, b->x), wg_max(a->z, b->z)};
    wg_xz across = wg_xz_quarter((wg_xz){b->x - a->x, b->z - a->z});
    wg_xz half = {(rect->max_x - rect->min_x) / 2, (rect->max_z - rect->min_z) / 2};
    wg_xz to_middle = {rect->min_x + half.x - a->x, rect->min_z + half.z - a->z};
    return wg_rects_meet(&bounds, rect) &&
           fabs(wg_xz_dot(across, to_middle)) <= fabs(across.x) * half.x + fabs(across.z) * half.z;
}

/* Whether all that the building levels is off places, and off every triangle of a path. Streets lie within
 * their place. */
static bool is_out_of_the_way(const wg_generator *generator, const wg_site *site)
{
    const wg_world *world = generator->world;
    wg_rect rect = wg_rect_grown(with_margin(site), world->sample_size);
    wg_places places;
    if (world->places.count > 0 && (!wg_places_in(generator, NULL, rect, &places) || places.count > 0))
        return false;
    wg_ways ways = {0};
    if (world->paths.count > 0 && !wg_paths_in(generator, rect, &ways))
        return false;
    for (size_t i = 0; i < ways.count; i++) {
        const wg_way *way = &ways.items[i];
        wg_rect reach = wg_rect_grown(rect, way->width / 2);
        for (size_t n = 1; n < way->count && !way->is_tube; n++)
            if (crosses(&way->points[n - 1], &way->points[n], &reach))
                return false;
    }
    return true;
}

typedef bool sampler(const wg_generator *generator, const wg_grid *grid, wg_caching visit, wg_ground *ground);

/* Judges the land by nine points: the footprint's corners, the middles of its sides and its centre. */
static bool judge_shape(const wg_generator *generator, wg_caching visit, sampler *sample, wg_site *site)
{
    const wg_style *style = site->spec.style;
    const wg_rect *rect = &site->footprint;
    const double xs[] = {rect->min_x, (rect->min_x + rect->max_x) / 2, rect->max_x};
    const double zs[] = {rect->min_z, (rect->min_z + rect->max_z) / 2, rect->max_z};
    wg_ground land;
    if (!sample(generator, &(wg_grid){xs, zs, 3, 3}, visit, &land))
        return false;
    if (wg_hash_unit(site->roll) * 255 >= style->chance * wg_ground_share(&land, 4, &style->kit.biomes))
        return false;
    double sum = 0, rise_x = 0, rise_z = 0;
    for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1;
        int row = i / 3 - 1;
        sum += land.heights[i];
        rise_x += (double)land.heights[i] * column;
        rise_z += (double)land.heights[i] * row;
    }
    site->y = wg_snap(sum / 9);
    wg_vec3 normal = wg_vec3_unit((wg_vec3){rise_x / (xs[2] - xs[0]), 3, rise_z / (zs[2] - zs[0])});
    return wg_range_holds(style->altitude, site->y) && wg_range_holds(style->slope, normal.y);
}

static bool has_landmarks(const wg_world *world)
{
    return world->places.count + world->paths.count > 0;
}

/* Finding the roads is slow, so that comes last. Their banks and the rims of pads may then still have changed
 * the land. */
static bool judge_land(const wg_generator *generator, wg_caching visit, wg_site *site)
{
    return judge_shape(generator, visit, wg_natural_ground, site) &&
           (site->spec.style->water != WG_AVOID_WATER || is_dry(generator, site)) &&
           (!has_landmarks(generator->world) ||
            (is_out_of_the_way(generator, site) && judge_shape(generator, visit, wg_unbuilt_ground, site)));
}

typedef struct verdict {
    bool suits;
    double y;
} verdict;

static const void *build_verdict(const wg_region_work *work)
{
    const wg_style *style = &work->generator->world->buildings.items[work->at.variant];
    wg_site site = {0};
    bool suits = wg_site_propose(style, work->at.x, work->at.z, &site) &&
                 judge_land(work->generator, WG_CACHE_BLOCKS, &site);
    return wg_region_copy(work, &(verdict){suits, site.y}, 1, sizeof(verdict));
}

static const wg_region_kind verdicts = {.build = build_verdict};

/* Some ten chunks ask about each site. Where there is more than bare land, judging it costs far more than
 * remembering. */
static bool land_suits(const wg_generator *generator, wg_caching visit, wg_site *site)
{
    const wg_world *world = generator->world;
    if (visit == WG_CACHE_NOTHING || (!wg_has_relief(world) && !has_landmarks(world)))
        return judge_land(generator, visit, site);
    uint32_t style = (uint32_t)(site->spec.style - world->buildings.items);
    const verdict *found = wg_region(generator, &verdicts, (wg_region_at){site->column, site->row, style});
    site->y = found ? found->y : 0;
    return found && found->suits;
}

/* The sites of one style that a rectangle touches. */
typedef struct site_walk {
    int32_t first_x, last_x, last_z;
    int32_t x, z;
} site_walk;

static site_walk sites_under(const wg_style *style, const wg_rect *rect)
{
    double size = style->site_size;
    int32_t first_x = wg_floor(rect->min_x / size);
    return (site_walk){first_x, wg_floor(rect->max_x / size), wg_floor(rect->max_z / size), first_x - 1,
                       wg_floor(rect->min_z / size)};
}

/* Moves to the next site with a proposal whose margin meets `rect`. */
static bool next_proposal(site_walk *walk, const wg_style *style, const wg_rect *rect, wg_site *site)
{
    for (;;) {
        if (++walk->x > walk->last_x) {
            walk->x = walk->first_x;
            walk->z++;
        }
        if (walk->z > walk->last_z || style->chance == 0)
            return false;
        if (!wg_site_propose(style, walk->x, walk->z, site))
            continue;
        wg_rect reach = with_margin(site);
        if (wg_rects_meet(&reach, rect))
            return true;
    }
}

static bool outranks(const wg_site *a, const wg_site *b)
{
    const wg_style *style = a->spec.style;
    const wg_style *other = b->spec.style;
    if (style->order != other->order)
        return style->order < other->order;
    /* The roll's low bits, which a style's chance has not skewed. */
    return (uint16_t)a->roll != (uint16_t)b->roll ? (uint16_t)a->roll < (uint16_t)b->roll : style < other;
}

/* Such a building still beats its rivals, so forbidding a chunk changes only the sites that touch it. */
static bool is_forbidden(const wg_world *world, const wg_site *site)
{
    if (world->no_building->count == 0)
        return false;
    wg_rect rect = with_margin(site);
    wg_chunk_coord first = wg_chunk_at(rect.min_x, rect.min_z, world->chunk_size);
    wg_chunk_coord last = wg_chunk_at(rect.max_x, rect.max_z, world->chunk_size);
    for (wg_chunk_coord at = first; at.z <= last.z; at.z++)
        for (at.x = first.x; at.x <= last.x; at.x++)
            if (wg_table_get(world->no_building, wg_chunk_key(at)))
                return true;
    return false;
}

bool wg_site_is_built(const wg_generator *generator, wg_caching visit, wg_site *site)
{
    if (is_forbidden(generator->world, site) || !land_suits(generator, visit, site))
        return false;
    const wg_world *world = generator->world;
    /* Margins that only touch do not overlap. */
    wg_rect rect = wg_rect_grown(with_margin(site), -touch);
    for (const wg_style *style = world->buildings.items;
         style < world->buildings.items + world->buildings.count; style++) {
        wg_site rival;
        for (site_walk walk = sites_under(style, &rect);
             style != site->spec.style && next_proposal(&walk, style, &rect, &rival);)
            if (outranks(&rival, site) && land_suits(generator, visit, &rival))
                return false;
    }
    return true;
}

static void add_site(wg_arena *arena, wg_sites *sites, const wg_site *site)
{
    wg_site *items = wg_arena_grow(arena, sites->items, sites->count, sizeof *site);
    if (!items)
        return;
    items[sites->count++] = *site;
    sites->items = items;
}

static void add_named(const wg_generator *generator, const wg_rect *rect, wg_site site, wg_sites *sites)
{
    site.is_named = true;
    site.footprint = wg_turned_rect_bounds(&site.walls);
    wg_rect reach = with_margin(&site);
    if (wg_rects_meet(&reach, rect) && !is_forbidden(generator->world, &site))
        add_site(generator->arena, sites, &site);
}

/* `around` is the rectangle with the widest margin of any style. */
static void add_places(const wg_generator *generator, const wg_rect *rect, wg_rect around, wg_sites *sites)
{
    const wg_world *world = generator->world;
    for (const wg_place_kind *kind = world->places.items; kind < world->places.items + world->places.count;
         kind++) {
        wg_places places;
        if (!kind->building || !wg_places_in(generator, kind, around, &places))
            continue;
        for (size_t i = 0; i < places.count; i++) {
            const wg_place *place = &places.items[i];
            wg_site site = {.spec = wg_building_spec_of(kind->building, place->seed), .y = place->y};
            /* Roads come to the middle of its front. */
            site.spec.has_door_column = true;
            site.spec.door_column = site.spec.width / 2;
            site.walls = walls_of(&site.spec, (wg_xz){place->x, place->z},
                                  (wg_xz){place->direction_x, place->direction_z});
            add_named(generator, rect, site, sites);
        }
    }
}

static void add_lots(const wg_generator *generator, const wg_rect *rect, wg_rect around, wg_sites *sites)
{
    wg_lots lots;
    if (!wg_lots_in(generator, around, &lots))
        return;
    for (size_t i = 0; i < lots.count; i++) {
        const wg_lot *lot = &lots.items[i];
        wg_building_spec spec = {lot->style,   lot->seed, lot->width, lot->depth,
                                 lot->storeys, true,      lot->door};
        add_named(generator, rect, (wg_site){.spec = spec, .walls = lot->rect, .y = lot->y}, sites);
    }
}

wg_sites wg_sites_near(const wg_generator *generator, const wg_rect *rect)
{
    wg_caching visit = wg_caching_for_rect(rect);
    const wg_world *world = generator->world;
    wg_sites sites = {0};
    double margin = 0;
    for (const wg_style *style = world->buildings.items;
         style < world->buildings.items + world->buildings.count; style++) {
        margin = wg_max(margin, style->margin);
        wg_site site;
        for (site_walk walk = sites_under(style, rect); next_proposal(&walk, style, rect, &site);)
            if (wg_site_is_built(generator, visit, &site))
                add_site(generator->arena, &sites, &site);
    }
    if (world->places.count > 0 && world->buildings.count > 0) {
        add_places(generator, rect, wg_rect_grown(*rect, margin), &sites);
        add_lots(generator, rect, wg_rect_grown(*rect, margin), &sites);
    }
    return sites;
}

bool wg_site_at(const wg_generator *generator, const wg_style *style, double x, double z, wg_site *site)
{
    wg_sites sites = wg_sites_near(generator, &(wg_rect){x, z, x, z});
    double least = INFINITY;
    for (size_t i = 0; i < sites.count; i++) {
        double distance = wg_turned_rect_distance(&sites.items[i].walls, (wg_xz){x, z});
        if (sites.items[i].spec.style == style && distance < least) {
            least = distance;
            *site = sites.items[i];
        }
    }
    return least < INFINITY;
}

/* A settlement's houses stand close, with their gardens beside them. */
static double yard_width(const wg_site *site, double sample_size)
{
    const wg_style *style = site->spec.style;
    return wg_min(style->margin, wg_max(style->kit.module / (site->is_named ? 2 : 1), sample_size));
}

wg_rect wg_site_yard(const wg_site *site, double sample_size)
{
    return wg_site_bounds(site, yard_width(site, sample_size));
}

bool wg_site_yard_holds(const wg_site *site, double sample_size, double x, double z)
{
    wg_rect bounds = wg_site_yard(site, sample_size);
    if (!wg_rect_holds(&bounds, x, z))
        return false;
    wg_xz own = wg_turned_rect_from_world(&site->walls, (wg_xz){x, z});
    return wg_max(fabs(own.x) - site->walls.half_width, fabs(own.z) - site->walls.half_depth) <=
           yard_width(site, sample_size) + touch;
}

static double gap(double value, double least, double most)
{
    return wg_max(wg_max(least - value, value - most), 0);
}

/* The index of the first coordinate that is `least` or more, or else `count`. */
static size_t first_from(const double *coordinates, size_t count, double least)
{
    size_t first = 0;
    while (first < count) {
        size_t middle = (first + count) / 2;
        if (coordinates[middle] < least)
            first = middle + 1;
        else
            count = middle;
    }
    return first;
}

/* The columns and rows of a grid that lie in a building's margin, from `first` up to `end`. */
typedef struct grid_part {
    size_t first_column, end_column, first_row, end_row;
} grid_part;

static grid_part part_under(const wg_site *site, const wg_grid *grid)
{
    wg_rect rect = wg_rect_grown(with_margin(site), touch);
    return (grid_part){
        first_from(grid->xs, grid->columns, rect.min_x), first_from(grid->xs, grid->columns, rect.max_x),
        first_from(grid->zs, grid->rows, rect.min_z), first_from(grid->zs, grid->rows, rect.max_z)};
}

void wg_site_level(const wg_site *site, double sample_size, const wg_grid *grid, wg_ground *ground)
{
    if (site->is_named)
        return;
    /* Every triangle under the walls is level if the samples one step beyond them are. */
    wg_rect pad = wg_rect_grown(site->footprint, sample_size);
    double ease = site->spec.style->margin - sample_size;
    grid_part part = part_under(site, grid);
    for (size_t row = part.first_row; row < part.end_row; row++) {
        double dz = gap(grid->zs[row], pad.min_z, pad.max_z);
        for (size_t column = part.first_column; dz <= ease && column < part.end_column; column++) {
            double dx = gap(grid->xs[column], pad.min_x, pad.max_x);
            double distance2 = dx * dx + dz * dz;
            if (distance2 > 0 && distance2 >= ease * ease)
                continue;
            double t = distance2 > 0 ? sqrt(distance2) / ease : 0;
            float *height = &ground->heights[row * ground->columns + column];
            *height = (float)(site->y + (*height - site->y) * (t * t * (3 - 2 * t)));
        }
    }
}

/* Moves to the next column or row of sites that a coordinate lies in or touches, since a margin may end
 * exactly on a site's border. `number` starts at INT32_MIN. */
static bool next_line_of_sites(const double *coordinates, size_t count, double site_size, int32_t *number)
{
    size_t next = first_from(coordinates, count, (*number + 1.0) * site_size - touch);
    if (next == count)
        return false;
    int32_t first = wg_floor((coordinates[next] - touch) / site_size);
    *number = first > *number ? first : *number + 1;
    return true;
}

static bool has_a_point(const wg_site *site, const wg_grid *grid)
{
    grid_part part = part_under(site, grid);
    return part.first_column < part.end_column && part.first_row < part.end_row;
}

wg_sites wg_sites_on_grid(const wg_generator *generator, const wg_grid *grid)
{
    const wg_world *world = generator->world;
    wg_sites sites = {0};
    wg_caching visit = wg_caching_for_grid(grid);
    /* A coarse grid may touch a great many sites. */
    wg_arena scratch = {0};
    wg_generator own = wg_generator_over(generator, &scratch);
    for (const wg_style *style = world->buildings.items;
         style < world->buildings.items + world->buildings.count; style++) {
        for (int32_t z = INT32_MIN;
             style->chance > 0 && next_line_of_sites(grid->zs, grid->rows, style->site_size, &z);) {
            for (int32_t x = INT32_MIN; next_line_of_sites(grid->xs, grid->columns, style->site_size, &x);) {
                wg_site site;
                if (wg_site_propose(style, x, z, &site) && has_a_point(&site, grid) &&
                    wg_site_is_built(&own, visit, &site))
                    add_site(generator->arena, &sites, &site);
                generator->arena->failed |= scratch.failed;
                wg_arena_reset(&scratch);
            }
        }
    }
    wg_arena_free(&scratch);
    return sites;
}
