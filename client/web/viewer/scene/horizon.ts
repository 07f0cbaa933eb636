/** The land beyond the chunks, coarsely, from `biome_map`: a fine square, and a wide one around it. */
import { BufferAttribute, Group, Mesh, type Vector3 } from "three";
import type { Client, Samples } from "../../src/index.js";
import { Latest, type Tasks } from "../tasks.js";
import { landGeometry, quadCorners, type Palette } from "./land.js";
import { materials } from "./materials.js";
import { squareAround, survey, widthOf, type Square } from "./survey.js";
import type { Terrain } from "./terrain.js";

const widths = [2560, 12288];
export const horizonSight = 5600;

const unknown = 2;

type Area = { x: number; z: number; width: number };

class Ring extends Mesh {
  square: Square | undefined;
  /** Names what it was last cut around. */
  cutFor = "";
  #heights: Float32Array = new Float32Array();
  /** For each sample, 1 if finer ground lies there. */
  #covered = new Uint8Array();

  fill(square: Square, samples: Samples, palette: Palette): void {
    this.geometry.dispose();
    this.geometry = landGeometry(samples, square.side, square.step, palette);
    this.geometry.setIndex(new BufferAttribute(new Uint32Array(6 * square.side ** 2), 1));
    this.#covered = new Uint8Array(square.side ** 2).fill(unknown);
    this.position.set(square.x, 0, square.z);
    this.square = square;
    this.#heights = samples.heights!;
    this.cutFor = "";
  }

  /** Leaves a hole where finer ground is drawn, and tucks the hole's rim beneath that, so that no gap shows. */
  cut(finer: Area[]): void {
    const { x, z, side, step } = this.square!;
    const covered = new Uint8Array(side * side);
    const first = (metres: number): number => Math.max(Math.ceil(metres / step), 0);
    const end = (metres: number): number => Math.min(Math.floor(metres / step) + 1, side);
    for (const area of finer) {
      const [left, right] = [first(area.x - x), end(area.x + area.width - x)];
      for (let row = first(area.z - z); left < right && row < end(area.z + area.width - z); row++)
        covered.fill(1, row * side + left, row * side + right);
    }
    let [from, to] = [0, covered.length];
    while (from < to && covered[from] === this.#covered[from]) from++;
    while (from < to && covered[to - 1] === this.#covered[to - 1]) to--;
    this.#covered = covered;
    if (from < to) this.#mend(Math.max(from - side - 1, 0), to);
  }

  /** Rewrites a range of samples, and the quads that start at them. Those in the hole get no area. */
  #mend(from: number, to: number): void {
    const { side, step } = this.square!;
    const covered = this.#covered;
    const [positions, indices] = [
      this.geometry.getAttribute("position") as BufferAttribute,
      this.geometry.index!,
    ];
    indices.array.fill(0, 6 * from, 6 * to);
    for (let i = from; i < to; i++) {
      positions.setY(i, this.#heights[i]! - (covered[i]! * step) / 16);
      const hidden = covered[i] && covered[i + 1] && covered[i + side] && covered[i + side + 1];
      if (!hidden && (i + 1) % side && i + side < covered.length)
        indices.array.set(quadCorners(i, side), 6 * i);
    }
    positions.addUpdateRange(3 * from, 3 * (to - from));
    indices.addUpdateRange(6 * from, 6 * (to - from));
    positions.needsUpdate = indices.needsUpdate = true;
  }
}

export class Horizon extends Group {
  #rings: { ring: Ring; width: number; fetcher: Latest<Square> }[];

  constructor(
    private readonly client: Client,
    tasks: Tasks,
    palette: Palette,
  ) {
    super();
    this.#rings = widths.map((width) => {
      const ring = new Ring(undefined, materials.horizon);
      const fetcher = new Latest(tasks, async (square: Square) =>
        ring.fill(square, await survey(client, square), palette),
      );
      ring.receiveShadow = true;
      this.add(ring);
      return { ring, width, fetcher };
    });
  }

  update(focus: Vector3, terrain: Terrain): void {
    const size = this.client.world.chunk_size;
    let finer = terrain.drawn().map(({ cx, cz }) => ({ x: cx * size, z: cz * size, width: size }));
    let name = String(terrain.version);
    for (const { ring, width, fetcher } of this.#rings) {
      fetcher.want(squareAround(this.client, focus, width, width === widths[0] ? 320 : 192));
      if (!ring.square) continue;
      if (ring.cutFor !== name) ring.cut(finer);
      ring.cutFor = name;
      finer = [{ ...ring.square, width: widthOf(ring.square) }];
      name = JSON.stringify(ring.square);
    }
  }

  override dispose(): void {
    for (const { ring } of this.#rings) ring.geometry.dispose();
  }
}
