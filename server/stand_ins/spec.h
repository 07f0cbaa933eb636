/* All that a stand-in depends on. */
#ifndef WG_STAND_IN_SPEC_H
#define WG_STAND_IN_SPEC_H

#include "proto/feature.h"
#include "proto/space/geometry.h"

typedef enum wg_mounting { WG_STANDS, WG_HANGS, WG_MOUNTED_ON_WALL } wg_mounting;

/* The dimensions of a piece's kit, in metres. */
typedef struct wg_piece_size {
    double module, height, wall_thickness, floor_thickness;
    double rise; /* of a pitched roof, over half a module */
    double pillar_width;
    double road_width; /* of a bridge, whose `height` is that of a piece of pier */
} wg_piece_size;

/* The room that a world gives a solid asset, about its pivot. All 0 for any other asset. */
typedef struct wg_bulk {
    wg_vec3 min, max;
    bool round; /* it is the upright cylinder inside that box */
} wg_bulk;

static inline bool wg_bulk_is_given(const wg_bulk *bulk)
{
    return bulk->max.y > bulk->min.y;
}

typedef struct wg_stand_in_spec {
    const char *asset;
    wg_kind kind;
    wg_mounting mounting; /* of a prop or a light */
    uint32_t color;       /* of a light: 0xRRGGBB */
    wg_piece_size size;   /* of a piece */
    bool indoors;         /* a piece of endless rooms, whose walls have no outside */
    const char *covering; /* the asset of a piece's roof, whose verges are part of the gables; or NULL */
    bool eaves;           /* whether that has any */
    wg_bulk bulk;         /* of a prop or a light */
} wg_stand_in_spec;

/* For a feature without a rule. */
static inline wg_stand_in_spec wg_stand_in_spec_default(const char *asset, wg_kind kind)
{
    return (wg_stand_in_spec){
        .asset = asset,
        .kind = kind,
        .color = 0xffffff,
        .size = {.module = 2, .height = 3, .rise = 0.7, .pillar_width = 0.5, .road_width = 4}};
}

#endif
