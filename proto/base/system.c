#include "proto/base/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <link.h>
#endif

/* The kernels keep whole tiles on the stack, and some C libraries give a thread only 128 KiB. This is what a
 * main thread has, and only what is used takes memory. */
enum { STACK_BYTES = 8 << 20 };

static void *enter_thread(void *argument)
{
    wg_thread *self = argument;
    uselocale(self->locale);
    fesetenv(FE_DFL_ENV);
    /* On Linux a priority belongs to one thread. */
    if (self->niceness != 0)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + self->niceness);
    pthread_setname_np(pthread_self(), self->name);
    self->run(self->argument);
    uselocale(LC_GLOBAL_LOCALE);
    return NULL;
}

wg_status wg_thread_start(wg_thread *thread, wg_error *error)
{
    /* These stay unblocked, so that a game's crash reporter sees a fault on this thread too. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    if (!(thread->locale = newlocale(LC_ALL_MASK, "C", NULL)))
        return wg_fail_memory(error);
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < WG_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int result = pthread_create(&thread->handle, &attributes, enter_thread, thread);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    thread->started = result == 0;
    if (thread->started)
        return error->status;
    freelocale(thread->locale);
    return wg_fail(error, WG_NO_MEMORY, "cannot start a thread: %s", strerror(result));
}

void wg_thread_join(wg_thread *thread)
{
    if (!thread->started)
        return;
    pthread_join(thread->handle, NULL);
    freelocale(thread->locale);
    thread->started = false;
}

/* False if this code is a part of the program itself. */
static bool find_library(char folder[PATH_MAX])
{
#ifdef __GLIBC__
    static const char anchor = 0;
    Dl_info about;
    struct link_map *module;
    return dladdr1(&anchor, &about, (void **)&module, RTLD_DL_LINKMAP) && module->l_name[0] &&
           dlinfo(module, RTLD_DI_ORIGIN, folder) == 0;
#else
    (void)folder;
    return false;
#endif
}

void wg_own_folder(char folder[PATH_MAX])
{
    if (find_library(folder))
        return;
    ssize_t size = readlink("/proc/self/exe", folder, PATH_MAX - 1);
    char *slash = size > 0 ? memrchr(folder, '/', (size_t)size) : NULL;
    *(slash ? slash : folder) = '\0';
}

const char *wg_full_path(const char *path, wg_arena *arena, wg_error *error)
{
    char here[PATH_MAX] = "";
    if (!path)
        return NULL;
    if (path[0] != '/' && !getcwd(here, sizeof here))
        wg_fail(error, WG_NOT_FOUND, "cannot find the working directory: %s", strerror(errno));
    const char *full = wg_arena_format(arena, "%s%s%s", here, here[0] ? "/" : "", path);
    if (!full)
        wg_fail_memory(error);
    return full;
}

size_t wg_most_open_files(size_t wanted, bool raise)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0)
        return SIZE_MAX;
    struct rlimit raised = {files.rlim_max < wanted ? files.rlim_max : wanted, files.rlim_max};
    if (raise && files.rlim_cur < wanted && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        files = raised;
    return (size_t)files.rlim_cur;
}
