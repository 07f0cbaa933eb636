#include "server/gen/scatter/candidates/candidate.h"

#include <string.h>

bool wg_candidates_make_room(wg_scatter *scatter, size_t more)
{
    size_t count = scatter->candidates.count;
    if (count + more <= scatter->capacity)
        return true;
    wg_candidate *larger = WG_ARRAY(scatter->around->generator->arena, wg_candidate, 2 * count + more);
    if (!larger)
        return false;
    if (count > 0)
        memcpy(larger, scatter->candidates.items, count * sizeof *larger);
    scatter->candidates.items = larger;
    scatter->capacity = 2 * count + more;
    return true;
}
