/* Judges the candidates of rules that depend on each other: solid ones, and those with `near` or `avoid`.
 *
 * A candidate goes through four rounds, each of which needs only earlier rounds of its rivals, or earlier
 * rules. So a chunk can work out for itself whatever it needs of its neighbours, and it does so only when it
 * must.
 *
 * 1. It is eligible if it passes its filters, with `near` and `avoid`.
 * 2. It contends if no eligible one of its rule beats it by `spacing`, and it meets no obstacle.
 * 3. It wins if it intersects no contender of higher rank, whether or not that one wins.
 * 4. It is placed if it gets its cell. Those are the features that `near` and `avoid` see. */
#ifndef WG_CONTEST_H
#define WG_CONTEST_H

#include "server/gen/scatter/base/chunk_work.h"
#include "server/gen/scatter/placing/body.h"

/* One rule, with its candidates. It lives in the generator's arena. */
typedef struct wg_entrant wg_entrant;

/* For the rule at this index of `work->rules`. NULL if memory runs out. */
wg_entrant *wg_contest_enter(wg_chunk_work *work, size_t index);

const wg_scatter *wg_entrant_scatter(const wg_entrant *entrant);

/* WG_PASSED if one of its candidates wins the third round. The chunk's builder decides the fourth. */
wg_filter wg_entrant_judge(wg_entrant *entrant, wg_candidate *candidate);

/* NULL unless judging has had to lay the candidate out. */
const wg_body *wg_entrant_body(const wg_entrant *entrant, const wg_candidate *candidate);

#endif
