#include "tests/faults/memory.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

fault memory_fault;
static atomic_size_t blocks;

/* A sanitizer allocates for itself as a thread starts, and cannot do without. */
static _Thread_local bool thread_has_started;

typedef struct thread_body {
    void *(*run)(void *argument);
    void *argument;
} thread_body;

__attribute__((constructor)) static void start_first_thread(void)
{
    thread_has_started = true;
}

static void *start_thread(void *copy)
{
    thread_body body = *(thread_body *)copy;
    free(copy);
    thread_has_started = true;
    return body.run(body.argument);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

/* The real allocator is a sanitizer's, if there is one, and otherwise glibc's. */
#define DECLARE(type, name, ...)     \
    type __libc_##name(__VA_ARGS__); \
    __attribute__((weak)) type __interceptor_##name(__VA_ARGS__)
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
#define REPLACES __attribute__((visibility("default")))

DECLARE(void *, malloc, size_t size);
DECLARE(void *, calloc, size_t count, size_t size);
DECLARE(void *, realloc, void *block, size_t size);
DECLARE(void *, memalign, size_t alignment, size_t size);
DECLARE(void, free, void *block);

__attribute__((always_inline)) static inline bool runs_out(void)
{
    bool strikes = thread_has_started && fault_strikes(&memory_fault);
    if (strikes)
        errno = ENOMEM;
    return strikes;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

REPLACES void *malloc(size_t size)
{
    return runs_out() ? NULL : counted(REAL(malloc)(size));
}

REPLACES void *calloc(size_t count, size_t size)
{
    return runs_out() ? NULL : counted(REAL(calloc)(count, size));
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return runs_out() ? NULL : counted(REAL(memalign)(alignment, size));
}

REPLACES void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    return runs_out() ? NULL : REAL(realloc)(block, size);
}

REPLACES void free(void *block)
{
    blocks -= block != NULL;
    REAL(free)(block);
}

/* A sanitizer's own would not go through malloc. */
REPLACES char *strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    thread_body *body = malloc(sizeof *body);
    if (!body)
        return EAGAIN;
    *body = (thread_body){run, argument};
    int result = __real_pthread_create(thread, attributes, start_thread, body);
    if (result != 0)
        free(body);
    return result;
}

/* Behind this malloc it takes the dynamic linker's memory for leaks. The count of blocks does its job. */
REPLACES int __lsan_is_turned_off(void);

int __lsan_is_turned_off(void)
{
    return 1;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

size_t memory_blocks(void)
{
    return blocks;
}
