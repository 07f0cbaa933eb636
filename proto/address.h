/* "HOST:PORT" as text. An IPv6 host is written in brackets. */
#ifndef WG_ADDRESS_H
#define WG_ADDRESS_H

#include "proto/base/error.h"

#define WG_DEFAULT_ADDRESS "127.0.0.1:7460"

typedef struct wg_address {
    char host[256];
    char port[6];
} wg_address;

wg_status wg_address_parse(const char *text, wg_address *address, wg_error *error);

#endif
