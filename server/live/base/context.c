#include "server/live/base/context.h"

#include <stdarg.h>
#include <stdio.h>

void wg_live_log(const wg_live_context *context, const char *format, ...)
{
    if (!context->log)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    context->log(message);
}
