/** Work that goes on between frames. */
import { Emitter } from "../src/events.js";

/** Counts what is under way, so that the viewer knows when the picture is complete, and reports what fails. */
export class Tasks extends Emitter<{ start: undefined; progress: undefined; failure: string }> {
  pending = 0;

  run(work: Promise<unknown>): void {
    this.pending++;
    this.emit("start", undefined);
    void work
      .catch((error: unknown) => this.emit("failure", messageOf(error)))
      .finally(() => {
        this.pending--;
        this.emit("progress", undefined);
      });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Follows a changing wish with one request at a time. Call `want` again after each `progress`. */
export class Latest<Wish> {
  #last = "";
  #busy = false;

  constructor(
    private readonly tasks: Tasks,
    private readonly grant: (wish: Wish) => Promise<unknown>,
  ) {}

  want(wish: Wish): void {
    const name = JSON.stringify(wish);
    if (this.#busy || name === this.#last) return;
    this.#last = name;
    this.#busy = true;
    this.tasks.run(this.grant(wish).finally(() => (this.#busy = false)));
  }
}
