// The editor's history. The browser's own is garbled by any edit that a script makes.

const BURST_MS = 1000;
const MOST_EDITS = 500;

export class Edits {
  #states = [];
  #at = -1;
  #last = { kind: null, time: 0 };

  get current() {
    return this.#states[this.#at];
  }

  /** Edits of one `kind` in quick succession are undone together. */
  record(state, kind) {
    const time = performance.now();
    const isBurst = kind && kind === this.#last.kind && time - this.#last.time < BURST_MS;
    this.#states = [...this.#states.slice(0, this.#at + (isBurst ? 0 : 1)), state].slice(
      -MOST_EDITS,
    );
    this.#at = this.#states.length - 1;
    this.#last = { kind, time };
  }

  /** Go back (-1) or forth (1), and return the state there, if there is one. */
  step(direction) {
    const state = this.#states[this.#at + direction];
    if (state) this.#at += direction;
    this.#last.kind = null;
    return state;
  }
}
