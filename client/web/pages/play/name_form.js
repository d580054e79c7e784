// Asks a visitor for a name, as part of any form.
import {html} from '../site/dom.js';
import {messageOf} from './session.js';
import {browserNotes} from './storage.js';

/** @typedef {import('./session.js').Session} Session */

const NO_STORAGE =
  'This browser does not let the page store anything, perhaps because cookies ' +
  'are blocked. Your name is proved by a stored key, so it will be lost when you close or reload ' +
  'this tab, unless you save the key from your account page.';

/** For fields that take a name or a code, which a phone must not correct. */
export const VERBATIM = {
  autocapitalize: 'none',
  autocomplete: 'off',
  autocorrect: 'off',
  spellcheck: 'false',
};

/** @type {(form: HTMLFormElement, name: string) => string} */
export const fieldOf = (form, name) => String(new FormData(form).get(name) ?? '').trim();

export class NameForm {
  #session;
  #redraw;
  #problem = '';
  #needsCode = false;
  busy = false;

  /**
   * @param {Session} session
   * @param {() => void} redraw
   */
  constructor(session, redraw) {
    this.#session = session;
    this.#redraw = redraw;
  }

  /** @param {string} [name] */
  drawFields(name) {
    return (
      !this.#session.client &&
      html(
        'div',
        {class: 'fields'},
        html(
          'label',
          {},
          'Your name',
          html('input', {
            ...VERBATIM,
            name: 'name',
            value: name,
            required: true,
            maxlength: 20,
            enterkeyhint: 'go',
            'aria-describedby': 'problem',
          }),
        ),
        this.#needsCode &&
          html(
            'label',
            {},
            'Sign-up code',
            html('input', {...VERBATIM, name: 'signup', required: true}),
          ),
        !browserNotes.storage && html('p', {id: 'no-storage', class: 'warning'}, NO_STORAGE),
      )
    );
  }

  drawProblem() {
    return html('p', {id: 'problem', class: 'warning', role: 'alert'}, this.#problem);
  }

  /**
   * Signs in if need be, and then does `action`. Whatever goes wrong is shown in the form.
   * @param {SubmitEvent & {target: HTMLFormElement}} event
   * @param {(client: import('../../lib/index.js').Client) => unknown} action
   */
  async submit(event, action) {
    event.preventDefault();
    if (this.busy) return;
    const [name, linkCode, signupCode] = ['name', 'code', 'signup'].map(field =>
      fieldOf(event.target, field),
    );
    this.busy = true;
    this.#problem = '';
    this.#redraw();
    try {
      await action(
        this.#session.client ?? (await this.#session.signIn({name, linkCode, signupCode})),
      );
    } catch (error) {
      const {code} = /** @type {{code?: string}} */ (error);
      this.#needsCode ||= code === 'signup_code_needed';
      this.#problem =
        code === 'name_taken'
          ? `Someone already has the name ${name}. Choose another, or if it is yours, link this device.`
          : code === 'signup_code_needed'
            ? 'This server asks new players for a sign-up code.'
            : messageOf(error);
    }
    this.busy = false;
    this.#redraw();
  }
}

/** @param {Session} session */
export function drawLinkHint(session) {
  return (
    !session.client &&
    html(
      'p',
      {class: 'quiet'},
      'Played here before on another device? ',
      html('a', {href: '/account'}, 'Link this one'),
      '.',
    )
  );
}
