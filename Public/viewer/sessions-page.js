import { Problem } from "../backstack.js";
import { CurlSnippet, curlCommand } from "./curl.js";
import { fill, h, textInput, time } from "./dom.js";
import { newSessionPanel } from "./new-session.js";
import { emptyState, WatchStatus } from "./states.js";

/**
 * @typedef {import("../backstack.js").Backstack} Backstack
 * @typedef {import("../backstack.js").SessionSummary} SessionSummary
 */

const crumbsShown = 3;

/**
 * Lists sessions, newest first. `q` in the URL is a user or a session's id.
 * @param {import("./main.js").Visit} visit
 */
export function sessionsPage({ client, query, signal }) {
  const search = query.get("q") ?? "";
  const status = new WatchStatus();
  const results = h("div", {}, h("p", { class: "empty" }, "Loading sessions…"));
  document.title = "Sessions · Backstack";

  client.watchList({ user: search, cursor: query.get("cursor") ?? undefined }, {
    signal,
    async onValue({ items, next }) {
      status.live();
      if (items.length > 0) {
        const older = next && h("a", { class: "more", href: listURL(search, next) }, "Older");
        fill(results, h("ul", { class: "session-list" }, ...items.map(sessionRow)), older);
      } else if (!search) {
        fill(results, noSessions(client));
      } else if (!await isSessionID(client, search)) {
        fill(results, noMatch(search));
      } else if (!signal.aborted) {
        location.replace(`#/sessions/${search}`);
      }
    },
    onProblem(problem) {
      status.failed(problem);
      if (!results.querySelector("ul")) fill(results);
    },
  });

  return h(
    "div",
    { class: "page" },
    h("header", { class: "page-header" }, h("h1", {}, "Sessions"), searchForm(search)),
    status.element,
    results,
    h("div", { class: "side" }, newSessionPanel(client)),
  );
}

/** @type {(client: Backstack, text: string) => Promise<boolean>} */
async function isSessionID(client, text) {
  try {
    return /^[\w-]+$/.test(text) && (await client.get(text)).id === text;
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return false;
    throw error;
  }
}

/**
 * @param {string} q
 * @param {string} [cursor]
 */
function listURL(q, cursor) {
  return `#/?${new URLSearchParams({ ...(q && { q }), ...(cursor && { cursor }) })}`;
}

/** @param {string} value */
function searchForm(value) {
  const label = "Session id or user";
  const input = textInput({
    type: "search",
    value,
    placeholder: label,
    "aria-label": label,
    "data-key": "search",
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = listURL(input.value.trim());
  };
  return h("form", { class: "search", role: "search", onsubmit }, input, h("button", {}, "Find"));
}

/** @param {SessionSummary} session */
function sessionRow({ id, user, stack, revision, updatedAt }) {
  const names = stack.length > crumbsShown ? ["…", ...stack.slice(-crumbsShown)] : stack;
  const link = h(
    "a",
    { href: `#/sessions/${id}`, "data-key": id },
    h("span", { class: "crumbs" }, ...names.map((name) => h("bdi", {}, name))),
    h("span", { class: "meta" }, time(updatedAt)),
    h("span", { class: "meta" }, user && h("bdi", { class: "tag" }, user), h("code", {}, id)),
    h("span", { class: "meta" }, `revision ${revision}`),
  );
  return h("li", {}, link);
}

/** @param {Backstack} client */
function noSessions(client) {
  const curl = new CurlSnippet();
  curl.show(curlCommand(client.url(), {}));
  const advice = "Create one on this page, or from a terminal and watch it appear here.";
  return emptyState("h2", "No sessions yet", h("p", {}, advice), curl.code, curl.button);
}

/** @param {string} search */
function noMatch(search) {
  const advice = `No session has the id or user “${search}”. Both must match exactly.`;
  const all = h("a", { href: "#/" }, "See all sessions");
  return emptyState("h2", "Nothing found", h("p", {}, advice), all);
}
