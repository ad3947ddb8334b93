import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { InputError } from './errors.ts';

/** Text that users type or redirect is UTF-8, or UTF-16 with a byte-order mark. */
export class UserText {
  readonly #decoder;

  /** `head` is the start of the text, for its mark. */
  constructor(head: Uint8Array) {
    this.#decoder = new TextDecoder(getBOMEncoding(head) ?? 'utf-8', { fatal: true });
  }

  /** Decodes the next piece, which starts within `line`. */
  decode(bytes: Uint8Array, { line = 1, isLast = true } = {}): string {
    try {
      return this.#decoder.decode(bytes, { stream: !isLast });
    } catch {
      const [sound] = /^\uFFFD*[^\uFFFD]*(?=\uFFFD)|/.exec(this.glance(bytes))!;
      throw new InputError('not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8', {
        line: line + sound.split('\n').length - 1,
      });
    }
  }

  /** Never fails: what is no text becomes U+FFFD. */
  glance(bytes: Uint8Array): string {
    return new TextDecoder(this.#decoder.encoding).decode(bytes);
  }
}

export const decodeText = (bytes: Uint8Array): string => new UserText(bytes).decode(bytes);
