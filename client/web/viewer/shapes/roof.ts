/** Roofs of slate or thatch. Their pieces are flat, so each stand-in takes its slope from its neighbours. */
import type { Vec3 } from "../../src/index.js";
import { deck, type Kit } from "./pieces.js";
import { guess, type Shape } from "./shape.js";

const coverings: Record<string, string> = {
  "slate shingle": "#9c5a44",
  "thatch straw": "#c2a05a",
  "pantile pitched": "#bd6a42",
};

/** In modules: the farthest that a piece looks for the roof's edge. */
const reach = 2;
const slope = 0.62;
const eaves = 0.4;

export function coveringOf(asset: string): string | undefined {
  return guess(coverings, asset);
}

/**
 * A piece's corners, the middles of its sides and its centre, in rows along x: how many modules each is from the
 * roof's edge. `covered` says whether there is a piece so many modules away.
 */
export function roofLevels(covered: (i: number, j: number) => boolean): number[] {
  const levels = new Array<number>(9).fill(reach);
  for (let j = -reach; j <= reach; j++)
    for (let i = -reach; i <= reach; i++) {
      if ((i === 0 && j === 0) || covered(i, j)) continue;
      levels.forEach((level, n) => {
        const [x, z] = [((n % 3) - 1) / 2, (Math.floor(n / 3) - 1) / 2];
        levels[n] = Math.min(level, Math.max(Math.abs(i - x), Math.abs(j - z)) - 0.5);
      });
    }
  return levels;
}

export function buildRoof(s: Shape, color: string, kit: Kit, levels: number[]): void {
  const level = (i: number, j: number): number => levels[3 * j + i + 4]!;
  const point = (i: number, j: number): Vec3 => {
    if (level(i, j) > 0)
      return [(i * kit.module) / 2, 0.2 + level(i, j) * kit.module * slope, (j * kit.module) / 2];
    // On the edge it overhangs: across each side that is open, and both ways at an inward corner.
    const [openX, openZ] = [level(i, 0) === 0, level(0, j) === 0];
    const [outX, outZ] = [openX || !openZ ? eaves : 0, openZ || !openX ? eaves : 0];
    return [i * (kit.module / 2 + outX), 0.2 - eaves * slope, j * (kit.module / 2 + outZ)];
  };
  deck(s, kit, "#e4d8bf");
  for (const [i, j] of [
    [-1, -1],
    [-1, 0],
    [0, -1],
    [0, 0],
  ] as const) {
    const ring = [
      [i, j],
      [i, j + 1],
      [i + 1, j + 1],
      [i + 1, j],
    ] as [number, number][];
    // The fold runs from the corner that is unlike its two neighbours, which makes hips and valleys.
    if (level(...ring[0]!) === level(...ring[2]!)) ring.push(ring.shift()!);
    s.leaf(
      color,
      ring.map((corner) => point(...corner)),
      { pattern: [0.333, 0.19, 0.5, 0.35] },
    );
  }
}
