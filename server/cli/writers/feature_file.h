/* A file of features that `export` or `populate` writes, in the format that its name asks for. */
#ifndef WG_FEATURE_FILE_H
#define WG_FEATURE_FILE_H

#include "proto/base/command.h"
#include "proto/space/engine.h"
#include "server/cli/writers/scene_models.h"
#include "server/export/listing.h"
#include "server/stored/reading/workspace.h"

extern const wg_option wg_engine_option, wg_stand_ins_option;

typedef enum wg_feature_format { WG_AS_GLB, WG_AS_CSV, WG_AS_JSON, WG_NOT_FEATURES } wg_feature_format;

typedef struct wg_feature_file {
    const char *path;
    wg_feature_format format;
    wg_engine engine;
    const wg_world *world;
    wg_glb glb; /* the caller may add scenery to it */
    wg_scene_models models;
    bool stand_ins; /* a GLB has none of the artist's models and materials */
    wg_listing listing;
    uint64_t count;
} wg_feature_file;

/* Reads -o, --engine and --stand-ins. Nothing is opened yet. */
wg_feature_file wg_argument_feature_file(wg_arguments *arguments);

/* With `with_footings`, every feature must be added with a footing. An open file must be closed. */
void wg_feature_file_open(wg_feature_file *file, const wg_setup *setup, bool with_footings, wg_error *error);
void wg_feature_file_add(wg_feature_file *file, const wg_feature *feature, const wg_footing *footing);
wg_status wg_feature_file_close(wg_feature_file *file, wg_error *error);

#endif
