#include "proto/base/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

uint8_t *wg_buffer_reserve(wg_buffer *buffer, size_t size)
{
    if (buffer->failed)
        return NULL;
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        size_t capacity = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
        if (capacity - buffer->size < size || (WG_EXACT_ALLOCATION && size > 0))
            capacity = buffer->size + size;
        uint8_t *data = size < SIZE_MAX / 4 ? realloc(buffer->data, capacity) : NULL;
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

void wg_buffer_append(wg_buffer *buffer, const void *bytes, size_t size)
{
    uint8_t *room = size ? wg_buffer_extend(buffer, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

void wg_buffer_join(wg_buffer *buffer, const wg_buffer *more)
{
    buffer->failed |= more->failed;
    wg_buffer_append(buffer, more->data, more->size);
}

void wg_buffer_print(wg_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = (char *)wg_buffer_reserve(buffer, size + 1);
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, size + 1, format, arguments);
    va_end(arguments);
    buffer->size += size;
}

const char *wg_buffer_text(wg_buffer *buffer)
{
    uint8_t *end = wg_buffer_reserve(buffer, 1);
    if (!end)
        return "";
    *end = '\0';
    return (const char *)buffer->data;
}

void wg_buffer_consume(wg_buffer *buffer, size_t size)
{
    assert(size <= buffer->size);
    buffer->size -= size;
    if (size && buffer->size)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

void wg_buffer_clear(wg_buffer *buffer)
{
    buffer->size = 0;
    buffer->failed = false;
}

void wg_buffer_free(wg_buffer *buffer)
{
    free(buffer->data);
    *buffer = (wg_buffer){0};
}
