/**
 * @typedef {import("../backstack.js").Coordinator} Coordinator
 * @typedef {import("../backstack.js").HistoryEntry} HistoryEntry
 * @typedef {import("../backstack.js").Session} Session
 * @typedef {{type: "coordinatorEnded", id: string, flow: string, parent: string, outcome: string,
 *   reason: string}} Ending
 */

const hueCount = 12;
const historyKept = 50;

/** @type {(coordinator: Coordinator) => Coordinator[]} */
export function withDescendants(coordinator) {
  return [coordinator, ...coordinator.children.flatMap(withDescendants)];
}

/** @param {HistoryEntry} entry */
export function endingsOf({ events }) {
  return /** @type {Ending[]} */ (events.filter(({ type }) => type === "coordinatorEnded"));
}

/** What the viewer knows of one session. Every part of the session's page draws from it. */
export class SessionModel {
  /** @type {Session} */
  session;
  /** @type {Map<string, Coordinator>} */
  coordinators = new Map();
  /** @type {HistoryEntry[]} The latest revisions, oldest first. */
  history = [];
  /** @type {Map<string, number>} */
  #hues = new Map();
  /** @type {string | undefined} */
  #lastHistoryPage;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.accept(session);
  }

  get front() {
    const { routers, top } = this.session;
    return routers.find(({ screens }) => screens.at(-1)?.id === top);
  }

  /** The flows that ended most recently, parents first, and the revision that ended them. */
  get lastEndings() {
    const entry = this.history.filter((entry) => endingsOf(entry).length > 0).at(-1);
    return { revision: entry?.revision, endings: entry ? endingsOf(entry).reverse() : [] };
  }

  /**
   * The CSS class that gives a coordinator, and all that it owns, one colour for life.
   * @param {string} id
   */
  hueOf(id) {
    return `hue hue-${this.#hues.get(id)}`;
  }

  /**
   * Takes a session in, unless a newer one overtook it on the way.
   * @param {Session} session
   */
  accept(session) {
    if (session.revision < this.session.revision) return;
    this.session = { ...session, events: [] };
    this.coordinators = new Map(withDescendants(session.coordinatorTree).map((c) => [c.id, c]));
    this.#assignHues();
  }

  /**
   * Reads on from the last page read. Only history tells how others' commands ended a flow.
   * @param {import("../backstack.js").Backstack} client
   */
  async readHistory(client) {
    let cursor = this.#lastHistoryPage;
    while (this.#lastRevisionRead < this.session.revision) {
      const { items, next } = await client.history(this.session.id, cursor);
      const unread = items.filter(({ revision }) => revision > this.#lastRevisionRead);
      this.history = [...this.history, ...unread].slice(-historyKept);
      if (!next) return;
      cursor = this.#lastHistoryPage = next;
    }
  }

  get #lastRevisionRead() {
    return this.history.at(-1)?.revision ?? 0;
  }

  /** A newcomer gets the hue that the fewest live coordinators have. */
  #assignHues() {
    const uses = Array(hueCount).fill(0);
    for (const [id, hue] of this.#hues) {
      if (this.coordinators.has(id)) uses[hue] += 1;
      else this.#hues.delete(id);
    }
    for (const id of this.coordinators.keys()) {
      if (this.#hues.has(id)) continue;
      const hue = uses.indexOf(Math.min(...uses));
      uses[hue] += 1;
      this.#hues.set(id, hue);
    }
  }
}
