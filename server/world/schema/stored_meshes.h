/* Where the loader may find a mesh's triangles from an earlier import. It uses them if the files are
 * unchanged, so that a world does not depend on the version of assimp. */
#ifndef WG_STORED_MESHES_H
#define WG_STORED_MESHES_H

#include "proto/base/buffer.h"

typedef struct wg_stored_meshes {
    /* Appends the bytes kept for `file`, as the world file names it. False if there are none, or
     * if memory has run out, which `bytes` then shows. */
    bool (*fetch)(void *context, const char *file, wg_buffer *bytes);
    void *context;
    bool just_imported; /* so the files need not be checked for changes */
} wg_stored_meshes;

#endif
