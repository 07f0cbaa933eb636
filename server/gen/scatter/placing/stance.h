/* How one asset or one whole prefab stands where it has found its surface: `align`, `tilt`, `offset` and
 * `settle`. */
#ifndef WG_STANCE_H
#define WG_STANCE_H

#include "server/gen/scatter/candidates/candidate.h"

typedef struct wg_group_item {
    const char *asset;
    uint32_t number; /* the member field of its key */
    uint32_t series; /* of a prefab's member, for wg_member_batch; otherwise 0 */
    wg_vec3 position;
    wg_quat rotation;
    double scale;
} wg_group_item;

/* Takes the item from the frame of its anchor's surface to the world. With a `prefab` it is that one's
 * origin. False if it is to settle, and part of its base has no surface beneath it. */
bool wg_stand(const wg_scatter *scatter, const wg_candidate *found, const wg_prefab *prefab,
              wg_group_item *item);

#endif
