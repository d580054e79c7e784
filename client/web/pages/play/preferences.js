// What a player can choose, for this browser.
import {html} from '../site/dom.js';
import {chime} from './chime.js';
import {browserNotes} from './storage.js';

/**
 * @param {string} name
 * @param {string} text
 * @param {() => void} [then]
 */
function toggle(name, text, then) {
  return html(
    'label',
    {class: 'check'},
    html('input', {
      id: `prefer-${name}`,
      type: 'checkbox',
      checked: Boolean(browserNotes.get(name)),
      onchange(event) {
        browserNotes.set(name, event.target.checked);
        then?.();
      },
    }),
    text,
  );
}

export function drawPreferences() {
  return html(
    'div',
    {class: 'preferences'},
    toggle('confirm', 'Confirm each move'),
    toggle('sound', 'Sound on my turn', chime),
  );
}
