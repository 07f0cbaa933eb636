/** Edits of the world, as changes for the history. The daemon undoes them; to redo one is to send it again. */
import {
  WorldgenError,
  type Client,
  type Feature,
  type Op,
  type RevertResult,
  type Vec2,
} from "../../src/index.js";
import { messageOf } from "../tasks.js";
import type { Change } from "./history.js";
import { counted } from "./words.js";

/** What an update may change. */
export type Values = Partial<Pick<Feature, "asset" | "position" | "rotation" | "scale" | "state">>;

/** One touch of a brush. */
export type Dab = Extract<Op, { op: "sculpt" | "clear" }> & {
  center: Vec2;
  radius: number;
  falloff?: number;
};

/** The ops of one edit after another. Each is asked for once the last has been acknowledged. */
type Series = Iterable<Op[]> | AsyncIterable<Op[]>;

/** An op that took effect, with the id and the rev from its reply. */
interface Done {
  op: Op;
  id: string;
  rev: number;
}

const isDab = (op: Op): op is Dab => op.op === "sculpt" || op.op === "clear";

function* batches<T>(items: T[], size: number): Generator<T[]> {
  for (let first = 0; first < items.length; first += size) yield items.slice(first, first + size);
}

/** The daemon words its refusals for programmers. */
function inPlainWords(error: unknown): Error {
  if (!(error instanceof WorldgenError)) return new Error(messageOf(error));
  if (error.code === "conflict") return new Error("Someone else has just changed it.");
  if (error.code === "not_found") return new Error("It is no longer in the world.");
  return new Error(
    `${error.message.replace(/^(?:ops\[\d+\]: )?(.)/, (_, first: string) => first.toUpperCase())}.`,
  );
}

function culpritsOf({ conflicts }: RevertResult): string {
  return `Someone else (${[...new Set(conflicts.map(({ actor }) => actor))].join(", ")})`;
}

export class Edits {
  /** The revs of this tab's edits and undos, and by id the last of them to name it. */
  #own = new Set<number>();
  #lastRev = new Map<string, number>();

  /** `warn` hears of what was done only in part. */
  constructor(
    private readonly client: Client,
    private readonly warn: (text: string) => void,
  ) {}

  add(values: Omit<Extract<Op, { op: "add" }>, "op">): Change {
    return () => this.#send([[{ op: "add", ...values }]]);
  }

  /** `change` sees the feature as the edits before this one have left it. */
  update(id: string, change: (feature: Feature) => Values | Promise<Values>): Change {
    return async () => {
      const [feature] = await this.#get([id]);
      if (!feature) throw new Error("It has been removed.");
      const values = await change(feature);
      if (JSON.stringify({ ...feature, ...values }) === JSON.stringify(feature)) return undefined;
      return this.#send([[{ op: "update", id, if_rev: feature.rev, ...values }]]);
    };
  }

  /** Those that are gone already are passed over. */
  remove(ids: string[]): Change {
    return () => this.#send(this.#removals(ids));
  }

  restore(id: string): Change {
    return async () => ((await this.#get([id])).length ? undefined : this.#send([[{ op: "restore", id }]]));
  }

  /** All the dabs are undone as one, so there may be no more than the limit `edit_ops`. */
  stroke(dabs: AsyncIterable<Dab[]>): Change {
    return () => this.#send(dabs);
  }

  /** Whether a feature at this rev has nobody else's work on top. */
  isOurs(rev: number): boolean {
    return rev === 0 || this.#own.has(rev);
  }

  get #mostOps(): number {
    return this.client.world.limits.edit_ops!;
  }

  async #get(ids: string[]): Promise<Feature[]> {
    const features: Feature[] = [];
    for (const some of batches(ids, this.client.world.limits.find_features!))
      features.push(...(await this.client.call("get", { ids: some })).features);
    return features;
  }

  async *#removals(ids: string[]): AsyncGenerator<Op[]> {
    for (const some of batches(ids, this.#mostOps))
      yield (await this.#get(some)).map(({ id, rev }) => ({ op: "remove", id, if_rev: rev }));
  }

  #note(rev: number, ids: string[]): void {
    if (ids.length) this.#own.add(rev);
    for (const id of ids) this.#lastRev.set(id, rev);
  }

  async #send(series: Series): Promise<Change | undefined> {
    const done: Done[] = [];
    try {
      for await (const ops of series) {
        if (!ops.length) continue;
        const { rev, ids } = await this.client.edit(ops);
        this.#note(rev, ids);
        done.push(...ops.map((op, i) => ({ op, id: ids[i]!, rev })));
      }
    } catch (error) {
      if (!done.length) throw inPlainWords(error);
      this.warn(`Only a part of that was done. ${inPlainWords(error).message}`);
    }
    return done.length ? () => this.#undo(done) : undefined;
  }

  /** Features go back one by one, but half a stroke would leave ground that nobody has asked for. */
  async #undo(done: Done[]): Promise<Change> {
    const revs = [...new Set(done.map(({ rev }) => rev))];
    const ops = done.map(({ op }) => op);
    const sculpts = ops.every(({ op }) => op === "sculpt");
    let result = await this.client.call("undo", { revs, dry_run: true });
    if (result.conflicts.length && (sculpts || !result.ids.length))
      throw new Error(`${culpritsOf(result)} has changed ${sculpts ? "that ground" : "it"} since.`);
    if (!result.ids.length) throw new Error("It changed nothing, or is no longer in the world's history.");
    do {
      result = await this.client.call("undo", { revs });
      this.#note(result.rev, result.ids);
    } while (result.more);
    const stayed = new Set(result.conflicts.map(({ id }) => id));
    if (stayed.size)
      this.warn(
        `${culpritsOf(result)} has changed ${counted(stayed.size, "feature")} since. The rest is undone.`,
      );

    if (!ops.every(isDab)) return () => this.#redo(done.filter(({ id }) => !stayed.has(id)));
    // The undo has happened, whether or not this can be read.
    const before = await this.#beneath(ops).catch(() => undefined);
    return async () => {
      if ((await this.#beneath(ops)) !== before) throw new Error("That ground has changed since.");
      return this.#send(batches(ops, 1));
    };
  }

  async #redo(done: Done[]): Promise<Change | undefined> {
    const standing = new Map((await this.#get(done.map(({ id }) => id))).map(({ id, rev }) => [id, rev]));
    const ops = done.flatMap(({ op, id }): Op[] => {
      const rev = standing.get(id);
      if (op.op === "update" || op.op === "remove")
        return rev !== undefined && this.isOurs(rev) ? [{ ...op, if_rev: rev }] : [];
      return rev === undefined ? [{ op: "restore", id, if_rev: this.#lastRev.get(id) }] : [];
    });
    if (!ops.length) throw new Error("Someone else has changed it since.");
    if (ops.length < done.length)
      this.warn(
        `Someone else has changed ${counted(done.length - ops.length, "feature")} since. The rest is redone.`,
      );
    return this.#send(batches(ops, this.#mostOps));
  }

  /** As text, what the dabs would overwrite: for sculpts a hash of the heights, and for clearings others' edits of features. */
  async #beneath(dabs: Dab[]): Promise<string> {
    const { client } = this;
    const step = client.world.sample_size;
    const read = async ({ op, center: [x, z], radius, falloff = 0 }: Dab): Promise<string> => {
      if (op === "clear") {
        const { features } = await client.call("find", { position: [x, 0, z], radius });
        return features.flatMap(({ id, rev }) => (this.isOurs(rev) ? [] : [id, rev])).join();
      }
      const reach = radius + falloff;
      const first = (middle: number): number => Math.ceil((middle - reach) / step) * step;
      const side = Math.max(Math.floor((2 * reach) / step), 1);
      const { heights } = await client.call("biome_map", {
        origin: [first(x), first(z)],
        size: [side, side],
        step,
      });
      return String(
        new Uint32Array(heights!.slice().buffer).reduce(
          (hash, bits) => (Math.imul(hash, 16777619) + bits) | 0,
          0,
        ),
      );
    };
    const places = new Map(dabs.map((dab) => [dab.center.join(), dab]));
    return (await Promise.all([...places.values()].map(read))).join(";");
  }
}
