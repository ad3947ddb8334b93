// Finds the JSON values in text that is meant to be NDJSON, however it was saved.
import { getManyValues, none } from 'stream-chain/defs.js';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser } from 'stream-json/core/parser.js';
import { MEBIBYTE, tooLarge } from '../../core/bytes.ts';

export interface ValueListener {
  value(value: unknown, line: number): void;
  /** `text` is what could not be read, for clues to whom it belonged. */
  malformed(reason: string, line: number, text: string): void;
}

const LONGEST_RECORD = 64 * MEBIBYTE;

/** What jq without `-c`, and jq with `-s`, put on a value's first line. */
const OPENING_LINE = /^\s*(\{\s*$|\[)/;
const ARRAY_START = /^\s*\[/;

/** A value that spans lines. If it is an array, each of its elements counts as a value. */
class SpreadValue {
  isOpen = true;
  /** The lines of the element in hand, and the number of the first. */
  text = '';
  firstLine = 0;
  #isArray = false;
  readonly #tokenise = jsonParser({ streamValues: false });
  readonly #assembler = new Assembler();

  feed(text: string, line: number, listener: ValueListener): void {
    if (!this.text) this.firstLine = line;
    this.text += text;
    const tokens = this.#tokenise(text);
    if (tokens === none) return;
    for (const token of getManyValues(tokens)) {
      const { depth } = this.#assembler;
      if (depth === 0 && token.name === 'startArray') {
        this.#isArray = true;
        this.text = '';
      } else if (depth === 0 && token.name === 'endArray') {
        this.isOpen = false;
      } else if (this.#assembler.consume(token).done) {
        listener.value(this.#assembler.current, this.firstLine);
        this.isOpen = this.#isArray;
        this.text = '';
      }
    }
  }
}

export class JsonValues {
  readonly #listener: ValueListener;
  #line = 1;
  #unfinishedLine = '';
  #spread: SpreadValue | undefined;
  /** After a fault inside a spread value, its remaining lines would each be another. */
  #skipsToNextValue = false;

  constructor(listener: ValueListener) {
    this.#listener = listener;
  }

  /** The number of the line that the next text goes on. */
  get line(): number {
    return this.#line;
  }

  push(text: string): void {
    // The CR of a CRLF stays, since to JSON it is white space.
    const lines = text.split('\n');
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop()!;
    for (const line of lines) {
      this.#take(line, '\n');
      this.#line++;
    }
    // All that `jq -cs` writes is one line, which cannot be waited for.
    if (this.#spread || ARRAY_START.test(this.#unfinishedLine)) {
      this.#take(this.#unfinishedLine, '');
      this.#unfinishedLine = '';
    }
    if (this.#unfinishedLine.length + (this.#spread?.text.length ?? 0) > LONGEST_RECORD) {
      throw tooLarge(`the record at line ${this.line}`, LONGEST_RECORD);
    }
  }

  end(): void {
    this.#take(this.#unfinishedLine, '\n');
    if (this.#spread) {
      this.#listener.malformed(
        'the JSON is cut off',
        this.#spread.firstLine,
        this.#spread.text.trim(),
      );
    }
  }

  #take(text: string, ending: '\n' | ''): void {
    if (this.#skipsToNextValue && !text.startsWith('{')) return;
    this.#skipsToNextValue = false;
    if (this.#spread) return this.#continueSpread(this.#spread, text + ending);
    if (!text.startsWith('{"')) {
      // Files joined with `cat` or `>>` have byte-order marks between them, which trimming removes.
      text = text.trimStart();
      if (!text) return;
      if (OPENING_LINE.test(text)) return this.#continueSpread(new SpreadValue(), text + ending);
    }
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      return this.#listener.malformed(`not JSON: ${(error as Error).message}`, this.#line, text);
    }
    this.#listener.value(value, this.#line);
  }

  #continueSpread(spread: SpreadValue, text: string): void {
    try {
      spread.feed(text, this.#line, this.#listener);
      this.#spread = spread.isOpen ? spread : undefined;
    } catch (error) {
      if (!(error as Error).message.startsWith('Parser')) throw error;
      this.#spread = undefined;
      this.#skipsToNextValue = true;
      this.#listener.malformed(`not JSON: ${(error as Error).message}`, this.#line, spread.text);
    }
  }
}
