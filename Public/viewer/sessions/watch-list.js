import { Problem } from "../../backstack.js";

/** @typedef {import("../../backstack.js").SessionSummary} SessionSummary */

const intervalMs = 1000;

/**
 * Follows one page of the listing, which has no stream, by asking again while the tab is in view.
 * @param {import("../../backstack.js").Backstack} client
 * @param {import("../../backstack.js").SessionQuery} query
 * @param {import("../../backstack.js").Watcher<import("../../backstack.js").Page<SessionSummary>>} watcher
 */
export async function watchList(client, query, { onValue, onProblem, signal }) {
  let shown = "";
  while (!signal.aborted) {
    try {
      if (!shown || !document.hidden) {
        const page = await client.list(query);
        if (signal.aborted) return;
        if (JSON.stringify(page) !== shown) await onValue(page);
        shown = JSON.stringify(page);
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (signal.aborted) return;
      shown = "";
      onProblem(error);
      if (!error.transient) return;
    }
    await new Promise((resolve) => setTimeout(resolve, intervalMs));
  }
}
