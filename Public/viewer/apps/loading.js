// Loads what has no stream, and tries again by itself while the server is away.

import { Problem } from "../../backstack.js";
import { fill, h } from "../dom.js";
import { showConnection, WatchStatus } from "../states.js";

const intervalMs = 2000;

/** The part of a page that waits for the server. */
export class Loader {
  status = new WatchStatus();
  #placeholder = h("p", { class: "empty" }, "Loading…");
  content = h("div", { class: "app-content" }, this.#placeholder);
  #signal;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /** @param {() => Promise<void>} load Runs until it succeeds or is refused. */
  async once(load) {
    while (await this.#attempt(load) === "again") await pause();
  }

  /**
   * Keeps the content current while the page is in view.
   * @template Value
   * @param {() => Promise<Value>} read
   * @param {(value: Value) => import("../dom.js").Child[]} draw Hears only of changes.
   */
  async poll(read, draw) {
    let shown = "";
    const load = async () => {
      if (shown && document.hidden) return;
      const value = await read();
      if (JSON.stringify(value) !== shown) fill(this.content, ...draw(value));
      shown = JSON.stringify(value);
    };
    while (await this.#attempt(load) !== "stop") await pause();
  }

  /** @param {Problem} problem */
  failed(problem) {
    this.#placeholder.remove();
    this.status.failed(problem);
  }

  /** @type {(load: () => Promise<void>) => Promise<"done" | "again" | "stop">} */
  async #attempt(load) {
    if (this.#signal.aborted) return "stop";
    try {
      await load();
      if (this.#signal.aborted) return "stop";
      if (this.status.element.hasChildNodes()) showConnection("idle");
      fill(this.status.element);
      return "done";
    } catch (error) {
      if (this.#signal.aborted) return "stop";
      if (!(error instanceof Problem)) throw error;
      this.failed(error);
      return error.transient ? "again" : "stop";
    }
  }
}

function pause() {
  return new Promise((resolve) => setTimeout(resolve, intervalMs));
}
