/* A world and all that it names, as one file.
 *
 *     header | for each input, in order of kind and then name: entry | name | NUL | bytes
 *
 * Numbers are little-endian. Nothing in it tells when or where it was made, so one world gives one bundle. */
#ifndef WG_BUNDLE_H
#define WG_BUNDLE_H

#include "server/world/definition/world.h"
#include "server/world/schema/load_options.h"

/* As in a PNG, no text begins so, and a transfer that changes line ends spoils it at once. */
#define WG_BUNDLE_MAGIC "\x89WGB\r\n\x1a\n"
#define WG_BUNDLE_MAX_BYTES ((size_t)2 << 30)
enum { WG_BUNDLE_FORMAT = 1 };

/* Every format begins with `magic` and `format`. */
typedef struct wg_bundle_header {
    char magic[8];
    uint32_t format;
    uint32_t count;    /* of entries */
    uint64_t size;     /* of the whole file */
    uint64_t checksum; /* wg_hash_bytes of `count` and all that follows the header */
} wg_bundle_header;

typedef struct wg_bundle_entry {
    uint32_t kind; /* a wg_input_kind */
    uint32_t name_size;
    uint64_t size;
} wg_bundle_entry;

typedef struct wg_bundled {
    wg_input_kind kind;
    const char *name;
    const uint8_t *bytes;
    size_t size;
} wg_bundled;

/* The first is the world file. */
typedef WG_LIST(wg_bundled) wg_bundle;

/* Whether these bytes begin as a bundle does, sound or not. */
bool wg_is_bundle(const void *bytes, size_t size);

/* Checks any bytes. The list is in `arena`, and points into them. The message does not name the file. */
wg_status wg_bundle_parse(const void *bytes, size_t size, wg_arena *arena, wg_bundle *bundle,
                          wg_error *error);

wg_file_source wg_bundle_source(wg_bundle *bundle);

/* Fills an empty buffer. The world was loaded with `hold_models`. */
wg_status wg_bundle_write(const wg_world *world, wg_buffer *out, wg_error *error);

#endif
