/** A refusal or a failure. `code` is the server's (docs/protocol.md) or the library's own. */
export class MeadowError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {boolean} [temporary] Whether asking again soon can succeed.
   */
  constructor(code, message, temporary = false) {
    super(message);
    this.code = code;
    this.temporary = temporary;
  }
}
