/** After a break: the views that put viewers back, and claim the chunks and tiles that they hold. */
import type { Chunk, Layer, Tile, View, World } from "./protocol.js";

type Claim = [cx: number, cz: number, rev: number, near?: true];
type TileClaim = [level: number, tx: number, tz: number, rev: number];
type Have = { epoch: string; layers: Layer[]; chunks: Claim[]; tiles?: TileClaim[] };
export type Resumption = View & { have?: Have };

/** Whether a chunk is near enough to a viewer not to be dropped. */
export function keeps(world: World, view: View, chunk: Chunk): boolean {
  const [x, , z] = view.position ?? [0, 0, 0];
  const gap = (at: number, c: number): number =>
    Math.max(c * world.chunk_size - at, at - (c + 1) * world.chunk_size, 0);
  return Math.hypot(gap(x, chunk.cx), gap(z, chunk.cz)) <= (view.radius ?? 0) + world.keep_margin;
}

/** The same for its near batches. */
export function keepsNear(world: World, view: View, chunk: Chunk): boolean {
  const radius = Math.min(view.radius ?? 0, view.near_radius ?? Infinity);
  return (view.layers?.includes("features") ?? true) && keeps(world, { ...view, radius }, chunk);
}

function layersOf(world: World, view: View, chunk: Omit<Chunk, "cx" | "cz">): Layer[] {
  const held = {
    terrain: chunk.heights ?? !world.terrain,
    biomes: chunk.biome_ids,
    features: chunk.batches,
    apron: chunk.apron ?? (!world.terrain && view.layers?.includes("apron")),
  };
  return (["terrain", "biomes", "features", "apron"] as const).filter((layer) => held[layer]);
}

/** All that counts of a tile's layers. */
function groundOf(layers: Layer[]): string {
  return layers.filter((layer) => layer === "terrain" || layer === "biomes").join();
}

/** One request for each set of layers, and more where the claims would not fit in one. */
export function resumptions(world: World, view: View, chunks: Chunk[], tiles: Tile[] = []): Resumption[] {
  const claimBytes = 21;
  const otherBytes = 336;
  const most = Math.max(1, (world.limits.request_bytes - otherBytes) / claimBytes - 1);
  const haves: Have[] = [];
  const withRoom = (layers: Layer[], nameOf: (layers: Layer[]) => string): Have => {
    const suits = (have: Have): boolean =>
      have.chunks.length + (have.tiles?.length ?? 0) < most && nameOf(have.layers) === nameOf(layers);
    return haves.find(suits) ?? haves[haves.push({ epoch: world.epoch, layers, chunks: [] }) - 1]!;
  };
  for (const chunk of chunks) {
    const { cx, cz, rev } = chunk;
    const claim: Claim = chunk.near && !chunk.near_follows ? [cx, cz, rev, true] : [cx, cz, rev];
    withRoom(layersOf(world, view, chunk), String).chunks.push(claim);
  }
  for (const tile of tiles)
    (withRoom(layersOf(world, view, tile), groundOf).tiles ??= []).push([
      tile.level,
      tile.tx,
      tile.tz,
      tile.rev,
    ]);
  return haves.length ? haves.map((have) => ({ ...view, have })) : [view];
}
