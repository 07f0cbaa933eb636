/** Bringing a held chunk up to date with what a sculpt has done to it. */
import { batchesOf } from "./chunk.js";
import type { Chunk, GroundPatch, World } from "./protocol.js";

/** `heights` and `apron` become new arrays, so whoever has drawn them can tell. */
export function patchGround(world: World, chunk: Chunk, patch: GroundPatch): void {
  const n = Math.round(world.chunk_size / world.sample_size) + 1;
  const within = (index: number): boolean => index >= 0 && index < n;
  const [heights, apron] = [chunk.heights?.slice(), chunk.apron?.slice()];
  patch.heights.forEach((height, i) => {
    const column = patch.first[0] + (i % patch.size[0]);
    const row = patch.first[1] + Math.floor(i / patch.size[0]);
    if (within(column) && within(row)) heights?.set([height], row * n + column);
    else if (within(column)) apron?.set([height], (row < 0 ? 0 : n) + column);
    else if (within(row)) apron?.set([height], (column < 0 ? 2 * n : 3 * n) + row);
  });
  if (heights) chunk.heights = heights;
  if (apron) chunk.apron = apron;

  for (const { prefix, keys, ys } of patch.lifted) {
    const lifted = new Map(Array.from(keys, (key, i) => [key, ys[i]!]));
    for (const batch of batchesOf(chunk).filter((batch) => batch.prefix === prefix))
      batch.keys.forEach((key, row) => {
        batch.positions[3 * row + 1] = lifted.get(key) ?? batch.positions[3 * row + 1]!;
      });
  }
}
