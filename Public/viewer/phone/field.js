import { parseJSON } from "../../backstack.js";
import { fill, h, textInput } from "../dom.js";
import { inWords, plainText } from "./content.js";

/** @typedef {import("../../backstack.js").ActionField} ActionField */

let fieldCount = 0;

/** One field of an action. The server is the only judge of what is typed into it. */
export class FieldView {
  #field;
  #control;
  #isEdited = false;
  #label = h("label", { for: `phone-field-${++fieldCount}` });
  #error = h("p", { class: "error", id: `phone-error-${fieldCount}`, role: "alert" });

  /** @param {ActionField} field */
  constructor(field) {
    this.#field = field;
    const control = this.#control = controlFor(field);
    control.id = this.#label.htmlFor;
    control.setAttribute("aria-describedby", this.#error.id);
    const oninput = () => {
      this.#isEdited = true;
      this.showError(undefined);
    };
    this.element = h("div", { class: "entry", oninput }, this.#label, control, this.#error);
  }

  /** @param {ActionField} field Fields with the same key can be drawn by the same view. */
  static key(field) {
    return JSON.stringify([field.name, field.type, field.format, "enum" in field]);
  }

  /** @param {ActionField} field Its `value` does not overwrite what the user has entered. */
  show(field) {
    this.#field = field;
    const control = this.#control;
    fill(this.#label, field.label ?? inWords(field.name), field.optional && " (optional)");
    if (control instanceof HTMLSelectElement) {
      const chosen = this.#isEdited ? control.value : JSON.stringify(field.value);
      const options = (Array.isArray(field.enum) ? field.enum : []).map((choice) => {
        const json = JSON.stringify(choice);
        return new Option(plainText(choice), json, false, json === chosen);
      });
      fill(control, new Option("Choose…", ""), ...options);
    } else if (!this.#isEdited) {
      if (control.type === "checkbox") control.checked = field.value === true;
      else control.value = plainText(field.value ?? "");
    }
  }

  /** Text that is not of the field's type goes as text, so that the server can say what is wrong. */
  read() {
    const control = this.#control;
    if (control instanceof HTMLInputElement && control.type === "checkbox") return control.checked;
    if (control.value === "") return undefined;
    if (control instanceof HTMLInputElement && this.#field.type === "string") return control.value;
    try {
      return parseJSON(control.value);
    } catch {
      return control.value;
    }
  }

  /** @param {{field: string, message: string}[] | undefined} errors Its own is picked out. */
  showError(errors) {
    const error = errors?.find(({ field }) => field === this.#field.name);
    fill(this.#error, error?.message);
    this.#control.setAttribute("aria-invalid", String(error !== undefined));
  }

  /** The server has the value now, and its prefill counts again. */
  accepted() {
    this.#isEdited = false;
    this.show(this.#field);
  }

  get entry() {
    return [this.#field.name, this.read()];
  }
}

/** @param {ActionField} field */
function controlFor(field) {
  if ("enum" in field) return h("select");
  if (field.type === "boolean") return h("input", { type: "checkbox" });
  const examples = { object: '{"key": "value"}', array: "[1, 2]" };
  const placeholder = /** @type {Record<string, string>} */ (examples)[field.type];
  return textInput({ type: field.format ?? "text", placeholder });
}
