#include "server/world/schema/json_schema.h"

#include "proto/encoding/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each function that makes a value returns NULL if memory runs out. Each that is handed a value takes over
 * its reference, and accepts NULL. */

static json_t *schema_of_section(const wg_section *section, bool may_be_empty);

static json_t *json_of_number(double number)
{
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *json_of_texts(const char *const *texts)
{
    json_t *list = json_array();
    for (; *texts; texts++)
        list = wg_json_with(list, NULL, json_string(*texts));
    return list;
}

/* A copy of a part of a form, with what its placeholders stand for. */
static json_t *fill_in(json_t *form, const wg_key *key)
{
    const char *text = json_is_string(form) ? json_string_value(form) : "";
    if (strcmp(text, "$min") == 0 || strcmp(text, "$max") == 0)
        return json_of_number(strcmp(text, "$min") == 0 ? key->min : key->max);
    if (strcmp(text, "$choices") == 0)
        return json_of_texts(key->choices);
    if (strcmp(text, "$section") == 0 || strcmp(text, "$section_or_empty") == 0)
        return schema_of_section(key->section, strcmp(text, "$section") != 0);
    if (!json_is_array(form) && !json_is_object(form))
        return json_incref(form);
    json_t *copy = json_is_array(form) ? json_array() : json_object();
    for (size_t i = 0; i < json_array_size(form); i++)
        copy = wg_json_with(copy, NULL, fill_in(json_array_get(form, i), key));
    for (void *at = json_object_iter(form); at; at = json_object_iter_next(form, at))
        copy = wg_json_with(copy, json_object_iter_key(at), fill_in(json_object_iter_value(at), key));
    return copy;
}

static json_t *schema_of_key(const wg_key *key)
{
    char *text = strdup(key->type->form);
    for (char *quote = text; quote && (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *form = text ? wg_json_load(text) : NULL;
    free(text);
    json_t *schema = fill_in(form, key);
    json_decref(form);
    return wg_json_with(schema, "description", json_string(key->help));
}

static json_t *needing(const char *name)
{
    return json_pack("{s[s]}", "required", name);
}

static json_t *needing_or_excused(const wg_key *key)
{
    if (!key->alias && !key->unless)
        return needing(key->name);
    const char *const names[] = {key->name, key->alias};
    json_t *ways = json_array();
    for (size_t i = 0; i < WG_COUNT(names); i++)
        ways = names[i] ? wg_json_with(ways, NULL, needing(names[i])) : ways;
    for (const char *const *other = key->unless; other && *other; other++)
        ways = wg_json_with(ways, NULL, needing(*other));
    return json_pack("{so}", "anyOf", ways);
}

/* The constraints between a section's keys: which are required, and which exclude each other. */
static json_t *demands_of(const wg_section *section)
{
    json_t *demands = json_array();
    json_t *rivals = json_array();
    for (const wg_key *key = section->keys; key < section->keys + section->key_count; key++) {
        if (key->flags & WG_ONE_OF)
            rivals = wg_json_with(rivals, NULL, needing(key->name));
        if (key->flags & WG_REQUIRED)
            demands = wg_json_with(demands, NULL, needing_or_excused(key));
        if (key->alias)
            demands =
                wg_json_with(demands, NULL,
                             json_pack("{s{s{so}}}", "dependencies", key->alias, "not", needing(key->name)));
    }
    if (!rivals || json_array_size(rivals) > 0)
        return wg_json_with(demands, NULL, json_pack("{so}", "oneOf", rivals));
    json_decref(rivals);
    return demands;
}

static json_t *schema_of_section(const wg_section *section, bool may_be_empty)
{
    json_t *properties = json_object();
    for (const wg_key *key = section->keys; key < section->keys + section->key_count; key++) {
        properties = wg_json_with(properties, key->name, schema_of_key(key));
        if (key->alias)
            properties = wg_json_with(properties, key->alias, schema_of_key(key));
    }
    json_t *demands = demands_of(section);
    json_t *type = may_be_empty && json_array_size(demands) == 0 ? json_pack("[ss]", "object", "null")
                                                                 : json_string("object");
    json_t *schema =
        json_pack("{so so sb}", "type", type, "properties", properties, "additionalProperties", false);
    if (!demands || json_array_size(demands) > 0)
        schema = wg_json_with(schema, "allOf", demands);
    else
        json_decref(demands);
    return section->abbreviates ? json_pack("{s[oo]}", "anyOf", schema, schema_of_key(&section->keys[0]))
                                : schema;
}

json_t *wg_json_schema(const char *title, const wg_section *root)
{
    json_t *schema =
        json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#", "title", title);
    if (json_object_update_new(schema, schema_of_section(root, false)) == 0)
        return schema;
    json_decref(schema);
    return NULL;
}
