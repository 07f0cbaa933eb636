/* Preloaded, this makes a program see the limit on open files that many containers have, which a test may not
 * set. The real limit stays as it is. */
#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#pragma GCC visibility push(default)

static struct rlimit files = {1073741816, 1073741816};

int getrlimit(__rlimit_resource_t resource, struct rlimit *rlimits)
{
    if (resource != RLIMIT_NOFILE)
        return prlimit(0, resource, NULL, rlimits);
    *rlimits = files;
    return 0;
}

int setrlimit(__rlimit_resource_t resource, const struct rlimit *rlimits)
{
    if (resource != RLIMIT_NOFILE)
        return prlimit(0, resource, rlimits, NULL);
    files = *rlimits;
    return 0;
}

long sysconf(int name)
{
    long (*real)(int) = (long (*)(int))dlsym(RTLD_NEXT, "sysconf");
    return name == _SC_OPEN_MAX ? (long)files.rlim_cur : real(name);
}
