#include "proto/base/disk.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

static_assert(WG_PATH_SIZE >= PATH_MAX, "realpath writes up to PATH_MAX");

static const struct {
    int flags;
    const char *stream_mode;
} openings[] = {
    [WG_TO_READ] = {O_RDONLY | O_NONBLOCK, "rbe"},
    [WG_TO_UPDATE] = {O_RDWR, NULL},
    [WG_TO_KEEP] = {O_RDWR | O_CREAT, NULL},
    [WG_TO_CREATE] = {O_WRONLY | O_CREAT | O_EXCL, "wbxe"},
    [WG_TO_REPLACE] = {O_WRONLY | O_CREAT | O_TRUNC, "wbe"},
    [WG_TO_APPEND] = {O_WRONLY | O_CREAT | O_APPEND, "abe"},
};

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

int64_t wg_file_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds(now);
}

bool wg_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

const char *wg_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool wg_path_absolute(const char *path, bool keep_links, char absolute[WG_PATH_SIZE])
{
    char *folder = NULL;
    if (path[0] != '/' && !(folder = keep_links ? get_current_dir_name() : getcwd(NULL, 0)))
        return false;
    int size = snprintf(absolute, WG_PATH_SIZE, "%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    free(folder);
    if (size >= WG_PATH_SIZE)
        errno = ENAMETOOLONG;
    return size < WG_PATH_SIZE;
}

bool wg_path_real(const char *path, char real[WG_PATH_SIZE])
{
    return realpath(path, real) != NULL;
}

static wg_file_info info_of(const struct stat *file)
{
    return (wg_file_info){.is_file = S_ISREG(file->st_mode),
                          .is_folder = S_ISDIR(file->st_mode),
                          .mode = file->st_mode & 0777,
                          .device = file->st_dev,
                          .inode = file->st_ino,
                          .size = file->st_size,
                          .written_ns = nanoseconds(file->st_mtim),
                          .changed_ns = nanoseconds(file->st_ctim)};
}

bool wg_file_stat(const char *path, wg_file_info *info)
{
    struct stat found;
    bool exists = stat(path, &found) == 0;
    *info = exists ? info_of(&found) : (wg_file_info){0};
    return exists;
}

bool wg_file_stat_untimed(const char *path, wg_file_info *info)
{
    struct statx found;
    bool exists = statx(AT_FDCWD, path, 0, STATX_TYPE | STATX_MODE | STATX_INO | STATX_SIZE, &found) == 0;
    *info = exists ? info_of(&(struct stat){.st_mode = found.stx_mode,
                                            .st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
                                            .st_ino = found.stx_ino,
                                            .st_size = (off_t)found.stx_size})
                   : (wg_file_info){0};
    return exists;
}

bool wg_file_stat_open(int file, wg_file_info *info)
{
    struct stat found;
    bool exists = fstat(file, &found) == 0;
    *info = exists ? info_of(&found) : (wg_file_info){0};
    return exists;
}

bool wg_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool wg_file_is_writable(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

bool wg_name_is_taken(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0;
}

int wg_file_open(const char *path, wg_opening purpose, unsigned mode)
{
    return open(path, openings[purpose].flags | O_CLOEXEC, mode);
}

FILE *wg_file_stream(const char *path, wg_opening purpose)
{
    assert(openings[purpose].stream_mode);
    return fopen(path, openings[purpose].stream_mode);
}

bool wg_file_lock(int file)
{
    return flock(file, LOCK_EX | LOCK_NB) == 0;
}

bool wg_file_lock_byte(int file, int64_t offset)
{
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    bool locked = fcntl(file, F_OFD_SETLK, &byte) == 0;
    if (!locked && errno == EACCES)
        errno = EAGAIN;
    return locked;
}

bool wg_file_remove(const char *path)
{
    return unlink(path) == 0;
}

bool wg_file_set_mode(const char *path, unsigned mode)
{
    return chmod(path, mode) == 0;
}

void wg_file_copy_owner(const char *from, const char *to)
{
    struct stat old;
    if (stat(from, &old) == 0 && chown(to, old.st_uid, old.st_gid) != 0)
        (void)!chown(to, (uid_t)-1, old.st_gid);
}

bool wg_file_sync_stream(FILE *stream)
{
    return fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

bool wg_file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool wg_file_sync_name(const char *path)
{
    char copy[WG_PATH_SIZE];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    bool synced = folder >= 0 && fsync(folder) == 0;
    if (folder >= 0)
        close(folder);
    return synced;
}

bool wg_folder_make(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

void wg_folder_list(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        visit(context, entry->d_name);
    closedir(folder);
}

int64_t wg_free_disk_bytes(const char *path)
{
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return INT64_MAX;
    return (int64_t)(disk.f_bavail * disk.f_frsize);
}
