import { h, time } from "./dom.js";
import { endingsOf } from "./session-model.js";
import { howItEnded } from "./tree.js";

/** @typedef {import("../backstack.js").HistoryEntry} HistoryEntry */

/**
 * The latest revisions, newest first.
 * @param {import("./session-model.js").SessionModel} model
 * @param {import("./inspector.js").Inspector} inspector
 */
export function historyView(model, inspector) {
  /** @param {HistoryEntry} entry */
  const row = (entry) =>
    inspector.button(
      { title: `Revision ${entry.revision}`, value: entry },
      "revision",
      h("code", { class: "id" }, String(entry.revision)),
      h("span", { class: "name" }, entry.command),
      h("span", { class: "changes" }, ...screenChanges(entry), ...flowEndings(entry)),
      time(entry.at),
    );
  const rows = model.history.map((entry) => h("li", {}, row(entry)));
  return h("ol", { class: "revisions" }, ...rows.reverse());
}

const namesShown = 3;

/** @param {HistoryEntry} entry */
function screenChanges({ events }) {
  const signs = { screenRemoved: "−", screenAdded: "+", screenUpdated: "~", tabSelected: "→" };
  return Object.entries(signs).flatMap(([type, sign]) => {
    const names = events.filter((event) => event.type === type).flatMap((event) => {
      const screen = /** @type {import("../backstack.js").Screen | undefined} */ (event.screen);
      return screen?.name ?? event.name ?? event.tab ?? [];
    });
    const text = names.length > namesShown ? `${names.length} screens` : names.join(", ");
    return text ? [h("bdi", {}, `${sign} ${text}`)] : [];
  });
}

/** @param {HistoryEntry} entry */
function flowEndings(entry) {
  return endingsOf(entry).map((ending) =>
    h("span", { class: "tag" }, h("bdi", {}, ending.flow), " ", ...howItEnded(ending))
  );
}
