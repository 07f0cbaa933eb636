#include "server/cli/writers/feature_file.h"

#include "proto/base/file.h"
#include "proto/space/engine_poses.h"
#include "server/cli/shared/options.h"
#include "server/cli/writers/appearance.h"

const wg_option wg_engine_option = {
    "--engine", "NAME", .help = "unity, unreal or godot: fits a list's poses, or a terrain, to it"};
const wg_option wg_stand_ins_option = {
    "--stand-ins", .help = "in a .glb, stand-ins and bare meshes in place of your models and materials"};

wg_feature_file wg_argument_feature_file(wg_arguments *arguments)
{
    static const char *const extensions[] = {".glb", ".csv", ".json"};
    wg_feature_file file = {.path = wg_argument_output(arguments),
                            .engine = WG_GODOT,
                            .stand_ins = wg_argument(arguments, &wg_stand_ins_option)};
    while (file.format < WG_NOT_FEATURES && !wg_has_extension(file.path, extensions[file.format]))
        file.format++;
    const char *name = wg_argument(arguments, &wg_engine_option);
    if (!name)
        return file;
    int engine = wg_text_index(wg_engine_names, name);
    if (engine < 0)
        wg_fail(&arguments->error, WG_INVALID, "--engine takes unity, unreal or godot, not \"%s\"", name);
    else if (file.format == WG_AS_GLB)
        fprintf(stderr,
                "worldgen: note: a GLB is always in glTF's space, and the engine converts it on import\n");
    else
        file.engine = (wg_engine)engine;
    return file;
}

void wg_feature_file_open(wg_feature_file *file, const wg_setup *setup, bool with_footings, wg_error *error)
{
    file->world = setup->world;
    file->models = (wg_scene_models){.glb = &file->glb, .world = setup->world, .limits = &setup->limits};
    if (file->format != WG_AS_GLB)
        file->listing =
            wg_listing_open_features(file->path, file->format == WG_AS_JSON, with_footings, error);
}

static void add_to_scene(wg_feature_file *file, const wg_feature *feature)
{
    /* One chunk's placements of a model with many nodes could fill the memory. Closing reports it. */
    if (wg_glb_check_size(&file->glb, &(wg_error){0}) != WG_OK)
        return;
    const wg_glb_model *model =
        file->stand_ins ? NULL : wg_scene_model_of_asset(&file->models, feature->asset);
    if (model) {
        wg_glb_object object = wg_glb_object_of(feature);
        wg_glb_place_model(&file->glb, model, &object);
    } else {
        wg_stand_in_spec stand_in = wg_stand_in_for(file->world, feature);
        wg_glb_add_feature(&file->glb, feature, &stand_in);
    }
}

void wg_feature_file_add(wg_feature_file *file, const wg_feature *feature, const wg_footing *footing)
{
    file->count++;
    if (file->format == WG_AS_GLB) {
        add_to_scene(file, feature);
        return;
    }
    wg_feature converted = *feature;
    wg_footing beneath = footing ? *footing : (wg_footing){0};
    wg_convert_pose(file->engine, true, converted.position, converted.rotation);
    wg_convert_direction(file->engine, beneath.normal);
    wg_listing_add(&file->listing, &converted, footing ? &beneath : NULL);
}

wg_status wg_feature_file_close(wg_feature_file *file, wg_error *error)
{
    return file->format == WG_AS_GLB ? wg_glb_finish(&file->glb, file->path, error)
                                     : wg_listing_close(&file->listing);
}
