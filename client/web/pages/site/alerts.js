// What floats over every page: trouble that lasts, and passing alerts.
import {byId, html, patch} from './dom.js';

const ALERT_MS = 8000;
const MAX_ALERTS = 4;

/** @typedef {import('./dom.js').Child} Child */

/** @type {Map<string, string>} */
const troubles = new Map();
/** @type {Map<string, HTMLElement>} */
const alerts = new Map();

/**
 * @param {string} source Each has at most one trouble.
 * @param {string} text '' once it is over.
 */
export function showTrouble(source, text) {
  troubles.set(source, text);
  patch(
    byId('trouble'),
    [...new Set(troubles.values())]
      .filter(Boolean)
      .map(trouble => html('p', {class: 'alert warning'}, trouble)),
  );
}

/** @param {string} topic */
export function dismiss(topic) {
  alerts.get(topic)?.remove();
  alerts.delete(topic);
}

/**
 * Replaces any alert on the same topic. One with no controls goes by itself.
 * @param {string} topic
 * @param {string} text
 * @param {...Child} controls
 */
export function showAlert(topic, text, ...controls) {
  const close = () => alerts.get(topic) === alert && dismiss(topic);
  const alert = html(
    'div',
    {class: 'alert', 'data-topic': topic},
    html('p', {}, text),
    ...controls,
    html('button', {class: 'close', 'aria-label': 'Dismiss', onclick: close}, '×'),
  );
  dismiss(topic);
  if (alerts.size >= MAX_ALERTS) dismiss([...alerts.keys()][0]);
  alerts.set(topic, alert);
  byId('alerts').append(alert);
  if (!controls.length) setTimeout(close, ALERT_MS);
}
