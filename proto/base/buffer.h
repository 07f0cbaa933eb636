/* A growing run of bytes. After running out of memory it ignores writes, so the writer
 * checks `failed` once. */
#ifndef WG_BUFFER_H
#define WG_BUFFER_H

#include "proto/base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct wg_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} wg_buffer;

/* Makes room for `size` more bytes and returns where they go, or NULL. The buffer's size stays as it is. */
uint8_t *wg_buffer_reserve(wg_buffer *buffer, size_t size);

/* The same, and counts the bytes as written. */
static inline uint8_t *wg_buffer_extend(wg_buffer *buffer, size_t size)
{
    bool fits = !buffer->failed && size < buffer->capacity - buffer->size;
    uint8_t *room = fits ? buffer->data + buffer->size : wg_buffer_reserve(buffer, size);
    if (fits || room)
        buffer->size += size;
    return room;
}

void wg_buffer_append(wg_buffer *buffer, const void *bytes, size_t size);

/* Appends another buffer's bytes, and its failure. */
void wg_buffer_join(wg_buffer *buffer, const wg_buffer *more);

void wg_buffer_print(wg_buffer *buffer, const char *format, ...) WG_PRINTF(2);

/* The contents with a NUL after them, until the next write. Empty if the buffer has failed. */
const char *wg_buffer_text(wg_buffer *buffer);

/* Removes the first `size` bytes. */
void wg_buffer_consume(wg_buffer *buffer, size_t size);

/* Empties the buffer, and forgets a failure, but keeps the memory. */
void wg_buffer_clear(wg_buffer *buffer);
void wg_buffer_free(wg_buffer *buffer);

#endif
