#include "server/rpc/player_tokens.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/encoding/json_parse.h"
#include "server/rpc/signature.h"

#include <math.h>
#include <string.h>

static const char white_space[] = " \t\r\n\v\f";

/* In the year 33658. A later time was surely meant as milliseconds, and would never come. */
static const double latest_time_s = 1e12;

static void take_key(wg_token_key *key, const char *text, wg_error *error)
{
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    text += strspn(text, white_space);
    size_t size = strlen(text);
    while (size > 0 && strchr(white_space, text[size - 1]))
        size--;
    /* Whoever had the public key could sign with it. */
    if (strncmp(text, "-----BEGIN", 10) == 0)
        wg_fail(error, WG_INVALID, "is a PEM file, but HS256 takes a shared secret");
    if (size < WG_TOKEN_KEY_MIN)
        wg_fail(error, WG_INVALID, "is too short: a key needs at least %d bytes, and it has %zu",
                WG_TOKEN_KEY_MIN, size);
    wg_buffer_append(&key->text, text, size);
    if (key->text.failed)
        wg_fail_memory(error);
}

wg_status wg_token_key_load(wg_token_key *key, const char *path, wg_error *error)
{
    if (wg_signatures_check_support(error) != WG_OK)
        return error->status;
    wg_buffer file = {0};
    wg_buffer_read_file(&file, path, WG_TOKEN_KEY_MAX, error);
    const char *text = wg_buffer_text(&file);
    if (file.failed)
        wg_fail_memory(error);
    else if (!wg_utf8_valid(text, file.size))
        wg_fail(error, WG_INVALID, "is not UTF-8 text");
    if (error->status == WG_OK)
        take_key(key, text, error);
    if (error->status != WG_OK)
        wg_error_prefix(error, "the token key %s ", path);
    wg_buffer_free(&file);
    return error->status;
}

void wg_token_key_free(wg_token_key *key)
{
    wg_buffer_free(&key->text);
}

static void refuse_claim(const json_t *claims, const char *name, const char *expected, wg_error *error)
{
    if (json_object_get(claims, name))
        wg_fail(error, WG_UNAUTHORIZED, "the token's claim %s must be %s", name, expected);
    else
        wg_fail(error, WG_UNAUTHORIZED, "the token lacks the claim %s: %s", name, expected);
}

static void read_name(const json_t *claims, wg_identity *player, wg_error *error)
{
    const char *name = json_string_value(json_object_get(claims, "sub"));
    size_t size = name ? strlen(name) : 0;
    if (size > 0 && size <= WG_ACTOR_MAX)
        memcpy(player->name, name, size + 1);
    else
        refuse_claim(claims, "sub", "the player's name, as text of 1 to 128 bytes", error);
}

static void read_role(const json_t *claims, wg_identity *player, wg_error *error)
{
    const char *name = json_string_value(json_object_get(claims, "role"));
    int role = name ? wg_text_index(wg_role_names, name) : -1;
    if (role >= WG_ROLE_VIEWER)
        player->role = (wg_role)role;
    else
        refuse_claim(claims, "role", "viewer, editor or admin", error);
}

static int64_t read_time_ms(const json_t *claims, const char *name, wg_error *error)
{
    const json_t *value = json_object_get(claims, name);
    double seconds = json_is_number(value) ? json_number_value(value) : -1;
    if (seconds >= 0 && seconds < latest_time_s)
        return (int64_t)(seconds * 1000);
    refuse_claim(claims, name, "a number of seconds since 1970", error);
    return 0;
}

/* Even null is refused: a slip in the login service must not open the whole world. */
static void read_area(const json_t *claims, wg_identity *player, wg_error *error)
{
    const json_t *list = json_object_get(claims, "area");
    if (!list)
        return;
    double numbers[3];
    for (size_t i = 0; i < WG_COUNT(numbers); i++)
        numbers[i] =
            json_is_number(json_array_get(list, i)) ? json_number_value(json_array_get(list, i)) : NAN;
    if (json_array_size(list) == 3 && fabs(numbers[0]) <= WG_WORLD_EXTENT &&
        fabs(numbers[1]) <= WG_WORLD_EXTENT && numbers[2] >= 0)
        player->area = (wg_player_area){true, numbers[0], numbers[1], fmin(numbers[2], 4 * WG_WORLD_EXTENT)};
    else
        refuse_claim(claims, "area", "[x, z, radius], within the world and with a radius of 0 or more",
                     error);
}

static void read_claims(const json_t *claims, int64_t now_ms, wg_identity *player, wg_error *error)
{
    read_name(claims, player, error);
    read_role(claims, player, error);
    read_area(claims, player, error);
    player->expires_ms = read_time_ms(claims, "exp", error);
    int64_t begins_ms = json_object_get(claims, "nbf") ? read_time_ms(claims, "nbf", error) : 0;
    if (now_ms >= player->expires_ms)
        wg_fail(error, WG_UNAUTHORIZED, "the token has expired: its exp was %.1f s ago",
                (double)(now_ms - player->expires_ms) / 1000);
    if (now_ms < begins_ms)
        wg_fail(error, WG_UNAUTHORIZED, "the token does not hold yet: its nbf is in %.1f s",
                (double)(begins_ms - now_ms) / 1000);
}

wg_status wg_player_token_read(const wg_token_key *key, const char *token, int64_t now_ms,
                               wg_identity *player, wg_error *error)
{
    /* libjwt decodes on the stack. */
    if (strnlen(token, WG_PLAYER_TOKEN_MAX + 1) > WG_PLAYER_TOKEN_MAX)
        return wg_fail(error, WG_UNAUTHORIZED, "the token is longer than %d bytes", WG_PLAYER_TOKEN_MAX);
    *player = (wg_identity){.is_player = true};
    wg_arena arena = {0};
    const char *text = wg_signed_claims(token, &key->text, &arena, error);
    const json_t *claims = text ? wg_json_parse(text, strlen(text), 0, &arena, NULL) : NULL;
    if (arena.failed)
        wg_fail_memory(error);
    read_claims(claims, now_ms, player, error);
    wg_json_release(claims);
    wg_arena_free(&arena);
    return error->status;
}
