/** Builds a low-polygon shape from boxes, rods and blobs, with its colours in its vertices. */
import {
  BoxGeometry,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Euler,
  Float32BufferAttribute,
  IcosahedronGeometry,
  MathUtils,
  Vector3,
  type ColorRepresentation,
} from "three";
import type { Vec3 } from "../../src/index.js";

/** Boards, tiles or bricks, which the shader draws: their size, the shift of every other row, and the joints' darkness. */
export type Pattern = [width: number, height: number, stagger: number, joint: number];

export interface Finish {
  /** Degrees about X, Y and Z, around the part's own position. */
  turn?: Vec3;
  /** Moves each corner by up to this many metres, and varies the faces' tones. */
  rough?: number;
  /** The brightness at the part's bottom, where its top has 1. */
  foot?: number;
  glow?: number;
  pattern?: Pattern;
  /** For a wall: the height of the ceiling. The shader darkens the wall toward that, and toward the floor. */
  ceiling?: number;
  sides?: number;
}

/** In 0..1, and always the same for the same numbers. */
export function dice(...numbers: number[]): number {
  let hash = 0x9e3779b9;
  for (const number of numbers) {
    hash = Math.imul(hash ^ Math.round(number * 1000), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  }
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}

export function colorFor(name: string, saturation: number, lightness: number): Color {
  const hue = dice(...Array.from(name, (letter) => letter.charCodeAt(0)));
  return new Color().setHSL(hue, saturation, lightness, "srgb");
}

/** Looks for the last word of an asset's name that a table knows. Its keys are lists of words. */
export function guess<T>(table: Record<string, T>, asset: string): T | undefined {
  const words = asset
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  for (const word of words.reverse()) {
    const forms = [word, word.replace(/s$/, "")];
    const key = Object.keys(table).find((key) => key.split(" ").some((known) => forms.includes(known)));
    if (key) return table[key];
  }
  return undefined;
}

export class Shape {
  /** Where a light shines from. */
  bulb: Vec3 = [0, 0.5, 0];
  /** Whether a glow is drawn around the bulb. */
  halo = true;
  /** Its colours are multiplied by that of the ground beneath it. */
  takesGroundColor = false;
  /** How much its copies differ in tone. */
  variety = 0;
  #columns = {
    position: [] as number[],
    color: [] as number[],
    finish: [] as number[],
    pattern: [] as number[],
  };

  /** `fine` is false for the version that is seen from afar. */
  constructor(readonly fine: boolean) {}

  /** `at` is the middle of its bottom. */
  box(color: ColorRepresentation, size: Vec3, at: Vec3, finish: Finish = {}): void {
    this.#solid(new BoxGeometry(...size).translate(0, size[1] / 2, 0), color, at, finish);
  }

  /** A cylinder or a cone, standing on `at`. */
  rod(color: ColorRepresentation, [bottom, top, height]: Vec3, at: Vec3, finish: Finish = {}): void {
    const sides = this.fine ? (finish.sides ?? 7) : Math.min(finish.sides ?? 5, 5);
    this.#solid(
      new CylinderGeometry(top, bottom, height, sides).translate(0, height / 2, 0),
      color,
      at,
      finish,
    );
  }

  /** An ellipsoid around `at`. */
  blob(color: ColorRepresentation, radii: Vec3, at: Vec3, finish: Finish = {}): void {
    const detail = this.fine && Math.max(...radii) > 0.55 ? 1 : 0;
    this.#solid(new IcosahedronGeometry(1, detail).scale(...radii), color, at, finish);
  }

  /** A convex polygon, seen from where its corners run counter-clockwise. */
  face(color: ColorRepresentation, corners: Vec3[], finish: Finish = {}): void {
    const fan = corners.slice(2).flatMap((corner, i) => [corners[0]!, corners[i + 1]!, corner]);
    this.#triangles(
      fan.map((corner) => new Vector3(...corner)),
      color,
      [0, 0, 0],
      finish,
    );
  }

  /** A polygon that is seen from both sides. */
  leaf(color: ColorRepresentation, corners: Vec3[], finish: Finish = {}): void {
    this.face(color, corners, finish);
    this.face(color, [...corners].reverse(), finish);
  }

  geometry(): BufferGeometry {
    const geometry = new BufferGeometry();
    for (const [name, width] of [
      ["position", 3],
      ["color", 3],
      ["finish", 2],
      ["pattern", 4],
    ] as const)
      geometry.setAttribute(name, new Float32BufferAttribute(this.#columns[name], width));
    geometry.computeVertexNormals();
    // Lit as the ground is, blades of grass blend into it.
    const normals = geometry.getAttribute("normal");
    if (this.takesGroundColor) for (let i = 0; i < normals.count; i++) normals.setXYZ(i, 0, 1, 0);
    return geometry;
  }

  #solid(solid: BufferGeometry, color: ColorRepresentation, at: Vec3, finish: Finish): void {
    const positions = (solid.index ? solid.toNonIndexed() : solid).getAttribute("position");
    const corners = Array.from({ length: positions.count }, (_, i) =>
      new Vector3().fromBufferAttribute(positions, i),
    );
    this.#triangles(corners, color, at, finish);
  }

  #triangles(corners: Vector3[], color: ColorRepresentation, at: Vec3, finish: Finish): void {
    const { rough = 0, foot = 1, glow = 0, ceiling = 0, pattern = [0, 0, 0, 0] } = finish;
    const turn = new Euler(...((finish.turn ?? [0, 0, 0]).map(MathUtils.degToRad) as Vec3), "YXZ");
    const heights = corners.map((corner) => corner.y);
    const [low, high] = [Math.min(...heights), Math.max(...heights)];
    corners.forEach((corner, i) => {
      const tone = rough ? 0.92 + 0.16 * dice(Math.floor(i / 3), ...at) : 1;
      const shade = MathUtils.lerp(foot, 1, MathUtils.inverseLerp(low, high, corner.y));
      const [x, y, z] = [0, 1, 2].map((axis) => (2 * dice(axis, ...corner, ...at) - 1) * rough) as Vec3;
      corner
        .add({ x, y, z })
        .applyEuler(turn)
        .add(new Vector3(...at));
      this.#columns.position.push(...corner);
      this.#columns.color.push(...new Color(color).multiplyScalar(tone * shade));
      this.#columns.finish.push(glow, ceiling);
      this.#columns.pattern.push(...pattern);
    });
  }
}

/** Calls `place` for `count` points on a circle, each a little out of line. `angle` is in degrees, from +Z. */
export function around(
  count: number,
  radius: number,
  place: (x: number, z: number, angle: number, luck: number) => void,
): void {
  for (let i = 0; i < count; i++) {
    const angle = ((i + 0.5 * dice(i, count)) * 2 * Math.PI) / count;
    place(radius * Math.sin(angle), radius * Math.cos(angle), MathUtils.radToDeg(angle), dice(i, radius));
  }
}
