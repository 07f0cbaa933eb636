/** After a break: the views that put viewers back, and claim the chunks that they hold. */
import type { Chunk, Layer, View, World } from "./protocol.js";

type Claim = [cx: number, cz: number, rev: number, near?: true];
export type Resumption = View & { have?: { epoch: string; layers: Layer[]; chunks: Claim[] } };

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

function layersOf(world: World, view: View, chunk: Chunk): Layer[] {
  const held = {
    terrain: chunk.heights ?? !world.terrain,
    biomes: chunk.biome_ids,
    features: chunk.batches,
    apron: chunk.apron ?? (!world.terrain && view.layers?.includes("apron")),
  };
  return (["terrain", "biomes", "features", "apron"] as const).filter((layer) => held[layer]);
}

/** One request for each set of layers, and more where the claims would not fit in one. */
export function resumptions(world: World, view: View, chunks: Chunk[]): Resumption[] {
  const claimBytes = 21;
  const otherBytes = 288;
  const most = Math.max(1, (world.limits.request_bytes - otherBytes) / claimBytes - 1);
  const requests: Resumption[] = [];
  const filling = new Map<string, Claim[]>();
  for (const chunk of chunks) {
    const layers = layersOf(world, view, chunk);
    let claims = filling.get(layers.join());
    if (!claims || claims.length >= most) {
      filling.set(layers.join(), (claims = []));
      requests.push({ ...view, have: { epoch: world.epoch, layers, chunks: claims } });
    }
    const { cx, cz, rev } = chunk;
    claims.push(chunk.near && !chunk.near_follows ? [cx, cz, rev, true] : [cx, cz, rev]);
  }
  return requests.length ? requests : [view];
}
