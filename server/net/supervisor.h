/* Notices for systemd, or whatever else has named a socket in NOTIFY_SOCKET. */
#ifndef WG_SUPERVISOR_H
#define WG_SUPERVISOR_H

#include "proto/base/error.h"

/* Sends a line such as READY=1. Without a supervisor it does nothing. */
wg_status wg_supervisor_tell(const char *notice, wg_error *error);

#endif
