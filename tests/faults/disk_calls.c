/* The disk calls that worldgen makes itself, not through SQLite. The linker sends them here. */
#include "tests/faults/disk.h"
#include "tests/faults/platter.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

static bool fails(void)
{
    bool strikes = fault_strikes(&disk_fault);
    if (strikes)
        errno = EIO;
    return strikes;
}

WRAP(FILE *, fopen, const char *path, const char *mode)
{
    return fails() ? NULL : __real_fopen(path, mode);
}

/* It is made to fail in earnest, so that ferror says so. */
WRAP(size_t, fread, void *items, size_t size, size_t count, FILE *file)
{
    if (!fails())
        return __real_fread(items, size, count, file);
    fputc(0, file);
    errno = EIO;
    return 0;
}

WRAP(int, open, const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return fails() ? -1 : __real_open(path, flags, mode);
}

WRAP(int, access, const char *path, int mode)
{
    return fails() ? -1 : __real_access(path, mode);
}

WRAP(int, flock, int file, int operation)
{
    return fails() ? -1 : __real_flock(file, operation);
}

WRAP(int, rename, const char *from, const char *to)
{
    if (fails())
        return -1;
    platter_rename(from, to);
    return __real_rename(from, to);
}

WRAP(int, unlink, const char *path)
{
    if (fails())
        return -1;
    platter_remove(path);
    return __real_unlink(path);
}

/* Only folders are synced this way. */
WRAP(int, fsync, int folder)
{
    (void)folder;
    if (fails())
        return -1;
    platter_sync_folder();
    return 0;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
