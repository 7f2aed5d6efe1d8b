import { fill, h } from "../dom.js";
import { notice, problemNotice } from "../states.js";
import { testFile } from "./export.js";

/** Moves through a session's kept revisions, and exports them. */
export class Scrubber {
  #client;
  #model;
  #slider = h("input", { type: "range", "aria-label": "Revision" });
  #place = h("span", { class: "meta" });
  #live = h("button", {}, "Live");
  #export = h("button", { onclick: () => this.#download() }, "Export as test");
  #problem = h("div");
  element = h(
    "div",
    { class: "scrubber" },
    h("div", { class: "track" }, this.#slider, this.#place),
    h("div", { class: "actions" }, this.#live, this.#export),
    this.#problem,
  );

  /**
   * @param {import("../../backstack.js").Backstack} client
   * @param {import("../session-model.js").SessionModel} model
   * @param {(revision: number | undefined) => void} travel Undefined is the live session.
   */
  constructor(client, model, travel) {
    this.#client = client;
    this.#model = model;
    this.#slider.oninput = () => travel(this.#slider.valueAsNumber);
    this.#live.onclick = () => travel(undefined);
    // `backstack test` plays an app file, which a free-form session does not have.
    this.#export.hidden = model.live.app === undefined;
  }

  /** @param {number | undefined} wanted The revision that is shown or on its way, if not live. */
  draw(wanted) {
    const { live, session, history } = this.#model;
    this.#slider.min = String(history[0]?.revision ?? session.revision);
    this.#slider.max = String(live.revision);
    this.#slider.value = String(wanted ?? live.revision);
    fill(this.#place, `${session.revision} of ${live.revision}`);
    fill(this.#live, wanted ? "Back to live" : "Live");
    this.#live.classList.toggle("primary", wanted !== undefined);
    this.#live.setAttribute("aria-disabled", String(wanted === undefined));
  }

  /** @param {HTMLElement} [message] */
  explain(message) {
    fill(this.#problem, message);
  }

  /** Exports the revisions up to the one on show. */
  async #download() {
    const { id, app, revision } = this.#model.session;
    this.explain();
    try {
      await this.#model.readHistory(this.#client);
      const history = this.#model.history.filter((entry) => entry.revision <= revision);
      if (history[0]?.revision !== 1) {
        const detail = "A test starts at a session's creation, which this history no longer holds.";
        return this.explain(notice("Not exported", detail));
      }
      const sessions = [];
      for (const entry of history) sessions.push(await this.#client.session(id, entry.revision));
      const file = new Blob([testFile(history, sessions)], { type: "application/yaml" });
      const href = URL.createObjectURL(file);
      h("a", { href, download: `${app}-${id.slice(0, 6)}.test.yaml` }).click();
      URL.revokeObjectURL(href);
    } catch (error) {
      this.explain(problemNotice(error));
    }
  }
}
