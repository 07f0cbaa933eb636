/** Reading a tile. */
import { chunkKey } from "./chunk.js";
import type { Chunk, Tile, World } from "./protocol.js";

export const highestTileLevel = 20;

export function tileKey(level: number, tx: number, tz: number): string {
  return `${level}/${tx},${tz}`;
}

/** In metres. Its corner is at `tx` and `tz` times this. */
export function sideOf(world: World, tile: Pick<Tile, "level">): number {
  return world.chunk_size * 2 ** tile.level;
}

/**
 * A tile's features, as the chunks that they belong to would have them: without ground, and with x and z from each
 * chunk's corner. Chunks without any are left out.
 */
export function chunksOf(world: World, tile: Tile): Chunk[] {
  const size = world.chunk_size;
  const chunks = new Map<string, Required<Pick<Chunk, "cx" | "cz" | "rev" | "batches" | "features">>>();
  const chunkAt = (cx: number, cz: number) => {
    const chunk = chunks.get(chunkKey(cx, cz)) ?? { cx, cz, rev: 0, batches: [], features: [] };
    chunks.set(chunkKey(cx, cz), chunk);
    return chunk;
  };
  for (const { cx, cz, ...batch } of tile.batches) {
    const shift = [tile.tx * sideOf(world, tile) - cx * size, 0, tile.tz * sideOf(world, tile) - cz * size];
    const positions = batch.positions.map((metres, i) => metres + shift[i % 3]!);
    chunkAt(cx, cz).batches.push({ ...batch, positions });
  }
  for (const feature of tile.features) {
    const [x, , z] = feature.position;
    chunkAt(Math.floor(x / size), Math.floor(z / size)).features.push(feature);
  }
  return [...chunks.values()];
}
