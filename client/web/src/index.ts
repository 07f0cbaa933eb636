/** The package in a browser. */
import { Client, type Options } from "./client.js";

export { batchesOf, featureAt, featuresOf, lightOf } from "./chunk.js";
export { Client, type Events, type Options, type Status } from "./client.js";
export * from "./protocol.js";
export { chunksOf, sideOf } from "./tile.js";

/** `url` is such as `ws://127.0.0.1:7461/rpc`. Resolves once the daemon has answered `hello`. */
export function connect(url: string | URL, options: Options = {}): Promise<Client> {
  return Client.over(() => new WebSocket(url), options);
}
