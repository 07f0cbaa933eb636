/* The daemon's side of TLS: its certificate, and a filter between plain bytes and sealed ones. */
#ifndef WG_NET_TLS_H
#define WG_NET_TLS_H

#include "proto/base/buffer.h"

/* OpenSSL's own. */
typedef struct ssl_ctx_st wg_certificate;
typedef struct ssl_st wg_tls_session;

/* From two PEM files, which may be one. NULL on failure. Sessions may outlive it. */
wg_certificate *wg_certificate_load(const char *chain_file, const char *key_file, wg_error *error);
void wg_certificate_free(wg_certificate *certificate);

/* Makes a context that a library owns show whichever certificate `*current` is at the time of each
 * handshake. */
void wg_certificate_lend(wg_certificate *const *current, void *ssl_context);

/* NULL if memory runs out. */
wg_tls_session *wg_tls_session_open(wg_certificate *certificate);
void wg_tls_session_free(wg_tls_session *session);

/* Whether its handshake is done, so that it can seal. */
bool wg_tls_session_ready(const wg_tls_session *session);

/* Takes bytes that have arrived. False if it cannot. */
bool wg_tls_session_feed(wg_tls_session *session, const void *sealed, size_t size);

enum { WG_TLS_ENDED = -1, WG_TLS_BROKEN = -2 };

/* Returns how many plain bytes it has written, which is 0 if it needs more, or else WG_TLS_ENDED or
 * WG_TLS_BROKEN. */
int wg_tls_session_read(wg_tls_session *session, void *plain, int room);

/* Appends to `sealed` what the session itself has to say, and then `plain`. False on failure. */
bool wg_tls_session_seal(wg_tls_session *session, const uint8_t *plain, size_t size, wg_buffer *sealed);

/* Makes the next wg_tls_session_seal tell the client that nothing more will come. */
void wg_tls_session_end(wg_tls_session *session);

#endif
