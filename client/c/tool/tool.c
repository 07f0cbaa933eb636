#include "client/c/tool/tool.h"

#include "client/c/daemons.h"
#include "proto/address.h"
#include "proto/base/system.h"
#include "proto/encoding/frame.h"
#include "proto/encoding/json.h"

#include <stdio.h>
#include <stdlib.h>

const wg_option wg_connect_option = {
    "--connect", "HOST:PORT", .help = "the daemon, or several with commas (default " WG_DEFAULT_ADDRESS ")"};
const wg_option wg_token_option = {"--token", "TOKEN",
                                   .help = "better in WORLDGEN_TOKEN, where other users cannot see it"};
const wg_option wg_tls_option = {"--tls",
                                 .help = "encrypt, and check the daemon's certificate against the system's"};
const wg_option wg_ca_option = {"--tls-ca", "FILE",
                                .help = "the same, against the certificates in this PEM file"};
const wg_option wg_compress_option = {"--compress", .help = "ask for compressed chunks"};
const wg_option wg_json_option = {"--json", .help = "print JSON"};

static wg_status check_addresses(const char *list, wg_error *error)
{
    wg_arena arena = {0};
    wg_daemons daemons;
    wg_daemons_init(&daemons, list, 0, &arena);
    if (arena.failed)
        wg_fail_memory(error);
    wg_daemons_check(&daemons, error);
    wg_arena_free(&arena);
    return error->status;
}

wg_client_options wg_tool_options(wg_arguments *arguments)
{
    wg_client_options options = wg_client_options_default();
    const char *address = wg_argument(arguments, &wg_connect_option);
    if (address && check_addresses(address, &arguments->error) == WG_OK)
        options.address = address;
    static char token[64 << 10];
    options.token = wg_argument(arguments, &wg_token_option)
                        ? wg_argument(arguments, &wg_token_option)
                        : wg_environment("WORLDGEN_TOKEN", token, sizeof token);
    options.tls = wg_argument(arguments, &wg_tls_option);
    options.ca_file = wg_argument(arguments, &wg_ca_option);
    options.compress = wg_argument(arguments, &wg_compress_option);
    options.name = "worldgen-client";
    options.timeout_ms = 60000;
    return options;
}

wg_client *wg_tool_connect(const wg_client_options *options, wg_error *error)
{
    wg_client *client = wg_client_create(options);
    wg_status status = client ? wg_client_connect(client) : WG_NO_MEMORY;
    if (status == WG_OK)
        return client;
    wg_fail(error, status, "%s%s", wg_client_error(client),
            status == WG_UNAUTHORIZED && !options->token ? "; put it in WORLDGEN_TOKEN" : "");
    wg_client_destroy(client);
    return NULL;
}

static json_t *column_json(const char *key, msgpack_object_bin column)
{
    json_t *numbers = json_array();
    bool signed_bytes = strcmp(key, "flow") == 0;
    size_t size = signed_bytes || strncmp(key, "biome_", strlen("biome_")) == 0 ? 1 : 4;
    bool whole = size == 1 || strcmp(key, "keys") == 0;
    for (size_t at = 0; at + size <= column.size; at += size) {
        union {
            uint32_t whole;
            int8_t signed_byte;
            float real;
        } item = {0};
        memcpy(&item, column.ptr + at, size);
        json_array_append_new(numbers, signed_bytes ? json_integer(item.signed_byte)
                                       : whole      ? json_integer(item.whole)
                                                    : json_real(item.real));
    }
    return numbers;
}

static json_t *json_of(const char *key, const msgpack_object *object, wg_arena *arena, wg_error *error)
{
    wg_value value = wg_value_of(object, key, error);
    if (object->type == MSGPACK_OBJECT_BIN)
        return column_json(key, object->via.bin);
    if (object->type != MSGPACK_OBJECT_ARRAY && object->type != MSGPACK_OBJECT_MAP)
        return wg_json_from_value(value);
    bool array = object->type == MSGPACK_OBJECT_ARRAY;
    json_t *json = array ? json_array() : json_object();
    for (size_t i = 0; array && i < object->via.array.size; i++)
        json_array_append_new(json, json_of(key, &object->via.array.ptr[i], arena, error));
    for (size_t i = 0; !array && i < object->via.map.size; i++) {
        const char *name =
            wg_read_text(wg_value_of(&object->via.map.ptr[i].key, key, error), SIZE_MAX, arena);
        json_object_set_new(json, name, json_of(name, &object->via.map.ptr[i].val, arena, error));
    }
    return json;
}

json_t *wg_tool_json_of(wg_bytes bytes)
{
    msgpack_zone zone;
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE))
        return NULL;
    msgpack_object object;
    wg_arena arena = {0};
    wg_error error = {0};
    json_t *json = wg_frame_unpack(bytes.data, bytes.size, &zone, &object, &error) == WG_OK
                       ? json_of("", &object, &arena, &error)
                       : NULL;
    wg_arena_free(&arena);
    msgpack_zone_destroy(&zone);
    if (error.status == WG_OK)
        return json;
    json_decref(json);
    return NULL;
}

bool wg_tool_print(json_t *json)
{
    wg_buffer text = {0};
    wg_json_print(&text, json, 0);
    bool printed = !text.failed && puts(wg_buffer_text(&text)) >= 0;
    wg_buffer_free(&text);
    json_decref(json);
    return printed;
}
