import { fill, h } from "./dom.js";
import { emptyState, showConnection, WatchStatus } from "./states.js";
import { watchWhileVisible } from "./watch.js";
import { Workbench } from "./workbench.js";

/**
 * One session: live, or as it was at the URL's `revision`.
 * @param {string} id
 * @param {import("./main.js").Visit} visit
 */
export function sessionPage(id, visit) {
  const status = new WatchStatus();
  const page = h("div", { class: "page" }, h("p", { class: "empty" }, "Loading the session…"));
  /** @type {Workbench | undefined} */
  let workbench;

  watchWhileVisible(visit.client, id, {
    signal: visit.signal,
    onValue(session) {
      status.live();
      if (workbench) return workbench.accept(session);
      workbench = new Workbench(session, visit);
      fill(page, workbench.header, status.element, workbench.element);
    },
    onProblem(problem) {
      if (problem.code === "session_not_found") {
        showConnection("idle");
        fill(page, noSession(id));
      } else {
        status.failed(problem);
        if (!workbench) fill(page, status.element);
      }
    },
  });
  return page;
}

/** @param {string} id */
function noSession(id) {
  const advice = h("p", {}, h("code", {}, id), " was deleted, has expired, or is mistyped.");
  const all = h("a", { href: "#/" }, "See all sessions");
  return emptyState("h1", "This session is not here", advice, all);
}
