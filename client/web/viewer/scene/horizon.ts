/** The land beyond the chunks, coarsely, from `biome_map`: a fine square, and a wide one around it. */
import { Group, Mesh, type Vector3 } from "three";
import type { Client, Samples } from "../../src/index.js";
import { Latest, type Tasks } from "../tasks.js";
import { landGeometry, landIndices, type Palette } from "./land.js";
import { materials } from "./materials.js";
import { squareAround, survey, widthOf, type Square } from "./survey.js";
import type { Terrain } from "./terrain.js";

const widths = [2560, 12288];
export const horizonSight = 5600;

type Area = { x: number; z: number; width: number };

class Ring extends Mesh {
  square: Square | undefined;
  /** Names what it was last cut around. */
  cutFor = "";
  #heights: Float32Array = new Float32Array();

  fill(square: Square, samples: Samples, palette: Palette): void {
    this.geometry.dispose();
    this.geometry = landGeometry(samples, square.side, square.step, palette);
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
    const positions = this.geometry.getAttribute("position");
    this.#heights.forEach((height, i) => positions.setY(i, height - (covered[i]! * step) / 16));
    positions.needsUpdate = true;
    this.geometry.dispose(); // or the old indices would stay on the GPU
    this.geometry.setIndex(
      landIndices(side, (i) => !(covered[i] && covered[i + 1] && covered[i + side] && covered[i + side + 1])),
    );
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
