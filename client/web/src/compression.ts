/** `zstd-planes`, as docs/protocol.md#compression gives it. */
import { decompress } from "fzstd";
import { decodeValue } from "./codec.js";

export const compression = "zstd-planes";

type Body = Record<string, unknown>;

interface Filter {
  width: number;
  /** `n` is the side of a square grid. */
  distances: (1 | "n")[];
  divisor?: number;
}

const filters: Record<string, Filter> = {
  heights: { width: 1, distances: [1, 1, "n", "n"] },
  apron: { width: 1, distances: [1, 1] },
  biome_ids: { width: 1, distances: ["n"] },
  biome_weights: { width: 1, distances: ["n"] },
  keys: { width: 1, distances: [1] },
  positions: { width: 3, distances: [], divisor: 1024 },
  rotations: { width: 4, distances: [], divisor: 32768 },
  scales: { width: 1, distances: [], divisor: 10000 },
};

function unfilter(planes: Uint8Array, { width, distances, divisor }: Filter): Uint8Array {
  const rows = planes.length / (4 * width);
  const words = new Int32Array(rows * width);
  for (let column = 0; column < width; column++)
    for (let row = 0, at = 4 * column * rows; row < rows; row++, at++) {
      const word =
        planes[at]! |
        (planes[at + rows]! << 8) |
        (planes[at + 2 * rows]! << 16) |
        (planes[at + 3 * rows]! << 24);
      words[row * width + column] = (word >>> 1) ^ -(word & 1);
    }
  for (const distance of distances) {
    const back = distance === "n" ? Math.floor(Math.sqrt(words.length)) : distance;
    for (let i = back; i < words.length; i++) words[i]! += words[i - back]!;
  }
  if (divisor) {
    const values = new Float32Array(words.buffer);
    for (let i = 0; i < words.length; i++) values[i] = words[i]! / divisor;
  }
  return new Uint8Array(words.buffer);
}

/** Turns a compressed chunk into a plain one, in place. It leaves anything else alone. */
export function inflate(body: unknown): void {
  const chunk = body as { compressed?: unknown } | null | undefined;
  if (!Array.isArray(chunk?.compressed)) return;
  for (const frame of chunk.compressed as Uint8Array[]) {
    const layer = decodeValue(decompress(frame)) as Body & { batches?: Body[] };
    for (const map of [layer, ...(layer.batches ?? [])])
      for (const [key, filter] of Object.entries(filters)) {
        const planes = map[key];
        if (planes instanceof Uint8Array) map[key] = unfilter(planes, filter);
      }
    Object.assign(chunk, layer);
  }
  delete chunk.compressed;
}
