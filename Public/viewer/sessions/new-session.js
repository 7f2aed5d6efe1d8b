import { chips, fill, h, labelled, panel, textInput } from "../dom.js";
import { problemNotice } from "../states.js";

/** @typedef {import("../../backstack.js").Backstack} Backstack */

/** @param {Backstack} client */
export function newSessionPanel(client) {
  const screen = textInput({ value: "home", required: true });
  const tabs = textInput({ value: "feed, search, account", required: true });
  const base = h("div");

  /** @param {string} layout */
  function choose(layout) {
    if (layout === "Tabs") fill(base, labelled("Tab names, with commas between", tabs));
    else fill(base, labelled("First screen", screen));
  }

  function destination() {
    if (screen.isConnected) return { screen: screen.value };
    const names = tabs.value.split(",").map((name) => name.trim()).filter(Boolean);
    return { tabs: names.map((name) => ({ tab: name, screen: name })) };
  }

  choose("One stack");
  const fields = [chips("Layout", ["One stack", "Tabs"], choose), base];
  const form = creationForm(client, "Create session", fields, destination);
  return panel("Free-form session", "panel", form);
}

/**
 * A form that creates a session and goes to it.
 * @param {Backstack} client
 * @param {string} verb
 * @param {HTMLElement[]} fields
 * @param {() => import("../../backstack.js").JSONObject} read
 */
export function creationForm(client, verb, fields, read) {
  const user = textInput({ placeholder: "A label to find it by" });
  const create = h("button", { class: "primary" }, verb);
  const answer = h("div");

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    create.disabled = true;
    try {
      const { id } = await client.create({ ...read(), user: user.value.trim() || null });
      location.hash = `#/sessions/${id}`;
    } catch (error) {
      fill(answer, problemNotice(error));
      create.disabled = false;
    }
  }

  const rest = [labelled("User (optional)", user), create, answer];
  return h("form", { class: "form", onsubmit }, ...fields, ...rest);
}
