// One worker, as the page sees it. Python cannot be interrupted there, so a watchdog ends it.

import contents from "./python/contents.mjs";

const GRACE_SECONDS = 3;

/** Why a call got no reply: its worker was `late`, `died`, was `ended` by us, or is `unloaded`. */
export class Failure extends Error {
  constructor(reason, detail = reason) {
    super(detail);
    this.reason = reason;
  }
}

export class Engine {
  isReady = false;
  hasGrown = false;
  /** How much of a download has come, from 0 to 1, or null if nothing is loading. */
  loaded = 0;

  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #pending = null;
  #watchdog = null;

  constructor(onProgress) {
    this.#worker.onerror = () => this.end("unloaded");
    this.#worker.onmessage = ({ data }) => {
      this.#receive(data);
      onProgress();
    };
  }

  async start(libraries) {
    await this.call("start", location.origin + location.pathname, libraries);
    this.isReady = true;
  }

  call(...message) {
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
      this.#worker.postMessage(message);
      this.#watch();
    });
  }

  end(reason, detail) {
    clearTimeout(this.#watchdog);
    this.#worker.terminate();
    this.#pending?.reject(new Failure(reason, detail));
  }

  #receive({ kind, value, hasGrown, share, cause, detail }) {
    if (kind === "failed") return this.end(cause, detail);
    if (kind === "done") {
      this.hasGrown = hasGrown;
      this.#pending.resolve(value);
      this.#pending = null;
    }
    this.loaded = kind === "loading" ? share : null;
    this.#watch();
  }

  /** A download may take as long as it takes, and the question's time starts again after it. */
  #watch() {
    clearTimeout(this.#watchdog);
    if (!this.#pending || this.loaded !== null) return;
    this.#watchdog = setTimeout(() => this.end("late"), (contents.seconds + GRACE_SECONDS) * 1000);
  }
}
