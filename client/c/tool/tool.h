/* What the subcommands of `worldgen-client` share. */
#ifndef WG_TOOL_H
#define WG_TOOL_H

#include "client/c/worldgen_client.h"
#include "proto/base/command.h"

#include <jansson.h>

extern const wg_option wg_connect_option, wg_token_option, wg_tls_option, wg_ca_option, wg_compress_option,
    wg_json_option;

/* The end of every command's options. */
#define WG_TOOL_OPTIONS \
    &wg_connect_option, &wg_token_option, &wg_tls_option, &wg_ca_option, &wg_compress_option, &wg_json_option

/* From --connect, --tls, --tls-ca, --compress, and --token or WORLDGEN_TOKEN. */
wg_client_options wg_tool_options(wg_arguments *arguments);

/* Creates a client and connects it. NULL, with the cause in `error`, if that fails. */
wg_client *wg_tool_connect(const wg_client_options *options, wg_error *error);

/* msgpack as JSON, with the protocol's binary columns written out as numbers. NULL if it cannot be. */
json_t *wg_tool_json_of(wg_bytes bytes);

/* Prints one line on stdout, and releases `json`. False if there was none. */
bool wg_tool_print(json_t *json);

#endif
