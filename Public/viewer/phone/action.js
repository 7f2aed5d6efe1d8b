import { Problem } from "../../backstack.js";
import { fill, h } from "../dom.js";
import { inWords } from "./content.js";
import { FieldView } from "./field.js";
import { arrange, KeyedViews } from "./keyed.js";

/** @typedef {import("../../backstack.js").Action} Action */

/** @param {Action} action */
export function labelOf({ name, label }) {
  return label ?? inWords(name);
}

/** An action: a button, under the fields that it takes. */
export class ActionView {
  /** @type {KeyedViews<FieldView>} */
  #kept = new KeyedViews();
  /** @type {FieldView[]} */
  #fields = [];
  #button = h("button");

  /**
   * @param {string} name
   * @param {import("./phone.js").Act} act
   */
  constructor(name, act) {
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      const data = Object.fromEntries(this.#fields.map(({ entry }) => entry));
      const outcome = await act("send", { action: name, data }, Object.keys(data));
      if (outcome === "ignored") return;
      const errors = outcome instanceof Problem ? outcome.members.errors : undefined;
      for (const field of this.#fields) {
        field.showError(Array.isArray(errors) ? errors : undefined);
        if (outcome === "accepted") field.accepted();
      }
      /** @type {HTMLElement | null} */ (this.element.querySelector("[aria-invalid=true]"))?.focus();
    };
    this.element = h("form", { class: "action", novalidate: true, onsubmit });
  }

  /** @param {Action} action */
  show(action) {
    const fields = action.data ?? [];
    this.#kept.keepOnly(fields.map(FieldView.key));
    this.#fields = fields.map((field) => {
      const view = this.#kept.obtain(FieldView.key(field), () => new FieldView(field));
      view.show(field);
      return view;
    });
    fill(this.#button, labelOf(action));
    arrange(this.element, [...this.#fields.map(({ element }) => element), this.#button]);
  }
}
