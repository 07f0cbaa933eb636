/** Stand-ins for the pieces of buildings and rooms, to the sizes that docs/buildings.md gives a kit. */
import { Color } from "three";
import type { Rule } from "../../src/index.js";
import { colorFor, guess, type Finish, type Pattern, type Shape } from "./shape.js";

interface Stuff {
  color: string;
  pattern?: Pattern;
  /** Of skirting boards and the frames of openings. */
  trim?: string;
  /** Half-timbered outside, with shutters. */
  rustic?: boolean;
}

const timber = "#5d402a";
const planks: Stuff = { color: "#b58a58", pattern: [2, 0.2, 0.5, 0.4] };
const plaster: Stuff = { color: "#f0e6d0", trim: timber, rustic: true };
const adobe: Stuff = { color: "#dba877", trim: "#b9835a" };

const stuffs: Record<string, Stuff> = {
  "plaster timber partition": plaster,
  "adobe clay terrace buttress": adobe,
  "board plank wood stair": planks,
  "post beam": { color: timber },
  drywall: { color: "#e6dcb4", trim: "#8a7a55" },
  "tiled tile": { color: "#d5e9ea", pattern: [0.25, 0.25, 0, 0.25], trim: "#3f8fa3" },
  pool: { color: "#7cc3d3", pattern: [0.5, 0.5, 0, 0.3] },
  carpet: { color: "#9c9070", pattern: [1, 1, 0, 0.08] },
  "concrete steel duct": { color: "#96958f", pattern: [2, 1, 0, 0.25], trim: "#55585c" },
  "flagstone stone vault": { color: "#c9bfab", pattern: [1, 0.5, 0.5, 0.25] },
  brick: { color: "#a9614a", pattern: [0.25, 0.125, 0.5, 0.35], trim: "#d8d0c0" },
  ceiling: { color: "#e6e2d4", pattern: [0.667, 0.667, 0, 0.3] },
};

/** Decks stand this proud of their pivots, so that they do not flicker against the ground or the walls' tops. */
const proud = 0.02;

export interface Kit {
  module: number;
  height: number;
  wall: number;
  deck: number;
  /** Its walls have an outside. */
  building: boolean;
}

export function kitOf(rule: Rule | undefined): Kit {
  return {
    module: rule?.module ?? 2,
    height: rule?.storey_height ?? 3,
    wall: Math.max(rule?.wall_thickness ?? 0, 2 * proud),
    deck: Math.max(rule?.floor_thickness ?? 0, proud),
    building: rule?.kind !== "rooms",
  };
}

/** In `pool_tiles` or `ceiling_tile` it is the first word that tells. */
function stuffOf(asset: string, kind: string, kit: Kit): Stuff {
  const known = guess(stuffs, asset.split(/[^a-z]/i)[0]!) ?? guess(stuffs, asset);
  if (known) return known;
  if (kind === "floor" || kind === "stairs") return planks;
  if (kind === "corner") return { color: timber };
  if (kind === "roof") return { color: colorFor(asset, 0.2, 0.45).getStyle() };
  return kit.building ? plaster : stuffs.drywall!;
}

interface Opening {
  width: number;
  sill: number;
  head: number;
}

function wall(s: Shape, kit: Kit, stuff: Stuff, opening?: Opening): void {
  const finish: Finish = { pattern: stuff.pattern, ceiling: kit.height - kit.deck };
  const part = (width: number, x: number, bottom: number, top: number): void => {
    // Hairlines would show between neighbours if it had ends, or did not overlap them a little.
    const [left, right, z] = [x - width / 2 - 0.001, x + width / 2 + 0.001, kit.wall / 2];
    s.face(
      stuff.color,
      [
        [left, bottom, z],
        [right, bottom, z],
        [right, top, z],
        [left, top, z],
      ],
      finish,
    );
    s.face(
      stuff.color,
      [
        [right, bottom, -z],
        [left, bottom, -z],
        [left, top, -z],
        [right, top, -z],
      ],
      finish,
    );
    s.face(stuff.trim ?? stuff.color, [
      [left, top, z],
      [right, top, z],
      [right, top, -z],
      [left, top, -z],
    ]);
    if (s.fine && stuff.trim && bottom === 0) s.box(stuff.trim, [width, 0.14, kit.wall + 0.03], [x, 0, 0]);
  };
  // Rooms have no corner pieces, so these fill the notch between two walls. Elsewhere they are hidden.
  const post = kit.wall - 0.02;
  for (const x of s.fine && !kit.building ? [-kit.module / 2, kit.module / 2] : [])
    s.box(stuff.color, [post, kit.height - 0.01, post], [x, 0, 0], finish);
  if (!opening) return part(kit.module, 0, 0, kit.height);

  const { width, sill, head } = opening;
  const jamb = (kit.module - width) / 2;
  const [trim, depth] = [stuff.trim ?? stuff.color, kit.wall + 0.06];
  for (const side of [-1, 1]) {
    part(jamb, (side * (width + jamb)) / 2, 0, kit.height);
    s.box(trim, [0.09, head - sill, depth], [(side * width) / 2, sill, 0]);
  }
  part(width, 0, head, kit.height);
  s.box(trim, [width + 0.2, 0.11, depth + 0.01], [0, head - 0.02, 0]);
  if (sill > 0) part(width, 0, 0, sill);
}

function framing(s: Shape, kit: Kit, braced: boolean): void {
  const z = kit.wall / 2;
  s.box(timber, [kit.module, 0.2, 0.06], [0, kit.height - 0.2, z]);
  for (const side of [-1, 1])
    s.box(timber, [0.07, kit.height, 0.05], [side * (kit.module / 2 - 0.035), 0, z]);
  if (!braced) return;
  const lean = (Math.atan2(kit.module - 0.2, kit.height - 0.2) * 180) / Math.PI;
  const length = Math.hypot(kit.module - 0.2, kit.height - 0.2);
  for (const side of [-1, 1])
    s.box(timber, [0.12, length, 0.035 + 0.005 * side], [side * (kit.module / 2 - 0.1), 0.05, z], {
      turn: [0, 0, side * lean],
    });
}

function window(s: Shape, kit: Kit, stuff: Stuff): void {
  const [width, sill, head] = [kit.module * 0.48, kit.height * 0.33, kit.height * 0.73];
  const trim = stuff.trim ?? stuff.color;
  wall(s, kit, stuff, { width, sill, head });
  s.box(trim, [width + 0.24, 0.07, kit.wall + 0.16], [0, sill - 0.05, 0]);
  s.box(trim, [0.04, head - sill, 0.04], [0, sill, 0]);
  s.box(trim, [width, 0.04, 0.035], [0, (sill + head) / 2, 0]);
  for (const side of stuff.rustic ? [-1, 1] : [])
    s.box("#4f7d78", [width * 0.36, head - sill, 0.04], [side * width * 0.73, sill, kit.wall / 2 + 0.02], {
      pattern: [2, 0.12, 0, 0.3],
    });
}

/** Up the left side toward the back, across, and up the right side to the front again. */
function stairs(s: Shape, { module, height }: Kit, stuff: Stuff): void {
  const steps = 6;
  const [tread, rise, half] = [(module * 0.65) / steps, height / (2 * steps + 1), module / 2];
  for (let i = 0; i < steps; i++) {
    const z = half - (i + 0.5) * tread;
    s.box(stuff.color, [half, rise, tread], [-half / 2, i * rise, z], { foot: 0.5 });
    s.box(stuff.color, [half, rise, tread], [half / 2, height - (i + 1) * rise, z], { foot: 0.5 });
  }
  s.box(stuff.color, [module, rise, module * 0.35], [0, steps * rise, module * 0.175 - half], { foot: 0.5 });
  s.box(timber, [0.1, height, 0.1], [0, 0, module * 0.35 - half]);
}

/** A slab under the pivot: a floor to those above it, and a ceiling to those below. */
export function deck(s: Shape, kit: Kit, color: string, pattern?: Pattern): void {
  const thickness = kit.deck - 0.01;
  s.box(color, [kit.module, thickness + proud, kit.module], [0, -thickness, 0], { pattern });
  const beam = new Color(color).multiplyScalar(0.35);
  if (kit.building && s.fine) s.box(beam, [0.14, 0.12, kit.module], [kit.module / 4, -thickness - 0.12, 0]);
}

export function buildPiece(s: Shape, asset: string, kind: string, kit: Kit): void {
  const stuff = stuffOf(asset, kind, kit);
  const { module, height } = kit;
  if (stuff.rustic && ["wall", "window", "door"].includes(kind) && kit.building)
    framing(s, kit, kind === "wall" && /timber/i.test(asset));
  switch (kind) {
    case "window":
      return window(s, kit, stuff);
    case "door":
    case "inner_door":
      return wall(s, kit, stuff, { width: module * 0.55, sill: 0, head: height * 0.73 });
    case "floor":
    case "roof":
      return deck(s, kit, stuff.color, stuff.pattern);
    case "ceiling":
      return s.box(stuff.color, [module, kit.deck / 2, module], [0, 0, 0], { pattern: stuff.pattern });
    case "corner":
      return s.box(stuff.color, [kit.wall + 0.12, height + 2 * proud, kit.wall + 0.12], [0, 0, 0]);
    case "parapet":
      return s.box(stuff.color, [module + kit.wall - 0.01, height / 4, kit.wall], [0, 0, 0]);
    case "stairs":
      return stairs(s, kit, stuff);
    default:
      return wall(s, kit, stuff);
  }
}
