/** Keeps the viewer's questions inside the area to which its token may be bound. */
import type { Vec2, World } from "../src/index.js";

/** The nearest point that is safely inside. */
export function intoArea({ area }: World, [x, z]: Vec2): Vec2 {
  if (!area) return [x, z];
  const [centerX, centerZ, radius] = area;
  const share = (0.999 * radius) / Math.hypot(x - centerX, z - centerZ);
  return share < 1 ? [centerX + (x - centerX) * share, centerZ + (z - centerZ) * share] : [x, z];
}
