#include "server/stored/origin/world_origin.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "server/gen/base/simd.h"
#include "server/gen/places/founding.h"
#include "server/world/load.h"

#include <string.h>

const char *wg_world_file_at(const char *path, wg_arena *arena)
{
    wg_file_info file;
    if (!wg_file_stat(path, &file) || !file.is_folder)
        return path;
    return wg_arena_format(arena, "%s%sworld.yaml", path, wg_path_name(path)[0] ? "/" : "");
}

const char *wg_database_beside(const char *file, wg_arena *arena)
{
    return wg_arena_format(arena, "%.*sworld.db", file ? wg_folder_size(file) : 0, file ? file : "");
}

wg_status wg_seed_check(const char *seed, wg_error *error)
{
    size_t size = strlen(seed);
    if (size == 0 || size > WG_SEED_MAX_BYTES || !wg_utf8_valid(seed, size))
        wg_fail(error, WG_INVALID, "a seed is UTF-8 text of 1 to %d bytes", WG_SEED_MAX_BYTES);
    return error->status;
}

static bool fetch_import(void *registry, wg_input_kind kind, const char *file, wg_buffer *bytes)
{
    wg_error error = {0};
    (kind == WG_INPUT_TRIANGLES ? wg_registry_get_mesh : wg_registry_get_file)(registry, file, bytes, &error);
    bytes->failed |= error.status == WG_NO_MEMORY;
    return error.status == WG_OK;
}

wg_world *wg_with_places(wg_world *world, const char *file, const wg_kernels *kernels, wg_problems *problems)
{
    const wg_place_kind *kind;
    wg_error error = {0};
    if (!world || wg_found_places(world, kernels ? kernels : wg_kernels_at(0), &kind, &error) == WG_OK)
        return world;
    if (error.status == WG_NO_MEMORY)
        wg_problem_add_out_of_memory(problems, file);
    else
        wg_problem_add(problems, (wg_file_position){file, kind->line, kind->column}, "places.%s: %s",
                       kind->name, error.message);
    wg_problems_set_files(problems, world->files.items, world->files.count);
    wg_world_free(world);
    return NULL;
}

wg_world *wg_setup_load_world(const wg_world_origin *origin, const wg_setup *setup, wg_problems *problems)
{
    wg_load_options options = {.hold_models = origin->hold_models, .seed = origin->seed};
    wg_registry *registry = NULL;
    wg_arena arena = {0};
    /* A database that cannot be read is reported by whatever opens it next, which also checks the seed. */
    wg_error error = {0};
    if (setup->database && wg_registry_open(setup->database, WG_READ, &registry, &error) == WG_OK) {
        options.imports = (wg_file_source){fetch_import, registry};
        if (!options.seed)
            wg_registry_get_own_seed(registry, &arena, &options.seed, &error);
    }
    wg_world *world = NULL;
    if (error.status == WG_NO_MEMORY)
        wg_problem_add_out_of_memory(problems, origin->file);
    else if (origin->bundle)
        world = wg_world_parse(origin->file, origin->bundle, origin->bundle_size, &setup->limits, &options,
                               problems);
    else
        world = wg_world_load(origin->file, &setup->limits, &options, problems);
    wg_registry_close(registry);
    wg_arena_free(&arena);
    return wg_with_places(world, origin->file, setup->kernels, problems);
}
