#include "proto/feature.h"

#include "proto/encoding/json.h"
#include "proto/encoding/pack.h"

#include <stdlib.h>
#include <string.h>

#define WG_KIND_NAME(kind, name) name,
const char *const wg_kind_names[] = {WG_KIND_LIST(WG_KIND_NAME) NULL};

void wg_pack_feature(wg_buffer *out, const wg_feature *feature, wg_audience audience)
{
    wg_pack_map(out, audience == WG_FOR_EDITORS ? 10 : 9);
    wg_pack_text(wg_pack_key(out, "id"), feature->id);
    wg_pack_text(wg_pack_key(out, "rule"), feature->rule);
    wg_pack_text(wg_pack_key(out, "asset"), feature->asset);
    wg_pack_text(wg_pack_key(out, "kind"), wg_kind_names[feature->kind]);
    wg_pack_doubles(wg_pack_key(out, "position"), feature->position, 3);
    wg_pack_doubles(wg_pack_key(out, "rotation"), feature->rotation, 4);
    wg_pack_double(wg_pack_key(out, "scale"), feature->scale);
    wg_pack_json_text(wg_pack_key(out, "state"), feature->state);
    wg_pack_int(wg_pack_key(out, "rev"), feature->rev);
    if (audience == WG_FOR_EDITORS)
        wg_pack_json_text(wg_pack_key(out, "private"), feature->private_state);
}

static json_t *load_state(const char *text)
{
    return text ? wg_json_load(text) : json_object();
}

json_t *wg_feature_json(const wg_feature *feature, wg_audience audience)
{
    const double *p = feature->position;
    const double *q = feature->rotation;
    json_t *json =
        json_pack("{ss ss? ss ss s[fff] s[ffff] sf so sI}", "id", feature->id, "rule", feature->rule, "asset",
                  feature->asset, "kind", wg_kind_names[feature->kind], "position", p[0], p[1], p[2],
                  "rotation", q[0], q[1], q[2], q[3], "scale", feature->scale, "state",
                  load_state(feature->state), "rev", (json_int_t)feature->rev);
    return audience == WG_FOR_VIEWERS ? json
                                      : wg_json_with(json, "private", load_state(feature->private_state));
}

char *wg_feature_to_json(const wg_feature *feature, wg_arena *arena)
{
    return wg_json_finish(wg_feature_json(feature, WG_FOR_EDITORS), arena);
}

static bool keep_state(json_t *state, wg_arena *arena, const char **text)
{
    *text = json_object_size(state) ? wg_json_finish(json_incref(state), arena) : NULL;
    return *text || json_object_size(state) == 0;
}

bool wg_feature_from_json(const char *text, wg_arena *arena, wg_feature *feature)
{
    *feature = (wg_feature){0};
    double *p = feature->position;
    double *q = feature->rotation;
    const char *kind;
    json_t *rule, *state, *private_state;
    json_int_t rev;
    json_error_t cause = {0};
    wg_arena scratch = {0};
    json_t *json = wg_json_parse(text, strlen(text), 0, &scratch, NULL);
    bool whole =
        json &&
        json_unpack_ex(json, &cause, 0, "{ss so ss ss s[FFF] s[FFFF] sF so so sI}", "id", &feature->id,
                       "rule", &rule, "asset", &feature->asset, "kind", &kind, "position", p, p + 1, p + 2,
                       "rotation", q, q + 1, q + 2, q + 3, "scale", &feature->scale, "state", &state,
                       "private", &private_state, "rev", &rev) == 0 &&
        wg_text_index(wg_kind_names, kind) >= 0;
    if (whole) {
        feature->rule = json_string_value(rule);
        feature->kind = (wg_kind)wg_text_index(wg_kind_names, kind);
        feature->rev = rev;
        whole = wg_feature_keep(feature, arena) && keep_state(state, arena, &feature->state) &&
                keep_state(private_state, arena, &feature->private_state);
    }
    arena->failed |= scratch.failed || json_error_code(&cause) == json_error_out_of_memory;
    wg_json_release(json);
    wg_arena_free(&scratch);
    return whole;
}

bool wg_feature_keep(wg_feature *feature, wg_arena *arena)
{
    const char **texts[] = {&feature->id, &feature->rule, &feature->asset, &feature->state,
                            &feature->private_state};
    for (size_t i = 0; i < WG_COUNT(texts); i++)
        *texts[i] = wg_arena_string(arena, *texts[i]);
    return !arena->failed;
}

/* Every batch of every chunk has a prefix, and snprintf would be a tenth of the cost of a chunk. */
static char *put_integer(char *text, int64_t value)
{
    char digits[20];
    size_t count = 0;
    if (value < 0)
        *text++ = '-';
    for (int64_t rest = value < 0 ? -value : value; count == 0 || rest > 0; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count > 0)
        *text++ = digits[--count];
    *text = '\0';
    return text;
}

const char *wg_id_prefix(const char *source, wg_chunk_coord home, char text[WG_ID_SIZE])
{
    size_t size = strnlen(source, WG_SOURCE_MAX);
    memcpy(text, source, size);
    char *end = text + size;
    *end++ = ':';
    end = put_integer(end, home.x);
    *end++ = ':';
    end = put_integer(end, home.z);
    *end++ = ':';
    *end = '\0';
    return text;
}

const char *wg_id_format(const char *source, wg_chunk_coord home, uint32_t key, char text[WG_ID_SIZE])
{
    put_integer(text + strlen(wg_id_prefix(source, home, text)), key);
    return text;
}

bool wg_id_parse(const char *id, wg_slot_id *slot)
{
    size_t size = strcspn(id, ":");
    if (size > WG_SOURCE_MAX)
        return false;
    memcpy(slot->source, id, size);
    slot->source[size] = '\0';
    long long parts[3];
    char *end = (char *)id + size;
    for (size_t i = 0; i < 3; i++) {
        if (*end != ':')
            return false;
        parts[i] = strtoll(end + 1, &end, 10);
    }
    slot->home = (wg_chunk_coord){(int32_t)parts[0], (int32_t)parts[1]};
    slot->key = (uint32_t)parts[2];
    /* One slot has one id: "007", "+7" and an overflow all fail here. */
    char canonical[WG_ID_SIZE];
    return strcmp(wg_id_format(slot->source, slot->home, slot->key, canonical), id) == 0;
}
