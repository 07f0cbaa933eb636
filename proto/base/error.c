#include "proto/base/error.h"

#include "proto/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define WG_STATUS_CODE(status, name) name,
static const char *const codes[] = {WG_STATUS_LIST(WG_STATUS_CODE)};

wg_status wg_fail(wg_error *error, wg_status status, const char *format, ...)
{
    if (error->status != WG_OK)
        return error->status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* Messages quote input, and may be cut in the middle of a character. */
    wg_utf8_repair(error->message);
    error->status = status;
    return status;
}

wg_status wg_fail_memory(wg_error *error)
{
    return wg_fail(error, WG_NO_MEMORY, "out of memory");
}

void wg_error_prefix(wg_error *error, const char *format, ...)
{
    char prefix[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    wg_error cause = *error;
    error->status = WG_OK;
    wg_fail(error, cause.status, "%s%s", prefix, cause.message);
}

const char *wg_status_code(wg_status status)
{
    return (size_t)status < WG_COUNT(codes) ? codes[status] : "unknown";
}

wg_status wg_status_from_code(const char *code)
{
    for (size_t i = WG_INVALID; i < WG_COUNT(codes); i++)
        if (strcmp(code, codes[i]) == 0)
            return (wg_status)i;
    return WG_PROTOCOL;
}
