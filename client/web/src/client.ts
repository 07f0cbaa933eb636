import { chunkKey } from "./chunk.js";
import { compression } from "./compression.js";
import { Daemons, type Opener } from "./daemons.js";
import { Emitter } from "./events.js";
import { Link, type Request } from "./link.js";
import { Mirror, type MirrorEvents } from "./mirror.js";
import { WorldgenError } from "./protocol.js";
import type {
  Chunk,
  Delta,
  Feature,
  Methods,
  Near,
  Op,
  Params,
  Result,
  Tier,
  TierChanges,
  Tile,
  Vec3,
  Vec2,
  View,
  World,
} from "./protocol.js";
import { keeps, keepsNear, resumptions } from "./resume.js";
import { highestTileLevel, tileKey } from "./tile.js";

export interface Options {
  token?: string;
  /** The actor of this client's edits, where no token names one. */
  name?: string;
  /** After a break, connect again, put the viewers back, and repeat the calls that were under way. */
  reconnect?: boolean;
  /**
   * Ping a quiet daemon, tell when it has fallen `silent`, and in the end take that for a break.
   * With several addresses and `reconnect`, it is on by default.
   */
  watchdog?: boolean;
  /** Ask for compressed chunks, which take about a quarter of the bytes. */
  compress?: boolean;
  /** Have a sculpt change the held chunks, at a `delta` with `ground`, rather than bring them again. */
  groundDeltas?: boolean;
}

export type Status = "connecting" | "open" | "closed";

export interface Events extends MirrorEvents {
  ready: { viewer: number; seq: number };
  /** The daemon has reloaded or restarted. Every chunk and tile has been dropped, and the views stream again. */
  reset: World;
  problems: readonly string[];
  status: Status;
  silent: boolean;
  /** What no call can report: why the client has closed itself, or why a viewer could not be put back. */
  error: WorldgenError;
}

interface Viewer {
  /** All that the daemon has accepted. */
  view: View;
  seq?: number;
  waiting: Pick<Request, "resolve" | "reject">[];
}

const firstRetryMs = 100;
const longestRetryMs = 2000;
const settleAgainMs = 1000;
const mostSettlings = 30;

/** It need only be unique, not secret; and Node 18 has no global `crypto`. */
function newKey(): string {
  return [Date.now(), Math.random(), Math.random()].map((part) => part.toString(36)).join("/");
}

/** A connection to a daemon, and a copy of what it streams. `connect` makes one. */
export class Client extends Emitter<Events> {
  #mirror = new Mirror((name, value) => this.emit<keyof MirrorEvents>(name, value));
  #viewers = new Map<number, Viewer>();
  #link: Link | undefined;
  #status: Status = "connecting";
  #silent = false;
  #unsent: Request[] = [];
  /** Whether near batches come apart from their chunks: on this connection, and in the chunks that are held. */
  #nearApart = { link: false, held: false };
  #problems: readonly string[] = [];
  #bytesReceived = 0;
  #retryMs = firstRetryMs;
  /** The last that the daemon took, and those that wait for its answer, oldest first. */
  #token: string | undefined;
  #renewals = new Set<Request>();
  #greetedWith: Request | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  /** Edits in doubt, which wait to be sent again. */
  #settling = new Map<Request, ReturnType<typeof setTimeout>>();
  /** Of its last edit, which the next daemon must have seen. */
  #editedRev: number | undefined;

  private constructor(
    private readonly daemons: Daemons,
    private readonly options: Options,
  ) {
    super();
    this.#token = options.token;
    this.#connect();
  }

  /** Like `connect`, over any implementation of WebSocket. A list has a function for each daemon. */
  static over(openSocket: (() => WebSocket) | Opener[], options: Options = {}): Promise<Client> {
    return new Promise((resolve, reject) => {
      const client = new Client(new Daemons([openSocket].flat()), options);
      client.on("status", (status) => status === "open" && resolve(client));
      client.on("error", reject);
    });
  }

  get world(): World {
    return this.#mirror.world;
  }

  get status(): Status {
    return this.#status;
  }

  /** Whether the watchdog has found that the daemon does not answer. */
  get silent(): boolean {
    return this.#silent;
  }

  /** Why the daemon has refused the world file as last saved, if it has. */
  get problems(): readonly string[] {
    return this.#problems;
  }

  get bytesReceived(): number {
    return this.#bytesReceived;
  }

  chunks(): Chunk[] {
    return [...this.#mirror.chunks.values()];
  }

  chunk(cx: number, cz: number): Chunk | undefined {
    return this.#mirror.chunks.get(chunkKey(cx, cz));
  }

  tiles(): Tile[] {
    return [...this.#mirror.tiles.values()];
  }

  /** The tile of the lowest level that contains a chunk's square: the one to draw there, unless the chunk is held. */
  tileOver(cx: number, cz: number): Tile | undefined {
    for (let level = 0; level <= highestTileLevel; level++) {
      const tile = this.#mirror.tiles.get(tileKey(level, cx >> level, cz >> level));
      if (tile) return tile;
    }
    return undefined;
  }

  /** Looks through the held chunks. */
  feature(id: string): Feature | undefined {
    return this.#mirror.feature(id);
  }

  /** The lights that are high or low for a viewer, by id. */
  lights(viewer = 0): ReadonlyMap<string, Tier> {
    return this.#mirror.tiers.get(viewer) ?? new Map();
  }

  /** Resolves once the viewer is ready, after this view or one that supersedes it; or once it is unviewed. */
  async view(view: View): Promise<void> {
    const number = view.viewer ?? 0;
    const given = Object.entries(structuredClone(view)).filter(([, value]) => value != null);
    const params: View = Object.fromEntries(given);
    await new Promise((resolve, reject) => {
      const accepted = ({ seq }: { seq: number }): void => {
        this.#nearApart.link ||= "near_radius" in params;
        const before = this.#viewers.get(number);
        const waiting = [...(before?.waiting ?? []), { resolve, reject }];
        this.#viewers.set(number, { view: { ...before?.view, ...params }, seq, waiting });
      };
      this.#send({ method: "view", params, resolve: accepted, reject });
    });
  }

  unview(viewer = 0): Promise<void> {
    return new Promise((resolve, reject) => {
      const done = (): void => resolve(this.#forget(viewer));
      this.#send({ method: "unview", params: { viewer }, resolve: done, reject });
    });
  }

  call<M extends keyof Methods>(
    method: M,
    ...params: Record<string, never> extends Params<M> ? [Params<M>?] : [Params<M>]
  ): Promise<Result<M>>;
  call(method: string, params: object = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      // A copy, since it may be sent again; and a key, so that an edit then does not happen twice.
      const own: { key?: string } = structuredClone(params);
      const keyed = method === "edit" && this.options.reconnect;
      if (keyed) own.key ??= newKey();
      const request = { method, params: own, resolve, reject };
      this.#send(keyed ? this.#settled(request) : request);
    });
  }

  /** Resolves once the edit is on disk, and the held chunks show it. */
  edit(ops: Op[], options: { key?: string; actor?: string } = {}): Promise<Result<"edit">> {
    return this.call("edit", { ops, ...options });
  }

  /** Replaces the token, on this connection and for all later ones. If the daemon refuses it, the old one stays. */
  renew(token: string): Promise<World> {
    return new Promise((resolve, reject) => {
      const request: Request = {
        method: "hello",
        params: this.#helloWith(token),
        resolve: (world: World) => {
          this.#renewals.delete(request);
          this.#token = token;
          this.#mirror.world = world;
          this.#setProblems(world.problems ?? []);
          resolve(world);
        },
        reject: (error) => {
          this.#renewals.delete(request);
          reject(error);
        },
      };
      this.#renewals.add(request);
      this.#send(request);
    });
  }

  /** Calls that are under way fail with `disconnected`. */
  close(): void {
    this.#end(new WorldgenError("disconnected", "the client is closed"));
  }

  /** An edit that is sent again while it is in doubt. With the database away, a failure says nothing of an earlier try. */
  #settled(edit: Request): Request {
    let settlings = 0;
    const request: Request = {
      ...edit,
      resolve: (result: Result<"edit">) => {
        this.#editedRev = Math.max(this.#editedRev ?? 0, result.rev);
        edit.resolve(result);
      },
      reject: (error) => {
        const isAway = this.world?.world_id && ["busy", "storage"].includes(error.code);
        if (error.code !== "in_doubt" && !(request.inDoubt && isAway)) return edit.reject(error);
        if (this.#status === "closed" || settlings++ === mostSettlings)
          return edit.reject(new WorldgenError("in_doubt", error.message));
        request.inDoubt = true;
        const again = (): void => {
          this.#settling.delete(request);
          this.#send(request);
        };
        this.#settling.set(request, setTimeout(again, settleAgainMs));
      },
    };
    return request;
  }

  #send(request: Request): void {
    if (this.#status === "open") this.#link?.send(request);
    else if (this.#status === "connecting") this.#unsent.push(request);
    else request.reject(new WorldgenError("disconnected", "the client is closed"));
  }

  #helloWith(token: string | undefined): object {
    const { name, compress, groundDeltas } = this.options;
    return {
      protocol: 1,
      token,
      name,
      compression: compress ? [compression] : undefined,
      ground_deltas: groundDeltas,
      min_rev: this.#editedRev,
    };
  }

  #connect(): void {
    const renewals = [...this.#renewals];
    this.#greetedWith = renewals.at(-1);
    const hello: Request = {
      method: "hello",
      params: this.#greetedWith?.params ?? this.#helloWith(this.#token),
      resolve: (world: World) => {
        const refusal = this.daemons.accept(world);
        if (refusal) link.close(refusal);
        else this.#greeted(link, world, renewals);
      },
      reject: (error) => link.close(error),
      once: true,
    };
    let socket: WebSocket;
    try {
      socket = this.daemons.open();
    } catch (error) {
      if (!this.#link) throw error; // to the caller of `connect`
      return this.#broke(new WorldgenError("invalid", String(error)));
    }
    const link: Link = new Link(socket, {
      opened: () => link.send(hello),
      notified: (method, body) => this.#notified(method, body),
      received: (bytes) => {
        this.#bytesReceived += bytes;
        this.#setSilent(false);
      },
      blamesDaemon: ({ method }, { code }) =>
        method === "view" && code === "busy" && !!this.options.reconnect && !!this.world.world_id,
      silent: () => this.#setSilent(true),
      closed: (error, unanswered) => {
        for (const request of unanswered) request.inDoubt = true;
        this.#unsent = [...unanswered.filter((request) => !request.once), ...this.#unsent];
        this.#broke(error);
      },
    });
    if (this.options.watchdog ?? (this.daemons.several && this.options.reconnect)) link.watch();
    this.#link = link;
  }

  /** Of the `renewals` that waited for this connection, its `hello` has made the last. The rest are outdated. */
  #greeted(link: Link, world: World, renewals: Request[]): void {
    link.requestBytes = world.limits.request_bytes;
    this.#retryMs = firstRetryMs;
    if (this.world && this.world.epoch !== world.epoch) this.#reset(world);
    this.#mirror.world = world;
    this.#setProblems(world.problems ?? []);
    this.#unsent = this.#unsent.filter((request) => !renewals.includes(request));
    for (const renewal of renewals) renewal.resolve(world);
    this.#restoreViewers(link);
    if (this.#status === "closed") return; // by a listener
    for (const request of this.#unsent.splice(0)) link.send(request);
    this.#setStatus("open");
  }

  #restoreViewers(link: Link): void {
    const unclaimed = new Set(this.chunks());
    const drop = (chunks: Iterable<Chunk>): void =>
      [...chunks].forEach(({ cx, cz }) => this.#mirror.drop(cx, cz));
    const take = (wanted: (chunk: Chunk) => boolean): Chunk[] =>
      [...unclaimed].filter((chunk) => wanted(chunk) && unclaimed.delete(chunk));
    // The daemon drops near batches unless a viewer that it already knows keeps them.
    const withNear = new Map(
      [...this.#viewers].map(([number, { view }]) => [
        number,
        take((chunk) => !!chunk.near && keepsNear(this.world, view, chunk)),
      ]),
    );
    const unclaimedTiles = this.tiles();
    const dropTiles = (tiles: Tile[]): void =>
      tiles.forEach(({ level, tx, tz }) => this.#mirror.dropTile(level, tx, tz));
    this.#nearApart.link = false;
    for (const [number, viewer] of this.#viewers) {
      const kept = [...withNear.get(number)!, ...take((chunk) => keeps(this.world, viewer.view, chunk))];
      const tiles = unclaimedTiles.splice(0); // the first viewer claims them all
      // A near_radius at the limit follows the radius, as one that was never given does.
      const view = this.#nearApart.held
        ? { near_radius: this.world.limits.radius, ...viewer.view }
        : viewer.view;
      const resolve = ({ seq }: { seq: number }): void => {
        this.#nearApart.link ||= "near_radius" in view;
        viewer.seq = seq;
      };
      const reject = (error: WorldgenError): void => {
        drop(kept.filter((chunk) => this.chunk(chunk.cx, chunk.cz) === chunk));
        const held = new Set(this.tiles());
        dropTiles(tiles.filter((tile) => held.has(tile)));
        this.#forget(number, error);
        this.emit("error", error);
      };
      for (const params of resumptions(this.world, view, kept, tiles))
        link.send({ method: "view", params, resolve, reject, once: true });
    }
    drop(unclaimed);
    dropTiles(unclaimedTiles);
  }

  #notified(method: string, body: unknown): void {
    switch (method) {
      case "chunk":
        this.#nearApart.held = this.#nearApart.link;
        return this.#mirror.put(body as Chunk);
      case "near":
        return this.#mirror.putNear(body as Near);
      case "drop_near":
        return (body as { chunks: Vec2[] }).chunks.forEach(([cx, cz]) => this.#mirror.dropNear(cx, cz));
      case "drop":
        return (body as { chunks: Vec2[] }).chunks.forEach(([cx, cz]) => this.#mirror.drop(cx, cz));
      case "tile":
        return this.#mirror.putTile(body as Tile);
      case "drop_tiles":
        return (body as { tiles: Vec3[] }).tiles.forEach((at) => this.#mirror.dropTile(...at));
      case "delta":
        return this.#mirror.apply(body as Delta);
      case "lights":
        return this.#mirror.setTiers(body as TierChanges);
      case "ready":
        return this.#ready(body as Events["ready"]);
      case "reset":
        return this.#reset(body as World);
      case "problems":
        return this.#setProblems((body as { problems: string[] }).problems);
    }
  }

  #ready(ready: Events["ready"]): void {
    const viewer = this.#viewers.get(ready.viewer);
    if (viewer?.seq === ready.seq) for (const waiter of viewer.waiting.splice(0)) waiter.resolve(undefined);
    this.emit("ready", ready);
  }

  #reset(world: World): void {
    this.#mirror.clear();
    this.#mirror.world = world;
    this.emit("reset", world);
    this.#setProblems(world.problems ?? []);
  }

  #forget(number: number, error?: WorldgenError): void {
    for (const waiter of this.#viewers.get(number)?.waiting ?? []) {
      if (error) waiter.reject(error);
      else waiter.resolve(undefined);
    }
    this.#viewers.delete(number);
    this.#mirror.darken(number);
  }

  #setProblems(problems: string[]): void {
    if (!problems.length && !this.#problems.length) return;
    this.#problems = problems;
    this.emit("problems", problems);
  }

  #setSilent(silent: boolean): void {
    if (this.#silent === silent) return;
    this.#silent = silent;
    this.emit("silent", silent);
  }

  #setStatus(status: Status): void {
    if (this.#status === status) return;
    this.#status = status;
    this.emit("status", status);
  }

  #broke(error: WorldgenError): void {
    if (this.#status === "closed") return;
    const renewal = [...this.#renewals].at(-1);
    const hasUntriedToken = renewal !== undefined && renewal !== this.#greetedWith;
    const passing =
      ["disconnected", "limit", "busy"].includes(error.code) ||
      (error.code === "unauthorized" && hasUntriedToken);
    const wasOpen = this.#status === "open";
    if (!wasOpen) this.daemons.countFailure(passing);
    const hasHope = wasOpen ? passing : !this.daemons.allRefuse;
    const untried = this.daemons.anyUntried;
    if (!hasHope || !(untried || (this.options.reconnect && this.world))) {
      this.#end(error);
      return this.emit("error", error);
    }
    // All its daemons may be as busy as this one.
    if (wasOpen && error.code === "busy" && this.world.world_id) this.#retryMs = longestRetryMs / 4;
    this.daemons.goOn();
    this.#retry = setTimeout(() => this.#connect(), untried ? 0 : this.#retryMs);
    if (!untried) this.#retryMs = Math.min(2 * this.#retryMs, longestRetryMs);
    this.#setStatus("connecting");
    for (const number of this.#viewers.keys()) this.#mirror.darken(number);
  }

  #end(error: WorldgenError): void {
    clearTimeout(this.#retry);
    this.#setStatus("closed");
    this.#link?.close(error);
    for (const [request, timer] of this.#settling) {
      clearTimeout(timer);
      request.reject(error);
    }
    this.#settling.clear();
    for (const request of this.#unsent.splice(0)) request.reject(error);
    for (const number of this.#viewers.keys()) this.#forget(number, error);
  }
}
