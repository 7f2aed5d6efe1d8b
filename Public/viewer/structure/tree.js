// The coordinator tree, with the flows that ended last left where they stood.

import { h } from "../dom.js";

/**
 * @typedef {import("../../backstack.js").Coordinator} Coordinator
 * @typedef {import("../session-model.js").Ending} Ending
 */

const fadeMs = 1800;

/**
 * @param {import("../session-model.js").SessionModel} model
 * @param {import("../inspector.js").Inspector} inspector
 */
export function treeView(model, inspector) {
  const { revision, endings } = model.lastEndings;

  /** @type {(parent: string, children: Coordinator[]) => HTMLElement} */
  function branches(parent, children) {
    const ended = endings.filter((ending) =>
      ending.parent === parent && !model.coordinators.has(ending.id)
    );
    return h("ul", {}, ...children.map(liveNode), ...ended.map(endedNode));
  }

  /** @type {(coordinator: Coordinator) => HTMLElement} */
  function liveNode(coordinator) {
    const { id, flow, kind, children } = coordinator;
    const node = inspector.button(
      { title: `Coordinator ${id}`, value: coordinator },
      "node",
      h("bdi", { class: `name flow-mark ${kind}` }, flow),
      h("span", { class: "meta" }, kind),
      h("code", { class: "id" }, id),
    );
    return h("li", { class: `${kind} ${model.hueOf(id)}` }, node, branches(id, children));
  }

  /** @type {(ending: Ending) => HTMLElement} */
  function endedNode(ending) {
    const node = inspector.button(
      { title: `Coordinator ${ending.id}`, value: ending },
      "node",
      h("s", { class: "name" }, ending.flow),
      h("code", { class: "id" }, ending.id),
      h("span", { class: "detail" }, ...howItEnded(ending), `, revision ${revision}`),
    );
    if (revision === model.session.revision) fade(node, performance.now() - model.changedAt);
    return h("li", { class: `ended ${model.hueOf(ending.id)}` }, node, branches(ending.id, []));
  }

  return h("ul", { class: "tree" }, liveNode(model.session.coordinatorTree));
}

/**
 * Drains an ended flow's colour. A redraw makes a new node, which takes up where the old one was.
 * @type {(node: HTMLElement, elapsedMs: number) => void}
 */
function fade(node, elapsedMs) {
  if (elapsedMs > fadeMs) return;
  const from = { backgroundColor: "var(--tint-strong)", borderColor: "var(--edge)", offset: 0 };
  node.animate([from], { duration: fadeMs, delay: -elapsedMs, easing: "ease-in" });
}

/**
 * Such as "cancelled by back".
 * @param {Ending} ending
 */
export function howItEnded({ outcome, reason }) {
  const className = outcome === "cancelled" ? "outcome" : "outcome finished";
  return [h("bdi", { class: className }, outcome), ` by ${reason}`];
}
