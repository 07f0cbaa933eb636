#include "server/net/http/origins.h"

#include "server/host/loop.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { NAME_SIZE = 256 };

/* Takes the name from NAME or NAME:PORT. An IPv6 address loses its brackets. */
static bool parse_authority(const char *text, char name[NAME_SIZE])
{
    bool bracketed = text[0] == '[';
    size_t size = strspn(text + bracketed, bracketed ? DIGITS "abcdefABCDEF:." : LETTERS DIGITS ".-_");
    const char *rest = text + bracketed + size;
    if (size == 0 || size >= NAME_SIZE || (bracketed && *rest++ != ']'))
        return false;
    snprintf(name, NAME_SIZE, "%.*s", (int)size, text + bracketed);
    return rest[0] == '\0' || (rest[0] == ':' && rest[1] && rest[1 + strspn(rest + 1, DIGITS)] == '\0');
}

/* What follows SCHEME://, or NULL. */
static const char *authority_of(const char *origin)
{
    size_t size = strspn(origin, LETTERS DIGITS "+-.");
    return size > 0 && strncmp(origin + size, "://", 3) == 0 ? origin + size + 3 : NULL;
}

static bool listed(const char *const *list, const char *text)
{
    while (*list && strcasecmp(*list, text) != 0)
        list++;
    return *list != NULL;
}

wg_status wg_host_name_check(const char *text, wg_error *error)
{
    char name[NAME_SIZE];
    if (!parse_authority(text, name) || strcmp(name, text) != 0)
        wg_fail(error, WG_INVALID, "expected a name with no port, such as world.example.com, got \"%s\"",
                text);
    return error->status;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

wg_status wg_origin_check(const char *text, wg_error *error)
{
    char name[NAME_SIZE];
    const char *authority = authority_of(text);
    if (strcmp(text, "*") != 0 && !(authority && parse_authority(authority, name)))
        wg_fail(error, WG_INVALID,
                "expected an origin with no path, such as https://game.example.com, got \"%s\"", text);
    if ((strncasecmp(text, "http:", 5) == 0 && ends_with(text, ":80")) ||
        (strncasecmp(text, "https:", 6) == 0 && ends_with(text, ":443")))
        wg_fail(error, WG_INVALID, "leave the port out of \"%s\", as browsers do", text);
    return error->status;
}

/* Nobody can point an address, or localhost, somewhere else. */
static bool is_fixed(const char *name)
{
    struct in6_addr address;
    return strcasecmp(name, "localhost") == 0 || uv_inet_pton(AF_INET, name, &address) == 0 ||
           (!strchr(name, '%') && uv_inet_pton(AF_INET6, name, &address) == 0);
}

wg_status wg_origins_admit(const wg_origins *allowed, const char *host, const char *origin, wg_error *error)
{
    char name[NAME_SIZE];
    /* No browser leaves it out, but a load balancer's probe may. */
    if (!host && !origin)
        return WG_OK;
    if (!host || !parse_authority(host, name))
        return wg_fail(error, WG_UNAUTHORIZED, "the request has no valid Host header");
    if (!is_fixed(name) && !listed(allowed->hosts, name))
        return wg_fail(error, WG_UNAUTHORIZED, "this daemon does not go by the name %s; see --allow-host",
                       name);
    if (!origin)
        return WG_OK;
    const char *authority = authority_of(origin);
    if ((authority && strcasecmp(authority, host) == 0) || listed(allowed->origins, origin) ||
        listed(allowed->origins, "*"))
        return WG_OK;
    return wg_fail(error, WG_UNAUTHORIZED, "pages from %.200s may not use this daemon; see --allow-origin",
                   origin);
}
