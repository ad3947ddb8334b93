// Reads the tokens of MML that stand for commands. docs/mml.md is the reference.
import { InputError, type Place } from '../../core/errors.ts';
import { NOTE_NAMES, type Operand, REST, TARGET, TIE } from '../commands.ts';
import { commandNamed } from '../drivers.ts';
import type { Target } from '../listing.ts';
import { BPM_PER_TEMPO } from '../player/sequencer.ts';
import type { Song } from '../song.ts';
import { tablesEnd } from '../tables.ts';
import type { Draft } from './draft.ts';
import { checkLength, readLength } from './lengths.ts';
import { type Scanner, SPACES } from './scanner.ts';

export const NAME = /[\p{L}_][\p{L}\p{N}_]*/uy;
/** Not tried inside a run of notes, which would take time by the square of its length. */
export const LABEL = /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*:/uy;
const COMMA = /[^\S\r\n]*,/y;
const FASTEST_BPM = Math.round(0xff * BPM_PER_TEMPO);
const STRAY_TIE = '& only lengthens the note or rest before it, so the note after it is not played';

export function readTarget(scanner: Scanner): Target {
  scanner.take(SPACES);
  return scanner.take(NAME) || scanner.number('an address, or a label', 0, TARGET.max);
}

export class MusicReader {
  readonly draft: Draft;
  /** Where the open triplet starts. */
  #triplet: Place | undefined;
  #lastSemitone = NaN;
  /** Whether a rest, an octave or another track has come since the last note. */
  #hasLeftNote = false;
  #strayTie: InputError | undefined;

  constructor(draft: Draft) {
    this.draft = draft;
  }

  /** Reads one token. */
  read(scanner: Scanner): void {
    const { draft } = this;
    const { place } = draft;
    const label = scanner.take(LABEL);
    if (label) return draft.add({ kind: 'label', label: label.slice(0, -1), place });

    const symbol = scanner.take(/[a-gjloprtv^&<>@%$/[\]{}]/iy).toLowerCase();
    this.#hasLeftNote ||= 'ro<>'.includes(symbol);
    // prettier-ignore
    switch (symbol) {
      case '': return scanner.unexpected('a note or a command');
      case 'r': return draft.addTimed(REST, this.#length(scanner));
      case '^': return draft.addTimed(TIE, this.#length(scanner));
      case '&': return this.#tiedNote(scanner);
      case 'l': return this.#usualLength(scanner);
      case '{': return this.#openTriplet();
      case '}': return this.#closeTriplet();

      case 'o': return draft.addCommand('octave', [scanner.number('the octave', 0, 0xff)]);
      case '>': return draft.addCommand('octave-up');
      case '<': return draft.addCommand('octave-down');
      case '@': return this.#instrument(scanner);
      case 't': return this.#fade(scanner, 'tempo', FASTEST_BPM, BPM_PER_TEMPO);
      case 'v': return this.#fade(scanner, 'volume');
      case 'p': return this.#fade(scanner, 'pan');

      case '[': return draft.openLoop(this.#count(scanner));
      case 'j': return draft.addLoopExit(this.#count(scanner));
      case ']': return draft.closeLoop(this.#count(scanner));
      case '/': return draft.markLoopPoint();

      case '%': return this.#namedCommand(scanner);
      case '$': return this.#byte(scanner);
      default: return this.#note(scanner, symbol);
    }
  }

  /** Starts a track, or goes on with it. */
  turnTo(track: number): void {
    this.#checkTripletClosed();
    this.draft.turnTo(track);
    this.#hasLeftNote = true;
  }

  finish(): Song {
    this.#checkTripletClosed();
    return { ...this.draft.finish(), textWarning: this.#strayTie };
  }

  #checkTripletClosed(): void {
    if (this.#triplet) throw new InputError('this { has no }', this.#triplet);
  }

  #length(scanner: Scanner): number {
    const ticks = readLength(scanner, this.draft.part.usualLength);
    return checkLength(this.#triplet ? (2 * ticks) / 3 : ticks);
  }

  #usualLength(scanner: Scanner): void {
    if (!scanner.sees(/[\d=]/y)) scanner.unexpected('a length after l');
    this.draft.part.usualLength = checkLength(readLength(scanner, 0));
  }

  #semitone(scanner: Scanner, letter: string): number {
    let semitone = NOTE_NAMES.indexOf(letter.toLowerCase());
    for (const accidental of scanner.take(/[-+#]{0,2}/y)) semitone += accidental === '-' ? -1 : 1;
    return semitone;
  }

  /** C flat and B sharp lie in the octaves next door. */
  #note(scanner: Scanner, letter: string): void {
    const semitone = (this.#lastSemitone = this.#semitone(scanner, letter));
    this.#hasLeftNote = false;
    const step = Math.floor(semitone / 12);
    if (step) this.draft.addCommand(step > 0 ? 'octave-up' : 'octave-down');
    this.draft.addTimed(semitone - 12 * step, this.#length(scanner));
    if (step) this.draft.addCommand(step > 0 ? 'octave-down' : 'octave-up');
  }

  #tiedNote(scanner: Scanner): void {
    scanner.advance();
    const letter = scanner.expect(/[a-g]/iy, 'a note after &');
    if (this.#semitone(scanner, letter) !== this.#lastSemitone) {
      throw new InputError('& ties a note to the same note; to glide to another, use %slur');
    }
    if (this.#hasLeftNote) this.#strayTie ??= new InputError(STRAY_TIE, this.draft.place);
    this.draft.addTimed(TIE, this.#length(scanner));
  }

  #openTriplet(): void {
    if (this.#triplet) throw new InputError('this { is inside another, and triplets do not nest');
    this.#triplet = this.draft.place;
  }

  #closeTriplet(): void {
    if (!this.#triplet) throw new InputError('this } has no {');
    this.#triplet = undefined;
  }

  #instrument(scanner: Scanner): void {
    const first = this.draft.driver.firstSongSample;
    this.draft.addCommand('sample', [first + scanner.number('the instrument', 0, 0xff - first)]);
  }

  /** `value`, or `ticks,value`. */
  #fade(scanner: Scanner, name: string, max = 0xff, unit = 1): void {
    const hasTicks = scanner.sees(/[^\S\r\n]*(?:\$[\da-f]+|\d+)[^\S\r\n]*,/iy);
    const ticks = hasTicks ? scanner.number('the length of a fade', 0, 0xffff) : 0;
    scanner.take(COMMA);
    this.draft.addCommand(name, [ticks, Math.round(scanner.number(`the ${name}`, 0, max) / unit)]);
  }

  #count(scanner: Scanner): number | undefined {
    return scanner.sees(/\d/y) ? scanner.number('a count of passes', 0, 0xff) : undefined;
  }

  #byte(scanner: Scanner): void {
    const digits = scanner.expect(
      /(?:[\da-f]{2})+\b|[\da-f]{2}/iy,
      'two hexadecimal digits after $',
    );
    this.draft.add({ kind: 'bytes', bytes: Buffer.from(digits, 'hex'), place: this.draft.place });
  }

  #namedCommand(scanner: Scanner): void {
    const name = scanner.expect(/[a-z][a-z\d-]{0,30}/iy, 'the name of a command after %');
    const command = commandNamed(this.draft.driver, name.toLowerCase());
    const read = (operand: Operand, index: number): Target => {
      const what = `the ${operand.name} of ${command.name}`;
      if (index > 0) scanner.expect(COMMA, `a comma and ${what}`);
      return operand === TARGET
        ? readTarget(scanner)
        : scanner.number(what, operand.min, operand.max);
    };
    const args = command.action === 'tables' ? readTables(scanner) : command.operands.map(read);
    this.draft.addCommand(command, args);
  }
}

/** Its bytes may go on in the next line, after a comma. */
function readTables(scanner: Scanner): number[] {
  const bytes: number[] = [];
  do bytes.push(scanner.number('a byte of tables', 0, 0xff));
  while (scanner.take(COMMA) && scanner.advance());
  if (tablesEnd(bytes, 0) === bytes.length) return bytes;
  throw new InputError(
    'tables takes a count, three bytes for each instrument, a length and levels for each envelope, and a closing 0',
  );
}
