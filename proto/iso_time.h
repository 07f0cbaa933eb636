/* Times as users give them. */
#ifndef WG_ISO_TIME_H
#define WG_ISO_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* For messages. */
#define WG_ISO_TIME_EXAMPLE "a time such as 2031-05-17T09:30:00Z"

/* ISO 8601, as the `edits` view writes it: a date, perhaps a time, perhaps a zone. UTC if none is given. */
bool wg_iso_time_parse(const char *text, int64_t *unix_ms);

#endif
