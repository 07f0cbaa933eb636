/** Live figures: of the stream, of the picture and, for admins, of the daemon. */
import { batchesOf, type Chunk, type Result } from "../../src/index.js";
import { sampleNear } from "../scene/land.js";
import type { Viewer } from "../viewer.js";
import { element, fillList } from "./dom.js";

const refreshMs = 250;
const statsMs = 2000;

const count = (number: number): string => number.toLocaleString("en");
const milliseconds = (ms: number): string | undefined =>
  Number.isNaN(ms) ? undefined : `${count(Math.round(ms))} ms`;
const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function featuresIn(chunk: Chunk): number {
  return (chunk.features?.length ?? 0) + sum(batchesOf(chunk).map((batch) => batch.keys.length));
}

function biomesUnder({ client, focus }: Viewer): string | undefined {
  const { world } = client;
  const [cx, cz] = [Math.floor(focus.x / world.chunk_size), Math.floor(focus.z / world.chunk_size)];
  const { biome_ids: ids, biome_weights: weights } = client.chunk(cx, cz) ?? {};
  if (!ids || !weights) return undefined;
  const first = 4 * sampleNear(world, focus.x - cx * world.chunk_size, focus.z - cz * world.chunk_size);
  const slots = [first, first + 1, first + 2, first + 3].filter((slot) => weights[slot]);
  return slots
    .map((slot) => `${world.biomes[ids[slot]!]?.name} ${Math.round(weights[slot]! / 2.55)}%`)
    .join(", ");
}

function figuresOf(viewer: Viewer, stats: Result<"stats"> | undefined): Record<string, string | undefined> {
  const { client, scenery, timings } = viewer;
  const tiers = [...client.lights().values()];
  const high = tiers.filter((tier) => tier === "high").length;
  const { triangles, calls } = viewer.stage.renderer.info.render;
  return {
    Position: [...viewer.focus].map((metres) => Math.round(metres) || 0).join(", "),
    Biomes: biomesUnder(viewer),
    Chunks: count(client.chunks().length),
    Tiles: count(client.tiles().length),
    Features: count(sum(client.chunks().map(featuresIn))),
    Lights: `${high} high, ${count(tiers.length - high)} low`,
    Received: `${(client.bytesReceived / 1e6).toFixed(1)} MB`,
    "Ready in": milliseconds(timings.readyMs),
    Instances: count(sum(scenery.features.drawn().map((instances) => instances.count))),
    Triangles: `${count(triangles)} in ${count(calls)} calls`,
    Frame: milliseconds(timings.frameMs),
    Generated: stats && `${count(Number(stats.chunks_generated))} chunks`,
    Clients: stats && count(Number(stats.connections)),
  };
}

export function showFigures(viewer: Viewer): void {
  const { client } = viewer;
  let stats: Result<"stats"> | undefined;
  let shownAt = -Infinity;
  const show = (): void => {
    shownAt = performance.now();
    fillList(element("figures"), figuresOf(viewer, stats));
  };
  viewer.on("frame", ({ complete }) => {
    if (complete || performance.now() > shownAt + refreshMs) show();
  });
  const poll = async (): Promise<void> => {
    const wanted = client.world.role === "admin" && client.status === "open" && !document.hidden;
    stats = wanted ? await client.call("stats").catch(() => undefined) : undefined;
    show();
    setTimeout(() => void poll(), statsMs);
  };
  void poll();
}
