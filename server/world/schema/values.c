#include "server/world/schema/values.h"

#include "proto/encoding/json.h"
#include "proto/encoding/pack.h"
#include "proto/space/geometry.h"
#include "server/world/schema/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void wg_note_value(wg_reading *reading, const char *text)
{
    wg_buffer_print(&reading->value, "%s%s", reading->value.size ? " " : "", text);
}

static void note_number(wg_reading *reading, double number)
{
    char text[WG_NUMBER_TEXT_SIZE];
    if (reading->effect)
        wg_note_value(reading, wg_number_format(number, text));
}

static bool reject_number(wg_reading *reading, const wg_node *node, const char *expected)
{
    if (node->text && strchr(node->text, ',') && node->text[strspn(node->text, "0123456789+-,.% ")] == '\0')
        return wg_reject(
            reading, node,
            "expected %s, got \"%.80s\"; write decimals with a point, and thousands with no separator",
            expected, node->text);
    return wg_reject_kind(reading, node, expected);
}

bool wg_read_node_number(wg_reading *reading, const wg_node *node, double min, double max, double *number)
{
    double value;
    if (!node->text || !wg_number_parse(node->text, &value))
        return reject_number(reading, node, "a number");
    if (value < min || value > max)
        return wg_reject(reading, node, "%s is outside %.15g to %.15g", node->text, min, max);
    *number = value + 0.0;
    note_number(reading, value);
    return true;
}

static bool read_number(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    return wg_read_node_number(reading, node, key->min, key->max, field);
}

const wg_key_type wg_number_type = {sizeof(double), read_number, WG_NUMBER_FORM};

static bool read_whole(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    double number = 0;
    if (!wg_read_node_number(reading, node, key->min, key->max, &number))
        return false;
    if (number != floor(number))
        return wg_reject_kind(reading, node, "a whole number");
    *(int *)field = (int)number;
    return true;
}

const wg_key_type wg_whole_type = {sizeof(int), read_whole, WG_WHOLE_FORM};

/* Moves the decimal point rather than dividing, so that 7.3% and 0.073 are the same double. */
static bool parse_percent(const char *text, double *number)
{
    char shifted[64];
    size_t size = strspn(text, "0123456789+-.");
    if (size > sizeof shifted - 4 || strcmp(text + size + strspn(text + size, " "), "%") != 0)
        return false;
    snprintf(shifted, sizeof shifted, "%.*se-2", (int)size, text);
    return wg_number_parse(shifted, number);
}

static bool read_chance(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    double chance;
    bool percent = node->text && parse_percent(node->text, &chance);
    if (!percent && (!node->text || !wg_number_parse(node->text, &chance)))
        return reject_number(reading, node, "a chance such as 8% or 0.08");
    if (!percent && chance > 1 && chance <= 100)
        return wg_reject(reading, node, "a bare %s is ambiguous; write %s%% or %.12g", node->text, node->text,
                         chance / 100);
    if (chance < 0 || chance > 1)
        return wg_reject(reading, node, "%s is outside 0%% to 100%%", node->text);
    *(double *)field = chance;
    note_number(reading, chance);
    return true;
}

static const char chance_form[] = WG_EITHER_FORM(
    "{'type': 'number', 'minimum': 0, 'maximum': 1}",
    "{'type': 'string', 'pattern': '^[+]?0*(100([.]0*)?|[0-9]{1,2}([.][0-9]*)?|[.][0-9]+) *%$'}");
const wg_key_type wg_chance_type = {sizeof(double), read_chance, chance_form};

static bool read_range(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    if (node->kind != WG_NODE_LIST || node->count != 2)
        return wg_reject_kind(reading, node, "[min, max]");
    wg_range range = {0};
    bool read = wg_read_node_number(reading, node->entries[0].value, key->min, key->max, &range.min);
    if (!wg_read_node_number(reading, node->entries[1].value, key->min, key->max, &range.max) || !read)
        return false;
    if (range.min > range.max)
        return wg_reject(reading, node, "the smaller number comes first: [%.15g, %.15g]", range.max,
                         range.min);
    *(wg_range *)field = range;
    return true;
}

const wg_key_type wg_range_type = {sizeof(wg_range), read_range, WG_PAIR_FORM(WG_NUMBER_FORM)};

static bool read_spread(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    if (node->kind == WG_NODE_LIST)
        return read_range(reading, key, node, field);
    wg_range *range = field;
    if (!wg_read_node_number(reading, node, key->min, key->max, &range->min))
        return false;
    range->max = range->min;
    note_number(reading, range->max);
    return true;
}

const wg_key_type wg_spread_type = {sizeof(wg_range), read_spread, WG_ONE_OR_PAIR_FORM(WG_NUMBER_FORM)};

static bool read_up_to(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    if (node->kind == WG_NODE_LIST)
        return read_range(reading, key, node, field);
    wg_range *range = field;
    range->min = 0;
    note_number(reading, range->min);
    return wg_read_node_number(reading, node, key->min, key->max, &range->max);
}

const wg_key_type wg_up_to_type = {sizeof(wg_range), read_up_to, WG_ONE_OR_PAIR_FORM(WG_NUMBER_FORM)};

static bool read_counts(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    wg_range range = {0};
    if (!read_spread(reading, key, node, &range))
        return false;
    if (range.min != floor(range.min) || range.max != floor(range.max))
        return wg_reject(reading, node, "expected whole numbers");
    *(wg_range *)field = range;
    return true;
}

const wg_key_type wg_counts_type = {sizeof(wg_range), read_counts, WG_ONE_OR_PAIR_FORM(WG_WHOLE_FORM)};

static bool read_slope(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    wg_range degrees = {0};
    if (!read_range(reading, key, node, &degrees))
        return false;
    wg_range upness = WG_ANY_SLOPE;
    double sine;
    if (degrees.max < 90)
        wg_sincos(degrees.max / 360, &sine, &upness.min);
    if (degrees.min > 0)
        wg_sincos(degrees.min / 360, &sine, &upness.max);
    *(wg_range *)field = upness;
    return true;
}

const wg_key_type wg_slope_type = {sizeof(wg_range), read_slope, WG_PAIR_FORM(WG_NUMBER_FORM)};

static bool read_point(wg_reading *reading, const wg_key *key, const wg_node *node, double *numbers,
                       size_t count)
{
    if (node->kind != WG_NODE_LIST || node->count != count)
        return wg_reject_kind(reading, node, count == 2 ? "[x, z]" : "[x, y, z]");
    bool read = true;
    for (size_t i = 0; i < count; i++)
        read &= wg_read_node_number(reading, node->entries[i].value, key->min, key->max, &numbers[i]);
    return read;
}

static bool read_xz(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    return read_point(reading, key, node, field, 2);
}

const wg_key_type wg_xz_type = {2 * sizeof(double), read_xz, WG_PAIR_FORM(WG_NUMBER_FORM)};

static bool read_xyz(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    double numbers[3] = {0};
    bool read = read_point(reading, key, node, numbers, 3);
    *(wg_vec3 *)field = (wg_vec3){numbers[0], numbers[1], numbers[2]};
    return read;
}

const wg_key_type wg_xyz_type = {sizeof(wg_vec3), read_xyz, WG_LIST_FORM(WG_NUMBER_FORM, 3, 3)};

static bool read_flag(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; node->text && i < WG_COUNT(words); i++) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *(bool *)field = i % 2;
            wg_note_value(reading, words[i % 2]);
            return true;
        }
    }
    return wg_reject_kind(reading, node, "true or false");
}

const wg_key_type wg_flag_type = {sizeof(bool), read_flag,
                                  "{'enum': [true, false, 'yes', 'no', 'on', 'off']}"};

static bool read_choice(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    int choice = node->text ? wg_text_index(key->choices, node->text) : -1;
    if (choice >= 0) {
        memcpy(field, &choice, sizeof choice);
        wg_note_value(reading, node->text);
        return true;
    }
    wg_suggestion suggestion = {.best = node->text ? wg_choice_to_suggest(key->choices, node->text) : NULL};
    wg_buffer expected = {0};
    for (size_t i = 0; key->choices[i]; i++)
        wg_buffer_print(&expected, "%s%s", i == 0 ? "one of " : ", ", key->choices[i]);
    if (suggestion.best)
        wg_reject_unknown(reading, node, "value", &suggestion);
    else
        wg_reject_kind(reading, node, wg_buffer_text(&expected));
    wg_buffer_free(&expected);
    return false;
}

_Static_assert(sizeof(wg_rotation) == sizeof(int), "a choice is stored as an int");
const wg_key_type wg_choice_type = {sizeof(int), read_choice, WG_CHOICE_FORM};

static bool read_choices(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    if (wg_node_item_count(node) == 0)
        return wg_reject(reading, node, "the list is empty");
    unsigned chosen = 0;
    for (size_t i = 0; i < wg_node_item_count(node); i++) {
        int choice = 0;
        if (!read_choice(reading, key, wg_node_item(node, i), &choice))
            return false;
        chosen |= 1U << choice;
    }
    reading->value.size = 0;
    for (size_t i = 0; key->choices[i]; i++)
        if (chosen >> i & 1)
            wg_note_value(reading, key->choices[i]);
    *(unsigned *)field = chosen;
    return true;
}

const wg_key_type wg_choices_type = {sizeof(unsigned), read_choices, WG_ONE_OR_LIST_FORM(WG_CHOICE_FORM, 1)};

static bool read_asset(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    if (node->kind != WG_NODE_TEXT || !wg_asset_valid(node->text))
        return wg_reject_kind(reading, node, "an asset's name, on one line of up to 255 bytes");
    wg_note_value(reading, node->text);
    return (*(const char **)field = wg_arena_string(&reading->world->arena, node->text)) != NULL;
}

const wg_key_type wg_asset_type = {sizeof(const char *), read_asset, WG_TEXT_FORM};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool read_names(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    size_t count = wg_node_item_count(node);
    if (count == 0)
        return wg_reject(reading, node, "the list is empty");
    if ((double)count > key->max)
        return wg_reject(reading, node, "%zu of them is over the limit of %.0f", count, key->max);
    wg_names names = {WG_ARRAY(&reading->world->arena, const char *, count), count};
    for (size_t i = 0; names.items && i < count; i++) {
        const wg_node *name = wg_node_item(node, i);
        if (name->kind != WG_NODE_TEXT || !wg_asset_valid(name->text))
            return wg_reject_kind(reading, name, "a name");
        names.items[i] = wg_arena_string(&reading->world->arena, name->text);
    }
    if (!names.items || reading->world->arena.failed)
        return false;
    qsort(names.items, count, sizeof *names.items, compare_names);
    for (size_t i = 0; i < count; i++)
        wg_note_value(reading, names.items[i]);
    *(wg_names *)field = names;
    return true;
}

const wg_key_type wg_names_type = {sizeof(const char **), read_names, WG_ONE_OR_LIST_FORM(WG_TEXT_FORM, 1)};

static bool read_file(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    if (node->kind != WG_NODE_TEXT || node->text[0] == '\0')
        return wg_reject_kind(reading, node, "a file's name");
    return (*(const char **)field = wg_arena_string(&reading->world->arena, node->text)) != NULL;
}

const wg_key_type wg_file_type = {sizeof(const char *), read_file, WG_TEXT_FORM};

static bool read_color(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    const char *text = node->text ? node->text : "";
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 6) || text[digits + 1] != '\0')
        return wg_reject_kind(reading, node, "a colour such as \"#8fb35a\", in quotes");
    uint32_t color = (uint32_t)strtoul(text + 1, NULL, 16);
    if (digits == 3)
        color = ((color & 0xf00) << 8 | (color & 0xf0) << 4 | (color & 0xf)) * 0x11;
    *(uint32_t *)field = color;
    note_number(reading, color);
    return true;
}

const wg_key_type wg_color_type = {sizeof(uint32_t), read_color,
                                   "{'type': 'string', 'pattern': '^#([0-9a-fA-F]{3}){1,2}$'}"};

static bool read_seed(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    if (!node->text)
        return wg_reject_kind(reading, node, "a number or any text");
    /* 42, "42" and 42.0 are one seed. A number too long for a double counts as text, and
     * keeps every digit. */
    char spelling[WG_NUMBER_TEXT_SIZE];
    double number;
    const char *text = wg_number_parse(node->text, &number) && fabs(number) < 1e15
                           ? wg_number_format(number, spelling)
                           : node->text;
    *(uint64_t *)field = wg_hash_text(0, text);
    wg_note_value(reading, text[0] ? text : "\"\"");
    return true;
}

const wg_key_type wg_seed_type = {sizeof(uint64_t), read_seed, "{'type': ['string', 'number', 'boolean']}"};

/* Unquoted text has the type that YAML 1.2 gives it. */
static json_t *json_of_text(const wg_node *node)
{
    static const char *const booleans[] = {"false", "true", "False", "True", "FALSE", "TRUE", NULL};
    double number;
    if (node->quoted)
        return json_string(node->text);
    if (wg_text_index(booleans, node->text) >= 0)
        return json_boolean(wg_text_index(booleans, node->text) % 2);
    if (!wg_number_parse(node->text, &number))
        return json_string(node->text);
    if (strpbrk(node->text, ".eE"))
        return json_real(number);
    return fabs(number) < WG_INTEGER_MAX ? json_integer((json_int_t)number) : json_string(node->text);
}

/* Such as 1 200 or -45 000.5, as spreadsheets write numbers in much of Europe. */
static bool has_spaced_thousands(const char *text)
{
    static const char digits[] = "0123456789";
    text += *text == '-';
    size_t first = strspn(text, digits);
    const char *end = text + first;
    while (*end == ' ' && strspn(end + 1, digits) == 3)
        end += 4;
    return first >= 1 && first <= 3 && end > text + first &&
           (!*end || (strchr(".,", *end) && !end[1 + strspn(end + 1, digits)]));
}

static json_t *json_of(wg_reading *reading, const wg_node *node)
{
    if (node->kind == WG_NODE_EMPTY)
        return json_null();
    if (node->kind == WG_NODE_TEXT && !node->quoted && has_spaced_thousands(node->text))
        wg_warn(reading, node, "\"%.80s\" is kept as text; for a number, leave out its spaces", node->text);
    if (node->kind == WG_NODE_TEXT)
        return json_of_text(node);
    json_t *json = node->kind == WG_NODE_MAP ? json_object() : json_array();
    for (const wg_entry *entry = node->entries; json && entry < node->entries + node->count; entry++) {
        json_t *item = json_of(reading, entry->value);
        if ((entry->key ? json_object_set_new(json, entry->key->text, item)
                        : json_array_append_new(json, item)) != 0) {
            json_decref(json);
            json = NULL;
        }
    }
    return json;
}

static bool read_data(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    if (node->kind != WG_NODE_MAP)
        return wg_reject_kind(reading, node, "a map");
    const char *text = wg_json_finish(json_of(reading, node), &reading->world->arena);
    reading->world->arena.failed |= !text;
    return (*(const char **)field = text) != NULL;
}

const wg_key_type wg_data_type = {sizeof(const char *), read_data, "{'type': 'object'}"};

static bool read_biomes(wg_reading *reading, const wg_key *key, const wg_node *node, void *field)
{
    (void)key;
    const wg_world *world = reading->world;
    const char *only = wg_node_item_count(node) == 1 ? wg_node_item(node, 0)->text : NULL;
    if (only && strcasecmp(only, "all") == 0)
        return true;
    if (wg_node_item_count(node) == 0)
        return wg_reject(reading, node, "the list is empty; leave the key out to mean every biome");
    wg_biome_set set = {{0}};
    for (size_t i = 0; i < wg_node_item_count(node); i++) {
        int id = WG_RESOLVE(reading, wg_node_item(node, i), "biome", world->biomes);
        if (id >= 0)
            wg_biome_set_add(&set, (uint8_t)id);
    }
    for (size_t id = 0; id < world->biomes.count; id++)
        if (wg_biome_set_has(&set, (uint8_t)id))
            wg_note_value(reading, world->biomes.items[id].name);
    *(wg_biome_set *)field = set;
    return true;
}

const wg_key_type wg_biomes_type = {sizeof(wg_biome_set), read_biomes, WG_ONE_OR_LIST_FORM(WG_TEXT_FORM, 1)};
