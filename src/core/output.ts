import { asBuffer } from './bytes.ts';

/** V8 gives a string of over 128 KiB pages of its own, which cost more than decoding it. */
export const TEXT_PIECE_SIZE = 64 * 1024;

/** One line for each record. */
export function toNdjson(records: Iterable<object>): string {
  let text = '';
  for (const record of records) text += `${JSON.stringify(record)}\n`;
  return text;
}

/** Reads back whole lines that we wrote. As one array they parse a fifth faster than singly. */
export function fromNdjson<Record>(lines: Uint8Array): Record[] {
  return JSON.parse(`[${asBuffer(lines).toString().trimEnd().replaceAll('\n', ',')}]`) as Record[];
}

/** Escapes what would move the cursor, reorder the line or start a terminal command. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
