/* What is left of a scene's file after import as a prefab: its named objects and where they stand, in metres
 * with Y up. The importer writes this text, and bundles and the database keep it.
 *
 *     "WGO1\n" | "HASH NAME\n" for each file read | "DEPTH KIND AXES ORIGIN NAME\n" for each object
 *
 * The files are listed as in triangles.h. An object comes before its children. Its kind is 'm' if it has a
 * mesh and otherwise 'e', and twelve numbers give its axes and its origin in the scene. */
#ifndef WG_OBJECTS_H
#define WG_OBJECTS_H

#include "proto/base/buffer.h"
#include "proto/space/geometry.h"

#define WG_OBJECTS_MAGIC "WGO1\n"

enum { WG_MAX_OBJECTS = 100000 };

typedef struct wg_object {
    size_t depth;
    bool has_mesh;
    wg_vec3 axes[3], origin;
    const char *name; /* with no NUL after it */
    int name_size;
} wg_object;

/* Starts zeroed. The pointers lead into `bytes`. */
typedef struct wg_objects {
    wg_buffer bytes;
    const char *sources; /* for wg_source_next */
    const char *first;   /* for wg_object_next */
} wg_objects;

/* Checks `objects->bytes`, whatever they hold, and fills in the rest. */
wg_status wg_objects_parse(wg_objects *objects, wg_error *error);

/* Reads the line at `*cursor`, and moves on. False at the end. */
bool wg_object_next(const char **cursor, wg_object *object);

void wg_object_print(wg_buffer *out, const wg_object *object);

/* Fails for an object that is mirrored, stretched or flat. The message follows the object's name. */
wg_status wg_object_pose(const wg_object *object, wg_quat *rotation, double *scale, wg_error *error);

#endif
