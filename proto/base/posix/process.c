#include "proto/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

const int wg_ending_signals[WG_ENDING_SIGNALS] = {SIGINT, SIGTERM, SIGHUP};
const int wg_draining_signal = SIGUSR1;

static const char *unfinished;

/* A program inherits the signals that its parent has blocked or ignored. */
static void set_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* While this is ignored, the system does not keep the importer's exit status. */
    signal(SIGCHLD, SIG_DFL);
    /* A limit on file size should be an error like a full disk, not the end of the process. */
    signal(SIGXFSZ, SIG_IGN);
}

/* Were one left closed, the next file or socket would take its number, and the log would go there. Writing to
 * the stand-in fails, as it does to a closed stream. */
static void fill_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

char **wg_process_start(char **arguments)
{
    set_signals();
    fill_standard_streams();
    return arguments;
}

bool wg_process_limit(size_t seconds, size_t bytes)
{
    alarm((unsigned)seconds);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct rlimit memory;
    if (bytes == 0 || getrlimit(RLIMIT_DATA, &memory) != 0 || memory.rlim_cur < bytes)
        return true;
    memory.rlim_cur = bytes;
    return setrlimit(RLIMIT_DATA, &memory) == 0;
}

#ifdef M_ARENA_MAX

/* What one player needs lies scattered among cached chunks, so with small pages much of the loop's time goes
 * to finding pages. This grows the heap by `bytes`, which cost nothing until they are used, and asks for huge
 * pages there. The first part is left out, so that a small daemon stays small. */
static void ask_for_huge_pages(size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20, LEFT_OUT = 16 << 20, DEFAULT_MMAP_MAX = 65536 };
    if (bytes <= LEFT_OUT + HUGE_PAGE || mallopt(M_MMAP_MAX, 0) != 1)
        return;
    char *room = malloc(bytes);
    if (room)
        madvise(room + LEFT_OUT - (uintptr_t)room % HUGE_PAGE, bytes - LEFT_OUT, MADV_HUGEPAGE);
    free(room);
    mallopt(M_MMAP_MAX, DEFAULT_MMAP_MAX);
}

static void tune_heap(size_t cache_bytes, size_t workers)
{
    enum { MOST_PREPARED = 1 << 30, KEPT_FOR_BURSTS = 32 << 20, WORKERS_PER_HEAP = 4 };
    size_t prepared = cache_bytes < MOST_PREPARED ? cache_bytes : MOST_PREPARED;
    /* Sessions free their buffers between bursts. By default glibc hands such memory straight back to the
     * kernel, and faulting it in again costs more than sending it. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, (int)prepared + KEPT_FOR_BURSTS);
    /* With a heap for each thread, each worker's would grow to the largest share of the cache that it ever
     * made. With one for all, many workers would queue for its lock. */
    mallopt(M_ARENA_MAX, (int)(1 + workers / WORKERS_PER_HEAP));
    ask_for_huge_pages(prepared);
}

#endif

void wg_process_become_daemon(size_t cache_bytes, size_t workers)
{
    signal(SIGPIPE, SIG_IGN);
#ifdef M_ARENA_MAX
    tune_heap(cache_bytes, workers);
#else
    (void)cache_bytes, (void)workers;
#endif
}

bool wg_has_terminal(void)
{
    return isatty(STDERR_FILENO);
}

bool wg_signal_may_reload(int number)
{
    return number == SIGHUP;
}

static void remove_unfinished(int number)
{
    unlink(unfinished);
    signal(number, SIG_DFL);
    raise(number);
}

void wg_remove_when_ended(const char *path)
{
    unfinished = path;
    for (size_t i = 0; i < WG_ENDING_SIGNALS; i++)
        if (signal(wg_ending_signals[i], remove_unfinished) == SIG_IGN)
            signal(wg_ending_signals[i], SIG_IGN);
}

wg_status wg_supervisor_tell(const char *notice, wg_error *error)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!path || path[0] == '\0')
        return WG_OK;
    size_t size = strlen(path);
    if ((path[0] != '/' && path[0] != '@') || size >= sizeof address.sun_path)
        return wg_fail(error, WG_INVALID, "NOTIFY_SOCKET does not name a Unix socket");
    memcpy(address.sun_path, path, size + 1);
    if (path[0] == '@')
        address.sun_path[0] = '\0'; /* Linux's abstract names */
    int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (sender < 0 || sendto(sender, notice, strlen(notice), 0, (struct sockaddr *)&address,
                             (socklen_t)(offsetof(struct sockaddr_un, sun_path) + size)) < 0)
        wg_fail(error, WG_NETWORK, "cannot send %s to NOTIFY_SOCKET: %s", notice, strerror(errno));
    if (sender >= 0)
        close(sender);
    return error->status;
}
