/* What a token says of whoever gives it. */
#ifndef WG_IDENTITY_H
#define WG_IDENTITY_H

#include "proto/roles.h"
#include "proto/space/player_area.h"

enum { WG_ACTOR_MAX = 128 };

/* Zeroed, it is nobody. */
typedef struct wg_identity {
    char name[WG_ACTOR_MAX + 1];
    wg_role role;
    bool is_player;     /* the token is signed, and not from the file. Only then is the rest set */
    int64_t expires_ms; /* Unix time */
    wg_player_area area;
} wg_identity;

#endif
