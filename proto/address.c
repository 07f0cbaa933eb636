#include "proto/address.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

wg_status wg_address_parse(const char *text, wg_address *address, wg_error *error)
{
    *address = (wg_address){0};
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : "";
    size_t host_size = colon ? (size_t)(colon - text) : 0;
    bool bracketed = host_size > 2 && text[0] == '[' && text[host_size - 1] == ']';
    size_t digits = strspn(port, "0123456789");
    if (host_size == 0 || host_size >= sizeof address->host || (!bracketed && memchr(text, ':', host_size)) ||
        digits == 0 || port[digits] != '\0')
        return wg_fail(error, WG_INVALID, "expected HOST:PORT, such as %s or [::1]:7460, got \"%s\"",
                       WG_DEFAULT_ADDRESS, text);
    if (digits >= sizeof address->port || strtol(port, NULL, 10) > 65535)
        return wg_fail(error, WG_INVALID, "port %s is outside 0 to 65535", port);
    memcpy(address->host, text + bracketed, host_size - (bracketed ? 2 : 0));
    memcpy(address->port, port, digits);
    return WG_OK;
}
