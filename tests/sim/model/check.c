#include "tests/sim/model/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool tracing;
events seen;

void broken(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("broken: ");
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
    /* What it leaves unfreed is not worth a sanitizer's report. */
    _Exit(1);
}

void trace(const char *format, ...)
{
    if (!tracing)
        return;
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

static void print_value(const msgpack_object *value)
{
    if (value->type == MSGPACK_OBJECT_BIN ||
        (value->type == MSGPACK_OBJECT_STR && value->via.str.size > 200)) {
        printf("(%u bytes)", value->via.str.size);
    } else if (value->type == MSGPACK_OBJECT_ARRAY) {
        putchar('[');
        for (size_t i = 0; i < value->via.array.size; i++) {
            fputs(i ? ", " : "", stdout);
            print_value(&value->via.array.ptr[i]);
        }
        putchar(']');
    } else if (value->type == MSGPACK_OBJECT_MAP) {
        putchar('{');
        for (size_t i = 0; i < value->via.map.size; i++) {
            const msgpack_object_kv *entry = &value->via.map.ptr[i];
            printf("%s%.*s: ", i ? ", " : "", (int)entry->key.via.str.size, entry->key.via.str.ptr);
            print_value(&entry->val);
        }
        putchar('}');
    } else {
        msgpack_object_print(stdout, *value);
    }
}

void trace_message(const char *who, const char *verb, const msgpack_object *message)
{
    if (!tracing)
        return;
    printf("%s %s ", who, verb);
    print_value(message);
    putchar('\n');
}
