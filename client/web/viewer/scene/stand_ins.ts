/** The stand-ins that the daemon has sent. A reset asks for them again at once, so that features come back along with their ground. */
import type { Client, Feature, Rule, StandIn, World } from "../../src/index.js";
import { messageOf, type Tasks } from "../tasks.js";

export type Sort = Pick<Feature, "rule" | "asset" | "kind">;

interface Entry {
  sort: Sort;
  /** Undefined while it is on its way. */
  standIn?: StandIn;
}

const none = new Float32Array();
const blank = { positions: none, colors: none, finishes: none, patterns: none };
/** For one that the daemon refuses, so that nothing waits for it. */
const nothing: StandIn = {
  lods: [blank, blank, blank],
  solids: [],
  bulb: [0, 0, 0],
  halo: true,
  ground_color: false,
  variety: 0,
};

export function ruleOf(world: World, { rule }: Sort): Rule | undefined {
  return rule !== null && Object.hasOwn(world.rules, rule) ? world.rules[rule] : undefined;
}

function keyOf({ rule, asset, kind }: Sort): string {
  return `${kind}\n${rule ?? ""}\n${asset}`;
}

export class StandIns {
  #entries = new Map<string, Entry>();

  constructor(
    private readonly client: Client,
    private readonly tasks: Tasks,
  ) {
    client.on("reset", () => {
      const sorts = [...this.#entries.values()].map(({ sort }) => sort);
      this.#entries.clear();
      this.have(sorts);
    });
  }

  /** Whether all of these have arrived. It asks for those that it lacks, as one task. */
  have(sorts: Sort[]): boolean {
    const replies: Promise<void>[] = [];
    for (const sort of sorts) if (!this.#entries.has(keyOf(sort))) replies.push(this.#ask(sort));
    if (replies.length) this.tasks.run(Promise.allSettled(replies).then(() => Promise.all(replies)));
    return sorts.every((sort) => this.#entries.get(keyOf(sort))!.standIn);
  }

  /** One that has arrived. */
  get(sort: Sort): StandIn {
    return this.#entries.get(keyOf(sort))!.standIn!;
  }

  async #ask({ rule, asset, kind }: Sort): Promise<void> {
    const sort = { rule, asset, kind };
    const entry: Entry = { sort };
    this.#entries.set(keyOf(sort), entry);
    try {
      entry.standIn = await this.client.call("stand_in", sort);
    } catch (error) {
      entry.standIn = nothing;
      throw new Error(`cannot get the stand-in of ${asset}: ${messageOf(error)}`, { cause: error });
    }
  }
}
