import { parseJSON } from "../../backstack.js";
import { fill, h, labelled, textInput } from "../dom.js";

/**
 * @typedef {object} Control The form control of one field of a command.
 * @property {HTMLElement} element
 * @property {() => unknown} read Gives undefined for a field left unset. Throws a SyntaxError.
 * @property {(model: import("../session-model.js").SessionModel) => void} [refresh]
 */

/** @type {(name: string, field: import("./commands.js").Field) => Control} */
export function fieldControl(name, field) {
  switch (field.type) {
    case "text": {
      const input = textInput({ name, placeholder: field.example });
      return { element: labelled(name, input), read: () => input.value || undefined };
    }
    case "json": {
      const input = textInput({ name, placeholder: field.example, class: "mono" });
      const element = labelled(name, input);
      element.classList.toggle("wide", field.example.length > 16);
      return { element, read: () => readJSON(name, input.value) };
    }
    case "flag": {
      const input = h("input", { name, type: "checkbox" });
      const element = h("label", { class: "flag" }, input, name);
      return { element, read: () => input.checked || undefined };
    }
    case "boolean": {
      const options = [new Option(field.unset, ""), new Option("true"), new Option("false")];
      const select = h("select", { name }, ...options);
      return { element: labelled(name, select), read: () => readJSON(name, select.value) };
    }
    case "choice": {
      const select = h("select", { name });
      return {
        element: labelled(name, select),
        read: () => select.value || undefined,
        refresh: (model) => offer(select, [["", field.unset], ...field.choices(model)]),
      };
    }
  }
}

/** @type {(name: string, text: string) => unknown} */
function readJSON(name, text) {
  try {
    return text.trim() ? parseJSON(text) : undefined;
  } catch (error) {
    throw new SyntaxError(`${name} is not JSON: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * A chosen target stays chosen when it goes away. Falling back to the default would aim the
 * command at something else.
 * @param {HTMLSelectElement} select
 * @param {import("./commands.js").Choice[]} choices
 */
function offer(select, choices) {
  const chosen = select.value;
  const offered = JSON.stringify(choices);
  // Redrawing would close the list under the user's pointer.
  if (select.dataset.offered === offered) return;
  select.dataset.offered = offered;
  const options = choices.map(([value, label]) => new Option(label, value));
  const isGone = !choices.some(([value]) => value === chosen);
  fill(select, ...options, isGone && new Option(`${chosen} (gone)`, chosen));
  select.value = chosen;
}
