/** Chooses the stand-in for a prop or a light. */
import type { Surface, Vec3 } from "../../src/index.js";
import { nature } from "./nature.js";
import { around, colorFor, guess, type Shape } from "./shape.js";
import { things } from "./things.js";

const iron = "#2f2d2c";

type Fitting = (shape: Shape, color: string, surface: Surface) => void;

function flame(s: Shape, color: string, size: number, [x, y, z]: Vec3): void {
  s.rod("#ffd978", [0.3 * size, 0, 1.15 * size], [x, y, z], { glow: 2.5, sides: 5 });
  around(4, 0.2 * size, (dx, dz, angle, luck) =>
    s.rod(color, [0.22 * size, 0, size * (0.55 + 0.35 * luck)], [x + dx, y, z + dz], {
      glow: 2,
      sides: 4,
      turn: [10, angle, 0],
    }),
  );
}

const lantern: Fitting = (s, color, surface) => {
  const [, y, z] = (s.bulb = (
    { floor: [0, 1.7, 0], wall: [0, 0, 0.28], ceiling: [0, -0.5, 0] } satisfies Record<Surface, Vec3>
  )[surface]);
  s.rod(color, [0.08, 0.11, 0.2], [0, y - 0.1, z], { glow: 3, sides: 6 });
  s.rod(iron, [0.17, 0.02, 0.1], [0, y + 0.1, z], { sides: 6 });
  s.rod(iron, [0.05, 0.09, 0.03], [0, y - 0.13, z], { sides: 6 });
  if (surface === "wall") s.box(iron, [0.03, 0.03, z], [0, 0.18, z / 2]);
  else if (surface === "floor") s.rod(iron, [0.05, 0.03, y - 0.1], [0, 0, 0], { sides: 5 });
  else s.rod(iron, [0.012, 0.012, -y - 0.15], [0, y + 0.15, 0], { sides: 4 });
};

/** Degrees about X that turn +Y away from a surface. */
const away = { floor: 0, wall: 65, ceiling: 180 };

const fittings: Record<string, Fitting> = {
  "fire campfire bonfire brazier": (s, color) => {
    s.bulb = [0, 0.7, 0];
    around(9, 0.62, (x, z) => s.blob("#807b74", [0.19, 0.14, 0.17], [x, 0.05, z], { rough: 0.03 }));
    around(5, 0.45, (x, z, angle) =>
      s.rod("#43301f", [0.07, 0.06, 0.65], [x, 0, z], { turn: [-55, angle, 0], sides: 5 }),
    );
    flame(s, color, 0.8, [0, 0.1, 0]);
  },
  "torch candle": (s, color, surface) => {
    if (surface === "ceiling") return lantern(s, color, surface);
    const [y, z] = surface === "wall" ? [0.3, 0.3] : [1.4, 0];
    s.bulb = [0, y + 0.2, z * 1.5];
    if (surface === "wall")
      s.rod("#5a3d26", [0.025, 0.045, 0.72], [0, -0.33, -0.04], { turn: [28, 0, 0], sides: 5 });
    else s.rod("#5a3d26", [0.03, 0.045, y + 0.2], [0, -0.2, 0], { sides: 5 });
    s.rod(iron, [0.05, 0.1, 0.1], [0, y - 0.06, z], { sides: 6 });
    flame(s, color, 0.3, [0, y + 0.03, z]);
  },
  "crystal gem": (s, color, surface) => {
    const tilt = away[surface];
    s.halo = false;
    s.bulb = (
      { floor: [0, 0.7, 0], wall: [0, 0.25, 0.65], ceiling: [0, -0.7, 0] } satisfies Record<Surface, Vec3>
    )[surface];
    const shard = (length: number, x: number, z: number): void => {
      const finish = { turn: [tilt + x, 0, z] as Vec3, glow: 1.2, foot: 0.2, sides: 5, rough: 0.004 };
      s.rod(color, [0.07 * length, 0.15 * length, 0.75 * length], [0, 0, 0], finish);
      const [a, b] = [((tilt + x) * Math.PI) / 180, (z * Math.PI) / 180];
      const top = [-Math.sin(b), Math.cos(b) * Math.cos(a), Math.cos(b) * Math.sin(a)].map(
        (n) => n * 0.75 * length,
      );
      s.rod(color, [0.15 * length, 0, 0.25 * length], top as Vec3, { ...finish, foot: 1, glow: 2.2 });
    };
    shard(1.25, 0, 5);
    around(5, 36, (x, z, _, luck) => shard(0.55 + 0.4 * luck, x, z));
  },
  "panel tube": (s, color, surface) => {
    if (surface !== "ceiling") return lantern(s, color, surface);
    s.bulb = [0, -0.7, 0];
    s.halo = false;
    s.box("#c9c9c4", [1.2, 0.04, 0.62], [0, -0.045, 0]);
    s.box(color, [1.1, 0.06, 0.52], [0, -0.055, 0], { glow: 2.5 });
  },
  sign: (s, color) => {
    s.bulb = [0, 0, 0.3];
    s.halo = false;
    s.box(iron, [0.5, 0.22, 0.07], [0, -0.11, 0.035]);
    s.box(color, [0.44, 0.16, 0.01], [0, -0.08, 0.07], { glow: 1.5 });
  },
};

export function buildLight(shape: Shape, asset: string, color: string, surface: Surface): void {
  const natural = guess(nature, asset);
  const fitting = guess(fittings, asset);
  if (natural && !fitting) natural(shape);
  else (fitting ?? lantern)(shape, color, surface);
}

const known = { ...nature, ...things };

export function buildProp(shape: Shape, asset: string, surface: Surface): void {
  const recipe = guess(known, asset);
  if (recipe) return recipe(shape);
  const color = colorFor(asset, 0.4, 0.58);
  const fitting = guess(fittings, asset);
  if (fitting) return fitting(shape, color.getStyle(), surface);
  if (surface === "wall") return shape.box(color, [0.6, 0.5, 0.08], [0, -0.25, 0.04]);
  if (surface === "ceiling") return shape.box(color, [0.6, 0.15, 0.6], [0, -0.15, 0]);
  shape.box(color, [0.6, 0.55, 0.6], [0, 0, 0], { foot: 0.7 });
  shape.box(color, [0.6, 0.2, 0.1], [0, 0.55, -0.25]); // a back, to show which way it faces
}
