#include "proto/iso_time.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

bool wg_iso_time_parse(const char *text, int64_t *unix_ms)
{
    struct tm parts = {0};
    struct tm zone = {0};
    double fraction = 0;
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest && (*rest == 'T' || *rest == ' '))
        rest = strptime(rest + 1, "%H:%M", &parts);
    if (rest && *rest == ':')
        rest = strptime(rest, ":%S", &parts);
    if (rest && *rest == '.')
        fraction = strtod(rest, (char **)&rest);
    if (rest && *rest)
        rest = strptime(rest, "%z", &zone);
    int day = parts.tm_mday;
    if (!rest || *rest || fraction >= 1 || parts.tm_year < 70)
        return false;
    *unix_ms = ((int64_t)timegm(&parts) - zone.tm_gmtoff) * 1000 + llround(fraction * 1000);
    return parts.tm_mday == day;
}
