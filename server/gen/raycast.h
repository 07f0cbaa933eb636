/* Casts a ray against the whole world: the same terrain, buildings, rooms and meshes that rules place
 * features on. */
#ifndef WG_RAYCAST_H
#define WG_RAYCAST_H

#include "server/gen/base/generator.h"
#include "server/gen/base/hit.h"
#include "server/gen/scatter/base/surroundings.h"

/* `sculpting` is NULL for the generated ground. It resets the generator's arena as it goes. False if nothing
 * is hit, or if that arena has failed. */
bool wg_raycast(const wg_generator *generator, wg_sculpting *sculpting, wg_ray ray, wg_hit *hit);

/* The same for a ray that stays within the bounds of `around`, whose plans it uses. It resets no arena. */
bool wg_raycast_within(wg_surroundings *around, wg_ray ray, wg_hit *hit);

#endif
