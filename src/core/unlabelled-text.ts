// SPC tags and the names in an old ZIP state no encoding, so the rule is part of the format: UTF-8
// if it is valid, else Shift-JIS if it reads as Japanese, else the Western code page.
import { isUtf8 } from 'node:buffer';
import { asBuffer } from './bytes.ts';

/** Sorts a Shift-JIS character by what else its first byte could be in Windows-1252. */
function classify(character: string): string {
  if (/^[\x81-\x83\x87-\x89\x8b\x8d\x8f\x90]/.test(character)) return 'J'; // nothing in a title
  if (/^[\x8a-\x98]/.test(character)) return 'k'; // a common kanji, or a quote or dash
  if (character.length === 2) return 'r'; // a rare kanji, or a small accented letter
  if (/[\xa6-\xdf]/.test(character)) return 'h'; // half-width kana, or an accented capital
  return /\w/.test(character) ? 'a' : ' ';
}

/** "Pokémon" and "Zelda’s" are valid Shift-JIS too, but have their kanji inside Latin words. */
function readsAsJapanese(bytes: Uint8Array): boolean {
  const classes = asBuffer(bytes)
    .toString('latin1')
    .replace(/[\x81-\x9f\xe0-\xfc]?[^]/g, classify);
  return /J|kk|hhh|(?<!a)(kr|rk)|(kr|rk)(?!a)|(?<!a)k(?!a)/.test(classes);
}

function decode(encoding: string, bytes: Uint8Array, mayBeCut: boolean): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: mayBeCut });
  } catch {
    return undefined;
  }
}

/** With `mayBeCut`, half a character at the end is dropped and does not count against it. */
export function decodeUnlabelled(bytes: Uint8Array, mayBeCut = false): string {
  return (
    decode('utf-8', bytes, mayBeCut) ??
    (readsAsJapanese(bytes) ? decode('shift_jis', bytes, mayBeCut) : undefined) ??
    // Unless it streams, Node 20 decodes this as Latin-1, losing quotes and dashes.
    new TextDecoder('windows-1252').decode(bytes, { stream: true })
  );
}

/** In code page 437, "Génération" is valid Shift-JIS too, with two characters inside a Latin word. */
const STANDS_APART = /\P{ASCII}{3}|(?<![a-z\P{ASCII}])\P{ASCII}+(?![a-z\P{ASCII}])/u;

/** Undefined for a name in the code page 437 of DOS and Western Windows. */
export function decodeZipName(bytes: Uint8Array): string | undefined {
  if (isUtf8(bytes)) return asBuffer(bytes).toString();
  const japanese = decode('shift_jis', bytes, false) ?? '';
  const isJapanese =
    STANDS_APART.test(japanese.toLowerCase()) ||
    (japanese && /[\x80-\xff]{3}/.test(asBuffer(bytes).toString('latin1')));
  return isJapanese ? japanese : undefined;
}
