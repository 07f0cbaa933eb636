#include "client/c/lights.h"

#include "client/c/text_hash.h"
#include "proto/encoding/pack.h"

#include <stdlib.h>

typedef struct lit_light {
    wg_link in_all;
    struct lit_light *next; /* with the same key: the light, for another viewer */
    int64_t viewer;
    wg_client_tier tier;
    char id[];
} lit_light;

void wg_lights_init(wg_lights *lights, const wg_client_options *options)
{
    *lights = (wg_lights){.options = options};
    wg_list_init(&lights->all);
}

static lit_light *find(const wg_lights *lights, const char *id, int64_t viewer)
{
    lit_light *one = wg_table_get(&lights->by_id, wg_text_key(id));
    while (one && (strcmp(one->id, id) != 0 || (viewer != WG_EVERY_VIEWER && one->viewer != viewer)))
        one = one->next;
    return one;
}

static void report(const wg_lights *lights, const lit_light *one)
{
    lights->options->on_light(lights->options->user, one->viewer, one->id, one->tier);
}

static void turn_off(wg_lights *lights, lit_light *one)
{
    uint64_t key = wg_text_key(one->id);
    lit_light *first = wg_table_get(&lights->by_id, key);
    lit_light **link = &first;
    while (*link != one)
        link = &(*link)->next;
    *link = one->next;
    /* Having removed an entry, the table has room for it again. */
    wg_table_remove(&lights->by_id, key);
    if (first)
        wg_table_put(&lights->by_id, key, first);
    wg_link_remove(&one->in_all);
    one->tier = WG_LIGHT_OFF;
    report(lights, one);
    free(one);
}

/* False if memory runs out. */
static bool set_tier(wg_lights *lights, int64_t viewer, const char *id, wg_client_tier tier)
{
    lit_light *one = find(lights, id, viewer);
    if (tier == WG_LIGHT_OFF) {
        if (one)
            turn_off(lights, one);
        return true;
    }
    if (!one) {
        size_t size = strlen(id) + 1;
        if (!(one = malloc(sizeof *one + size)))
            return false;
        *one = (lit_light){
            .next = wg_table_get(&lights->by_id, wg_text_key(id)), .viewer = viewer, .tier = WG_LIGHT_OFF};
        memcpy(one->id, id, size);
        if (!wg_table_put(&lights->by_id, wg_text_key(id), one)) {
            free(one);
            return false;
        }
        wg_list_push(&lights->all, &one->in_all);
    }
    if (one->tier == tier)
        return true;
    one->tier = tier;
    report(lights, one);
    return true;
}

void wg_lights_receive(wg_lights *lights, wg_value params)
{
    /* In the order of wg_client_tier. Lights go down before others come up, so the shadow budget holds
     * throughout. */
    static const char *const names[] = {"off", "low", "high"};
    if (!lights->options->on_light)
        return;
    wg_arena arena = {0};
    wg_fields fields = wg_read_map(params);
    int64_t viewer = wg_read_int(wg_field(&fields, "viewer"), 0, WG_INTEGER_MAX);
    for (size_t tier = 0; tier < WG_COUNT(names); tier++) {
        wg_value ids = wg_field(&fields, names[tier]);
        size_t count = wg_read_array(ids);
        for (size_t i = 0; i < count; i++) {
            const char *id = wg_read_text(wg_item(ids, i), SIZE_MAX, &arena);
            if (params.error->status == WG_OK && !set_tier(lights, viewer, id, (wg_client_tier)tier))
                wg_fail_memory(params.error);
        }
    }
    wg_arena_free(&arena);
}

void wg_lights_turn_off(wg_lights *lights, const char *id)
{
    for (lit_light *one; (one = find(lights, id, WG_EVERY_VIEWER));)
        turn_off(lights, one);
}

void wg_lights_turn_off_for(wg_lights *lights, int64_t viewer)
{
    WG_LIST_EACH (link, &lights->all) {
        lit_light *one = WG_OWNER(link, lit_light, in_all);
        if (viewer == WG_EVERY_VIEWER || one->viewer == viewer)
            turn_off(lights, one);
    }
}

void wg_lights_free(wg_lights *lights)
{
    for (wg_link *link; (link = wg_list_pop(&lights->all));)
        free(WG_OWNER(link, lit_light, in_all));
    wg_table_free(&lights->by_id);
}
