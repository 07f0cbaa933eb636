/* A client. It sends without waiting, and takes a request to have happened only where its reply stands in
 * the stream. So it knows, at each message, exactly what the daemon has promised. */
#ifndef SIM_PLAYER_H
#define SIM_PLAYER_H

#include "tests/sim/client/replica.h"
#include "tests/sim/daemon/line.h"

typedef enum method { HELLO, VIEW, UNVIEW, GET_CHUNK, GET, EDIT, REVERT, PRUNE, RELOAD, METHOD_COUNT } method;

/* Those keys of a view that are given, besides `viewer`. A whole one has those of release 1. */
enum {
    POSITION = 1,
    RADIUS = 2,
    LAYERS = 4,
    SHADOW_BUDGET = 8,
    WHOLE_VIEW = 15,
    NEAR_RADIUS = 16,
    FAR_RADIUS = 32,
    HORIZON = 64
};

typedef struct request {
    method method;
    bool answered;
    int64_t acknowledged; /* the ledger's when it was sent: its answer must show that edit */

    size_t viewer;
    viewer view;
    unsigned given;
    size_t claims; /* to chunks */
    bool claims_tiles;
    bool compressed;
    wg_player_area area; /* of the last hello, this one included */
    wg_chunk_coord at;
    unsigned layers;
    const char *id;
    edit *edit;
    prune_ask *prune;
} request;

typedef struct player {
    const char *name;
    host *host;
    const wg_token *token;       /* or NULL */
    wg_player_area area;         /* if it is bounded, a hello gives a signed token with that name and role */
    const wg_token *other_token; /* that it may change to, or NULL */
    bool of_release_1;           /* it sends no key, and asks for no layer, that came later */
    replica replica;
    viewer last_views[VIEWER_COUNT]; /* of the connection before */

    line line;              /* it is connected while this has a host */
    unsigned stalled_steps; /* it reads nothing for so many more */
    wg_frame_scanner scanner;
    request *requests; /* by id */
    size_t request_count;
    size_t start; /* which of the host's it is connected to */
    bool greeted, compressed;
    bool stale_claims;    /* a reset overtook its claims, so it may be told to drop what it has forgotten */
    wg_table out_of_turn; /* chunks that it has claimed, or lost to a sculpt, on this connection */
    wg_table overtaken;   /* of size_t: the request whose claim was on its way when the chunk came */
    const held_chunk *owed_near; /* the next message must be its `near` */
    bool rude, dismissed;

    size_t chunks, readies, refusals; /* so far */
} player;

static inline bool player_is_connected(const player *self)
{
    return self->line.host != NULL;
}

/* That of the requests that it sends now. The replica has that of what it is reading. */
static inline wg_role player_role(const player *self)
{
    return self->token ? self->token->role : WG_ROLE_ADMIN;
}

/* Says hello, and resumes the views that it had, with what it holds. It claims some chunks badly, by the
 * dice. */
void player_connect(player *self, bool compressed);

/* It keeps what it holds, and its requests until it connects again. */
void player_disconnect(player *self);
void player_free(player *self);

void player_hello(player *self, bool compressed);
void player_view(player *self, size_t index, viewer view, unsigned given);
void player_unview(player *self, size_t index);
void player_get_chunk(player *self, wg_chunk_coord at, unsigned layers);
void player_get(player *self, const char *id);
void player_edit(player *self, edit sent); /* it fills in all but the ops, the key and the actor */
void player_revert(player *self, revert_ask ask);
void player_prune(player *self, int64_t before_unix_ms);
void player_reload(player *self);
void player_send_garbage(player *self);

/* Whether the daemon has read a claim to a chunk that it had sent and dropped since the claim was made. It
 * settles that claim like any other, though the player holds nothing. */
bool player_has_empty_claim(const player *self, wg_chunk_coord at);

/* Call it for each `chunk` and `drop`, before the replica changes. */
void player_follow_claim(player *self, wg_chunk_coord at);

/* Whether a reply or a `ready` has yet to come. */
bool player_is_owed(const player *self);

#endif
