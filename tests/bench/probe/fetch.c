/* `get_chunk` as redis-benchmark drives GET: on each of `connections` to `port`, `depth` requests at once,
 * and the next lot when all are answered. It asks for `count` chunks in all, at random among the `side` by
 * `side` at the origin. Each reply is framed and checked, but not unpacked. */
#include "tests/bench/probe/probe.h"

#include "proto/base/clock.h"
#include "proto/base/hash.h"
#include "proto/encoding/frame.h"
#include "proto/encoding/pack.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 128 << 10, PATIENCE_MS = 60000, MOST_CONNECTIONS = 256 };

typedef struct pipeline {
    wg_buffer in;
    wg_frame_scanner scanner;
    size_t unanswered;
} pipeline;

typedef struct fetch {
    size_t depth, count, asked, answered, bytes;
    uint32_t side;
    wg_buffer out;
} fetch;

static int connect_to(double port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        probe_fail("cannot connect: %s", strerror(errno));
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return fd;
}

static void ask(fetch *self, pipeline *line, int fd)
{
    wg_buffer_clear(&self->out);
    for (; line->unanswered < self->depth && self->asked < self->count; line->unanswered++) {
        uint32_t which = wg_hash_below(wg_hash_number(0, self->asked++), self->side * self->side);
        wg_pack_request(&self->out, (int64_t)line->unanswered % 128, "get_chunk");
        wg_pack_map(&self->out, 2);
        wg_pack_int(wg_pack_key(&self->out, "cx"), which % self->side);
        wg_pack_int(wg_pack_key(&self->out, "cz"), which / self->side);
    }
    if (self->out.size > 0 && write(fd, self->out.data, self->out.size) != (ssize_t)self->out.size)
        probe_fail("cannot send: %s", strerror(errno));
}

static void receive(fetch *self, pipeline *line, int fd)
{
    uint8_t *room = wg_buffer_reserve(&line->in, READ_SIZE);
    ssize_t size = room ? read(fd, room, READ_SIZE) : -1;
    if (size <= 0)
        probe_fail("the connection broke");
    line->in.size += (size_t)size;
    size_t done = 0;
    for (size_t frame; done < line->in.size; done += frame) {
        wg_error error;
        error.status = WG_OK;
        if (wg_frame_scan(&line->scanner, line->in.data + done, line->in.size - done,
                          (wg_frame_limits){1 << 30, WG_FRAME_MAX_DEPTH}, &frame, &error) != WG_OK)
            probe_fail("%s", error.message);
        if (frame == 0)
            break;
        /* The array, the type and the id take a byte each; then comes the error, which should be nil. */
        if (line->in.data[done + 3] != 0xc0)
            probe_fail("get_chunk was refused");
        line->unanswered--;
        self->answered++;
    }
    self->bytes += done;
    wg_buffer_consume(&line->in, done);
}

json_t *probe_fetch(const json_t *params)
{
    fetch self = {.depth = (size_t)probe_number(params, "depth"),
                  .count = (size_t)probe_number(params, "count"),
                  .side = (uint32_t)probe_number(params, "side")};
    size_t count = (size_t)wg_clamp(probe_number(params, "connections"), 1, MOST_CONNECTIONS);
    static pipeline lines[MOST_CONNECTIONS];
    struct pollfd sockets[MOST_CONNECTIONS];
    for (size_t i = 0; i < count; i++)
        sockets[i] = (struct pollfd){.fd = connect_to(probe_number(params, "port")), .events = POLLIN};

    double start_s = wg_steady_seconds();
    while (self.answered < self.count) {
        for (size_t i = 0; i < count; i++) {
            if (sockets[i].revents)
                receive(&self, &lines[i], sockets[i].fd);
            if (lines[i].unanswered == 0)
                ask(&self, &lines[i], sockets[i].fd);
        }
        if (self.answered < self.count && poll(sockets, count, PATIENCE_MS) <= 0)
            probe_fail("the daemon does not answer");
    }
    double seconds = wg_steady_seconds() - start_s;

    for (size_t i = 0; i < count; i++) {
        close(sockets[i].fd);
        wg_buffer_free(&lines[i].in);
    }
    wg_buffer_free(&self.out);
    return json_pack("{sf sf}", "rate", (double)self.bytes / seconds, "bytes",
                     (double)self.bytes / (double)self.count);
}
