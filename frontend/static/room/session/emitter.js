/** Calls those who listen for a type of event. */
export class Emitter {
  /** @type {Map<string, Set<(event: any) => void>>} */
  #listeners = new Map();

  /** @param {string} type @param {(event: any) => void} listener @returns {() => void} Stops listening */
  on(type, listener) {
    const listeners = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** @param {string} type @param {unknown} [event] */
  emit(type, event) {
    for (const listener of this.#listeners.get(type) ?? []) listener(event);
  }
}
