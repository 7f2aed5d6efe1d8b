import { h } from "../dom.js";
import { emptyState } from "../states.js";
import { AppFrame } from "./frame.js";
import { grouped } from "./layout.js";

/** @typedef {import("./api.js").FlowFigures} FlowFigures */

/** Why a flow was cancelled, by the command or step that removed it. */
const reasons = new Map([
  ["back", "went back"],
  ["dismiss", "dismissed"],
  ["select-tab", "chose a tab"],
  ["open", "opened a link"],
  ["finish", "by a finish"],
  ["guard", "its guard failed"],
  ["expired", "session expired"],
  ["deleted", "session deleted"],
]);
const percent = new Intl.NumberFormat(undefined, { style: "percent" });

/**
 * How each flow of an app ends, version by version.
 * @param {string} app
 * @param {import("../main.js").Visit} visit
 */
export function funnelPage(app, visit) {
  const frame = new AppFrame(app, "funnel", visit);
  frame.loader.once(async () => {
    if (!await frame.find()) return;
    frame.offer(frame.versionPicker("All versions"), frame.startButton());
    frame.loader.poll(() => frame.apps.funnel(app, frame.version), (items) => {
      if (items.length > 0) return [...grouped(items, (item) => item.version)].map(versionSection);
      const advice = "Start a session. Each flow that it enters and leaves is counted here.";
      return [emptyState("h2", "Nothing counted yet", h("p", {}, advice))];
    });
  });
  return frame.element;
}

/** @param {[number, FlowFigures[]]} entry */
function versionSection([version, flows]) {
  const mostEndedFirst = [...flows].sort((a, b) => b.ended - a.ended || b.started - a.started);
  return h(
    "section",
    { class: "funnel-version", "aria-label": `Version ${version}` },
    h("h2", {}, `Version ${version}`),
    h("div", { class: "funnel-flows" }, ...mostEndedFirst.map(flowCard)),
  );
}

/** @param {FlowFigures} figures */
function flowCard({ flow, started, ended, endings }) {
  const cancelled = endings.filter(isCancelled).reduce((sum, { count }) => sum + count, 0);
  const parts = [
    { kind: "finished", label: "Finished", count: ended - cancelled },
    { kind: "cancelled", label: "Cancelled", count: cancelled },
    { kind: "ongoing", label: "Still in it", count: Math.max(0, started - ended) },
  ];
  const total = Math.max(started, ended);
  const segments = parts.filter(({ count }) => count > 0).map(({ kind, count }) => {
    const segment = h("span", { class: `share-${kind}` });
    segment.style.flexGrow = `${count}`;
    return segment;
  });
  const figures = [{ kind: "started", label: "Started", count: started }, ...parts].map((part) =>
    h(
      "div",
      { class: `share-${part.kind}` },
      h("dt", {}, part.label),
      h("dd", {}, part.count.toLocaleString()),
    )
  );
  return h(
    "article",
    { class: "funnel-flow", "aria-label": flow },
    h("h3", {}, h("bdi", {}, flow)),
    h("dl", {}, ...figures),
    h("div", { class: "funnel-bar" }, ...segments),
    endings.length > 0
      ? endingsTable(endings, total)
      : h("p", { class: "hint" }, "None has ended."),
  );
}

/** @param {import("./api.js").Ending} ending */
function isCancelled({ outcome }) {
  return outcome === "cancelled";
}

/** @type {(endings: import("./api.js").Ending[], total: number) => HTMLElement} */
function endingsTable(endings, total) {
  const headings = ["Ending", "Left on", "Count", "Share"].map((text) => h("th", {}, text));
  const rows = endings.map((ending) => {
    const { outcome, reason, screen, count } = ending;
    const why = isCancelled(ending) &&
      h("span", { class: "hint" }, ` ${reasons.get(reason) ?? reason}`);
    return h(
      "tr",
      { class: isCancelled(ending) ? "share-cancelled" : "share-finished" },
      h("td", {}, h("bdi", {}, outcome), why),
      h("td", {}, h("bdi", {}, screen || "—")),
      h("td", {}, count.toLocaleString()),
      h("td", {}, percent.format(count / total)),
    );
  });
  return h("table", {}, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...rows));
}
