#include "server/world/keys/land/field_keys.h"

#include "server/world/formulas/tokens.h"
#include "server/world/keys/formula_keys.h"
#include "server/world/keys/land/noise_keys.h"
#include "server/world/keys/land/raster_keys.h"

#include <stdio.h>
#include <string.h>

/* What noise and cells have in common: their seed, and how they lie on the ground. */
typedef struct layout {
    uint64_t seed; /* 0 for the field's name */
    double warp, warp_size, stretch, yaw;
} layout;

typedef enum spread { SPREAD_BELL, SPREAD_EVEN } spread;

typedef struct noise_field {
    wg_noise noise;
    wg_noise_style style;
    spread spread;
    layout layout;
} noise_field;

typedef struct cell_field {
    double size, jitter;
    wg_cell_value value;
    layout layout;
} cell_field;

/* One of these is set, unless there was a problem. */
typedef struct field_keys {
    const wg_formula *formula;
    const noise_field *noise;
    const cell_field *cells;
    const wg_raster *picture;
} field_keys;

#define LAYOUT_KEY(owner, member, kind) #member, &wg_##kind##_type, offsetof(owner, layout.member)
#define LAYOUT_KEYS(owner)                                                                                  \
    {LAYOUT_KEY(owner, warp, number), "the most metres by which its shapes are pushed about", .max = 1e6},  \
        {LAYOUT_KEY(owner, warp_size, number), "the wavelength of that pushing, in metres", .min = 0.1,     \
         .max = 1e7},                                                                                       \
        {LAYOUT_KEY(owner, stretch, number), "how many times longer than wide its shapes are", .min = 0.01, \
         .max = 100},                                                                                       \
        {LAYOUT_KEY(owner, yaw, number),                                                                    \
         "degrees by which it is turned: at 0 it stretches along z, at 90 along x", .min = -360,            \
         .max = 360},                                                                                       \
    {                                                                                                       \
        LAYOUT_KEY(owner, seed, seed), "a number or any text, in place of the field's name", .flags = 0     \
    }

static void finish_noise(wg_reading *reading, const wg_node *node, void *item)
{
    const noise_field *field = item;
    wg_check_octaves(reading, node, &field->noise);
    if (field->style == WG_NOISE_RIDGED && wg_node_get(node, "spread"))
        wg_reject(reading, wg_node_get(node, "spread"),
                  "ridged noise has no \"spread\"; reshape it with curve()");
}

static const char *const styles[] = {"smooth", "ridged", "billowed", NULL};
static const char *const spreads[] = {"bell", "even", NULL};
static const wg_key noise_keys[] = {
    WG_NOISE_KEYS(offsetof(noise_field, noise)),
    {WG_KEY(noise_field, style, choice), "rolling, with sharp crests, or with sharp creases",
     .choices = styles},
    {WG_KEY(noise_field, spread, choice), "mostly near 0.5, or evenly over 0..1", .choices = spreads},
    LAYOUT_KEYS(noise_field),
};
static const noise_field noise_defaults = {.noise = WG_NOISE_DEFAULTS, .layout.stretch = 1};
static const wg_section noise_section = WG_SECTION(noise_field, noise_keys, noise_defaults, finish_noise);

static const char *const cell_values[] = {"distance", "edge", "random", NULL};
static const wg_key cell_keys[] = {
    {WG_KEY(cell_field, size, number), "a cell's width, in metres", .min = 0.1, .max = 1e7},
    {WG_KEY(cell_field, jitter, number), "0 for squares, and 1 for the least regular cells", .max = 1},
    {WG_KEY(cell_field, value, choice),
     "0 at each cell's middle, 0 at its edges, or one number for each cell", .choices = cell_values},
    LAYOUT_KEYS(cell_field),
};
static const cell_field cell_defaults = {.size = 400, .jitter = 1, .layout.stretch = 1};
static const wg_section cell_section = WG_SECTION(cell_field, cell_keys, cell_defaults, NULL);

static const wg_key keys_of_field[] = {
    {WG_KEY(field_keys, formula, formula), "arithmetic on other fields, x and z", WG_ONE_OF},
    {WG_KEY(field_keys, noise, optional), "noise over 0..1", WG_ONE_OF, .section = &noise_section},
    {WG_KEY(field_keys, cells, optional), "a pattern of cells over 0..1", WG_ONE_OF,
     .section = &cell_section},
    {WG_KEY(field_keys, picture, optional), "a grey picture, from 0 for black to 1 for white", WG_ONE_OF,
     .section = &wg_heightmap_section},
};
static const field_keys field_defaults;
const wg_section wg_field_section = WG_SHORT_SECTION(field_keys, keys_of_field, field_defaults, NULL);

/* ---- From keys to steps ---- */

static wg_term weighted_sum(wg_formula_builder *builder, const wg_term *terms, double first, double second)
{
    wg_term one = wg_term_with(builder, WG_STEP_MULTIPLY, terms[0], first);
    return wg_term_binary(builder, WG_STEP_ADD, one,
                          wg_term_with(builder, WG_STEP_MULTIPLY, terms[1], second));
}

/* Sets `place` to the x and the z at which to look. Returns the pattern's seed. */
static uint64_t lay_out(wg_formula_builder *builder, const wg_world *world, const char *name,
                        const layout *how, double size, wg_term *place)
{
    uint64_t seed =
        wg_hash_number(wg_hash_text(world->seed, "fields"), how->seed ? how->seed : wg_hash_text(0, name));
    wg_term warped[] = {WG_TERM_X, WG_TERM_Z};
    for (size_t i = 0; i < 2 && how->warp > 0; i++) {
        wg_noise noise = {how->warp_size > 0 ? how->warp_size : size, 2, 0.5,
                          wg_hash_text(seed, i ? "z" : "x")};
        wg_term push = wg_term_noise(builder, (wg_styled_noise){noise, WG_NOISE_SMOOTH, WG_BELL_REACH},
                                     WG_TERM_X, WG_TERM_Z);
        push = wg_term_with(builder, WG_STEP_SUBTRACT, push, 0.5);
        warped[i] = wg_term_binary(builder, WG_STEP_ADD, warped[i],
                                   wg_term_with(builder, WG_STEP_MULTIPLY, push, 2 * how->warp));
    }
    double sine, cosine;
    wg_sincos(how->yaw / 360, &sine, &cosine);
    place[0] = weighted_sum(builder, warped, cosine, -sine);
    place[1] = weighted_sum(builder, warped, sine / how->stretch, cosine / how->stretch);
    return seed;
}

static wg_term build_field(wg_formula_builder *builder, const wg_world *world, const char *name,
                           const field_keys *keys)
{
    wg_term place[2];
    if (keys->noise) {
        const noise_field *field = keys->noise;
        wg_styled_noise noise = {field->noise, field->style,
                                 field->spread == SPREAD_EVEN ? WG_EVEN_REACH : WG_BELL_REACH};
        noise.noise.seed = lay_out(builder, world, name, &field->layout, field->noise.wavelength, place);
        return wg_term_noise(builder, noise, place[0], place[1]);
    }
    if (keys->cells) {
        const cell_field *field = keys->cells;
        wg_cell_pattern pattern = {field->size, field->jitter, field->value,
                                   lay_out(builder, world, name, &field->layout, field->size, place)};
        return wg_term_of(builder,
                          (wg_step){.kind = WG_STEP_CELLS,
                                    .operands = {place[0], place[1]},
                                    .cells = wg_arena_copy(builder->arena, &pattern, 1, sizeof pattern)});
    }
    if (keys->picture)
        return wg_term_picture(builder, keys->picture, wg_term_or_zero(builder, keys->picture->outside));
    return wg_term_or_zero(builder, keys->formula);
}

/* Never inlined: its builder is too large for every frame of a recursion. */
static __attribute__((noinline)) void read_field(wg_reading *reading, const wg_node *node, size_t index)
{
    wg_world *world = reading->world;
    wg_named_formula *field = &world->fields.items[index];
    size_t path_size = reading->path.size;
    size_t first_setting = world->ground.count;
    wg_buffer_print(&reading->path, ".%s", field->name);
    field_keys keys = field_defaults;
    wg_read_section(reading, &wg_field_section, node, &keys);
    for (size_t i = first_setting; i < world->ground.count; i++)
        field->digest +=
            wg_hash_text(wg_hash_text(0, world->ground.items[i].path), world->ground.items[i].value);

    wg_formula_builder builder;
    wg_begin_formula(reading, &builder);
    builder.fields.bits[index / 64] = UINT64_C(1) << index % 64;
    wg_term result = build_field(&builder, world, field->name, &keys);
    field->formula = wg_end_formula(reading, node, &builder, &result, 1);
    reading->path.size = path_size;
}

/* ---- The order of reading: each field after those that it names ---- */

typedef struct walk {
    wg_reading *reading;
    const wg_node *map;
    bool seen[WG_MAX_FIELDS];
    size_t trail[WG_MAX_FIELDS]; /* the fields that wait, each for the next */
    size_t depth;
} walk;

/* The one formula that a field can have in it, or NULL. */
static const wg_node *formula_in(const wg_node *field)
{
    const wg_node *picture = wg_node_get(field, "picture");
    const wg_node *node = picture ? wg_node_get(picture, "outside") : wg_node_get_or_map(field, "formula");
    return node && node->text && strlen(node->text) <= WG_MAX_FORMULA_BYTES ? node : NULL;
}

/* Reports the circle, if the last field of the trail closes one by naming this. */
static bool closes_circle(const walk *w, size_t named, const wg_node *node)
{
    size_t first = 0;
    while (first < w->depth && w->trail[first] != named)
        first++;
    if (first == w->depth)
        return false;
    const wg_named_formula *fields = w->reading->world->fields.items;
    const char *name = fields[w->trail[w->depth - 1]].name;
    wg_buffer circle = {0};
    for (size_t i = first; i < w->depth; i++)
        wg_buffer_print(&circle, " -> %s", fields[w->trail[i]].name);
    wg_reject_at(w->reading, "fields", name, node, "it depends on itself, in a cycle: %s%s", name,
                 wg_buffer_text(&circle));
    wg_buffer_free(&circle);
    return true;
}

static void visit(walk *w, size_t index)
{
    if (w->seen[index])
        return;
    w->seen[index] = true;
    w->trail[w->depth++] = index;
    const wg_world *world = w->reading->world;
    const wg_node *node = w->map->entries[index].value;
    const wg_node *formula = formula_in(node);
    wg_lexeme lexeme;
    for (wg_lexeme_read(formula ? formula->text : "", &lexeme); lexeme.kind != WG_LEXEME_END;
         wg_lexeme_read(lexeme.end, &lexeme)) {
        const wg_named_formula *named = lexeme.kind == WG_LEXEME_NAME && !wg_formula_reserves(lexeme.word)
                                            ? WG_FIND(world->fields, lexeme.word)
                                            : NULL;
        if (named && closes_circle(w, (size_t)(named - world->fields.items), formula))
            break;
        if (named)
            visit(w, (size_t)(named - world->fields.items));
    }
    w->depth--;
    if (!world->arena.failed)
        read_field(w->reading, node, index);
}

static void check_name(wg_reading *reading, const wg_node *name)
{
    wg_lexeme lexeme;
    wg_lexeme_read(name->text, &lexeme);
    if (lexeme.kind != WG_LEXEME_NAME || *lexeme.end != '\0' || !wg_name_valid(name->text))
        wg_reject(reading, name,
                  "\"%.96s\" is not a field's name: start with a letter or _, and go on with those or "
                  "digits, up to %d bytes",
                  name->text, WG_NAME_MAX);
    else if (wg_formula_reserves(name->text))
        wg_reject(reading, name, "\"%s\" already has a meaning in formulas; choose another name", name->text);
}

static bool read_fields(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    (void)field;
    wg_world *world = reading->world;
    if (node->kind != WG_NODE_MAP)
        return wg_reject_kind(reading, node, "a map from names to formulas, noise, cells or pictures");
    if (node->count > WG_MAX_FIELDS)
        return wg_reject(reading, node, "%zu of them is over the limit of %d", node->count, WG_MAX_FIELDS);
    wg_named_formula *fields = WG_ZEROED(&world->arena, wg_named_formula, node->count);
    for (size_t i = 0; fields && i < node->count; i++) {
        check_name(reading, node->entries[i].key);
        fields[i].name = wg_arena_string(&world->arena, node->entries[i].key->text);
    }
    if (!fields || world->arena.failed)
        return false;
    world->fields.items = fields;
    world->fields.count = node->count;
    walk w = {.reading = reading, .map = node};
    for (size_t i = 0; i < node->count; i++)
        visit(&w, i);
    /* To be named by another field is not yet to shape the ground. */
    reading->ground_fields = (wg_field_set){0};
    return true;
}

static const char fields_form[] =
    "{'type': ['object', 'null'], 'maxProperties': '$max',"
    " 'propertyNames': {'pattern': '^([_A-Za-z]|[^ -~])([_0-9A-Za-z]|[^ -~])*$'},"
    " 'additionalProperties': '$section'}";
const wg_key_type wg_fields_type = {0, read_fields, fields_form};

void wg_sift_fields(wg_reading *reading)
{
    static const char prefix[] = "fields.";
    wg_world *world = reading->world;
    size_t kept = 0;
    for (size_t i = 0; i < world->ground.count; i++) {
        const char *path = world->ground.items[i].path;
        const wg_named_formula *field = NULL;
        if (strncmp(path, prefix, strlen(prefix)) == 0) {
            char name[WG_NAME_MAX + 1];
            snprintf(name, sizeof name, "%.*s", (int)strcspn(path + strlen(prefix), "."),
                     path + strlen(prefix));
            field = WG_FIND(world->fields, name);
        }
        if (!field || wg_field_set_has(&reading->ground_fields, (size_t)(field - world->fields.items)))
            world->ground.items[kept++] = world->ground.items[i];
    }
    world->ground.count = kept;
}
