#include "server/world/keys/rules/table_cells.h"

#include "server/world/formats/unreal_text.h"
#include "server/world/formats/yaml_tree.h"
#include "server/world/keys/formula_keys.h"
#include "server/world/keys/rules/collection_keys.h"
#include "server/world/keys/rules/neighbour_keys.h"
#include "server/world/keys/rules/pose_keys.h"
#include "server/world/keys/rules/targets.h"

#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";

wg_node *wg_make_node(wg_arena *arena, wg_node_kind kind, wg_file_position at, const char *text)
{
    wg_node node = {.kind = kind, .at = at, .text = text};
    return kind == WG_NODE_TEXT && !text ? NULL : wg_arena_copy(arena, &node, 1, sizeof node);
}

void wg_append_entry(wg_arena *arena, wg_node *node, const wg_node *key, const wg_node *value)
{
    if (!node || !value || (node->kind == WG_NODE_MAP && !key))
        return;
    wg_entry *entries = wg_arena_grow(arena, node->entries, node->count, sizeof *entries);
    if (!entries)
        return;
    entries[node->count++] = (wg_entry){key, value};
    node->entries = entries;
}

static const wg_node *text_node(const wg_sheet_cell *cell, const char *text)
{
    return wg_make_node(cell->arena, WG_NODE_TEXT, cell->at, text);
}

static const wg_node *ambiguous(const wg_sheet_cell *cell, const char *advice, bool *failed)
{
    wg_problem_add(cell->problems, cell->at, "\"%.80s\" is ambiguous: %s", cell->text, advice);
    *failed = true;
    return NULL;
}

/* One to three digits, `mark`, and three more: 1,000 is a thousand to some, and one to others. */
static bool may_be_thousands(const char *text, char mark)
{
    text += *text == '-';
    size_t whole = strspn(text, digits);
    return whole >= 1 && whole <= 3 && text[0] != '0' && text[whole] == mark &&
           strspn(text + whole + 1, digits) == 3 && text[whole + 4] == '\0';
}

/* The one comma of a number such as 2,5, or NULL. */
static char *decimal_comma(const char *text)
{
    char *comma = strchr(text, ',');
    return comma && comma == strrchr(text, ',') && strspn(comma + 1, digits) > 0 &&
                   text[strspn(text, "0123456789+-,% eE")] == '\0'
               ? comma
               : NULL;
}

/* Spreadsheets separate with semicolons where the comma is the decimal mark. */
const wg_node *wg_sheet_cell_number(const wg_sheet_cell *cell, bool *failed)
{
    char *text = wg_arena_string(cell->arena, cell->text);
    if (!text)
        return NULL;
    if (strncmp(text, "\xe2\x88\x92", 3) == 0)
        *(text += 2) = '-';
    if (may_be_thousands(text, cell->separator == ';' ? '.' : ','))
        return ambiguous(
            cell, "write thousands with no separator, and decimals with more or fewer than three digits",
            failed);
    char *comma = decimal_comma(text);
    if (comma)
        *comma = '.';
    return text_node(cell, text);
}

static void move_to(wg_node *node, wg_file_position at)
{
    node->at = at;
    for (size_t i = 0; i < node->count; i++) {
        if (node->entries[i].key)
            move_to((wg_node *)node->entries[i].key, at);
        move_to((wg_node *)node->entries[i].value, at);
    }
}

static const wg_node *yaml_in(const wg_sheet_cell *cell, bool *failed)
{
    wg_problems problems = {0};
    /* Only aliases can make more values than it has bytes, so the limit on a table's size bounds them too. */
    size_t size = strlen(cell->text);
    wg_node *node =
        (wg_node *)wg_yaml_parse("", (const uint8_t *)cell->text, size, size, cell->arena, &problems);
    if (problems.kept > 0)
        wg_problem_add(cell->problems, cell->at, "in \"%.80s\": %s", cell->text, problems.items[0].cause);
    *failed |= problems.count > 0;
    wg_problems_free(&problems);
    if (node)
        move_to(node, cell->at);
    return node;
}

const wg_node *wg_sheet_cell_any_value(const wg_sheet_cell *cell, bool *failed)
{
    if (cell->text[0] == '{' || cell->text[0] == '[')
        return yaml_in(cell, failed);
    if (cell->separator != ';' && decimal_comma(cell->text))
        return ambiguous(cell, "write a decimal as 1.5, thousands as 1500, and a list as [1, 5]", failed);
    return cell->separator == ';' ? wg_sheet_cell_number(cell, failed) : text_node(cell, cell->text);
}

/* The text from `start` to `end`, less the brackets, quotes and "Min=" that lists are wrapped in. */
static wg_sheet_cell part_of(const wg_sheet_cell *cell, const char *start, const char *end)
{
    const char *equals = memchr(start, '=', (size_t)(end - start));
    if (equals)
        start = equals + 1;
    while (start < end && strchr(" [(\"", *start))
        start++;
    while (end > start && strchr(" ])\"", end[-1]))
        end--;
    wg_sheet_cell part = *cell;
    part.text = wg_arena_text(cell->arena, start, (size_t)(end - start));
    if (!part.text)
        part.text = "";
    return part;
}

static const wg_node *names_in(const wg_sheet_cell *cell)
{
    wg_node *list = wg_make_node(cell->arena, WG_NODE_LIST, cell->at, NULL);
    for (const char *start = cell->text; *start; start += strspn(start, ",;| ")) {
        const char *end = start + strcspn(start, ",;| ");
        wg_sheet_cell name = part_of(cell, start, end);
        if (name.text[0])
            wg_append_entry(cell->arena, list, NULL, text_node(cell, name.text));
        start = end;
    }
    return list && list->count > 0 ? list : NULL;
}

/* Finds the mark between the two ends of a range, and gives its length in `size`. NULL if there is none. */
static const char *find_range_mark(const char *text, size_t *size)
{
    static const char *const marks[] = {";", "..", " to ", "\xe2\x80\x93", " - ", ", "};
    for (size_t i = 0; i < WG_COUNT(marks); i++) {
        *size = strlen(marks[i]);
        if (strstr(text, marks[i]))
            return strstr(text, marks[i]);
    }
    *size = 1;
    for (const char *at = text + 1; *at; at++)
        if (*at == '-' && at[1] && strchr(digits, at[-1]))
            return at;
    const char *comma = strchr(text, ',');
    bool bracketed = text[0] == '[' || text[0] == '(';
    return comma && !strchr(comma + 1, ',') && (bracketed || strchr(text, '.')) ? comma : NULL;
}

static const wg_node *range_in(const wg_sheet_cell *cell, bool *failed)
{
    size_t size;
    const char *mark = find_range_mark(cell->text, &size);
    if (strstr(cell->text, "..."))
        return ambiguous(cell, "write a range with two dots, as 0..5 or 0..0.5", failed);
    if (!mark && strchr(cell->text, ',') && cell->separator != ';' && strncmp(cell->text, "0,", 2) != 0)
        return ambiguous(cell, "write a range as 1..5, and a decimal as 1.5", failed);
    if (!mark)
        return wg_sheet_cell_number(cell, failed);
    wg_node *list = wg_make_node(cell->arena, WG_NODE_LIST, cell->at, NULL);
    wg_sheet_cell ends[] = {part_of(cell, cell->text, mark), part_of(cell, mark + size, mark + strlen(mark))};
    for (size_t i = 0; i < 2; i++)
        wg_append_entry(cell->arena, list, NULL, wg_sheet_cell_number(&ends[i], failed));
    return list;
}

const wg_node *wg_sheet_cell_distance(const wg_sheet_cell *cell, const wg_key *key, bool *failed)
{
    return key->type == &wg_avoid_type && !find_range_mark(cell->text, &(size_t){0})
               ? wg_sheet_cell_number(cell, failed)
               : range_in(cell, failed);
}

/* Such as "oak: 1..4; pine: 6". Anything else is left for the key to refuse. */
static const wg_node *neighbours_in(const wg_sheet_cell *cell, const wg_key *key, bool *failed)
{
    wg_node *map = wg_make_node(cell->arena, WG_NODE_MAP, cell->at, NULL);
    for (const char *start = cell->text; map && *start; start += strspn(start, ",;| ")) {
        const char *colon = strchr(start, ':');
        if (!colon)
            return text_node(cell, cell->text);
        const char *end = strchr(colon + 1, ':');
        while (end && end > colon + 1 && !strchr(",;|", *end))
            end--;
        end = end ? end : colon + strlen(colon);
        wg_sheet_cell name = part_of(cell, start, colon), distance = *cell;
        for (colon++; colon < end && *colon == ' ';)
            colon++;
        start = end;
        while (end > colon && strchr(",;| ", end[-1]))
            end--;
        if (!(distance.text = wg_arena_text(cell->arena, colon, (size_t)(end - colon))))
            return NULL;
        if (distance.text[0] == '\0')
            return text_node(cell, cell->text);
        wg_append_entry(cell->arena, map, text_node(cell, name.text),
                        wg_sheet_cell_distance(&distance, key, failed));
    }
    if (map)
        wg_node_sort(map, cell->problems);
    return map;
}

static const wg_node *choice_in(const wg_sheet_cell *cell, const wg_key *key)
{
    const char *choice = wg_choice_meant(key->choices, cell->text);
    return text_node(cell, choice ? choice : cell->text);
}

/* A spreadsheet writes its booleans in its user's language. */
static const wg_node *flag_in(const wg_sheet_cell *cell)
{
    static const char *const words[] = {"0",    "1",     "FALSCH",    "WAHR", "FAUX",
                                        "VRAI", "FALSO", "VERDADERO", "N",    "Y"};
    for (size_t i = 0; i < WG_COUNT(words); i++)
        if (strcasecmp(cell->text, words[i]) == 0)
            return text_node(cell, i % 2 ? "true" : "false");
    return text_node(cell, cell->text);
}

static const wg_node *color_in(const wg_sheet_cell *cell, bool *failed)
{
    uint32_t color;
    wg_error error = {0};
    if (wg_unreal_color(cell->text, &color, &error))
        return text_node(cell, wg_arena_format(cell->arena, "#%06x", color));
    if (error.status == WG_OK)
        return text_node(cell, cell->text);
    wg_problem_add(cell->problems, cell->at, "\"%.80s\" %s", cell->text, error.message);
    *failed = true;
    return NULL;
}

/* Unreal's axes and units are not the world's, so only a scale can be taken as it stands. */
static const wg_node *vector_in(const wg_sheet_cell *cell, const wg_key *key, const double vector[3],
                                bool *failed)
{
    if (strcmp(key->name, "scale") != 0)
        return ambiguous(
            cell, "Unreal has Z up and counts in centimetres; write plain numbers, with y up and in metres",
            failed);
    if (vector[0] != vector[1] || vector[0] != vector[2])
        return ambiguous(cell, "a feature has one scale for all three axes, so X, Y and Z must be equal",
                         failed);
    char text[WG_NUMBER_TEXT_SIZE];
    return text_node(cell, wg_arena_string(cell->arena, wg_number_format(vector[0], text)));
}

const wg_node *wg_sheet_cell_end(const wg_sheet_cell *cell, const wg_key *key, bool *failed)
{
    double vector[3];
    return wg_unreal_vector(cell->text, vector) ? vector_in(cell, key, vector, failed)
                                                : wg_sheet_cell_number(cell, failed);
}

/* Whether it is a number or a list of them, and no word. */
static bool is_numeric(const char *text)
{
    return text[strspn(text, "0123456789+-.,[] \xe2\x88\x92")] == '\0';
}

bool wg_key_names_neighbours(const wg_key *key)
{
    return key->type == &wg_near_type || key->type == &wg_avoid_type;
}

bool wg_key_is_range(const wg_key *key)
{
    return key->type == &wg_range_type || key->type == &wg_spread_type || key->type == &wg_slope_type ||
           key->type == &wg_counts_type || key->type == &wg_up_to_type || key->type == &wg_offsets_type;
}

const wg_node *wg_sheet_cell_value(const wg_sheet_cell *cell, const wg_key *key, bool *failed)
{
    const wg_key_type *type = key->type;
    /* Unreal exports an empty name as None, and an empty array as (). */
    if (!key->choices && (strcmp(cell->text, "None") == 0 || strcmp(cell->text, "()") == 0))
        return NULL;
    if (type == &wg_asset_type || type == &wg_collection_type || type == &wg_prefab_type)
        return text_node(cell, cell->text);
    if (type == &wg_color_type)
        return color_in(cell, failed);
    double vector[3];
    if (wg_unreal_vector(cell->text, vector))
        return vector_in(cell, key, vector, failed);
    if (wg_is_unreal_rotator(cell->text))
        return ambiguous(cell,
                         "Unreal's axes are not the world's; write a yaw such as 90, or [x, y, z] with y up",
                         failed);
    /* Commas part a function's arguments, so only a lone number may have a decimal one. */
    if (type == &wg_mask_type)
        return is_numeric(cell->text) ? wg_sheet_cell_number(cell, failed) : text_node(cell, cell->text);
    if (type == &wg_biomes_type || type == &wg_targets_type || type == &wg_names_type)
        return names_in(cell);
    if (key->choices && !is_numeric(cell->text))
        return choice_in(cell, key);
    if (wg_key_names_neighbours(key) && cell->text[0] != '{')
        return neighbours_in(cell, key, failed);
    if (type == &wg_flag_type)
        return flag_in(cell);
    /* With no mark of a range, the comma of an offset is a decimal one. */
    if (type == &wg_offsets_type && decimal_comma(cell->text) && !find_range_mark(cell->text, &(size_t){0}))
        return wg_sheet_cell_number(cell, failed);
    if (wg_key_is_range(key))
        return range_in(cell, failed);
    return cell->text[0] == '{' || cell->text[0] == '[' ? yaml_in(cell, failed)
                                                        : wg_sheet_cell_number(cell, failed);
}

wg_node *wg_with_features(wg_arena *arena, const wg_node *root, wg_node *features, const wg_node *source,
                          wg_problems *problems)
{
    wg_node *merged = wg_make_node(arena, WG_NODE_MAP, root->at, NULL);
    for (size_t i = 0; i < root->count; i++)
        if (strcmp(root->entries[i].key->text, "features") != 0)
            wg_append_entry(arena, merged, root->entries[i].key, root->entries[i].value);
    wg_append_entry(arena, merged, wg_make_node(arena, WG_NODE_TEXT, source->at, "features"), features);
    if (arena->failed)
        return NULL;
    wg_node_sort(features, problems);
    wg_node_sort(merged, problems);
    return merged;
}
