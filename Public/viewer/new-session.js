import { chips, fill, h, labelled, panel, textInput } from "./dom.js";
import { problemNotice } from "./states.js";

/** @param {import("../backstack.js").Backstack} client */
export function newSessionPanel(client) {
  const screen = textInput({ value: "home", required: true });
  const tabs = textInput({ value: "feed, search, account", required: true });
  const user = textInput({ placeholder: "A label to find it by" });
  const base = h("div");
  const answer = h("div");
  const create = h("button", { class: "primary" }, "Create session");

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

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    create.disabled = true;
    try {
      const { id } = await client.create({ ...destination(), user: user.value.trim() || null });
      location.hash = `#/sessions/${id}`;
    } catch (error) {
      fill(answer, problemNotice(error));
      create.disabled = false;
    }
  }

  choose("One stack");
  const form = h(
    "form",
    { class: "form", onsubmit },
    chips("Layout", ["One stack", "Tabs"], choose),
    base,
    labelled("User (optional)", user),
    create,
    answer,
  );
  return panel("New session", "panel", form);
}
