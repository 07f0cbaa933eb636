/* The client's side of TLS, as a filter between plain bytes and sealed ones. It knows no sockets, so it
 * neither blocks nor raises SIGPIPE. tls.c does it with OpenSSL, and no_tls.c refuses. */
#ifndef WG_TLS_H
#define WG_TLS_H

#include "proto/base/buffer.h"

typedef struct wg_tls wg_tls;

/* It trusts the certificates in `ca_file` alone, or the system's if that is NULL. NULL on a failure. */
wg_tls *wg_tls_create(const char *ca_file, wg_error *error);
void wg_tls_destroy(wg_tls *tls);

/* Starts a new session, with a peer that must prove itself to be `host`: a name or a numeric address. */
wg_status wg_tls_start(wg_tls *tls, const char *host, wg_error *error);

/* Appends to `sealed` what is to be sent next. It takes a part of `plain` only once the peer is proven. */
wg_status wg_tls_seal(wg_tls *tls, wg_buffer *plain, wg_buffer *sealed, wg_error *error);

/* Takes bytes that have arrived, and appends to `plain` all that they complete. They may lie in the room that
 * `plain` has reserved. */
wg_status wg_tls_unseal(wg_tls *tls, const uint8_t *sealed, size_t size, wg_buffer *plain, wg_error *error);

#endif
