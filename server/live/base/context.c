#include "server/live/base/context.h"

#include <stdarg.h>
#include <stdio.h>

enum { QUIET_MS = 10000 };

static void log_with(const wg_live_context *context, const char *format, va_list arguments)
{
    if (!context->log)
        return;
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    context->log(message);
}

void wg_live_log(const wg_live_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_with(context, format, arguments);
    va_end(arguments);
}

void wg_live_log_seldom(const wg_live_context *context, int64_t *quiet_until_ms, const char *format, ...)
{
    if (context->now.steady_ms < *quiet_until_ms)
        return;
    *quiet_until_ms = context->now.steady_ms + QUIET_MS;
    va_list arguments;
    va_start(arguments, format);
    log_with(context, format, arguments);
    va_end(arguments);
}
