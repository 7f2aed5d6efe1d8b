import { Backstack } from "../backstack.js";
import { fill, h } from "./dom.js";
import { sessionPage } from "./session-page.js";
import { sessionsPage } from "./sessions-page.js";
import { emptyState, showConnection } from "./states.js";

/**
 * @typedef {object} Visit
 * @property {Backstack} client
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborts when the user leaves the page.
 */

const client = new Backstack();
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();

/** @type {(path: string, visit: Visit) => HTMLElement} */
function pageAt(path, visit) {
  if (path === "" || path === "/") return sessionsPage(visit);
  const id = /^\/sessions\/([\w-]+)$/.exec(path)?.[1];
  if (id) return sessionPage(id, visit);
  return emptyState("h1", "There is no such page", h("a", { href: "#/" }, "See all sessions"));
}

function route() {
  leaving.abort();
  leaving = new AbortController();
  document.title = "Backstack";
  showConnection("idle");
  const [path, query] = location.hash.slice(1).split("?");
  fill(main, pageAt(path, { client, query: new URLSearchParams(query), signal: leaving.signal }));
}

addEventListener("hashchange", () => {
  route();
  scrollTo(0, 0);
  if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
});
route();
