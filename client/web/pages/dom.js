// Builds elements. Strings always become text nodes, never markup.

/** @typedef {Object<string, string|number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Array<Node|string>} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...(Node|string)} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...(Node|string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Text for screen readers alone.
 * @param {string} text
 */
export function unseen(text) {
  return html('span', {class: 'unseen'}, text);
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Leaves equal content alone, so that focus and selection survive a refresh.
 * @param {Element} element
 * @param {Node[]} children
 */
export function setChildren(element, children) {
  const old = element.childNodes;
  if (old.length !== children.length || children.some((child, i) => !child.isEqualNode(old[i]))) {
    element.replaceChildren(...children);
  }
}

/**
 * Shows in the masthead whether the server is in touch.
 * @param {boolean} up
 * @param {string} [text]
 */
export function showLink(up, text = up ? 'Live' : 'Reconnecting…') {
  setText(byId('link'), text);
  byId('link').classList.toggle('down', !up);
}

/**
 * Quotes a word for a shell, if it needs that.
 * @param {string} word
 */
function quote(word) {
  return /^[\w.:/-]+$/.test(word) ? word : `'${word.replace(/'/g, '\'\\\'\'')}'`;
}

/**
 * A shell command, with a button that copies it where the browser allows that.
 * @param {...string} words
 */
export function command(...words) {
  const text = words.map(quote).join(' ');
  const breakable = text.split(/\b(?=[/?&])/).flatMap(part => [part, html('wbr')]);
  const row = html('div', {class: 'command'}, html('code', {}, ...breakable));
  if (!navigator.clipboard) return row;
  const button = html('button', {'type': 'button', 'aria-label': `Copy ${text}`}, 'Copy');
  button.addEventListener('click', async () => {
    setText(button, await navigator.clipboard.writeText(text).then(() => 'Copied', () => 'Failed'));
    setTimeout(() => setText(button, 'Copy'), 1500);
  });
  row.append(button);
  return row;
}
