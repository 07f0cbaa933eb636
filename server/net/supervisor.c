#include "server/net/supervisor.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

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
