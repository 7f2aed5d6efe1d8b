import { h } from "./dom.js";
import { currentKey } from "./key.js";

/**
 * A POST as one line for a POSIX shell. The key is left to a variable, since such lines get shared.
 * @param {string} url
 * @param {import("../backstack.js").JSONObject} body
 */
export function curlCommand(url, body) {
  const authorization = currentKey() ? ' -H "Authorization: Bearer $BACKSTACK_KEY"' : "";
  return `curl ${shellWord(url)}${authorization} -d ${shellWord(visibleJSON(body))}`;
}

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * JSON with the characters escaped that a terminal would act on or hide.
 * @param {unknown} value
 */
function visibleJSON(value) {
  /** @param {string} unit */
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value)
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => found.split("").map(escape).join(""));
}

/** A command line on show, and a button that copies it. */
export class CurlSnippet {
  code = h("code", { class: "snippet" });
  button = h("button", { type: "button", "aria-live": "polite", onclick: () => this.#copy() });

  /** @param {string} [command] Without one, there is nothing to copy. */
  show(command) {
    this.code.textContent = command ?? "";
    this.button.textContent = "Copy as curl";
    this.button.disabled = !command;
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.code.textContent ?? "");
      this.button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP.
      getSelection()?.selectAllChildren(this.code);
      this.button.textContent = "Selected: copy it by hand";
    }
  }
}
