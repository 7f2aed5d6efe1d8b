import { fill, h, panel } from "./dom.js";

/**
 * @typedef {object} Subject Something on the page that has JSON to show.
 * @property {string} title Unique within the session, such as "Screen s3".
 * @property {unknown} value
 */

/** Shows the JSON of whatever was last clicked, and follows it as the session changes. */
export class Inspector {
  #title = h("h3", { "aria-live": "polite" });
  #json = h("pre", { class: "json", tabindex: "0", role: "group", "aria-label": "JSON" });
  #close = h("button", { class: "quiet", onclick: () => this.#select(undefined) }, "Close");
  #hint = h("p", { class: "hint" }, "Click a screen, router, flow or revision to see its JSON.");
  element = panel("Inspector", "panel inspector", this.#close, this.#title, this.#json, this.#hint);

  /** @type {Map<string, {value: unknown, button: HTMLElement}>} */
  #onPage = new Map();
  /** @type {Subject | undefined} */
  #selected;

  constructor() {
    this.#render();
  }

  /**
   * Runs `draw`, which replaces some of the buttons within `parts`.
   * @param {HTMLElement[]} parts
   * @param {() => void} draw
   */
  redraw(parts, draw) {
    draw();
    for (const [title, { button }] of this.#onPage) {
      if (!parts.some((part) => part.contains(button))) this.#onPage.delete(title);
    }
    this.#render();
  }

  /**
   * A button that shows its subject here.
   * @param {Subject} subject
   * @param {string} className
   * @param {import("./dom.js").Child[]} children
   */
  button(subject, className, ...children) {
    const isSelected = () => subject.title === this.#selected?.title;
    const onclick = () => this.#select(isSelected() ? undefined : subject);
    const attributes = { class: `subject ${className}`, "data-key": subject.title, onclick };
    const button = h("button", attributes, ...children);
    this.#onPage.set(subject.title, { value: subject.value, button });
    return button;
  }

  /** @param {Subject | undefined} subject */
  #select(subject) {
    if (!subject && this.#selected) this.#onPage.get(this.#selected.title)?.button.focus();
    this.#selected = subject;
    this.#render();
    if (subject) this.element.scrollIntoView({ block: "nearest" });
  }

  #render() {
    const selected = this.#selected;
    for (const [title, { button }] of this.#onPage) {
      button.setAttribute("aria-pressed", String(title === selected?.title));
    }
    this.element.classList.toggle("open", selected !== undefined);
    this.#hint.hidden = selected !== undefined;
    this.#close.hidden = this.#title.hidden = this.#json.hidden = !selected;
    if (!selected) return;

    const current = this.#onPage.get(selected.title);
    if (current) selected.value = current.value;
    const title = current ? selected.title : `${selected.title}, as last seen`;
    const json = JSON.stringify(selected.value, null, 2);
    // Unchanged text is left alone, so that what the user has highlighted survives an update.
    if (title !== this.#title.textContent) fill(this.#title, title);
    if (json !== this.#json.textContent) fill(this.#json, json);
  }
}
