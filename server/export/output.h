/* A stream of bytes into a file that appears whole or not at all. */
#ifndef WG_OUTPUT_H
#define WG_OUTPUT_H

#include "proto/base/buffer.h"
#include "proto/base/partial.h"

#include <stdio.h>

typedef struct wg_output {
    const char *path;
    wg_partial partial;
    FILE *file; /* NULL if it could not be opened */
    wg_error *error;
} wg_output;

/* Like the functions below, it does nothing once `error` holds a failure. */
wg_output wg_output_open(const char *path, wg_error *error);

void wg_output_write(wg_output *output, const void *bytes, size_t size);

/* Writes a buffer's bytes, and empties it. */
void wg_output_drain(wg_output *output, wg_buffer *buffer);

/* Puts the file in place, or after any failure deletes it. */
wg_status wg_output_close(wg_output *output);

#endif
