// Unpublished text. It outlasts a change of page and a reload, and the browser asks before the tab
// that holds it is closed.

/** @typedef {{text: string, base: number}} Draft `base` was the newest version when it began. */

const prefix = "backstack.draft:";

/**
 * Drafts that the browser had no room to store.
 * @type {Map<string, Draft>}
 */
const unstored = new Map();

/** @type {(key: string) => Draft | undefined} */
export function readDraft(key) {
  return unstored.get(key) ?? JSON.parse(sessionStorage.getItem(prefix + key) ?? "null") ??
    undefined;
}

/** @type {(key: string, draft: Draft | undefined) => void} */
export function keepDraft(key, draft) {
  unstored.delete(key);
  sessionStorage.removeItem(prefix + key);
  if (!draft) return;
  try {
    sessionStorage.setItem(prefix + key, JSON.stringify(draft));
  } catch {
    unstored.set(key, draft);
  }
}

addEventListener("beforeunload", (event) => {
  const isStored = Object.keys(sessionStorage).some((key) => key.startsWith(prefix));
  if (isStored || unstored.size > 0) event.preventDefault();
});
