// Builds elements, and brings those on the page up to date. A string is always text, never markup.

/**
 * @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Value
 * @typedef {Object<string, Value>} Attributes False, null and undefined leave one out.
 * @typedef {Node | string | number | false | null | undefined} Child
 */

const HANDLERS = ['onclick', 'onchange', 'oninput', 'onkeydown', 'onsubmit'];

/**
 * An absent child still takes a place, so that `patch` pairs the others rightly.
 * @param {Child} child
 */
function toNode(child) {
  return child instanceof Node ? child : new Text(child || child === 0 ? String(child) : '');
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (HANDLERS.includes(name)) Reflect.set(element, name, value);
    // The page's policy forbids the attribute, and allows the property.
    else if (name === 'style') element.style.cssText = String(value);
    else element.setAttribute(name, String(value));
  }
  element.append(...children.map(toNode));
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(...names: unknown[]) => string} */
export const classes = (...names) => names.filter(Boolean).join(' ');

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function patchElement(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (name !== 'open' && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === 'style') old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(fresh, name));
  patch(old, [...fresh.childNodes]);
}

/**
 * Gives `parent` these children, changing only what differs, so that focus, typing and scrolling
 * survive and a screen reader repeats nothing. An element is replaced if its `data-key` differs.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  /** @type {(node: Node) => string} */
  const identity = node =>
    node.nodeName + (node instanceof Element && node.getAttribute('data-key'));
  children.map(toNode).forEach((fresh, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(fresh);
    else if (identity(old) !== identity(fresh)) old.replaceWith(fresh);
    else if (old instanceof Element)
      patchElement(/** @type {any} */ (old), /** @type {any} */ (fresh));
    else if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}
