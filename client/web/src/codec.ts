/** Between bytes and the protocol's shapes. */
import { decode, decodeMulti, encode } from "@msgpack/msgpack";

export type Message =
  | [type: 1, id: number | null, error: { code: string; message: string } | null, result: unknown]
  | [type: 2, method: string, params?: unknown[]];

/** Any editor can put a key `__proto__` in a state, and the decoder would refuse the whole chunk for it. */
const text = new TextDecoder();
const keyDecoder = {
  canBeCached: (length: number): boolean => length === "__proto__".length,
  decode(bytes: Uint8Array, offset: number, length: number): string {
    const key = text.decode(bytes.subarray(offset, offset + length));
    return key === "__proto__" ? "__proto___" : key;
  },
};

export function encodeRequest(id: number, method: string, params: object): Uint8Array {
  return encode([0, id, method, [params]], { ignoreUndefined: true });
}

export function decodeMessages(bytes: Uint8Array): Message[] {
  return [...decodeMulti(bytes, { keyDecoder })] as Message[];
}

export function decodeValue(bytes: Uint8Array): unknown {
  return decode(bytes, { keyDecoder });
}

const columnTypes: Record<string, new (buffer: ArrayBuffer) => ArrayBufferView> = {
  apron: Float32Array,
  biome_ids: Uint8Array,
  biome_weights: Uint8Array,
  colors: Float32Array,
  corners: Float32Array,
  finishes: Float32Array,
  flow: Int8Array,
  heights: Float32Array,
  keys: Uint32Array,
  packed: Float32Array,
  patterns: Float32Array,
  positions: Float32Array,
  rotations: Float32Array,
  scales: Float32Array,
  solids: Float32Array,
  values: Float32Array,
  water: Float32Array,
  ys: Float32Array,
};

/** Turns the `bin` columns of a result, a chunk or a delta into typed arrays, in place. Copying aligns them. */
export function typeColumns(body: unknown): void {
  if (typeof body !== "object" || body === null) return;
  const map = body as Record<string, unknown>;
  for (const [key, Column] of Object.entries(columnTypes)) {
    const typed = (value: unknown): unknown =>
      value instanceof Uint8Array ? new Column(new Uint8Array(value).buffer) : value;
    const value = map[key];
    if (value !== undefined) map[key] = Array.isArray(value) ? value.map(typed) : typed(value);
  }
  for (const inner of [map.batches, map.chunks, map.lods, map.lifted])
    if (Array.isArray(inner)) inner.forEach(typeColumns);
  typeColumns(map.ground);
}
