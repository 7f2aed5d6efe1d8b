// A browser client for Backstack's HTTP API. It imports nothing and touches no DOM.

/**
 * @typedef {Record<string, unknown>} JSONObject
 * @typedef {{id: string, name: string, coordinator: string, title?: string, params?: JSONObject,
 *   hideBar?: boolean, locked?: boolean, transition?: string}} Screen
 * @typedef {{id: string, kind: "root" | "tab" | "modal", coordinator: string, screens: Screen[],
 *   tab?: string, style?: string}} Router
 * @typedef {{id: string, flow: string, kind: "root" | "tab" | "pushed" | "presented",
 *   children: Coordinator[]}} Coordinator
 * @typedef {{type: string} & JSONObject} SessionEvent
 * @typedef {{id: string, revision: number, stack: string[], top: string, tab?: string,
 *   user?: string, routers: Router[], coordinatorTree: Coordinator,
 *   events: SessionEvent[]}} Session
 * @typedef {{id: string, revision: number, stack: string[], user?: string,
 *   updatedAt: string}} SessionSummary
 * @typedef {{revision: number, at: string, command: string, events: SessionEvent[]}} HistoryEntry
 * @typedef {{user?: string, cursor?: string}} SessionQuery
 */

/**
 * @template Item
 * @typedef {{items: Item[], next?: string}} Page
 */

/**
 * @template Value
 * @typedef {object} Watcher
 * @property {(value: Value) => void | Promise<void>} onValue Hears the first value, each change,
 *   and the first value after a problem.
 * @property {(problem: Problem) => void} onProblem Watching goes on if the problem is transient.
 * @property {AbortSignal} signal Ends the watch.
 */

/** A refusal by the server or, with status 0 and code `unreachable`, the lack of an answer. */
export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string} & JSONObject} members */
  constructor(members) {
    super(members.detail);
    this.status = members.status;
    this.code = members.code;
    this.session = /** @type {Session | undefined} */ (members.session);
    /** The whole problem document, with such members as `errors`. */
    this.members = members;
  }

  /** Whether the same request may succeed later. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/**
 * `JSON.parse`, but a number that a double would alter, such as a 64-bit id, becomes a
 * `JSON.rawJSON` value, which `JSON.stringify` writes back digit for digit.
 * @param {string} text
 */
export function parseJSON(text) {
  const { rawJSON } = /** @type {JSON & {rawJSON(source: string): object}} */ (JSON);
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepDigits = (_key, value, context) =>
    typeof value === "number" && context && context.source !== String(value)
      ? rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

const requestTimeoutMs = 10_000;
const pollIntervalMs = 500;

export class Backstack {
  #sessions;

  /** @param {string | URL} base Where the server is; by default, where this module came from. */
  constructor(base = new URL(".", import.meta.url)) {
    this.#sessions = new URL("v1/sessions", base);
  }

  /** @param {string[]} segments The path below `/v1/sessions`. */
  url(...segments) {
    return [this.#sessions, ...segments.map(encodeURIComponent)].join("/");
  }

  /**
   * One request to any route. A string body is sent as it is, and any other as JSON.
   * @param {string} method
   * @param {string} path Such as `/v1/apps`.
   * @param {{body?: string | JSONObject, headers?: Record<string, string>, signal?: AbortSignal}} [options]
   * @returns {Promise<Response>}
   */
  async request(method, path, { body, headers, signal } = {}) {
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    const url = new URL(`..${path}`, this.#sessions);
    const response = await fetch(url, { method, headers, body: text, signal }).catch(() => {
      throw new Problem({ status: 0, code: "unreachable", detail: "The server did not answer." });
    });
    if (response.ok) return response;
    throw new Problem(await response.json());
  }

  /** @type {(id: string) => Promise<Session>} */
  session(id) {
    return this.get(id);
  }

  /** @type {(body?: JSONObject) => Promise<Session>} */
  create(body = {}) {
    return requestJSON(this.url(), { method: "POST", body: JSON.stringify(body) });
  }

  /** @type {(id: string) => Promise<Session>} */
  get(id) {
    return requestJSON(this.url(id));
  }

  /** @type {(id: string, command: string, body?: JSONObject) => Promise<Session>} */
  send(id, command, body = {}) {
    return requestJSON(this.url(id, command), { method: "POST", body: JSON.stringify(body) });
  }

  /** @type {(id: string, cursor?: string) => Promise<Page<HistoryEntry>>} */
  history(id, cursor) {
    return requestJSON(withQuery(this.url(id, "history"), { cursor }));
  }

  /** @type {(query?: SessionQuery) => Promise<Page<SessionSummary>>} */
  list(query = {}) {
    return requestJSON(withQuery(this.url(), query));
  }

  /** @type {(id: string, watcher: Watcher<Session>) => Promise<void>} */
  watch(id, watcher) {
    return poll(this.url(id), watcher);
  }

  /** @type {(query: SessionQuery, watcher: Watcher<Page<SessionSummary>>) => Promise<void>} */
  watchList(query, watcher) {
    return poll(withQuery(this.url(), query), watcher);
  }
}

/**
 * The one place that knows how changes arrive.
 * @template Value
 * @param {string} url
 * @param {Watcher<Value>} watcher
 */
async function poll(url, { onValue, onProblem, signal }) {
  /** @type {{etag: string | null, text: string} | undefined} */
  let last;
  while (!signal.aborted) {
    try {
      const answer = await request(url, {
        headers: last?.etag ? { "If-None-Match": last.etag } : {},
      });
      if (answer.status !== 304 && answer.text !== last?.text && !signal.aborted) {
        last = answer;
        await onValue(parseJSON(answer.text));
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (signal.aborted) return;
      last = undefined;
      onProblem(error);
      if (!error.transient) return;
    }
    await new Promise((resolve) => setTimeout(resolve, pollIntervalMs * (last ? 1 : 4)));
  }
}

/** @type {(url: string, query: Record<string, string | undefined>) => string} */
function withQuery(url, query) {
  const result = new URL(url);
  for (const [name, value] of Object.entries(query)) {
    if (value) result.searchParams.set(name, value);
  }
  return result.href;
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function requestJSON(url, options) {
  return parseJSON((await request(url, options)).text);
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function request(url, options) {
  const signals =
    /** @type {typeof AbortSignal & {timeout(ms: number): AbortSignal}} */ (AbortSignal);
  let response, text;
  try {
    response = await fetch(url, { ...options, signal: signals.timeout(requestTimeoutMs) });
    text = await response.text();
  } catch {
    throw new Problem({ status: 0, code: "unreachable", detail: "The server did not answer." });
  }
  const { ok, status, headers } = response;
  if (ok || status === 304) return { status, text, etag: headers.get("ETag") };
  if (headers.get("Content-Type")?.startsWith("application/problem+json")) {
    throw new Problem(parseJSON(text));
  }
  const detail = `Something other than Backstack, such as a proxy, answered with status ${status}.`;
  throw new Problem({ status, code: "unexpected_answer", detail });
}
