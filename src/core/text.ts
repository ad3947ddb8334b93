import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { InputError } from './errors.ts';

const WRONG_ENCODING = 'not UTF-8, or UTF-16 with a byte-order mark; save it as UTF-8';
/** It is valid UTF-8, with a zero beside each letter. */
const UNMARKED_UTF16 = /^\0?[^\0]\0[^\0]\0/;

/** Text that users type or redirect is UTF-8, or UTF-16 with a byte-order mark. */
export class UserText {
  readonly #decoder;

  /** `head` is the start of the text, for its mark. */
  constructor(head: Uint8Array) {
    this.#decoder = new TextDecoder(getBOMEncoding(head) ?? 'utf-8', { fatal: true });
  }

  /** Decodes the next piece, which starts within `line`. */
  decode(bytes: Uint8Array, { line = 1, isLast = true } = {}): string {
    let text: string;
    try {
      text = this.#decoder.decode(bytes, { stream: !isLast });
    } catch {
      const [sound] = /^\uFFFD*[^\uFFFD]*(?=\uFFFD)|/.exec(this.glance(bytes))!;
      throw new InputError(WRONG_ENCODING, { line: line + sound.split('\n').length - 1 });
    }
    if (line === 1 && UNMARKED_UTF16.test(text)) throw new InputError(WRONG_ENCODING, { line });
    return text;
  }

  /** Never fails: what is no text becomes U+FFFD. */
  glance(bytes: Uint8Array): string {
    return new TextDecoder(this.#decoder.encoding).decode(bytes);
  }
}

export const decodeText = (bytes: Uint8Array): string => new UserText(bytes).decode(bytes);
