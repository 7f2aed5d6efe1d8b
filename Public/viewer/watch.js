/**
 * Watches a session only while its tab is in view. A browser opens six HTTP/1.1 connections to a
 * host, so six forgotten tabs that each kept a stream would stall every other request.
 * @param {import("../backstack.js").Backstack} client
 * @param {string} id
 * @param {import("../backstack.js").Watcher<import("../backstack.js").Session>} watcher
 */
export function watchWhileVisible(client, id, watcher) {
  let watching = new AbortController();
  function followVisibility() {
    watching.abort();
    watching = new AbortController();
    if (!document.hidden) client.watch(id, { ...watcher, signal: watching.signal });
  }
  document.addEventListener("visibilitychange", followVisibility, { signal: watcher.signal });
  watcher.signal.addEventListener("abort", () => watching.abort());
  followVisibility();
}
