/* The world file of a daemon that watches it, as handles read and write it. Any thread may. */
#ifndef WG_WATCHED_FILE_H
#define WG_WATCHED_FILE_H

#include "server/stored/origin/world_origin.h"

#include <stdatomic.h>

enum { WG_FILE_VERSION_SIZE = 17 };

typedef struct wg_watched_file {
    const wg_world_origin *origin;
    atomic_bool saving; /* a worker is in wg_watched_file_replace */
} wg_watched_file;

/* Fills an empty buffer with its text. Fails for a bundle. */
wg_status wg_watched_file_read(const wg_watched_file *file, wg_buffer *text, wg_error *error);

/* A name for these very bytes. */
const char *wg_file_version(const wg_buffer *text, char version[WG_FILE_VERSION_SIZE]);

/* Fails with WG_CONFLICT unless `text` has that version. */
wg_status wg_check_file_version(const wg_buffer *text, const char *version, wg_error *error);

/* Fails with the first of the problems, or if there is none for want of memory. */
wg_status wg_fail_with_problems(const wg_problems *problems, const char *preface, wg_error *error);

/* Puts `text` in its place, if that loads and the file still has `version`. Its bytes are then on disk, and
 * otherwise the file is as it was. */
wg_status wg_watched_file_replace(wg_watched_file *file, const char *version, const wg_buffer *text,
                                  const wg_setup *setup, wg_error *error);

#endif
