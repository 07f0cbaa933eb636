#include "server/gen/scatter/base/trace.h"

#define WG_FILTER_NAME(filter, name, meaning) name,
#define WG_FILTER_MEANING(filter, name, meaning) meaning,
const char *const wg_filter_names[] = {WG_FILTER_LIST(WG_FILTER_NAME)};
const char *const wg_filter_meanings[] = {WG_FILTER_LIST(WG_FILTER_MEANING)};

uint64_t wg_trace_candidates(const wg_trace *trace)
{
    uint64_t total = 0;
    for (size_t i = 0; i <= WG_PASSED; i++)
        total += trace->counts[i];
    return total;
}
