/** A prop as it is seen from very far away, where a forest has tens of thousands: twenty triangles. */
import { Color, Vector3, type BufferGeometry } from "three";
import type { Vec3 } from "../../src/index.js";
import { Shape } from "./shape.js";

const sides = 5;

/** A spindle about the Y axis, with the height, the girth and the colour of a stand-in. */
export function outlineOf(geometry: BufferGeometry): BufferGeometry {
  const [positions, colors] = [geometry.getAttribute("position"), geometry.getAttribute("color")];
  if (positions.count <= 3 * 4 * sides) return geometry;
  const corners = Array.from({ length: positions.count }, (_, i) => {
    const { x, y, z } = new Vector3().fromBufferAttribute(positions, i);
    return { y, radius: Math.hypot(x, z), color: new Color().fromBufferAttribute(colors, i) };
  });
  const widestOf = (some: typeof corners) => some.reduce((a, b) => (b.radius > a.radius ? b : a));
  const heights = corners.map(({ y }) => y);
  const [foot, top, waist] = [Math.min(...heights), Math.max(...heights), widestOf(corners)];
  const shoulder = widestOf(corners.filter(({ y }) => y >= 0.4 * waist.y + 0.6 * top));
  const crown = corners.filter(({ y }) => y >= waist.y);
  const color = crown
    .reduce((sum, corner) => sum.add(corner.color), new Color(0))
    .multiplyScalar(1 / crown.length);

  const rings = [{ y: foot, radius: 0 }, waist, shoulder, { y: top, radius: 0 }];
  const point = (ring: number, step: number): Vec3 => {
    const [{ y, radius }, angle] = [rings[ring]!, (2 * Math.PI * step) / sides];
    return [0.95 * radius * Math.sin(angle), y, 0.95 * radius * Math.cos(angle)];
  };
  const shape = new Shape(false);
  for (let i = 0; i < sides; i++) {
    shape.face(color, [point(0, i), point(1, i + 1), point(1, i)], { foot: 0.4 });
    shape.face(color, [point(1, i), point(1, i + 1), point(2, i + 1), point(2, i)]);
    shape.face(color, [point(2, i), point(2, i + 1), point(3, i)]);
  }
  return shape.geometry();
}
