// The credential that the viewer sends. It lasts as long as the tab.

import { Backstack, Problem } from "../backstack.js";

const storageName = "backstack.key";

export function currentKey() {
  return sessionStorage.getItem(storageName);
}

/** @param {string | null} key */
export function keepKey(key) {
  if (key) sessionStorage.setItem(storageName, key);
  else sessionStorage.removeItem(storageName);
}

/** A client that sends the current key, and tells when the server wants another. */
export class KeyedClient extends Backstack {
  #onUnauthorized;

  /** @param {() => void} onUnauthorized */
  constructor(onUnauthorized) {
    super();
    this.#onUnauthorized = onUnauthorized;
  }

  /**
   * @override
   * @type {Backstack["request"]}
   */
  async request(method, path, options = {}) {
    const key = currentKey();
    const headers = { ...options.headers, ...(key ? { Authorization: `Bearer ${key}` } : {}) };
    try {
      return await super.request(method, path, { ...options, headers });
    } catch (error) {
      // A late refusal of an earlier key says nothing of the one entered since.
      const isCurrent = key === currentKey();
      if (error instanceof Problem && error.status === 401 && isCurrent) this.#onUnauthorized();
      throw error;
    }
  }
}
