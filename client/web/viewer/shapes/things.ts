/** Stand-ins for furniture and other made things, by the words of an asset's name. Their front is +Z. */
import type { Vec3 } from "../../src/index.js";
import { around, type Shape } from "./shape.js";

const wood = "#a87848";
const darkWood = "#65432b";
const iron = "#3a3b40";
const linen = "#f1ead9";

function legs(s: Shape, color: string, [width, height, depth]: Vec3, thickness: number): void {
  for (const x of [-width / 2, width / 2])
    for (const z of [-depth / 2, depth / 2])
      s.box(color, [thickness, height, thickness], [x, 0, z], { foot: 0.7 });
}

function table(s: Shape): void {
  legs(s, darkWood, [1.1, 0.7, 0.6], 0.07);
  s.box(wood, [1.3, 0.06, 0.8], [0, 0.7, 0], { pattern: [3, 0.2, 0, 0.3] });
  s.rod(linen, [0.08, 0.15, 0.06], [0.25, 0.76, 0.05], { sides: 9 });
  s.rod("#4f7f96", [0.07, 0.045, 0.2], [-0.25, 0.76, -0.08]);
}

function chair(s: Shape): void {
  legs(s, darkWood, [0.36, 0.43, 0.36], 0.045);
  s.box(wood, [0.44, 0.045, 0.44], [0, 0.43, 0]);
  for (const x of [-0.18, 0.18]) s.box(darkWood, [0.045, 0.5, 0.045], [x, 0.47, -0.18]);
  for (const y of [0.65, 0.83]) s.box(wood, [0.38, 0.1, 0.025], [0, y, -0.18]);
}

function bed(s: Shape): void {
  s.box(darkWood, [1.04, 0.18, 1.7], [0, 0.14, 0]);
  s.box(darkWood, [1.1, 0.95, 0.06], [0, 0, -0.85], { foot: 0.7 });
  s.box(darkWood, [1.1, 0.6, 0.06], [0, 0, 0.85], { foot: 0.7 });
  s.box(linen, [0.98, 0.18, 1.62], [0, 0.32, 0]);
  s.box("#a8433c", [1.06, 0.26, 1.1], [0, 0.27, 0.26], { foot: 0.7, pattern: [0.27, 0.27, 0, 0.2] });
  s.box("#ffffff", [0.6, 0.1, 0.3], [0, 0.5, -0.6], { turn: [12, 0, 0] });
}

function sofa(s: Shape): void {
  const cloth = "#3f7a7c";
  s.box(cloth, [1.6, 0.3, 0.75], [0, 0.02, 0], { foot: 0.5 });
  s.box(cloth, [1.6, 0.55, 0.2], [0, 0.3, -0.28], { foot: 0.7 });
  for (const side of [-1, 1]) {
    s.box(cloth, [0.17, 0.6, 0.78], [0.8 * side, 0.02, 0], { foot: 0.6 });
    s.box("#529393", [0.68, 0.13, 0.56], [0.355 * side, 0.32, 0.11], { foot: 0.8 });
  }
}

function shelf(s: Shape): void {
  s.box(wood, [1, 0.04, 0.26], [0, 0, 0.13]);
  for (const x of [-0.38, 0.38]) s.box(darkWood, [0.04, 0.16, 0.16], [x, -0.16, 0.08]);
  ["#8c3b34", "#35597a", "#c9a24c", "#48704c"].forEach((color, i) =>
    s.box(color, [0.055, 0.2 + 0.03 * (i % 3), 0.16], [-0.4 + 0.06 * i, 0.04, 0.11]),
  );
  s.rod("#c47a4e", [0.08, 0.05, 0.18], [0.1, 0.04, 0.13]);
  s.rod(linen, [0.05, 0.06, 0.1], [0.33, 0.04, 0.13]);
}

function picture(s: Shape, frame: string, width: number, height: number): void {
  const [x, y] = [width / 2 - 0.05, height / 2 - 0.05];
  s.box(frame, [width, height, 0.03], [0, -height / 2, 0.015]);
  s.face("#a9d0e0", [
    [-x, -y, 0.033],
    [x, -y, 0.033],
    [x, y, 0.033],
    [-x, y, 0.033],
  ]);
  s.face("#6f8596", [
    [-x / 2, -y, 0.036],
    [x, -y, 0.036],
    [x, -y / 4, 0.036],
    [x / 3, y / 2, 0.036],
  ]);
  s.face("#5f9450", [
    [-x, -y, 0.039],
    [x / 2, -y, 0.039],
    [-x / 2, 0, 0.039],
    [-x, -y / 3, 0.039],
  ]);
  s.rod("#ffdf80", [0.04, 0.04, 0.004], [-x / 2, y / 2, 0.033], { turn: [90, 0, 0], sides: 10 });
}

function tent(s: Shape): void {
  const [x, y, z] = [1.25, 1.7, 1.3];
  for (const side of [-1, 1]) {
    s.leaf(
      "#e2894a",
      [
        [side * x, -0.15, -z],
        [side * x, -0.15, z],
        [0, y, z],
        [0, y, -z],
      ],
      { foot: 0.75 },
    );
    s.leaf("#f0d9ac", [
      [side * x, -0.15, z],
      [side * 0.5, -0.15, z],
      [0, y, z],
    ]);
    s.rod(darkWood, [0.035, 0.03, y + 0.4], [0, -0.2, side * z], { sides: 4 });
  }
  s.leaf("#f0d9ac", [
    [-x, -0.15, -z],
    [x, -0.15, -z],
    [0, y, -z],
  ]);
}

export const things: Record<string, (shape: Shape) => void> = {
  table,
  "chair stool seat": chair,
  bed,
  "sofa couch bench": sofa,
  "shelf shelve bookshelf": shelf,
  tent,
  "picture painting": (s) => picture(s, darkWood, 0.72, 0.54),
  "poster banner": (s) => picture(s, linen, 0.55, 0.78),
  desk: (s) => {
    legs(s, iron, [1.3, 0.71, 0.6], 0.04);
    s.box("#d9c39c", [1.4, 0.04, 0.72], [0, 0.71, 0]);
    s.box("#9a9c9e", [0.38, 0.5, 0.58], [0.43, 0.2, 0], { pattern: [2, 0.18, 0, 0.5] });
  },
  "monitor screen computer": (s) => {
    s.box(iron, [0.2, 0.015, 0.15], [0, 0, 0]);
    s.box(iron, [0.04, 0.2, 0.03], [0, 0, -0.03]);
    s.box(iron, [0.56, 0.35, 0.03], [0, 0.12, 0]);
    s.box("#6fb6e8", [0.52, 0.31, 0.004], [0, 0.14, 0.016], { glow: 0.7, foot: 0.5 });
  },
  "chest trunk": (s) => {
    s.box("#8a5a34", [0.85, 0.5, 0.5], [0, 0, 0], { foot: 0.65, pattern: [3, 0.125, 0, 0.4] });
    for (const x of [-0.28, 0.28]) s.box(iron, [0.06, 0.51, 0.52], [x, 0, 0]);
    s.box("#d9b24c", [0.09, 0.11, 0.02], [0, 0.3, 0.255]);
  },
  "crate box": (s) => {
    s.variety = 0.2;
    s.box("#bd935c", [0.84, 0.84, 0.84], [0, 0, 0], { foot: 0.7, pattern: [3, 0.168, 0, 0.4] });
    legs(s, "#8f6a3e", [0.8, 0.86, 0.8], 0.09);
  },
  "barrel keg": (s) => {
    s.rod(wood, [0.28, 0.35, 0.45], [0, 0, 0], { sides: 10, foot: 0.7 });
    s.rod(wood, [0.35, 0.28, 0.45], [0, 0.45, 0], { sides: 10 });
    for (const y of [0.2, 0.66]) s.rod(iron, [0.325, 0.325, 0.04], [0, y, 0], { sides: 10 });
  },
  "plant pot vase": (s) => {
    s.rod("#b9673f", [0.15, 0.22, 0.38], [0, 0, 0], { sides: 9, foot: 0.7 });
    s.rod(darkWood, [0.02, 0.02, 0.6], [0, 0.35, 0], { sides: 4 });
    around(4, 0.14, (x, z, _, luck) =>
      s.blob("#549446", [0.22, 0.25, 0.22], [x, 0.75 + 0.5 * luck, z], { rough: 0.04, foot: 0.6 }),
    );
  },
  clock: (s) => {
    s.rod(iron, [0.2, 0.2, 0.04], [0, 0, 0], { turn: [90, 0, 0], sides: 16 });
    s.rod("#ffffff", [0.175, 0.175, 0.045], [0, 0, 0], { turn: [90, 0, 0], sides: 16 });
    s.box(iron, [0.014, 0.15, 0.004], [0, 0, 0.048], { turn: [0, 0, -60] });
    s.box(iron, [0.018, 0.1, 0.004], [0, 0, 0.048], { turn: [0, 0, 55] });
  },
  calendar: (s) => {
    s.box("#ffffff", [0.36, 0.3, 0.01], [0, -0.24, 0.005], { pattern: [0.06, 0.06, 0, 0.5] });
    s.box("#c2473c", [0.36, 0.16, 0.012], [0, 0.06, 0.006]);
  },
  // Tall enough to clear a pitched roof.
  chimney: (s) => {
    s.box("#a5624a", [0.62, 3, 0.62], [0, 0, 0], { pattern: [0.3, 0.14, 0.5, 0.3] });
    s.box("#8d8880", [0.78, 0.12, 0.78], [0, 3, 0]);
    s.rod("#b9673f", [0.15, 0.12, 0.3], [0, 3.1, 0]);
  },
};
