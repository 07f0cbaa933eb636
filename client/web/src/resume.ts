/** After a break: the views that put viewers back, and claim the chunks that they hold. */
import type { Chunk, Layer, View, World } from "./protocol.js";

type Claim = [cx: number, cz: number, rev: number];
export type Resumption = View & { have?: { epoch: string; layers: Layer[]; chunks: Claim[] } };

/** Whether a chunk is near enough to a viewer not to be dropped. */
export function keeps(world: World, view: View, chunk: Chunk): boolean {
  const [x, , z] = view.position ?? [0, 0, 0];
  const gap = (at: number, c: number): number =>
    Math.max(c * world.chunk_size - at, at - (c + 1) * world.chunk_size, 0);
  return Math.hypot(gap(x, chunk.cx), gap(z, chunk.cz)) <= (view.radius ?? 0) + world.keep_margin;
}

function layersOf(world: World, chunk: Chunk): Layer[] {
  const held = { terrain: chunk.heights ?? !world.terrain, biomes: chunk.biome_ids, features: chunk.batches };
  return (["terrain", "biomes", "features"] as const).filter((layer) => held[layer]);
}

/** One request for each set of layers, and more where the claims would not fit in one. */
export function resumptions(world: World, view: View, chunks: Chunk[]): Resumption[] {
  const claimBytes = 20;
  const otherBytes = 256;
  const most = Math.max(1, (world.limits.request_bytes - otherBytes) / claimBytes - 1);
  const requests: Resumption[] = [];
  const filling = new Map<string, Claim[]>();
  for (const chunk of chunks) {
    const layers = layersOf(world, chunk);
    let claims = filling.get(layers.join());
    if (!claims || claims.length >= most) {
      filling.set(layers.join(), (claims = []));
      requests.push({ ...view, have: { epoch: world.epoch, layers, chunks: claims } });
    }
    claims.push([chunk.cx, chunk.cz, chunk.rev]);
  }
  return requests.length ? requests : [view];
}
