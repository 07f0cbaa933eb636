/* What stands in for a socket: its bytes move when it is told to move them, and as few as it is told. */
#ifndef SIM_LINE_H
#define SIM_LINE_H

#include "tests/sim/daemon/host.h"

/* The client's end. */
typedef struct line {
    host *host;
    size_t number;
    struct far_end *far; /* NULL once either side has closed */
    wg_buffer up;        /* written by the client, and yet to arrive */
    wg_buffer down;      /* arrived from the daemon */
    bool unread;         /* some of that has come since it last pulled */
    size_t room;         /* what the socket takes at once, until the client next reads */
    bool shut;           /* the client will write no more */
    bool ended;          /* nor will the daemon */
    bool too_slow;       /* it was dropped for that */
} line;

/* It must not move until it is cut. */
void line_open(line *self, host *to);
void line_cut(line *self);

/* Each moves up to `most` bytes, and returns false if nothing could move. */
bool line_push(line *self, size_t most);
bool line_pull(line *self, size_t most);

/* Before the daemon closes any connections: notes those that it has found too slow. */
void lines_review(host *self);

/* Tells the daemon that the connections that it has closed are gone. */
void lines_release(host *self);

#endif
