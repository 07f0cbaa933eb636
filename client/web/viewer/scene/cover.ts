/** Which chunk or tile shows each square of the ground, by the rule of docs/protocol.md#tiles. */
import type { Chunk, Samples, Tile } from "../../src/index.js";

/** 2^level chunks a side. */
export interface Square {
  level: number;
  x: number;
  z: number;
}

/** A tile, or a chunk, which has level 0. */
export interface Source extends Square {
  samples: Samples;
}

export function keyOf({ level, x, z }: Square): string {
  return `${level}/${x},${z}`;
}

function parentOf({ level, x, z }: Square): Square {
  return { level: level + 1, x: x >> 1, z: z >> 1 };
}

export function quartersOf({ level, x, z }: Square): Square[] {
  return [0, 1, 2, 3].map((i) => ({ level: level - 1, x: 2 * x + (i & 1), z: 2 * z + (i >> 1) }));
}

export class Cover {
  /** Where a chunk and a tile have the same square, only the chunk is here. */
  readonly sources = new Map<string, Source>();
  /** The squares that have a source within them, besides one of their own size. */
  #divided = new Set<string>();
  #highest: number;

  constructor(chunks: Chunk[], tiles: Tile[]) {
    this.#highest = Math.max(0, ...tiles.map((tile) => tile.level));
    for (const tile of tiles) this.#add({ level: tile.level, x: tile.tx, z: tile.tz, samples: tile });
    for (const chunk of chunks) this.#add({ level: 0, x: chunk.cx, z: chunk.cz, samples: chunk });
  }

  isDivided(square: Square): boolean {
    return this.#divided.has(keyOf(square));
  }

  /** What shows a square that is not divided. */
  over(square: Square): Source | undefined {
    for (; square.level <= this.#highest; square = parentOf(square)) {
      const source = this.sources.get(keyOf(square));
      if (source) return source;
    }
    return undefined;
  }

  /** The parts of a source's square that nothing finer shows. */
  piecesOf(square: Square): Square[] {
    if (!this.isDivided(square)) return [square];
    const bare = quartersOf(square).filter((quarter) => !this.sources.has(keyOf(quarter)));
    return bare.flatMap((quarter) => this.piecesOf(quarter));
  }

  #add(source: Source): void {
    if (!source.samples.heights) return;
    this.sources.set(keyOf(source), source);
    for (let up = parentOf(source); up.level <= this.#highest && !this.isDivided(up); up = parentOf(up))
      this.#divided.add(keyOf(up));
  }
}
