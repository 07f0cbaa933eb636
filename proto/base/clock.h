/* The system's clocks, for those few places that may know the time. */
#ifndef WG_CLOCK_H
#define WG_CLOCK_H

#include <stdint.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif

/* Seconds from some fixed moment. It never goes back. */
static inline double wg_steady_seconds(void)
{
#ifdef _WIN32
    /* MinGW's clock_gettime would bring its thread library along. */
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

static inline int64_t wg_steady_us(void)
{
    return (int64_t)(wg_steady_seconds() * 1e6);
}

static inline int64_t wg_steady_ms(void)
{
    return (int64_t)(wg_steady_seconds() * 1000);
}

static inline int64_t wg_unix_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

#endif
