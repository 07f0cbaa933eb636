/** Reading and changing the features of a chunk. */
import type { Batch, Chunk, Feature, LightSettings, Quaternion, Vec3, World } from "./protocol.js";

export function chunkKey(cx: number, cz: number): string {
  return `${cx},${cz}`;
}

/** All the batches that are held of a chunk, near ones included. */
export function batchesOf({ batches = [], near }: Chunk): Batch[] {
  return near ? [...batches, ...near] : batches;
}

/** One row of a batch, as a feature map. */
export function featureAt(world: World, chunk: Chunk, batch: Batch, row: number): Feature {
  const [x, y, z] = [...batch.positions.subarray(3 * row, 3 * row + 3)] as Vec3;
  return {
    id: `${batch.prefix}${batch.keys[row]}`,
    rule: batch.rule,
    asset: batch.asset,
    kind: batch.kind,
    position: [chunk.cx * world.chunk_size + x, y, chunk.cz * world.chunk_size + z],
    rotation: [...batch.rotations.subarray(4 * row, 4 * row + 4)] as Quaternion,
    scale: batch.scales[row]!,
    state: {},
    rev: 0,
  };
}

/** Every feature of a chunk, or those of one kind. */
export function* featuresOf(world: World, chunk: Chunk, kind?: string): Generator<Feature> {
  const wanted = (item: Batch | Feature): boolean => kind === undefined || item.kind === kind;
  for (const batch of batchesOf(chunk).filter(wanted))
    for (let row = 0; row < batch.keys.length; row++) yield featureAt(world, chunk, batch, row);
  yield* chunk.features?.filter(wanted) ?? [];
}

function findRow(chunk: Chunk, id: string): [Batch, number] | undefined {
  for (const batch of batchesOf(chunk)) {
    if (!id.startsWith(batch.prefix)) continue;
    const row = batch.keys.indexOf(Number(id.slice(batch.prefix.length)));
    if (row >= 0 && id === `${batch.prefix}${batch.keys[row]}`) return [batch, row];
  }
  return undefined;
}

export function findFeature(world: World, chunk: Chunk, id: string): Feature | undefined {
  const found = findRow(chunk, id);
  return found ? featureAt(world, chunk, ...found) : chunk.features?.find((feature) => feature.id === id);
}

export function removeFeature(chunk: Chunk, id: string): void {
  chunk.features = chunk.features?.filter((feature) => feature.id !== id);
  const found = findRow(chunk, id);
  if (!found) return;
  const [batch, row] = found;
  const outside = (width: number) => (_: number, i: number) => Math.floor(i / width) !== row;
  batch.keys = batch.keys.filter(outside(1));
  batch.positions = batch.positions.filter(outside(3));
  batch.rotations = batch.rotations.filter(outside(4));
  batch.scales = batch.scales.filter(outside(1));
}

/** A light's settings, if its rule still gives it any. */
export function lightOf(world: World, light: Pick<Feature, "rule" | "asset">): LightSettings | undefined {
  const rule = light.rule === null ? undefined : world.rules[light.rule];
  return rule?.lights && Object.hasOwn(rule.lights, light.asset) ? rule.lights[light.asset] : rule?.light;
}
