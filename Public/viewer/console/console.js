import { Problem } from "../../backstack.js";
import { appCommands, commands, commonFields } from "./commands.js";
import { curlCommand, CurlSnippet } from "../curl.js";
import { chips, fill, h, panel } from "../dom.js";
import { fieldControl } from "./fields.js";
import { notice, problemNotice } from "../states.js";

/**
 * @typedef {import("../../backstack.js").Backstack} Backstack
 * @typedef {import("../../backstack.js").Session} Session
 * @typedef {import("../session-model.js").SessionModel} SessionModel
 */

/** A form that sends any command to a session, or spells it as curl. */
export class CommandConsole {
  #client;
  #model;
  #onSession;
  #commands;
  #command = "";
  /** @type {Map<string, import("./fields.js").Control>} */
  #controls = new Map();
  #isSending = false;

  #enabled = h("fieldset");
  #fields = h("div", { class: "form" });
  #submit = h("button", { class: "primary" });
  #answer = h("div", { class: "answer", "aria-live": "polite" });
  #curl = new CurlSnippet();

  /**
   * @param {Backstack} client
   * @param {SessionModel} model
   * @param {(session: Session) => void} onSession Hears each session that an answer carries.
   */
  constructor(client, model, onSession) {
    this.#client = client;
    this.#model = model;
    this.#onSession = onSession;
    this.#commands = model.live.app ? appCommands : commands;
    const names = Object.keys(this.#commands);
    const form = h(
      "form",
      { class: "form", oninput: () => this.#showCurl(), onsubmit: (event) => this.#send(event) },
      chips("Command", names, (command) => this.#choose(command)),
      this.#fields,
      h("div", { class: "actions" }, this.#submit, this.#curl.button),
      this.#answer,
      this.#curl.code,
    );
    fill(this.#enabled, form);
    this.element = panel("Console", "panel", this.#enabled);
    this.#choose(names[0]);
  }

  /** Offers the session's current screens, routers and flows as targets. */
  refresh() {
    this.#enabled.disabled = this.#model.past !== undefined;
    for (const control of this.#controls.values()) control.refresh?.(this.#model);
  }

  /** @param {string} command */
  #choose(command) {
    const { summary, main, more } = this.#commands[command];
    this.#command = command;
    this.#controls.clear();
    fill(
      this.#fields,
      h("p", { class: "hint" }, summary),
      this.#grid(main),
      h("details", {}, h("summary", {}, "More fields"), this.#grid({ ...more, ...commonFields })),
    );
    fill(this.#submit, `Send ${command === "send" ? "action" : command}`);
    fill(this.#answer);
    this.refresh();
    this.#showCurl();
  }

  /** @param {Record<string, import("./commands.js").Field>} fields */
  #grid(fields) {
    const grid = h("div", { class: "fields" });
    for (const [name, field] of Object.entries(fields)) {
      const control = fieldControl(name, field);
      this.#controls.set(name, control);
      grid.append(control.element);
    }
    return grid;
  }

  #body() {
    return Object.fromEntries([...this.#controls].map(([name, { read }]) => [name, read()]));
  }

  #showCurl() {
    const url = this.#client.url(`/v1/sessions/${this.#model.live.id}/${this.#command}`);
    try {
      this.#curl.show(curlCommand(url, this.#body()));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.#curl.show(undefined);
    }
  }

  /** @param {Event} event */
  async #send(event) {
    event.preventDefault();
    // A flag, since disabling the button would take the keyboard's focus away.
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      const { id, revision } = this.#model.live;
      const session = await this.#client.send(id, this.#command, this.#body());
      const effect = session.revision > revision ? "Now at" : "Nothing changed. Still at";
      fill(this.#answer, h("p", { class: "hint" }, `${effect} revision ${session.revision}.`));
      this.#onSession(session);
    } catch (error) {
      const isUnsent = error instanceof SyntaxError;
      fill(this.#answer, isUnsent ? notice("Not sent", error.message) : problemNotice(error));
      if (error instanceof Problem && error.session) this.#onSession(error.session);
    } finally {
      this.#isSending = false;
    }
  }
}
