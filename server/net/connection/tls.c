#include "server/net/connection/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

/* A client that makes the session talk, and never reads, must not fill the memory. */
enum { RECORD_BYTES = 16 << 10, MOST_UNSENT = 256 << 10 };

static const char *take_reason(void)
{
    unsigned long code = ERR_peek_error();
    ERR_clear_error();
    if (ERR_GET_LIB(code) == ERR_LIB_SYS)
        return strerror(ERR_GET_REASON(code));
    if (ERR_GET_LIB(code) == ERR_LIB_X509 && ERR_GET_REASON(code) == X509_R_KEY_VALUES_MISMATCH)
        return "it does not belong to the certificate";
    return ERR_GET_LIB(code) == ERR_LIB_SSL && ERR_reason_error_string(code) ? ERR_reason_error_string(code)
                                                                             : NULL;
}

static void set_policy(SSL_CTX *context)
{
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    /* Nothing is resumed, so a new certificate is shown to everyone at once. */
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
}

wg_certificate *wg_certificate_load(const char *chain_file, const char *key_file, wg_error *error)
{
    ERR_clear_error();
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    if (!context) {
        wg_fail_memory(error);
        return NULL;
    }
    set_policy(context);
    /* Without a passphrase to try, OpenSSL would stop the loop to ask at the terminal. */
    SSL_CTX_set_default_passwd_cb_userdata(context, (void *)"");
    const char *reason;
    if (!SSL_CTX_use_certificate_chain_file(context, chain_file))
        wg_fail(error, WG_INVALID, "cannot use the certificate in %s: %s", chain_file,
                (reason = take_reason()) ? reason : "it holds none, as PEM");
    else if (!SSL_CTX_use_PrivateKey_file(context, key_file, SSL_FILETYPE_PEM))
        wg_fail(error, WG_INVALID, "cannot use the key in %s: %s", key_file,
                (reason = take_reason()) ? reason : "it holds none, as PEM without a passphrase");
    else if (!SSL_CTX_check_private_key(context))
        wg_fail(error, WG_INVALID, "cannot use the key in %s: it does not belong to the certificate",
                key_file);
    else
        return context;
    SSL_CTX_free(context);
    return NULL;
}

void wg_certificate_free(wg_certificate *certificate)
{
    SSL_CTX_free(certificate);
}

static int show_current(SSL *session, void *argument)
{
    SSL_CTX *current = *(SSL_CTX *const *)argument;
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(current, &chain);
    return SSL_use_cert_and_key(session, SSL_CTX_get0_certificate(current), SSL_CTX_get0_privatekey(current),
                                chain, 1);
}

void wg_certificate_lend(wg_certificate *const *current, void *ssl_context)
{
    set_policy(ssl_context);
    SSL_CTX_set_cert_cb(ssl_context, show_current, (void *)current);
}

wg_tls_session *wg_tls_session_open(wg_certificate *certificate)
{
    SSL *session = SSL_new(certificate);
    if (!session)
        return NULL;
    SSL_set_bio(session, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(session);
    if (SSL_get_rbio(session) && SSL_get_wbio(session))
        return session;
    SSL_free(session);
    return NULL;
}

void wg_tls_session_free(wg_tls_session *session)
{
    SSL_free(session);
}

bool wg_tls_session_ready(const wg_tls_session *session)
{
    return SSL_is_init_finished(session);
}

bool wg_tls_session_feed(wg_tls_session *session, const void *sealed, size_t size)
{
    return BIO_ctrl_pending(SSL_get_wbio(session)) < MOST_UNSENT &&
           BIO_write(SSL_get_rbio(session), sealed, (int)size) == (int)size;
}

int wg_tls_session_read(wg_tls_session *session, void *plain, int room)
{
    ERR_clear_error();
    int size = SSL_read(session, plain, room);
    if (size > 0)
        return size;
    int stop = SSL_get_error(session, size);
    ERR_clear_error();
    return stop == SSL_ERROR_WANT_READ ? 0 : stop == SSL_ERROR_ZERO_RETURN ? WG_TLS_ENDED : WG_TLS_BROKEN;
}

static bool take_output(SSL *session, wg_buffer *sealed)
{
    int size = (int)BIO_ctrl_pending(SSL_get_wbio(session));
    uint8_t *room = size > 0 ? wg_buffer_extend(sealed, (size_t)size) : NULL;
    return size == 0 || (room && BIO_read(SSL_get_wbio(session), room, size) == size);
}

bool wg_tls_session_seal(wg_tls_session *session, const uint8_t *plain, size_t size, wg_buffer *sealed)
{
    /* A record at a time, since OpenSSL's buffer never shrinks. */
    bool well = take_output(session, sealed);
    for (size_t done = 0; well && done < size; done += RECORD_BYTES)
        well = SSL_write(session, plain + done,
                         size - done < RECORD_BYTES ? (int)(size - done) : RECORD_BYTES) > 0 &&
               take_output(session, sealed);
    return well;
}

void wg_tls_session_end(wg_tls_session *session)
{
    if (SSL_is_init_finished(session))
        SSL_shutdown(session);
}
