#include "storage/location.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* `word` is in lower case. */
static bool starts_with(const char *text, const char *word)
{
    while (*word && tolower((unsigned char)*text) == *word)
        text++, word++;
    return !*word;
}

/* As in user:password@host, with the scheme forgotten. A path may begin with a drive. */
static bool starts_with_password(const char *name)
{
    name += starts_with(name, "//") ? 2 : 0;
    const char *colon = name + strcspn(name, ":/\\");
    bool is_drive = colon == name + 1 && (starts_with(colon, ":/") || starts_with(colon, ":\\"));
    return *colon == ':' && !is_drive && strchr(colon, '@');
}

bool wg_database_is_url(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((starts_with(at, "://") && at > name + 1) || starts_with(at, "password=") ||
            starts_with(at, "password ="))
            return true;
    return starts_with(name, "postgres:") || starts_with(name, "postgresql:") || starts_with_password(name) ||
           (starts_with(name, "postgres") && strchr(name, ':') && strchr(name, '@'));
}

/* What follows the scheme, or NULL. */
static const char *after_scheme(const char *url)
{
    bool is_known = strncmp(url, "postgresql://", 13) == 0 || strncmp(url, "postgres://", 11) == 0;
    return is_known ? strchr(url, ':') + 3 : NULL;
}

/* In user:password, with the host forgotten, the password stands where a port does. */
static bool has_numbers_for_ports(const char *hosts)
{
    bool in_brackets = false;
    for (const char *at = hosts; *at && *at != '/' && *at != '?'; at++) {
        in_brackets = *at == '[' || (in_brackets && *at != ']');
        if (*at == ':' && !in_brackets && !strchr(",/?", at[1 + strspn(at + 1, "0123456789")]))
            return false;
    }
    return true;
}

wg_status wg_database_check_url(const char *url, wg_error *error)
{
    const char *rest = after_scheme(url);
    if (!rest && !starts_with(url, "postgres") && !strstr(url, "://") && starts_with_password(url))
        return wg_fail(
            error, WG_INVALID,
            "that looks like user:password@host; start a URL with postgresql://, or a file's name with ./");
    if (!rest)
        return wg_fail(error, WG_INVALID,
                       "a database is a file's path, or a URL such as postgresql://user@host:5432/name");
    const char *at_sign = strrchr(rest, '@');
    if (at_sign && rest + strcspn(rest, "@/?") != at_sign)
        return wg_fail(error, WG_INVALID,
                       "the URL is ambiguous; within a name or a password, write @ as %%40, / as %%2F and ? "
                       "as %%3F");
    const char *hosts = at_sign ? at_sign + 1 : rest;
    if (!has_numbers_for_ports(hosts))
        return wg_fail(error, WG_INVALID, "a port in the URL is not a number");
    if (strcspn(hosts, "=") < strcspn(hosts, "?"))
        return wg_fail(error, WG_INVALID, "the URL's parameters must follow a ?");
    return error->status;
}

wg_database_text wg_database_label(const char *name)
{
    wg_database_text label = {"the database's URL"};
    if (!wg_database_is_url(name)) {
        snprintf(label.text, sizeof label.text, "%s", name);
    } else if (wg_database_check_url(name, &(wg_error){0}) == WG_OK) {
        const char *rest = after_scheme(name);
        const char *at_sign = strchr(rest, '@');
        const char *hosts = at_sign ? at_sign : rest;
        const char *after_user = at_sign ? rest + strcspn(rest, ":@") : rest;
        snprintf(label.text, sizeof label.text, "%.*s%.*s", (int)(after_user - name), name,
                 (int)strcspn(hosts, "?"), hosts);
    }
    return label;
}
