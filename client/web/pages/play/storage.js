// What the browser keeps, where it is willing to.

/**
 * @param {'localStorage' | 'sessionStorage'} name
 * @returns {?Storage} Null if it is forbidden, absent or full.
 */
function usable(name) {
  try {
    window[name].setItem('probe', 'x'.repeat(256));
    window[name].removeItem('probe');
    return window[name];
  } catch {
    return null;
  }
}

/** Small values, of which none is worth failing for. */
class Notes {
  /** @type {Map<string, unknown>} */
  #unsaved = new Map();

  /** @param {?Storage} storage */
  constructor(storage) {
    this.storage = storage;
  }

  /**
   * @param {string} name
   * @returns {any} Null if there is none.
   */
  get(name) {
    return this.#unsaved.get(name) ?? JSON.parse(this.storage?.getItem(name) ?? 'null');
  }

  /**
   * @param {string} name
   * @param {unknown} value Null removes it.
   */
  set(name, value) {
    this.#unsaved.delete(name);
    try {
      const storage = /** @type {Storage} */ (this.storage);
      if (value === null) storage.removeItem(name);
      else storage.setItem(name, JSON.stringify(value));
    } catch {
      this.#unsaved.set(name, value);
    }
  }
}

/** For every tab, and from visit to visit. */
export const browserNotes = new Notes(usable('localStorage'));
/** For this tab, through a reload. */
export const tabNotes = new Notes(usable('sessionStorage'));
