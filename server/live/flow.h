/* How much a session may be sent, and how much it may ask for. */
#ifndef WG_FLOW_H
#define WG_FLOW_H

#include "server/live/state.h"

/* Has the next step look for something to stream to it. */
void wg_session_wake(wg_session *session);

/* `reason` is a literal. From now on the session gets nothing. */
void wg_session_fail(wg_session *session, const char *reason);

/* Whether another chunk may be sent now. Otherwise chunks wait, and cost no memory while they do. */
bool wg_session_has_room(const wg_session *session);

/* For what cannot wait. False, and the session has failed, if it is too far behind. */
bool wg_session_keeps_up(wg_session *session);

/* Has it woken in a moment, or when it next may start jobs. */
void wg_session_rest(wg_session *session);

/* Whether it may start jobs. If not it rests, and is woken when it may. */
bool wg_session_has_allowance(wg_session *session);

/* Counts chunks that were generated for it. */
void wg_session_charge(wg_session *session, double chunks);

/* Counts a chunk that could not be made as many, so that a failing disk is not hammered. */
void wg_session_charge_failure(wg_session *session);

/* Wakes those that have rested enough. */
void wg_wake_rested(wg_live *live);

#endif
