/* Small tests on paths: whether two are one file, whether one is within a folder, and its extension. */
#ifndef WG_FILE_H
#define WG_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* Whether both paths lead to one existing file, however they are spelt or linked. */
static inline bool wg_same_file(const char *a, const char *b)
{
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* Follows the links in `path`. False unless it exists, and then lies in `folder` or below it. */
static inline bool wg_find_within(const char *folder, const char *path, char found[PATH_MAX])
{
    char top[PATH_MAX];
    if (!realpath(folder, top) || !realpath(path, found))
        return false;
    size_t size = strcmp(top, "/") == 0 ? 0 : strlen(top);
    return strncmp(found, top, size) == 0 && found[size] == '/';
}

/* Ignores upper and lower case. `extension` starts with its dot. */
static inline bool wg_has_extension(const char *path, const char *extension)
{
    const char *own = strrchr(path, '.');
    return own && strcasecmp(own, extension) == 0;
}

#endif
