#include "proto/base/partial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wg_partial_name(wg_partial *partial, const char *path)
{
    partial->exists = false;
    if (!realpath(path, partial->target) && snprintf(partial->target, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    return snprintf(partial->name, PATH_MAX, "%s.%ld.partial", partial->target, (long)getpid()) < PATH_MAX;
}

wg_status wg_partial_begin(wg_partial *partial, const char *path, mode_t mode, wg_error *error)
{
    if (!wg_partial_name(partial, path))
        wg_fail(error, WG_INVALID, "%s", strerror(ENAMETOOLONG));
    if (error->status != WG_OK)
        return error->status;
    struct stat old;
    bool replaces = stat(partial->target, &old) == 0;
    if (replaces && !S_ISREG(old.st_mode))
        return wg_fail(error, WG_INVALID, "that is not a file");
    /* One that was cut short may have had the same process id. */
    unlink(partial->name);
    int file = open(partial->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (replaces ? 0 : mode) | 0600);
    if (file < 0)
        return wg_fail(error, WG_STORAGE, "%s", strerror(errno));
    close(file);
    partial->exists = true;
    return WG_OK;
}

wg_status wg_partial_end(wg_partial *partial, wg_error *error)
{
    if (!partial->exists)
        return error->status;
    struct stat old;
    /* Some file systems have no permissions to set. */
    if (stat(partial->target, &old) == 0)
        chmod(partial->name, old.st_mode & 0777);
    if (error->status == WG_OK && rename(partial->name, partial->target) != 0)
        wg_fail(error, WG_STORAGE, "%s", strerror(errno));
    if (error->status != WG_OK)
        unlink(partial->name);
    partial->exists = false;
    return error->status;
}
