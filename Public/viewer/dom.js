/** @typedef {Node | string | false | undefined} Child */

/**
 * Builds an element. Strings always become text, never markup. A function is an event listener
 * (`onclick`); an attribute or child that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined | EventListener>} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (typeof value === "string") element.setAttribute(name, value);
    else if (value) element.setAttribute(name, "");
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces what an element holds. Focus moves to the new element with the same `data-key`, so that
 * a live update does not lose a keyboard user's place.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute("data-key");
  parent.replaceChildren(...children.flatMap((child) => child ? [child] : []));
  const successor = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * A titled region of a page.
 * @param {string} title
 * @param {string} className
 * @param {Child[]} children
 */
export function panel(title, className, ...children) {
  const heading = h("h2", {}, title);
  return h("section", { class: className, "aria-label": title }, heading, ...children);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function labelled(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * An input for names and ids, which a phone's keyboard must not correct.
 * @param {Record<string, string | boolean | undefined>} attributes
 */
export function textInput(attributes) {
  const verbatim = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input", { ...verbatim, ...attributes });
}

/**
 * A row of radio buttons drawn as chips, with the first one chosen.
 * @param {string} name
 * @param {string[]} options
 * @param {(option: string) => void} onChoose
 */
export function chips(name, options, onChoose) {
  /** @type {(option: string, index: number) => HTMLElement} */
  const chip = (option, index) => {
    const onchange = () => onChoose(option);
    const radio = h("input", { type: "radio", name, checked: index === 0, onchange });
    return h("label", {}, radio, option);
  };
  return h("div", { class: "chips", role: "radiogroup", "aria-label": name }, ...options.map(chip));
}

/** @param {string} timestamp */
export function time(timestamp) {
  const date = new Date(timestamp);
  const isToday = date.toDateString() === new Date().toDateString();
  const text = isToday ? date.toLocaleTimeString() : date.toLocaleDateString();
  return h("time", { datetime: timestamp, title: date.toLocaleString() }, text);
}
