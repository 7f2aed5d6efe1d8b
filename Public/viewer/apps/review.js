// What publishing would do, shown before it is done.

import { fill, h } from "../dom.js";
import { notice, problemNotice } from "../states.js";
import { counted } from "./checker.js";

/**
 * @param {object} review
 * @param {import("./api.js").DryRun} review.dryRun
 * @param {number} review.warnings
 * @param {number} review.base The newest version when the editing began.
 * @param {number} review.newest
 * @param {() => Promise<void>} publish
 */
export function reviewDialog({ dryRun: { version, affected }, warnings, base, newest }, publish) {
  const dialog = h("dialog", { class: "publish-review", "aria-labelledby": "review-title" });
  dialog.onclose = () => dialog.remove();
  const close = h("button", { onclick: () => dialog.close(), autofocus: true }, "Keep editing");
  /** @param {string} text */
  const title = (text) => h("h2", { id: "review-title" }, text);
  if (version <= newest) {
    const same = h("p", {}, `This text is already published, as version ${version}.`);
    fill(dialog, title("Nothing to publish"), same, h("footer", {}, close));
    return dialog;
  }

  const answer = h("div", { class: "app-answer" });
  const confirm = h("button", { class: "primary" }, `Publish version ${version}`);
  confirm.onclick = async () => {
    confirm.disabled = true;
    try {
      await publish();
      dialog.close();
    } catch (error) {
      fill(answer, problemNotice(error));
      confirm.disabled = false;
    }
  };
  const overtaken = `Version ${
    version - 1
  } was published after you began. Your text lacks its changes.`;
  fill(
    dialog,
    title(`Publish version ${version}?`),
    version - 1 > base && notice("There is a newer version", overtaken),
    h(
      "p",
      {},
      "New sessions will start on it. Running ones keep their version until they migrate.",
    ),
    ...affectedScreens(Object.entries(affected)),
    warnings > 0 && h("p", {}, `The file has ${counted(warnings, "warning")}.`),
    answer,
    h("footer", {}, close, confirm),
  );
  return dialog;
}

/** @param {[string, number][]} screens */
function affectedScreens(screens) {
  if (screens.length === 0) {
    return [
      h("p", { class: "hint" }, "No recent session holds a screen that this version removes."),
    ];
  }
  const rows = screens.map(([name, count]) =>
    h("li", {}, h("bdi", {}, name), " ", h("span", {}, counted(count, "session")))
  );
  const warning =
    "It removes screens that recent sessions hold. Those that migrate will lose them.";
  return [h("p", {}, warning), h("ul", { "aria-label": "Affected screens" }, ...rows)];
}
