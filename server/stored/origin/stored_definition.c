#include "server/stored/origin/stored_definition.h"

#include "proto/base/text.h"
#include "proto/encoding/json.h"
#include "server/world/definition/ground_settings.h"
#include "storage/earthworks.h"
#include "storage/journal.h"
#include "storage/location.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CHANGES_NAMED = 5, LONGEST_SHOWN = 32 };

static bool lies_under(const char *path, const char *parent)
{
    size_t size = parent ? strlen(parent) : 0;
    return parent && strncmp(path, parent, size) == 0 && path[size] == '.';
}

/* Numbers are stored with spaces between them, and a curve's keys with commas. */
static void print_value(wg_buffer *lines, const char *value)
{
    if (!value || !strchr(value, ' ') || value[strspn(value, "0123456789+-.e, ")] != '\0') {
        wg_buffer_print(lines, "%s", value ? value : "left out");
        return;
    }
    bool nested = strchr(value, ',') != NULL;
    wg_buffer_print(lines, nested ? "[[" : "[");
    for (const char *c = value; *c; c += *c == ',' && c[1] ? 2 : 1)
        wg_buffer_print(lines, *c == ',' ? "], [" : *c == ' ' ? ", " : "%c", *c);
    wg_buffer_print(lines, nested ? "]]" : "]");
}

/* A file's contents are stored as a digest, under a name that is no key. */
static bool is_worth_showing(const char *path, const char *value)
{
    const char *name = strrchr(path, '.');
    return !value || (strlen(value) <= LONGEST_SHOWN &&
                      wg_text_index((const char *[]){".pixels", ".triangles", NULL}, name ? name : "") < 0);
}

static void describe(wg_buffer *lines, const char *path, const char *before, const char *after)
{
    if (!before && strcmp(after, WG_PRESENT) == 0) {
        wg_buffer_print(lines, "  %s is new\n", path);
    } else if (!after && strcmp(before, WG_PRESENT) == 0) {
        wg_buffer_print(lines, "  %s is gone\n", path);
    } else if (!is_worth_showing(path, before) || !is_worth_showing(path, after)) {
        wg_buffer_print(lines, "  %s changed\n", path);
    } else {
        wg_buffer_print(lines, "  %s was ", path);
        print_value(lines, before);
        wg_buffer_print(lines, ", and is now ");
        print_value(lines, after);
        wg_buffer_print(lines, "\n");
    }
}

/* Returns the digest of the settings that are left out. */
static uint64_t read_sifted(wg_registry *registry, wg_arena *arena, wg_definition *stored, wg_error *error)
{
    if (wg_registry_get_definition(registry, arena, stored, error) != WG_OK)
        return 0;
    uint64_t digest = wg_ground_settings_sift(&stored->ground, arena);
    if (arena->failed)
        wg_fail_memory(error);
    return digest;
}

wg_status wg_stored_definition_read(wg_registry *registry, wg_arena *arena, wg_definition *stored,
                                    wg_error *error)
{
    read_sifted(registry, arena, stored, error);
    return error->status;
}

uint64_t wg_stored_definition_missing_digest(wg_workspace *workspace, wg_error *error)
{
    wg_definition stored;
    wg_arena_reset(&workspace->arena);
    return read_sifted(workspace->registry, &workspace->arena, &stored, error);
}

size_t wg_stored_definition_compare(const wg_world *world, const wg_definition *stored, size_t most,
                                    wg_buffer *lines)
{
    size_t changes = 0;
    const char *whole_item = NULL; /* one that is new or gone: its keys need no lines of their own */
    const wg_settings *before = &stored->ground;
    const wg_settings *after = &world->ground;
    for (size_t b = 0, a = 0; b < before->count || a < after->count;) {
        int order = b == before->count  ? 1
                    : a == after->count ? -1
                                        : strcmp(before->items[b].path, after->items[a].path);
        const char *path = order <= 0 ? before->items[b].path : after->items[a].path;
        const char *old_value = order <= 0 ? before->items[b++].value : NULL;
        const char *new_value = order >= 0 ? after->items[a++].value : NULL;
        if ((order == 0 && strcmp(old_value, new_value) == 0) || lies_under(path, whole_item))
            continue;
        if (order != 0 && strcmp(order < 0 ? old_value : new_value, WG_PRESENT) == 0)
            whole_item = path;
        if (changes++ < most)
            describe(lines, path, old_value, new_value);
    }
    if (changes > most)
        wg_buffer_print(lines, "  and %zu more\n", changes - most);
    return changes;
}

/* Offsets are kept by chunk and sample, and clearings by chunk. */
static void check_grid(wg_workspace *workspace, const wg_definition *stored, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    bool chunks_differ = stored->chunk_size != world->chunk_size;
    int32_t side;
    bool cleared;
    wg_registry_offsets_side(workspace->registry, &side, error);
    wg_registry_has_clearings(workspace->registry, &cleared, error);
    if (chunks_differ ? side != 0 || cleared : side != 0 && side != world->quads_per_side)
        wg_fail(error, WG_CONFLICT,
                "%s cannot change from %.15g once the ground has been %s; change it back, or start another "
                "database with --db",
                chunks_differ ? "chunk_size" : "sample_size", stored->chunk_size / (chunks_differ ? 1 : side),
                side != 0 ? "sculpted" : "cleared");
}

/* As the loader spells it, which leaves out the default. */
static const char *seed_in(const wg_settings *ground)
{
    for (size_t i = 0; i < ground->count; i++)
        if (strcmp(ground->items[i].path, "seed") == 0)
            return ground->items[i].value;
    return "0";
}

wg_status wg_stored_definition_check_seed(const wg_workspace *workspace, const wg_definition *stored,
                                          wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    const char *before = seed_in(&stored->ground), *after = seed_in(&world->ground);
    if (stored->generator != 0 && (stored->own_seed || world->own_seed) && strcmp(before, after) != 0)
        wg_fail(error, WG_CONFLICT,
                "%s was made with the seed \"%.100s\", not \"%.100s\"; give no seed to carry on with it, or "
                "name another database for the new one",
                wg_database_label(workspace->setup->database).text, before, after);
    return error->status;
}

wg_status wg_stored_definition_check_sizes(wg_workspace *workspace, const wg_definition *stored,
                                           wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    bool chunks_differ = stored->chunk_size != world->chunk_size;
    wg_arena arena = {0};
    wg_edited_list edited;
    wg_stored_definition_check_seed(workspace, stored, error);
    if ((chunks_differ || stored->cell_size != world->cell_size) &&
        wg_registry_edited_after(workspace->registry, &(int64_t){0}, 1, &arena, &edited, error) == WG_OK &&
        edited.count > 0)
        wg_fail(
            error, WG_CONFLICT,
            "%s cannot change from %.15g once edits exist, since their ids would name other places; change "
            "it back, or start another database with --db",
            chunks_differ ? "chunk_size" : "cell_size",
            chunks_differ ? stored->chunk_size : stored->cell_size);
    wg_arena_free(&arena);
    check_grid(workspace, stored, error);
    return error->status;
}

typedef struct forbidding {
    wg_table *chunks;
    wg_error *error;
} forbidding;

static void forbid_building(void *context, wg_chunk_coord at, bool kept)
{
    const forbidding *self = context;
    (void)kept;
    if (!wg_table_put(self->chunks, wg_chunk_key(at), self->chunks))
        wg_fail_memory(self->error);
}

wg_status wg_stored_definition_complete(const wg_world *world, wg_registry *registry, wg_error *error)
{
    wg_table_free(world->no_building);
    return wg_registry_walk_kept_ground(registry, forbid_building, &(forbidding){world->no_building, error},
                                        error);
}

wg_status wg_stored_definition_check(wg_workspace *workspace, wg_error *error)
{
    wg_definition stored;
    wg_arena_reset(&workspace->arena);
    if (!workspace->registry ||
        wg_stored_definition_read(workspace->registry, &workspace->arena, &stored, error) != WG_OK ||
        stored.generator == 0)
        return error->status;
    wg_database_text database = wg_database_label(workspace->setup->database);
    if (stored.generator != WG_GENERATOR_VERSION)
        return wg_fail(error, WG_STORAGE,
                       "%s was made by generator version %d, and this worldgen has version %d", database.text,
                       stored.generator, WG_GENERATOR_VERSION);
    wg_buffer lines = {0};
    if (wg_stored_definition_check_sizes(workspace, &stored, error) == WG_OK &&
        wg_stored_definition_compare(workspace->setup->world, &stored, CHANGES_NAMED, &lines) > 0)
        wg_fail(error, WG_CONFLICT,
                "the ground has changed since %s was made:\n%s`worldgen apply` brings the stored world up to "
                "date and keeps its edits; with --keep-edited it also keeps the ground that players have "
                "built on",
                database.text, wg_buffer_text(&lines));
    wg_buffer_free(&lines);
    return wg_stored_definition_complete(workspace->setup->world, workspace->registry, error);
}

static bool is_stored(const wg_input *input)
{
    return input->kind == WG_INPUT_PICTURE || input->kind == WG_INPUT_TABLE;
}

/* Empties `stored`. */
static bool differs(wg_buffer *stored, const void *bytes, size_t size)
{
    bool same = stored->size == size && (size == 0 || memcmp(stored->data, bytes, size) == 0);
    wg_buffer_free(stored);
    return !same;
}

bool wg_stored_definition_is_outdated(wg_workspace *workspace, wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    wg_definition stored;
    wg_buffer bytes = {0};
    wg_arena_reset(&workspace->arena);
    if (!workspace->registry ||
        wg_stored_definition_read(workspace->registry, &workspace->arena, &stored, error) != WG_OK ||
        stored.generator == 0)
        return false;
    wg_registry_get_source(workspace->registry, &bytes, error);
    bool outdated = differs(&bytes, world->source, world->source_size);
    for (size_t i = 0; i < world->inputs.count && !outdated; i++) {
        const wg_input *input = world->inputs.items[i];
        if (!is_stored(input))
            continue;
        /* One that cannot be read back counts as changed. */
        wg_registry_get_file(workspace->registry, input->name, &bytes, &(wg_error){0});
        outdated = differs(&bytes, input->bytes->data, input->bytes->size);
    }
    outdated = outdated || wg_stored_definition_compare(world, &stored, 0, &bytes) > 0;
    wg_buffer_free(&bytes);
    return outdated && error->status == WG_OK;
}

static json_t *light_info(const wg_light *light)
{
    json_t *info = json_pack("{so sf sf sf sf sf}", "color", json_sprintf("#%06x", light->color), "intensity",
                             light->intensity, "range", light->range, "low_range", light->low_range,
                             "high_distance", light->high_distance, "low_distance", light->low_distance);
    return light->flicker > 0 ? wg_json_with(info, "flicker", json_real(light->flicker)) : info;
}

static bool add_lights(json_t *info, const wg_rule *rule)
{
    bool whole = !rule->thing.light || json_object_set_new(info, "light", light_info(rule->thing.light)) == 0;
    for (const wg_rule_asset *product = rule->products.items;
         product < rule->products.items + rule->products.count; product++) {
        if (!product->light || product->light == rule->thing.light)
            continue;
        if (!json_object_get(info, "lights"))
            json_object_set_new(info, "lights", json_object());
        whole &= json_object_set_new(json_object_get(info, "lights"), product->asset,
                                     light_info(product->light)) == 0;
    }
    return whole;
}

/* By a member's series and number, both of which can be read from a feature's id. */
static bool add_member_data(json_t *info, const wg_prefab *prefab)
{
    bool whole = true;
    for (const wg_prefab_member *member = prefab->members.items;
         member < prefab->members.items + prefab->members.count; member++) {
        if (!member->data)
            continue;
        char key[24];
        snprintf(key, sizeof key, "%06" PRIx32 ".%" PRIu32, member->series, member->number);
        if (!json_object_get(info, "member_data"))
            json_object_set_new(info, "member_data", json_object());
        whole &=
            json_object_set_new(json_object_get(info, "member_data"), key, wg_json_load(member->data)) == 0;
    }
    return whole;
}

/* `seen` holds the collections and prefabs that have been visited. */
static bool add_prefabs(json_t *info, const wg_placeable *thing, wg_table *seen)
{
    uint64_t key = thing->prefab ? (uintptr_t)thing->prefab : (uintptr_t)thing->collection;
    if (key == 0 || wg_table_get(seen, key))
        return true;
    bool whole = wg_table_put(seen, key, seen) && (!thing->prefab || add_member_data(info, thing->prefab));
    for (size_t i = 0; whole && thing->collection && i < thing->collection->members.count; i++)
        whole = add_prefabs(info, &thing->collection->members.items[i].thing, seen);
    return whole;
}

/* What only some structures have. Takes over `info`, and gives NULL if memory runs out. */
static json_t *with_layout(json_t *info, const wg_placer *placer)
{
    const wg_kit *kit = wg_placer_kit(placer);
    if (kit->roof.shape != WG_FLAT)
        info = wg_json_with(info, "roof",
                            json_pack("{ss sf sf}", "shape", wg_roof_shape_names[kit->roof.shape], "pitch",
                                      kit->roof.pitch, "rise", kit->roof.rise));
    if (wg_kit_has(kit, WG_PILLAR))
        info = wg_json_with(info, "pillar_width", json_real(kit->pillar_width));
    if (placer->rooms && placer->rooms->storeys > 1)
        info = wg_json_with(info, "storeys", json_integer(placer->rooms->storeys));
    if (kit->room_types.count == 0)
        return info;
    json_t *names = json_array();
    for (size_t i = 0; i < kit->room_types.count; i++)
        names = wg_json_with(names, NULL, json_string(kit->room_types.items[i].name));
    return wg_json_with(info, "room_types", names);
}

/* The placer's entry in the result of `hello`. */
static const char *rule_info(const wg_placer *placer, wg_arena *arena)
{
    const wg_rule *rule = placer->rule;
    const wg_kit *kit = wg_placer_kit(placer);
    json_t *info =
        rule ? json_pack("{ss ss sb}", "kind", wg_kind_names[rule->thing.light ? WG_LIGHT : WG_PROP],
                         "surface", wg_surface_names[rule->surface], "persist", rule->persist)
             : json_pack("{ss sf sf sf sf}", "kind",
                         placer->style   ? "building"
                         : placer->rooms ? "rooms"
                                         : "bridge",
                         "module", kit->module, "storey_height", kit->storey_height, "wall_thickness",
                         kit->wall_thickness, "floor_thickness", kit->floor_thickness);
    if (!rule)
        info = with_layout(info, placer);
    const char *data = rule ? rule->data : kit->data;
    const char *visibility = wg_visibility_names[wg_placer_visibility(placer)];
    wg_table seen = {0};
    bool whole = json_object_set_new(info, "visibility", json_string(visibility)) == 0 &&
                 (!rule || (add_lights(info, rule) && add_prefabs(info, &rule->thing, &seen))) &&
                 (!data || json_object_set_new(info, "data", wg_json_load(data)) == 0);
    wg_table_free(&seen);
    const char *text = wg_json_finish(info, arena);
    return whole ? text : NULL;
}

wg_status wg_stored_definition_record(wg_workspace *writer, wg_error *error)
{
    const wg_world *world = writer->setup->world;
    wg_arena_reset(&writer->arena);
    wg_settings rules = {WG_ARRAY(&writer->arena, wg_setting, world->placers.count), world->placers.count};
    wg_named_files meshes = {WG_ARRAY(&writer->arena, wg_named_bytes, world->mesh_files.count), 0};
    wg_named_files files = {WG_ARRAY(&writer->arena, wg_named_bytes, world->inputs.count), 0};
    if (!rules.items || !meshes.items || !files.items)
        return wg_fail_memory(error);
    for (size_t i = 0; i < world->mesh_files.count; i++) {
        const wg_mesh_file *form = world->mesh_files.items[i];
        meshes.items[meshes.count++] =
            (wg_named_bytes){form->name, form->triangles.bytes.data, form->triangles.bytes.size};
    }
    for (size_t i = 0; i < world->inputs.count; i++) {
        const wg_input *input = world->inputs.items[i];
        if (is_stored(input))
            files.items[files.count++] =
                (wg_named_bytes){input->name, input->bytes->data, input->bytes->size};
    }
    for (size_t i = 0; i < rules.count; i++) {
        rules.items[i] =
            (wg_setting){world->placers.items[i].name, rule_info(&world->placers.items[i], &writer->arena)};
        if (!rules.items[i].value)
            return wg_fail_memory(error);
    }
    wg_definition definition = {
        WG_GENERATOR_VERSION, world->chunk_size,  world->cell_size, world->ground, rules,
        world->source,        world->source_size, meshes,           files,         world->own_seed};
    return wg_registry_put_definition(writer->registry, &definition, error);
}

static void take_over(wg_workspace *writer, wg_error *error)
{
    /* The new record will not tell what the chunks' digests lack, so they are made whole first. */
    uint64_t missing = wg_stored_definition_missing_digest(writer, error);
    if (missing != 0)
        wg_registry_amend_digests(writer->registry, missing, error);
    wg_stored_definition_record(writer, error);
    /* A reload may have been cut short. */
    while (!wg_registry_tidy_editions(writer->registry, 4096, error))
        continue;
    wg_registry_begin_epoch(writer->registry, WG_NEW_DEFINITION, error);
}

/* Returns the epoch, or 0 unless the registry is shared. */
static int64_t adopt(wg_workspace *writer, wg_error *error)
{
    if (error->status != WG_OK)
        return 0;
    wg_lineage lineage;
    wg_registry_begin(writer->registry, error);
    /* A full database must still be served, if only to be pruned. */
    wg_registry_lift_cap(writer->registry, error);
    wg_stored_definition_check(writer, error);
    wg_registry_get_lineage(writer->registry, &lineage, error);
    if (lineage.epoch == 0)
        take_over(writer, error);
    else if (wg_stored_definition_is_outdated(writer, error))
        wg_fail(error, WG_CONFLICT,
                "the world's files differ from the definition in %s; `worldgen apply` takes it, and every "
                "daemon, to these files",
                wg_database_label(writer->setup->database).text);
    else if (lineage.has_moved)
        wg_registry_begin_epoch(writer->registry, WG_LOST_REVS, error);
    wg_registry_get_lineage(writer->registry, &lineage, error);
    wg_registry_end(writer->registry, error);
    return lineage.epoch;
}

wg_status wg_stored_definition_adopt(wg_workspace *writer, wg_error *error)
{
    adopt(writer, error);
    return error->status;
}

wg_status wg_stored_definition_pin(wg_workspace *writer, wg_error *error)
{
    int64_t epoch = adopt(writer, error);
    if (error->status == WG_OK)
        wg_registry_expect_epoch(writer->registry, epoch);
    return error->status;
}
