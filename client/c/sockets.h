/* The few places where Winsock and Linux differ. With these, transport.c is the same for both. */
#ifndef WG_SOCKETS_H
#define WG_SOCKETS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WG_READABLE = 1, WG_WRITABLE = 2, WG_CAUSE_SIZE = 200 };

#ifdef _WIN32

#include <winsock2.h>
#include <ws2tcpip.h>

#include <bcrypt.h>

/* Windows 10 has these, and older MinGW headers lack them. */
#ifndef TCP_KEEPIDLE
#define TCP_KEEPIDLE 3
#define TCP_KEEPCNT 16
#define TCP_KEEPINTVL 17
#endif

typedef SOCKET wg_socket;
typedef int wg_io_size;
#define WG_NO_SOCKET INVALID_SOCKET
#define WG_SEND_FLAGS 0

/* Winsock counts the calls to these two, so they do not disturb a program that uses it itself. */
static inline bool wg_sockets_start(void)
{
    return WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}) == 0;
}

static inline void wg_sockets_stop(void)
{
    WSACleanup();
}

static inline wg_socket wg_socket_open(int family)
{
    wg_socket made =
        WSASocketW(family, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (made != WG_NO_SOCKET)
        ioctlsocket(made, (long)FIONBIO, &(u_long){1});
    return made;
}

static inline void wg_socket_close(wg_socket socket)
{
    closesocket(socket);
}

static inline int wg_socket_cause(void)
{
    return WSAGetLastError();
}

static inline bool wg_cause_is_wait(int cause)
{
    return cause == WSAEWOULDBLOCK;
}

static inline const char *wg_cause_text(int cause, char text[WG_CAUSE_SIZE])
{
    snprintf(text, WG_CAUSE_SIZE, "Winsock error %d", cause);
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, (DWORD)cause, 0, text, WG_CAUSE_SIZE, NULL);
    return text;
}

static inline const char *wg_lookup_text(int result, char text[WG_CAUSE_SIZE])
{
    return wg_cause_text(result, text);
}

/* Not WSAPoll, which on older Windows never reports a connection that has failed. */
static inline unsigned wg_socket_wait(wg_socket socket, bool writing, int timeout_ms)
{
    if (socket == WG_NO_SOCKET) {
        Sleep((DWORD)timeout_ms);
        return 0;
    }
    fd_set readable = {1, {socket}};
    fd_set writable = {writing, {socket}};
    fd_set failed = {1, {socket}};
    if (select(0, &readable, &writable, &failed, &(TIMEVAL){timeout_ms / 1000, timeout_ms % 1000 * 1000}) <=
        0)
        return 0;
    return (readable.fd_count || failed.fd_count ? WG_READABLE : 0U) | (writable.fd_count ? WG_WRITABLE : 0U);
}

static inline bool wg_random_bits(uint64_t *bits)
{
    return BCryptGenRandom(NULL, (UCHAR *)bits, sizeof *bits, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

#else

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int wg_socket;
typedef size_t wg_io_size;
#define WG_NO_SOCKET (-1)
#define WG_SEND_FLAGS MSG_NOSIGNAL

static inline bool wg_sockets_start(void)
{
    return true;
}

static inline void wg_sockets_stop(void)
{
}

static inline wg_socket wg_socket_open(int family)
{
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static inline void wg_socket_close(wg_socket socket)
{
    close(socket);
}

static inline int wg_socket_cause(void)
{
    return errno;
}

static inline bool wg_cause_is_wait(int cause)
{
    return cause == EAGAIN || cause == EINTR || cause == EINPROGRESS;
}

static inline const char *wg_cause_text(int cause, char text[WG_CAUSE_SIZE])
{
    snprintf(text, WG_CAUSE_SIZE, "%s", strerror(cause));
    return text;
}

static inline const char *wg_lookup_text(int result, char text[WG_CAUSE_SIZE])
{
    return result == EAI_SYSTEM ? wg_cause_text(errno, text) : gai_strerror(result);
}

/* A failure counts as readable. Without a socket it only waits. */
static inline unsigned wg_socket_wait(wg_socket socket, bool writing, int timeout_ms)
{
    struct pollfd watch = {.fd = socket, .events = writing ? POLLIN | POLLOUT : POLLIN};
    if (poll(&watch, 1, timeout_ms) <= 0)
        return 0;
    return (watch.revents & ~POLLOUT ? WG_READABLE : 0U) | (watch.revents & POLLOUT ? WG_WRITABLE : 0U);
}

static inline bool wg_random_bits(uint64_t *bits)
{
    return getentropy(bits, sizeof *bits) == 0;
}

#endif

#endif
