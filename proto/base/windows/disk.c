#include "proto/base/disk.h"

#include "proto/base/windows/native.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

static const struct {
    DWORD access, disposition;
    const char *stream_mode;
} openings[] = {
    [WG_TO_READ] = {GENERIC_READ, OPEN_EXISTING, "rb"},
    [WG_TO_UPDATE] = {GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, NULL},
    [WG_TO_KEEP] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, NULL},
    [WG_TO_CREATE] = {GENERIC_WRITE, CREATE_NEW, "wb"},
    [WG_TO_REPLACE] = {GENERIC_WRITE, CREATE_ALWAYS, "wb"},
    [WG_TO_APPEND] = {FILE_GENERIC_WRITE & ~(DWORD)FILE_WRITE_DATA, OPEN_ALWAYS, "ab"},
};

/* Windows counts tenths of a microsecond from 1601. */
static int64_t nanoseconds(int64_t ticks)
{
    return (int64_t)((uint64_t)(ticks - INT64_C(116444736000000000)) * 100);
}

static uint64_t joined(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

int64_t wg_file_clock_ns(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return nanoseconds((int64_t)joined(now.dwHighDateTime, now.dwLowDateTime));
}

static bool has_drive(const char *path)
{
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

/* "\a" and "C:a" depend on the working directory, but no folder can be put in front of them. */
bool wg_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || has_drive(path);
}

const char *wg_path_name(const char *path)
{
    const char *name = has_drive(path) ? path + 2 : path;
    for (const char *slash; (slash = strpbrk(name, "/\\"));)
        name = slash + 1;
    return name;
}

/* For the calls that return a path's length, or the room that it would need. */
static bool took_path(DWORD length, const wchar_t *wide, char path[WG_PATH_SIZE])
{
    if (length >= WG_PATH_SIZE)
        SetLastError(ERROR_INSUFFICIENT_BUFFER);
    return wg_checked(length > 0 && length < WG_PATH_SIZE) && wg_narrow_path(wide, path);
}

bool wg_path_absolute(const char *path, bool keep_links, char absolute[WG_PATH_SIZE])
{
    (void)keep_links; /* they always are */
    wchar_t wide[WG_PATH_SIZE], full[WG_PATH_SIZE];
    return wg_widen(path, wide) &&
           took_path(GetFullPathNameW(wide, WG_PATH_SIZE, full, NULL), full, absolute);
}

/* Others may still write, rename and delete the file, as on POSIX: an editor must be able to save. */
static HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    wchar_t wide[WG_PATH_SIZE];
    if (!wg_widen(path, wide))
        return NULL;
    HANDLE handle = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                disposition, flags, NULL);
    return wg_checked(handle != INVALID_HANDLE_VALUE) ? handle : NULL;
}

/* A file or a folder. */
static HANDLE open_to_ask(const char *path, DWORD access)
{
    return open_handle(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

bool wg_path_real(const char *path, char real[WG_PATH_SIZE])
{
    HANDLE handle = open_to_ask(path, FILE_READ_ATTRIBUTES);
    if (!handle)
        return false;
    wchar_t wide[WG_PATH_SIZE];
    bool found = took_path(GetFinalPathNameByHandleW(handle, wide, WG_PATH_SIZE, 0), wide, real);
    CloseHandle(handle);
    /* The drivers of some virtual disks cannot tell. */
    return found || wg_path_absolute(path, false, real);
}

static bool ask(HANDLE handle, wg_file_info *info)
{
    BY_HANDLE_FILE_INFORMATION file;
    FILE_BASIC_INFO times;
    *info = (wg_file_info){0};
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return true;
    if (!wg_checked(GetFileInformationByHandle(handle, &file) &&
                    GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)))
        return false;
    bool is_folder = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    /* FAT keeps only the time of writing. */
    int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    *info = (wg_file_info){.is_file = !is_folder,
                           .is_folder = is_folder,
                           .mode = 0666,
                           .device = file.dwVolumeSerialNumber,
                           .inode = joined(file.nFileIndexHigh, file.nFileIndexLow),
                           .size = (int64_t)joined(file.nFileSizeHigh, file.nFileSizeLow),
                           .written_ns = nanoseconds(times.LastWriteTime.QuadPart),
                           .changed_ns = nanoseconds(changed)};
    return true;
}

bool wg_file_stat(const char *path, wg_file_info *info)
{
    *info = (wg_file_info){0};
    HANDLE handle = open_to_ask(path, FILE_READ_ATTRIBUTES);
    bool found = handle && ask(handle, info);
    if (handle)
        CloseHandle(handle);
    return found;
}

bool wg_file_stat_untimed(const char *path, wg_file_info *info)
{
    return wg_file_stat(path, info);
}

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file);
}

bool wg_file_stat_open(int file, wg_file_info *info)
{
    return ask(handle_of(file), info);
}

bool wg_file_exists(const char *path)
{
    return wg_file_stat(path, &(wg_file_info){0});
}

/* Of a folder, this right is that of adding a file. */
bool wg_file_is_writable(const char *path)
{
    HANDLE handle = open_to_ask(path, FILE_WRITE_DATA);
    if (handle)
        return CloseHandle(handle);
    /* Being in use is not being read-only, and Wine opens no folder to write. */
    return GetLastError() != ERROR_ACCESS_DENIED && errno != EROFS;
}

bool wg_name_is_taken(const char *path)
{
    wchar_t wide[WG_PATH_SIZE];
    return wg_widen(path, wide) && wg_checked(GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES);
}

/* A new file has the permissions of its folder. */
int wg_file_open(const char *path, wg_opening purpose, unsigned mode)
{
    (void)mode;
    HANDLE handle =
        open_handle(path, openings[purpose].access, openings[purpose].disposition, FILE_ATTRIBUTE_NORMAL);
    if (!handle) {
        int cause = errno;
        wg_file_info info;
        errno = cause == EACCES && wg_file_stat(path, &info) && info.is_folder ? EISDIR : cause;
        return -1;
    }
    int file = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (file < 0)
        CloseHandle(handle);
    return file;
}

FILE *wg_file_stream(const char *path, wg_opening purpose)
{
    assert(openings[purpose].stream_mode);
    int file = wg_file_open(path, purpose, 0666);
    FILE *stream = file < 0 ? NULL : _fdopen(file, openings[purpose].stream_mode);
    if (file >= 0 && !stream)
        _close(file);
    return stream;
}

/* No one else can read what is locked, so this takes a byte far beyond the end. */
bool wg_file_lock(int file)
{
    return wg_file_lock_byte(file, INT32_MAX);
}

bool wg_file_lock_byte(int file, int64_t offset)
{
    return wg_checked(LockFile(handle_of(file), (DWORD)offset, (DWORD)(offset >> 32), 1, 0));
}

bool wg_file_remove(const char *path)
{
    wchar_t wide[WG_PATH_SIZE];
    return wg_widen(path, wide) && wg_checked(DeleteFileW(wide));
}

bool wg_file_set_mode(const char *path, unsigned mode)
{
    (void)mode;
    return wg_file_exists(path);
}

/* A new file takes its rights from its folder. */
void wg_file_copy_owner(const char *from, const char *to)
{
    (void)from;
    (void)to;
}

bool wg_file_sync_stream(FILE *stream)
{
    return fflush(stream) == 0 && _commit(_fileno(stream)) == 0;
}

/* A file that is open cannot be replaced, and a virus scanner opens each new one for a moment. */
bool wg_file_rename(const char *from, const char *to)
{
    enum { TRIES = 20, PAUSE_MS = 50 };
    wchar_t old[WG_PATH_SIZE], new[WG_PATH_SIZE];
    if (!wg_widen(from, old) || !wg_widen(to, new))
        return false;
    for (int tries = 1;
         !wg_checked(MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)); tries++) {
        if (errno != EACCES || tries == TRIES)
            return false;
        Sleep(PAUSE_MS);
    }
    return true;
}

/* NTFS writes a file's name along with its bytes. */
bool wg_file_sync_name(const char *path)
{
    HANDLE handle = open_to_ask(path, GENERIC_WRITE);
    bool synced = handle && wg_checked(FlushFileBuffers(handle));
    if (handle)
        CloseHandle(handle);
    return synced;
}

bool wg_folder_make(const char *path)
{
    wchar_t wide[WG_PATH_SIZE];
    return wg_widen(path, wide) && (wg_checked(CreateDirectoryW(wide, NULL)) || errno == EEXIST);
}

void wg_folder_list(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    char name[WG_PATH_SIZE];
    wchar_t pattern[WG_PATH_SIZE];
    WIN32_FIND_DATAW entry;
    if (snprintf(name, sizeof name, "%s/*", path) >= WG_PATH_SIZE || !wg_widen(name, pattern))
        return;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        if (wg_narrow(entry.cFileName, name, sizeof name))
            visit(context, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
}

int64_t wg_free_disk_bytes(const char *path)
{
    char folder[WG_PATH_SIZE];
    wchar_t wide[WG_PATH_SIZE];
    ULARGE_INTEGER room;
    snprintf(folder, sizeof folder, "%.*s./", (int)(wg_path_name(path) - path), path);
    return wg_widen(folder, wide) && GetDiskFreeSpaceExW(wide, &room, NULL, NULL) ? (int64_t)room.QuadPart
                                                                                  : INT64_MAX;
}
