/* Stands in for tls.c in a build without OpenSSL. */
#include "client/c/tls.h"

static wg_status refuse(wg_error *error)
{
    return wg_fail(error, WG_TLS, "this library was built without TLS; build it with -DWORLDGEN_TLS=ON");
}

wg_tls *wg_tls_create(const char *ca_file, wg_error *error)
{
    (void)ca_file;
    refuse(error);
    return NULL;
}

void wg_tls_destroy(wg_tls *tls)
{
    (void)tls;
}

wg_status wg_tls_start(wg_tls *tls, const char *host, wg_error *error)
{
    (void)tls, (void)host;
    return refuse(error);
}

wg_status wg_tls_seal(wg_tls *tls, wg_buffer *plain, wg_buffer *sealed, wg_error *error)
{
    (void)tls, (void)plain, (void)sealed;
    return refuse(error);
}

wg_status wg_tls_unseal(wg_tls *tls, const uint8_t *sealed, size_t size, wg_buffer *plain, wg_error *error)
{
    (void)tls, (void)sealed, (void)size, (void)plain;
    return refuse(error);
}
