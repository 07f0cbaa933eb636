/** Stand-ins for plants and rocks, by the words of an asset's name. */
import type { Vec3 } from "../../src/index.js";
import { around, type Shape } from "./shape.js";

const bark = "#6b5440";
const stone = "#918d86";
const dripstone = "#bfb09c";

function broadleaf(s: Shape): void {
  s.variety = 0.3;
  s.rod(bark, [0.34, 0.18, 3.8], [0, -0.4, 0], { foot: 0.7, sides: 6 });
  s.blob("#6ba03c", [1.9, 1.7, 1.9], [0, 4.6, 0], { rough: 0.2, foot: 0.5 });
  around(3, 1.35, (x, z, angle, luck) => {
    s.blob("#5c9338", [1.35, 1.1, 1.35], [x, 3.2 + 0.7 * luck, z], { rough: 0.16, foot: 0.5 });
    if (s.fine) s.rod(bark, [0.13, 0.07, 1.8], [0, 1.8, 0], { turn: [45, angle, 0], sides: 4 });
  });
}

function birch(s: Shape): void {
  s.variety = 0.3;
  s.rod("#e8e4d8", [0.17, 0.09, 4.6], [0, -0.3, 0], { sides: 5, pattern: [2, 0.4, 0, 0.7] });
  s.blob("#a3bf4a", [1.15, 1.9, 1.15], [0, 4.7, 0], { rough: 0.16, foot: 0.55 });
  s.blob("#90b244", [0.8, 1, 0.8], [0.65, 3.4, 0.25], { rough: 0.12, foot: 0.6 });
}

function conifer(s: Shape): void {
  s.variety = 0.25;
  s.rod(bark, [0.26, 0.16, 2.4], [0, -0.5, 0], { foot: 0.7, sides: 5 });
  const tiers = s.fine ? 5 : 3;
  for (let i = 0; i < tiers; i++) {
    const up = i / tiers;
    const size: Vec3 = [1.9 - 1.5 * up, 0, (s.fine ? 2.7 : 3.6) - 0.9 * up];
    s.rod("#3f7f4e", size, [0, 1.2 + 6.2 * up, 0], { turn: [0, 40 * i, 0], rough: 0.1, foot: 0.5 });
  }
}

function palm(s: Shape): void {
  s.rod("#94764e", [0.22, 0.13, 6], [0, -0.3, 0], { pattern: [2, 0.3, 0, 0.3] });
  fronds(s, "#5c9c3f", 2.6, 5.6);
}

function fronds(s: Shape, color: string, length: number, y: number): void {
  around(7, length, (x, z, _, luck) => {
    const rise = y + length * (0.45 + 0.25 * luck);
    const left: Vec3 = [0.55 * x - 0.17 * z, rise, 0.55 * z + 0.17 * x];
    const right: Vec3 = [0.55 * x + 0.17 * z, rise, 0.55 * z - 0.17 * x];
    s.leaf(color, [[0, y, 0], left, right], { foot: 0.6 });
    s.leaf(color, [left, [x, rise - 0.15 * length, z], right]);
  });
}

function blades(s: Shape, color: string, count: number, height: number): void {
  around(count, 0.2, (x, z, _, luck) => {
    const tip: Vec3 = [2.1 * x, height * (0.6 + 0.5 * luck), 2.1 * z];
    s.leaf(color, [[x - z / 4, -0.03, z + x / 4], [x + z / 4, -0.03, z - x / 4], tip], { foot: 0.55 });
  });
}

function cactus(s: Shape): void {
  const green = "#5f9655";
  s.variety = 0.15;
  s.rod(green, [0.27, 0.24, 2.8], [0, -0.2, 0], { foot: 0.7 });
  s.blob(green, [0.25, 0.22, 0.25], [0, 2.6, 0]);
  for (const [side, y] of [
    [1, 1],
    [-1, 1.45],
  ] as const) {
    s.rod(green, [0.15, 0.15, 0.65], [0, y, 0], { turn: [80, 90 * side, 0] });
    s.rod(green, [0.17, 0.13, 0.85], [0.62 * side, y, 0], { foot: 0.8 });
  }
}

/** A cluster of spikes that point up, or down for a `direction` of -1. */
function spikes(s: Shape, direction: 1 | -1): void {
  const finish = { turn: [direction < 0 ? 180 : 0, 0, 0] as Vec3, rough: 0.025, foot: 0.6, sides: 6 };
  s.variety = 0.15;
  s.rod(dripstone, [0.4, 0.16, 0.75], [0, -0.3 * direction, 0], finish);
  s.rod(dripstone, [0.19, 0.015, 1.25], [0, 0.3 * direction, 0], { ...finish, foot: 0.85 });
  around(2, 0.3, (x, z, _, luck) =>
    s.rod(dripstone, [0.17, 0.01, 0.7 + 0.4 * luck], [x, -0.25 * direction, z], finish),
  );
}

export const nature: Record<string, (shape: Shape) => void> = {
  "tree oak maple beech willow elm": broadleaf,
  "birch aspen poplar": birch,
  "pine fir spruce conifer": conifer,
  palm,
  cactus,
  "bush shrub hedge": (s) => {
    s.variety = 0.35;
    s.blob("#6a9a42", [0.85, 0.75, 0.85], [0, 0.45, 0], { rough: 0.1, foot: 0.45 });
    around(2, 0.7, (x, z) => s.blob("#7aa548", [0.55, 0.5, 0.55], [x, 0.25, z], { rough: 0.07, foot: 0.5 }));
  },
  "grass moss weed": (s) => {
    s.takesGroundColor = true;
    s.variety = 0.25;
    blades(s, "#f4ffe0", 8, 0.5);
  },
  "reed rush": (s) => {
    blades(s, "#9aa856", 6, 1.4);
    around(2, 0.1, (x, z, _, luck) => {
      s.rod("#9aa856", [0.012, 0.012, 1.3], [x, 0, z], { sides: 3 });
      s.rod("#5e402a", [0.035, 0.035, 0.25], [x, 1.1 + 0.2 * luck, z], { sides: 4 });
    });
  },
  fern: (s) => {
    s.variety = 0.3;
    fronds(s, "#5d9c45", 0.6, 0);
  },
  flower: (s) => {
    const petals = ["#fff8ec", "#ffd447", "#e9789a"];
    around(3, 0.2, (x, z, _, luck) => {
      const y = 0.25 + 0.2 * luck;
      s.leaf("#6c9a40", [
        [x - 0.015, 0, z],
        [x + 0.015, 0, z],
        [x, y, z],
      ]);
      s.rod(petals.pop()!, [0, 0.07, 0.05], [x, y - 0.03, z], { sides: 5, glow: 0.15 });
    });
  },
  "mushroom toadstool fungus": (s) =>
    around(3, 0.13, (x, z, _, luck) => {
      const size = 0.08 + 0.1 * luck;
      s.rod("#eadfc8", [size / 3, size / 4, 1.6 * size], [x, -0.02, z], { sides: 5 });
      s.rod("#cf4f38", [size, size / 2.5, size / 1.8], [x, 1.6 * size - 0.03, z]);
    }),
  coral: (s) => {
    s.variety = 0.5;
    around(5, 0.2, (x, z, angle, luck) =>
      s.rod("#ee7f74", [0.2, 0.1, 1 + luck], [x, 0, z], { turn: [25, angle, 0], sides: 5 }),
    );
  },
  "rock boulder stone": (s) => {
    s.variety = 0.15;
    s.blob(stone, [0.7, 0.55, 0.62], [0, 0.15, 0], { rough: 0.1 });
  },
  "crag cliff": (s) => {
    s.variety = 0.15;
    s.rod(stone, [0.85, 0.35, 1.7], [0, -0.5, 0], { rough: 0.2, foot: 0.65, sides: 5 });
    s.blob(stone, [0.55, 0.5, 0.5], [0.65, 0, 0.3], { rough: 0.1, foot: 0.7 });
  },
  "pebble gravel": (s) => {
    s.variety = 0.25;
    s.blob("#a59e92", [0.13, 0.07, 0.1], [0, 0.02, 0], { rough: 0.02 });
  },
  "stalagmite spike": (s) => spikes(s, 1),
  "stalactite icicle": (s) => spikes(s, -1),
  "log driftwood": (s) => {
    s.rod("#7d5f42", [0.22, 0.19, 1.7], [-0.85, 0.17, 0], { turn: [90, 90, 0], rough: 0.015 });
    s.rod("#d2b383", [0.16, 0.14, 1.74], [-0.87, 0.17, 0], { turn: [90, 90, 0] });
  },
  stump: (s) => {
    s.rod(bark, [0.38, 0.27, 0.55], [0, -0.1, 0], { foot: 0.7 });
    s.rod("#d2b383", [0.23, 0.23, 0.02], [0, 0.44, 0]);
  },
  "puddle pool": (s) => s.rod("#6db4cc", [0.55, 0.55, 0.004], [0, 0.024, 0], { sides: 11, glow: 0.06 }),
};
