/* A feature with all its fields, as edits and the protocol's feature maps describe it, and the ids that
 * name features. */
#ifndef WG_FEATURE_H
#define WG_FEATURE_H

#include "proto/base/arena.h"
#include "proto/base/buffer.h"
#include "proto/base/text.h"
#include "proto/space/coords.h"

#define WG_KIND_LIST(X)              \
    X(WG_PROP, "prop")               \
    X(WG_LIGHT, "light")             \
    X(WG_WALL, "wall")               \
    X(WG_WINDOW, "window")           \
    X(WG_DOOR, "door")               \
    X(WG_FLOOR, "floor")             \
    X(WG_CEILING, "ceiling")         \
    X(WG_ROOF, "roof")               \
    X(WG_CORNER, "corner")           \
    X(WG_PARAPET, "parapet")         \
    X(WG_STAIRS, "stairs")           \
    X(WG_INNER_WALL, "inner_wall")   \
    X(WG_INNER_DOOR, "inner_door")   \
    X(WG_ROOF_SLOPE, "roof_slope")   \
    X(WG_ROOF_HIP, "roof_hip")       \
    X(WG_ROOF_VALLEY, "roof_valley") \
    X(WG_GABLE, "gable")             \
    X(WG_GABLE_LEFT, "gable_left")   \
    X(WG_GABLE_RIGHT, "gable_right") \
    X(WG_EAVE, "eave")               \
    X(WG_EAVE_CORNER, "eave_corner") \
    X(WG_RIDGE, "ridge")             \
    X(WG_PILLAR, "pillar")           \
    X(WG_DECK, "deck")               \
    X(WG_PIER, "pier")               \
    X(WG_RAIL, "rail")

#define WG_KIND_ENUM(kind, name) kind,
typedef enum wg_kind { WG_KIND_LIST(WG_KIND_ENUM) WG_KIND_COUNT } wg_kind;

/* Whether it is a class of piece, of a building or a bridge. */
static inline bool wg_is_piece(wg_kind kind)
{
    return kind >= WG_WALL;
}

/* Whether it is part of a roof, flat or pitched. */
static inline bool wg_is_roof(wg_kind kind)
{
    return kind == WG_ROOF || (kind >= WG_ROOF_SLOPE && kind <= WG_RIDGE);
}

/* By kind, and ending with NULL. */
extern const char *const wg_kind_names[];

/* It owns none of its text. */
typedef struct wg_feature {
    const char *id;
    const char *rule; /* NULL for one that was added by its asset alone */
    const char *asset;
    wg_kind kind;
    double position[3];
    double rotation[4];
    double scale;
    const char *state;         /* a JSON object, or NULL for an empty one */
    const char *private_state; /* likewise; only editors see it */
    int64_t rev;
} wg_feature;

typedef enum wg_audience { WG_FOR_VIEWERS, WG_FOR_EDITORS } wg_audience;

void wg_pack_feature(wg_buffer *out, const wg_feature *feature, wg_audience audience);

/* A new reference to its feature map, or NULL. */
struct json_t *wg_feature_json(const wg_feature *feature, wg_audience audience);

/* The editors' feature map as JSON text in `arena`, and back. NULL or false if memory runs out. */
char *wg_feature_to_json(const wg_feature *feature, wg_arena *arena);
bool wg_feature_from_json(const char *text, wg_arena *arena, wg_feature *feature);

static inline bool wg_feature_has_state(const wg_feature *feature)
{
    return feature->state || feature->private_state;
}

/* Points `feature` at copies of its text. False if memory runs out. */
bool wg_feature_keep(wg_feature *feature, wg_arena *arena);

/* A generated feature's id is "SOURCE:CX:CZ:KEY". The source is the rule's name, and "@TARGET" unless that is
 * the terrain; the chunk is the one that generated it, and the key names a slot there. An added feature's id
 * is "added:REV:OP", one part shorter. */
enum { WG_SOURCE_MAX = 3 * WG_NAME_MAX + 11, WG_ID_SIZE = WG_SOURCE_MAX + 36 };

typedef struct wg_slot_id {
    char source[WG_SOURCE_MAX + 1];
    wg_chunk_coord home;
    uint32_t key;
} wg_slot_id;

/* Each returns `text`. */
const char *wg_id_prefix(const char *source, wg_chunk_coord home, char text[WG_ID_SIZE]);
const char *wg_id_format(const char *source, wg_chunk_coord home, uint32_t key, char text[WG_ID_SIZE]);

/* False unless `id` is exactly what wg_id_format writes for some slot. */
bool wg_id_parse(const char *id, wg_slot_id *slot);

#endif
