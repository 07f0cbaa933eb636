#include "server/world/definition/ground_settings.h"

#include "proto/base/hash.h"

#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* ".altitude" for "buildings.hut.altitude", and "" for "buildings.hut". NULL if it lies in another section.
 */
static const char *key_in(const char *path, const char *section)
{
    if (!starts_with(path, section) || path[strlen(section)] != '.')
        return NULL;
    const char *name = path + strlen(section) + 1;
    return name + strcspn(name, ".");
}

/* A style with no `altitude` stays above the sea, so the sea decides where the ground is levelled. */
static bool buildings_follow_the_sea(const wg_settings *settings)
{
    size_t styles = 0;
    size_t altitudes = 0;
    for (size_t i = 0; i < settings->count; i++) {
        const char *key = key_in(settings->items[i].path, "buildings");
        styles += key && *key == '\0';
        altitudes += key && strcmp(key, ".altitude") == 0;
    }
    return altitudes < styles;
}

/* Gullies and rivers end at the sea, and places and paths keep out of it. */
static bool land_follows_the_sea(const wg_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        if (starts_with(settings->items[i].path, "terrain.erosion") ||
            starts_with(settings->items[i].path, "terrain.rivers") ||
            key_in(settings->items[i].path, "places") || key_in(settings->items[i].path, "paths"))
            return true;
    return false;
}

static const char *key_in_structure(const char *path)
{
    return key_in(path, "buildings") ? key_in(path, "buildings") : key_in(path, "rooms");
}

static bool is_about_furnishing(const char *path)
{
    const char *key = key_in_structure(path);
    return key && (starts_with(key, ".room_types.") || strcmp(key, ".walkway") == 0 ||
                   strcmp(key, ".sill_height") == 0);
}

/* "[1].asset" for "rooms.cellar.pieces.wall[1].asset". NULL if it is not about one variant of a piece. */
static const char *variant_in(const char *path)
{
    const char *key = key_in_structure(path);
    return key && starts_with(key, ".pieces.") ? strchr(key, '[') : NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const wg_setting *)a)->path, ((const wg_setting *)b)->path);
}

uint64_t wg_ground_settings_sift(wg_settings *settings, wg_arena *arena)
{
    bool sea_is_ground = buildings_follow_the_sea(settings) || land_follows_the_sea(settings);
    uint64_t digest = 0;
    size_t kept = 0;
    for (size_t i = 0; i < settings->count; i++) {
        wg_setting setting = settings->items[i];
        const char *variant = variant_in(setting.path);
        if (!variant && !is_about_furnishing(setting.path) &&
            (sea_is_ground || strcmp(setting.path, "terrain.sea_level") != 0)) {
            settings->items[kept++] = setting;
            continue;
        }
        digest += wg_hash_text(wg_hash_text(0, setting.path), setting.value);
        const char *piece_class =
            variant && strcmp(variant, "[0].asset") == 0
                ? wg_arena_format(arena, "%.*s", (int)(variant - setting.path), setting.path)
                : NULL;
        if (piece_class)
            settings->items[kept++] = (wg_setting){piece_class, WG_PRESENT};
    }
    settings->count = kept;
    if (kept > 0)
        qsort(settings->items, kept, sizeof *settings->items, compare_paths);
    return digest;
}
