/* Preloaded, this sets the system's clock for one program, which a test may not do for the machine. It is off
 * by as many seconds as the file named in SHIFTED_CLOCK has bytes, less 100,000,000. */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#pragma GCC visibility push(default)

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int (*real)(clockid_t, struct timespec *) =
        (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock_id, tp);
    const char *path = clock_id == CLOCK_REALTIME ? getenv("SHIFTED_CLOCK") : NULL;
    struct stat file;
    if (result == 0 && path && stat(path, &file) == 0)
        tp->tv_sec += file.st_size - 100000000;
    return result;
}
