// Small helpers for the document. Text only ever enters it as text.

/**
 * Returns the element that the page is known to have.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Sets an element's text, and spares the layout if that changes nothing.
 * @param {string | HTMLElement} target
 * @param {string} text
 */
export function setText(target, text) {
  const found = typeof target === 'string' ? byId(target) : target;
  if (found.textContent !== text) found.textContent = text;
}

/**
 * Writes a whole number with its thousands apart.
 * @param {number} n
 */
export function figure(n) {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function counted(n, noun) {
  return `${figure(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Calls the handler for each key that is not meant for a field or for the browser. The
 * handler returns whether it took the key.
 * @param {(key: string, event: KeyboardEvent) => boolean} handler
 */
export function onKey(handler) {
  addEventListener('keydown', (event) => {
    const target = event.target instanceof Element ? event.target : document.body;
    const typing = target.matches('select, input:not([type=range])');
    const pressing = event.key === ' ' && target.matches('button');
    if (typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (handler(event.key, event)) event.preventDefault();
  });
}

// A menu that was worked with the mouse gives the keys back to the page.
let byPointer = false;
addEventListener('pointerdown', () => (byPointer = true));
addEventListener('keydown', () => (byPointer = false));
addEventListener('change', ({ target }) => byPointer && target instanceof HTMLSelectElement && target.blur());

/**
 * Returns what the Go side wrote into the page.
 * @returns {unknown}
 */
export function embedded() {
  return JSON.parse(byId('data').textContent);
}
