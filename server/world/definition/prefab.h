/* The definition of prefabs: rigid arrangements of assets. */
#ifndef WG_PREFAB_H
#define WG_PREFAB_H

#include "proto/space/geometry.h"
#include "server/world/definition/lists.h"

enum { WG_MAX_PREFAB_MEMBERS = 10000 };

/* A feature's key has room to number only so many members. So those of a prefab come in series, each of one
 * asset, and the series goes into the source of the id: "RULE~SERIES@TARGET". */
enum { WG_SERIES_SIZE = 64, WG_SERIES_BITS = 24, WG_SERIES_MARK = '~', WG_SERIES_TEXT_MAX = 9 };

typedef struct wg_prefab_member {
    const char *asset;
    const struct wg_light *light; /* or NULL */
    const char *data;             /* a JSON object, or NULL */
    wg_vec3 position;
    wg_quat rotation;
    double scale;
    uint32_t series; /* never 0, and under 2^WG_SERIES_BITS */
    uint32_t number; /* within its series */
} wg_prefab_member;

typedef struct wg_asset_light {
    const char *name; /* the asset's */
    const struct wg_light *light;
} wg_asset_light;

typedef struct wg_prefab {
    const char *name;
    WG_LIST(wg_prefab_member) members; /* by asset, with each series together */
    double reach;                      /* how far a member lies from the origin, at most */

    /* As the world file gives them. The members already take them into account. */
    const char *file;
    wg_vec3 origin;
    WG_NAMED(wg_asset_light) lights;
} wg_prefab;

#endif
