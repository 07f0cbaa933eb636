/* Questions about files. */
#ifndef WG_FILE_H
#define WG_FILE_H

#include <stdbool.h>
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

/* In either case. `extension` starts with its dot. */
static inline bool wg_has_extension(const char *path, const char *extension)
{
    const char *own = strrchr(path, '.');
    return own && strcasecmp(own, extension) == 0;
}

#endif
