import { Problem } from "../../backstack.js";
import { fill, h, textInput } from "../dom.js";
import { problemNotice } from "../states.js";
import { Display } from "./display.js";

/**
 * @typedef {import("../../backstack.js").Session} Session
 * @typedef {import("../../backstack.js").JSONObject} JSONObject
 * @typedef {(command: string, body: JSONObject, fields?: string[])
 *   => Promise<"accepted" | "ignored" | Problem>} Act Reports what the user did, unless another
 *   report is on its way. Errors in `fields` are left for the caller to show.
 */

/** A thin client: it shows a session, and sends what the user does to the server. */
export class Phone {
  #client;
  #onSession;
  #display;
  /** @type {Session | undefined} */
  #session;
  #isSending = false;
  #problem = h("div", { class: "toast" });
  #held = h("p", { class: "hint held", "aria-live": "polite" });
  #link = textInput({ "aria-label": "Deep link", placeholder: "/a/deep/link", required: true });
  #linkForm = h("form", { onsubmit: (event) => this.#open(event) }, this.#link, h("button", {}, "Open"));
  #controls = h("fieldset");
  element = h("section", { class: "phone", "aria-label": "Phone" }, this.#controls);

  /**
   * @param {import("../../backstack.js").Backstack} client
   * @param {(coordinator: string) => string} hueOf
   * @param {(session: Session) => void} onSession Hears each session that an answer carries.
   */
  constructor(client, hueOf, onSession) {
    this.#client = client;
    this.#onSession = onSession;
    this.#display = new Display(this.#act.bind(this), hueOf);
    const back = h("button", { onclick: () => this.#act("back", {}) }, "System back");
    const device = h("div", { class: "device" }, this.#display.element, this.#problem);
    device.onkeydown = ({ key }) => {
      const hasModal = this.#session?.routers.some(({ kind }) => kind === "modal");
      if (key === "Escape" && hasModal) this.#act("dismiss", {});
    };
    device.oninput = () => fill(this.#problem);
    fill(this.#controls, device, h("div", { class: "dock" }, back, this.#linkForm), this.#held);
  }

  /**
   * @param {Session} session
   * @param {{readOnly: boolean}} options
   */
  show(session, { readOnly }) {
    if (session.revision !== this.#session?.revision) fill(this.#problem);
    this.#session = session;
    this.#controls.disabled = readOnly;
    this.#display.show(session);
    this.#linkForm.hidden = session.app === undefined;
    const held = session.held ? `The link ${session.held} is held until the app can follow it.` : "";
    if (held !== this.#held.textContent) fill(this.#held, held);
  }

  /** @param {Event} event */
  #open(event) {
    event.preventDefault();
    this.#act("open", { url: this.#link.value.trim() });
  }

  /**
   * @param {string} command
   * @param {JSONObject} body
   * @param {string[]} fields
   * @returns {ReturnType<Act>}
   */
  async #act(command, body, fields = []) {
    if (this.#isSending || this.#controls.disabled || !this.#session) return "ignored";
    this.#setSending(true);
    fill(this.#problem);
    try {
      this.#onSession(await this.#client.send(this.#session, command, body));
      return "accepted";
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.session) this.#onSession(error.session);
      if (!isAllAbout(error, fields)) fill(this.#problem, problemNotice(error));
      return error;
    } finally {
      this.#setSending(false);
    }
  }

  /** @param {boolean} isSending */
  #setSending(isSending) {
    this.#isSending = isSending;
    this.element.setAttribute("aria-busy", String(isSending));
  }
}

/** @type {(problem: Problem, fields: string[]) => boolean} */
function isAllAbout({ members: { errors } }, fields) {
  return Array.isArray(errors) && errors.every(({ field }) => fields.includes(field));
}
