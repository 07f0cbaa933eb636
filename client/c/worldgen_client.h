/* libworldgen-client: streams a world from a worldgen daemon, and edits it.
 *
 * Metres, right-handed, Y up; quaternions are x, y, z, w. docs/protocol.md says what the fields mean.
 *
 * Threads. A client, and its calls, belong to one thread at a time. The library starts none. Callbacks run
 * inside wg_client_poll and the three functions that wait. A callback may start calls and change views, but
 * may not poll, wait or destroy the client.
 *
 * Memory. What a callback is handed lasts until it returns. What is passed in is copied before the function
 * returns.
 *
 * Growth. Later releases add values to enums, and fields at the ends of all structs but wg_bytes. So get each
 * struct that you fill from its _default function, which records its size; one without a size is refused.
 * Lists that the library fills are lists of pointers, and a struct that it fills is never passed back. */
#ifndef WORLDGEN_CLIENT_H
#define WORLDGEN_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "proto/base/status.h"
#include "proto/layers.h"
#include "proto/space/engine.h"

#if !defined(WG_BUILDING_CLIENT)
#define WG_API extern
#elif defined(_WIN32)
#define WG_API __declspec(dllexport)
#else
#define WG_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What the daemon sends ---- */

/* One msgpack value. */
typedef struct wg_bytes {
    const void *data;
    size_t size;
} wg_bytes;

typedef struct wg_client_feature {
    const char *id;
    const char *rule; /* NULL if it was added by its asset alone */
    const char *asset;
    const char *kind;
    double position[3];
    double rotation[4];
    double scale;
    wg_bytes state;         /* a map */
    wg_bytes private_state; /* a map, from find and get; elsewhere of size 0 */
    int64_t rev;
} wg_client_feature;

/* Untouched generated features of one asset. A row's id is `prefix` followed by its key in decimal. */
typedef struct wg_client_batch {
    const char *rule;
    const char *asset;
    const char *kind;
    const char *prefix;
    size_t count;
    const uint32_t *keys;
    const float *positions; /* three each; x and z count from the corner of the chunk or tile */
    const float *rotations; /* four each */
    const float *scales;
    int32_t cx, cz; /* the chunk that its rows belong to */
} wg_client_batch;

/* Samples in rows along x. A layer that was not asked for is NULL. */
typedef struct wg_client_ground {
    size_t columns, rows;
    const float *heights;
    const uint8_t *biome_ids;     /* four each, heaviest first; 255 in an unused slot */
    const uint8_t *biome_weights; /* four each, summing to 255 */
    const float *packed;          /* four each; only from a biome map that asks for it */
    const float *apron; /* 4 * columns: the heights of the rows before and after, then of the columns */

    /* These two belong to the terrain, and are NULL where no river or lake is near. A sample is wet where
     * `water` is above `heights`. A bank has the level of the water beside it, and all else -2,000,000. */
    const float *water;
    const int8_t *flow; /* two each: x and z, in 1/32 m/s */
} wg_client_ground;

typedef struct wg_client_chunk {
    int32_t cx, cz;
    double corner_x, corner_z;
    int64_t rev;
    unsigned layers; /* WG_LAYER_ bits */
    const wg_client_ground *ground;
    const wg_client_batch *const *batches;
    size_t batch_count;
    const wg_client_feature *const *features; /* added or edited */
    size_t feature_count;
    bool near_follows; /* it has come again, and the near batches that you hold stay until `on_near`,
                          apart from rows whose ids are in `features` */
} wg_client_chunk;

/* Distant land: a square of 2^level chunks a side, with as many samples as one chunk. Its features are the
 * `far` ones, with the ids that they have in chunks. Draw it only where you hold no chunk, and no tile of a
 * lower level. */
typedef struct wg_client_tile {
    int32_t level, tx, tz;
    double corner_x, corner_z, side;
    int64_t rev; /* not an edit's */
    const wg_client_ground *ground;
    const wg_client_batch *const *batches;
    size_t batch_count;
    const wg_client_feature *const *features; /* added or edited */
    size_t feature_count;
} wg_client_tile;

/* Rows of decoration that have moved with the ground. They are in the batches with this `prefix`. */
typedef struct wg_client_lifted_rows {
    const char *prefix;
    size_t count;
    const uint32_t *keys;
    const float *ys;
} wg_client_lifted_rows;

/* What a sculpt has done to a chunk: new heights for a block of its samples, which may be empty. Columns and
 * rows one beyond the chunk's own are those of its apron. */
typedef struct wg_client_ground_patch {
    int32_t first_column, first_row;
    size_t columns, rows;
    const float *heights;
    const wg_client_lifted_rows *const *lifted;
    size_t lifted_count;
} wg_client_ground_patch;

typedef struct wg_client_delta_chunk {
    int32_t cx, cz;
    const char *const *removes;
    size_t remove_count;
    const wg_client_feature *const *upserts;
    size_t upsert_count;
    const wg_client_ground_patch *ground; /* or NULL; always so without the option `ground_deltas` */
} wg_client_delta_chunk;

/* One edit. Apply the removes of all its chunks, then the upserts. An upsert replaces a batch row with its
 * id. */
typedef struct wg_client_delta {
    int64_t rev;
    const wg_client_delta_chunk *const *chunks;
    size_t chunk_count;
} wg_client_delta;

typedef struct wg_client_world {
    const char *epoch;
    const char *role;
    double chunk_size, cell_size, sample_size, keep_margin;
    bool has_terrain, has_sea;
    double sea_level;
    size_t biome_count;
    const char *const *biome_names;
    const uint32_t *biome_colors; /* 0xRRGGBB */
    wg_bytes rules;               /* a map from each rule's name to its kind and data */
    wg_bytes limits;
    bool has_area;
    double area[3]; /* x, z and radius, to which the token is bound */
    bool has_rivers;
    size_t field_count;
    const char *const *field_names;
    bool has_spawn;
    double spawn[3];    /* where players start */
    size_t place_count; /* 0 for the role viewer */
    const char *const *place_names;
} wg_client_world;

/* Such as "not_found". */
WG_API const char *wg_status_name(wg_status status);

/* ---- Engines ---- */

/* Convert a pose in place, from worldgen's space to the engine's and back. Either part may be NULL. For a
 * batch row, add the chunk's corner first. */
WG_API void wg_to_engine(wg_engine engine, double position[3], double rotation[4]);
WG_API void wg_from_engine(wg_engine engine, double position[3], double rotation[4]);

/* ---- The connection ---- */

typedef struct wg_client wg_client;

typedef enum wg_client_event { WG_FEATURE_APPEARED, WG_FEATURE_CHANGED, WG_FEATURE_LEFT } wg_client_event;

typedef enum wg_client_tier { WG_LIGHT_OFF, WG_LIGHT_LOW, WG_LIGHT_HIGH } wg_client_tier;

/* Those of worldgen_host.h. */
struct wg_host;
struct wg_pipe;

/* Any callback may be NULL. */
typedef struct wg_client_options {
    size_t size;
    /* HOST:PORT, or several with commas between them: daemons of one world, of which it uses any that works.
     * A name is looked up at each attempt to connect, which may block. */
    const char *address;
    const char *token;
    const char *name; /* the actor of its edits, where the daemon has no tokens */
    int timeout_ms;   /* of connecting, of each function that waits, and of silence from one of several */

    /* Encrypts the connection, and sends nothing until the daemon has shown a certificate for HOST. That must
     * lead back to one in `ca_file`, a PEM file that implies `tls`, or else to one that the system trusts. If
     * it does not, or the library was built without TLS, the client ends with WG_TLS. */
    bool tls;
    const char *ca_file;

    /* Asks for chunks at about a third of their size, which is worth its time beyond a local network. You see
     * the same chunks. A library built without compression does not ask. */
    bool compress;

    /* Connects again after a break, and resumes: only chunks that have changed meanwhile arrive again, and
     * calls that were under way are repeated safely. */
    bool reconnect;

    /* Keeps each chunk, up to date with its edits, for wg_client_chunk_at. `on_feature` and `on_light` imply
     * it. */
    bool mirror;

    void *user;
    void (*on_chunk)(void *user, const wg_client_chunk *chunk); /* replaces any copy that you hold */
    void (*on_drop)(void *user, int32_t cx, int32_t cz);
    void (*on_delta)(void *user, const wg_client_delta *delta);
    void (*on_ready)(void *user, int64_t viewer);      /* all that its latest view wants has arrived */
    void (*on_connection)(void *user, bool connected); /* after a break, wg_client_error says why */

    /* The daemon has reloaded its definition. Every chunk and tile has been dropped, `world` is the new one,
     * and the views stream again. */
    void (*on_reset)(void *user, const wg_client_world *world);

    /* All that chunks, drops and deltas mean for single features, batch rows included. An id appears once
     * before it changes or leaves, and a move between held chunks is a change. The mirror is in flux while
     * this runs. */
    void (*on_feature)(void *user, wg_client_event event, const wg_client_feature *feature);

    /* Each change of a light's tier for a viewer. Lights start off, and are reported off again before they
     * leave, after an unview, and at a break or a reset. */
    void (*on_light)(void *user, int64_t viewer, const char *id, wg_client_tier tier);

    /* Once a view has had a `near_radius`, chunks lack their near batches, which come and go by these two
     * alone. `near_part` has only batches, and replaces any that you hold for its chunk. They come after the
     * chunk and go before it. Deltas apply to them too, and may remove what you lack. */
    void (*on_near)(void *user, const wg_client_chunk *near_part);
    void (*on_drop_near)(void *user, int32_t cx, int32_t cz);

    /* Tiles, for a view with a `far_radius` or a `horizon`. One replaces any copy that you hold, and comes
     * again a few seconds after an edit. `on_feature` does not tell of their features. */
    void (*on_tile)(void *user, const wg_client_tile *tile);
    void (*on_drop_tile)(void *user, int32_t level, int32_t tx, int32_t tz);

    /* A world in this process, in place of `address` and TLS. Set all five with WG_CLIENT_USE_HOST. Destroy
     * the client before closing the host. */
    struct wg_host *host;
    struct wg_pipe *(*host_connect)(struct wg_host *host);
    int64_t (*pipe_write)(struct wg_pipe *pipe, const void *bytes, size_t size);
    int64_t (*pipe_read)(struct wg_pipe *pipe, void *bytes, size_t size, int timeout_ms);
    void (*pipe_close)(struct wg_pipe *pipe);

    /* A sculpt then comes as the `ground` of a delta's chunks, which `on_delta` must apply unless you draw
     * from the mirror. Otherwise each chunk that it changes comes again, which takes far more bytes. */
    bool ground_deltas;
} wg_client_options;

/* It is a macro so that only a program that uses it needs worldgen_host.h and libworldgen. */
#define WG_CLIENT_USE_HOST(options, opened_host)     \
    do {                                             \
        wg_client_options *wg_options_ = (options);  \
        wg_options_->host = (opened_host);           \
        wg_options_->host_connect = wg_host_connect; \
        wg_options_->pipe_write = wg_pipe_write;     \
        wg_options_->pipe_read = wg_pipe_read;       \
        wg_options_->pipe_close = wg_pipe_close;     \
    } while (0)

static inline wg_client_options wg_client_options_default(void)
{
    wg_client_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.address = "127.0.0.1:7460";
    options.timeout_ms = 10000;
    return options;
}

/* NULL if memory runs out. The first poll starts to connect; views and calls may be made before that. */
WG_API wg_client *wg_client_create(const wg_client_options *options);

/* Calls that are still under way fail, and must still be freed. */
WG_API void wg_client_destroy(wg_client *client);

/* Sends what is queued and handles what has arrived, a megabyte at most. It waits up to `timeout_ms` for
 * something to happen: with 0 it suits a frame loop. It returns, once, the failure of a view that the daemon
 * has refused; and, every time, the failure that has ended the client. A break that `reconnect` will mend is
 * no failure. */
WG_API wg_status wg_client_poll(wg_client *client, int timeout_ms);

/* Polls until the daemon has answered `hello`, or one attempt at each address has failed. */
WG_API wg_status wg_client_connect(wg_client *client);

/* The last failure in words. Never NULL. */
WG_API const char *wg_client_error(const wg_client *client);

/* NULL until it has connected. It lasts until the next connection, reset or renewal. */
WG_API const wg_client_world *wg_client_get_world(const wg_client *client);

typedef struct wg_client_light {
    uint32_t color; /* 0xRRGGBB */
    double intensity;
    double range;     /* while high, with shadows */
    double low_range; /* while low, without */
    double flicker;   /* 0 to 1: how much of its intensity wavers */
} wg_client_light;

/* The settings of a feature of kind "light"; NULL if its rule gives none. They last as long as the world
 * does. */
WG_API const wg_client_light *wg_client_light_of(const wg_client *client, const char *rule,
                                                 const char *asset);

/* For an event loop of your own: poll when this is readable, and several times a second anyway. It is -1
 * during a break, and may differ after one. With a host it is always -1. */
WG_API intptr_t wg_client_socket(const wg_client *client);

/* ---- Views ---- */

typedef struct wg_client_view {
    size_t size;
    int64_t viewer;
    double position[3];
    double radius;
    unsigned layers;
    int shadow_budget;  /* the most lights that may be high; negative for no limit */
    double near_radius; /* within which near batches, such as grass, are sent; 0 for as far as `radius` */
    double far_radius;  /* within which tiles bring far features, such as trees; 0 for none beyond `radius` */
    double horizon;     /* within which tiles bring the ground; likewise */
} wg_client_view;

static inline wg_client_view wg_client_view_default(void)
{
    wg_client_view view;
    memset(&view, 0, sizeof view);
    view.size = sizeof view;
    view.radius = 128;
    view.layers = WG_ALL_LAYERS;
    view.shadow_budget = -1;
    return view;
}

/* Neither waits. If the daemon refuses a view, a later poll says so, and the one before it stays in force. */
WG_API wg_status wg_client_set_view(wg_client *client, const wg_client_view *view);
WG_API wg_status wg_client_unview(wg_client *client, int64_t viewer);

/* Polls until all of the viewer's latest view has arrived. */
WG_API wg_status wg_client_wait_ready(wg_client *client, int64_t viewer);

/* From the mirror; NULL if the chunk is not held. It lasts until the next poll. */
WG_API const wg_client_chunk *wg_client_chunk_at(const wg_client *client, int32_t cx, int32_t cz);

/* Likewise its near batches, as `on_near` gets them; NULL if those are not held apart. */
WG_API const wg_client_chunk *wg_client_near_at(const wg_client *client, int32_t cx, int32_t cz);

/* Likewise a tile; and the one of the lowest level that contains a chunk's square, which is the one to draw
 * there unless the chunk is held. */
WG_API const wg_client_tile *wg_client_tile_at(const wg_client *client, int32_t level, int32_t tx,
                                               int32_t tz);
WG_API const wg_client_tile *wg_client_tile_over(const wg_client *client, int32_t cx, int32_t cz);

/* Sets `level` to that of the river, lake or sea above the ground at a point, from the mirror's chunk or else
 * its finest tile. False if the point is dry, or its terrain is not held. */
WG_API bool wg_client_water_at(const wg_client *client, double x, double z, double *level);

/* ---- Calls ----
 *
 * Each function that starts a call returns at once, with a handle to free. A frame loop checks wg_call_done
 * after each poll; other code calls wg_call_wait. If memory runs out the handle is NULL, which the wg_call
 * functions take for a call that has failed. */

typedef struct wg_call wg_call;

typedef struct wg_client_sample {
    double height; /* this and the normal are 0 without terrain */
    double normal[3];
    size_t biome_count;
    const char *biomes[4]; /* heaviest first */
    double weights[4];
    bool wet;     /* a river, lake or sea lies above the ground */
    double water; /* its level, or 0 */
} wg_client_sample;

/* One stretch of a river, road, street or path. A river's runs downstream at the water's level. An id always
 * has the same points. */
typedef struct wg_client_path {
    const char *id;
    const char *name; /* NULL for a river */
    const char *kind; /* "river", "road", "street" or "path" */
    size_t count;
    const double *points; /* three each */
    const double *widths;
    const char *next; /* the id of the stretch that follows, or NULL */
    const char *end;  /* what a river runs into: "river", "lake" or "sea"; otherwise NULL */
    size_t bridge_count;
    const size_t *bridges; /* two each: the indices of its first and last point */
    bool is_tube;
} wg_client_path;

/* A place, a building or a point in a biome. */
typedef struct wg_client_located {
    const char *name;
    double position[3];
    double distance;
    double radius;       /* of a circle that holds it; 0 for a biome */
    double direction[2]; /* x and z: the way that its front faces; 0 for a biome */
    const char *id;      /* of one of a building's pieces; otherwise NULL */
} wg_client_located;

/* Someone else's edit, which a revert has left alone along with all that lies under it. */
typedef struct wg_client_conflict {
    const char *id;
    const char *actor;
    const char *op;
    int64_t rev;
} wg_client_conflict;

typedef struct wg_client_hit {
    double distance;
    double position[3];
    double normal[3];
    const char *surface; /* "floor", "wall" or "ceiling" */
    const char *target;  /* "terrain", or the name of a building, rooms or a mesh */
    const char *kind;    /* the piece's class; NULL on terrain and meshes */
} wg_client_hit;

/* Each call fills the fields that its comment names. */
typedef struct wg_result {
    wg_bytes raw;
    const wg_client_chunk *chunk;
    const wg_client_ground *ground;
    const wg_client_sample *const *samples;
    size_t sample_count;
    const wg_client_feature *const *features;
    size_t feature_count;
    int64_t rev;
    const char *const *ids;
    size_t id_count;
    const wg_client_conflict *const *conflicts;
    size_t conflict_count;
    bool more;
    const wg_client_hit *hit;
    const wg_client_path *const *paths;
    size_t path_count;
    const float *values;
    const wg_client_located *const *found;
    size_t found_count;
    double searched;
} wg_result;

WG_API bool wg_call_done(const wg_call *call);

/* Polls until the call is done, and returns how it went. After WG_TIMEOUT it is still under way. */
WG_API wg_status wg_call_wait(wg_call *call);

/* NULL unless it is done and has succeeded. It lasts until the call is freed. */
WG_API const wg_result *wg_call_result(const wg_call *call);

/* Why it has failed. Never NULL. */
WG_API const char *wg_call_error(const wg_call *call);

/* A call that is freed before it is done is still made. */
WG_API void wg_call_free(wg_call *call);

/* Any method: `raw`. `params` is a map, or of size 0. This call is not repeated after a break: it fails. */
WG_API wg_call *wg_client_call(wg_client *client, const char *method, wg_bytes params);

/* Replaces the token, on this connection and for all later ones. It has no result, but the world has the new
 * role and area. If the daemon refuses it, the old token stays. During a break it is done once the client has
 * connected with it. */
WG_API wg_call *wg_client_renew(wg_client *client, const char *token);

/* `chunk`. */
WG_API wg_call *wg_client_get_chunk(wg_client *client, int32_t cx, int32_t cz, unsigned layers);

/* `ground`: points `step` apart from (x, z). */
WG_API wg_call *wg_client_biome_map(wg_client *client, double x, double z, size_t columns, size_t rows,
                                    double step, bool packed);

/* `values`: those of one of the world's fields on such a grid, in rows along x. */
WG_API wg_call *wg_client_field(wg_client *client, const char *name, double x, double z, size_t columns,
                                size_t rows, double step);

/* `paths`: the stretches that come within `radius` of (x, z). `kind` is NULL for all kinds. */
WG_API wg_call *wg_client_paths(wg_client *client, double x, double z, double radius, const char *kind);

/* `samples`. `points` holds an x and a z for each. */
WG_API wg_call *wg_client_sample_points(wg_client *client, const double *points, size_t count);

/* `hit`, which is NULL if there is none. */
WG_API wg_call *wg_client_raycast(wg_client *client, const double origin[3], const double direction[3],
                                  double max_distance);

/* `features`, which are the pieces, and `raw`. Give `style` and perhaps `seed`, or else the `id` of a placed
 * piece. */
WG_API wg_call *wg_client_building(wg_client *client, const char *style, const char *seed, const char *id);

/* `features`: those of them that exist. */
WG_API wg_call *wg_client_get(wg_client *client, const char *const *ids, size_t count);

typedef struct wg_client_search {
    size_t size;
    double position[3];
    double radius;
    const char *rule, *asset, *kind; /* NULL for any */
    size_t limit;                    /* 0 for the daemon's */
} wg_client_search;

static inline wg_client_search wg_client_search_default(void)
{
    wg_client_search search;
    memset(&search, 0, sizeof search);
    search.size = sizeof search;
    return search;
}

/* `features`, nearest first, and `more`. */
WG_API wg_call *wg_client_find(wg_client *client, const wg_client_search *search);

typedef struct wg_client_locate_query {
    size_t size;
    const char *place, *structure, *biome; /* name one, and leave the others NULL */
    double from[2];                        /* x and z */
    double max_distance;                   /* metres; 0 for 20,000 */
    size_t count;                          /* how many to find; 1 by default */
} wg_client_locate_query;

static inline wg_client_locate_query wg_client_locate_query_default(void)
{
    wg_client_locate_query query;
    memset(&query, 0, sizeof query);
    query.size = sizeof query;
    query.count = 1;
    return query;
}

/* `found`, nearest first, and `searched`: how many metres out it has looked. */
WG_API wg_call *wg_client_locate(wg_client *client, const wg_client_locate_query *query);

typedef enum wg_client_op_type {
    WG_ADD,
    WG_UPDATE,
    WG_REMOVE,
    WG_RESTORE,
    WG_SCULPT,
    WG_CLEAR
} wg_client_op_type;

/* What is NULL, of size 0 or negative is left out. */
typedef struct wg_client_op {
    size_t size;
    wg_client_op_type type;
    const char *id;
    const char *rule, *asset;
    const double *position; /* three */
    const double *rotation; /* four */
    double scale;
    wg_bytes state, private_state;
    int64_t if_rev;
    double restore_after_s;

    /* The area of a sculpt or a clear: `center` and `radius`, or `box`. */
    const double *center; /* x and z */
    double radius;
    const double *box; /* the least x and z, and then the greatest */

    const char
        *mode; /* "raise" by `amount`, which may be negative; "flatten" to `height`; "smooth"; "reset" */
    double amount, height;
    double falloff;
    const char *props; /* "follow", "remove" or "stay" */
} wg_client_op;

static inline wg_client_op wg_client_op_default(wg_client_op_type type, const char *id)
{
    wg_client_op op;
    memset(&op, 0, sizeof op);
    op.size = sizeof op;
    op.type = type;
    op.id = id;
    op.scale = op.restore_after_s = op.radius = op.falloff = -1;
    op.if_rev = -1;
    return op;
}

/* `rev` and `ids`, once the edit is on disk. `actor` and `key` may be NULL. With `reconnect`, an edit without
 * a key is given one, so that repeating it changes nothing twice. */
WG_API wg_call *wg_client_edit(wg_client *client, const wg_client_op *ops, size_t count, const char *actor,
                               const char *key);

/* `rev`, `ids`, `conflicts` and `more`. It is not repeated after a break: it fails. */
WG_API wg_call *wg_client_revert(wg_client *client, const char *actor, int64_t since_rev, bool dry_run);

#ifdef __cplusplus
}
#endif

#endif
