import { CommandConsole } from "./console.js";
import { fill, h, panel } from "./dom.js";
import { historyView } from "./history.js";
import { Inspector } from "./inspector.js";
import { routersView } from "./routers.js";
import { SessionModel } from "./session-model.js";
import { emptyState, showConnection, WatchStatus } from "./states.js";
import { treeView } from "./tree.js";

/**
 * One session, live.
 * @param {string} id
 * @param {import("./main.js").Visit} visit
 */
export function sessionPage(id, { client, signal }) {
  const status = new WatchStatus();
  const page = h("div", { class: "page" }, h("p", { class: "empty" }, "Loading the session…"));
  /** @type {Workbench | undefined} */
  let workbench;

  client.watch(id, {
    signal,
    async onValue(session) {
      status.live();
      if (!workbench) {
        workbench = new Workbench(client, new SessionModel(session));
        const { header, canvas, side, history } = workbench;
        fill(page, header, status.element, canvas, side, history);
      }
      document.title = `${session.stack.at(-1)} · Backstack`;
      workbench.show(session);
      await workbench.model.readHistory(client);
      workbench.draw();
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

/** The parts of a session's page, all drawn from one model. */
class Workbench {
  #inspector = new Inspector();
  #console;
  #routers = h("div");
  #tree = h("div", { class: "tree-frame" });
  #history = h("div");

  header = h("header", { class: "page-header" });
  canvas = h(
    "div",
    { class: "canvas" },
    panel("Routers", "", this.#routers),
    panel("Coordinators", "", this.#tree),
  );

  /**
   * @param {import("../backstack.js").Backstack} client
   * @param {SessionModel} model
   */
  constructor(client, model) {
    this.model = model;
    this.#console = new CommandConsole(client, model, (session) => this.show(session));
    this.side = h("div", { class: "side" }, this.#console.element, this.#inspector.element);
    this.history = panel("History", "history", this.#history);
  }

  /** @param {import("../backstack.js").Session} session */
  show(session) {
    this.model.accept(session);
    this.#console.refresh();
    this.draw();
  }

  draw() {
    const { model } = this;
    const { session } = model;
    const inspector = this.#inspector;
    inspector.redraw(() => {
      const subject = { title: "Session", value: session };
      fill(
        this.header,
        h("h1", {}, "Session ", h("code", {}, session.id)),
        session.user && h("bdi", { class: "tag" }, session.user),
        inspector.button(subject, "tag", `revision ${session.revision}`),
      );
      fill(this.#routers, routersView(model, inspector));
      fill(this.#tree, treeView(model, inspector));
      fill(this.#history, historyView(model, inspector));
    });
  }
}
