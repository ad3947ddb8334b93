// A Script to bytes, laid out as the games' own tools lay theirs out. The wire format is described
// in assembly/emevd/header.ts and scan.ts, which check whether a file keeps each rule here.
import { checkScriptSize, enclose } from './container/dcx.ts';
import { slotWidth, type Variant } from './games.ts';
import { alignUp } from './layout.ts';
import { layOutStrings } from './links.ts';
import type { Instruction, Script, ScriptEvent, Substitution } from './script.ts';

const MAGIC = 0x00445645;
const LEGACY_PADDING = 4;
const NONE = -1;
/** A 32-bit -1 in a 64-bit slot. */
const SHORT_NONE = 0xffffffff;

const DIALECTS = {
  'dark-souls-1': { format: 0, version: 0xcc, noArguments: NONE, noLayerOrList: NONE },
  bloodborne: { format: 0xff00, version: 0xcc, noArguments: SHORT_NONE, noLayerOrList: SHORT_NONE },
  'dark-souls-3': { format: 0x1ff00, version: 0xcd, noArguments: SHORT_NONE, noLayerOrList: NONE },
  sekiro: { format: 0xff01ff00, version: 0xcd, noArguments: NONE, noLayerOrList: NONE },
} satisfies Record<Variant, object>;

/** The script in its container, with DFLT in place of KRAK. */
export function writeScript(script: Script): Promise<Uint8Array> {
  return enclose(writeBareScript(script), script.container, script.variant);
}

export function writeBareScript(script: Omit<Script, 'games' | 'container'>): Uint8Array {
  return new Writer(script).bytes;
}

/** Writes one table from front to back. */
class Cursor {
  readonly start: number;
  readonly end: number;
  at: number;

  constructor(start: number, size: number) {
    this.start = this.at = start;
    this.end = start + size;
  }

  get offset(): number {
    return this.at - this.start;
  }
}

class Writer {
  readonly bytes: Uint8Array;
  readonly #data: DataView;
  readonly #width: number;
  readonly #dialect: (typeof DIALECTS)[Variant];
  readonly #legacyPadding: boolean;
  readonly #layerOffsets = new Map<number, number>();
  readonly #events: Cursor;
  readonly #instructions: Cursor;
  readonly #layers: Cursor;
  readonly #arguments: Cursor;
  readonly #substitutions: Cursor;

  constructor(script: Omit<Script, 'games' | 'container'>) {
    const width = (this.#width = slotWidth(script.variant));
    this.#dialect = DIALECTS[script.variant];
    this.#legacyPadding = script.legacyPadding === true && script.variant === 'dark-souls-1';
    const counts = count(script.events);
    const strings = layOutStrings(script.links, script.strings);
    const argumentsSize = this.#legacyPadding
      ? counts.argumentBytes + LEGACY_PADDING
      : alignUp(counts.argumentBytes, 16);

    const header = new Cursor(0, width === 8 ? 0x90 : 0x54);
    this.#events = new Cursor(header.end, script.events.length * (5 * width + 8));
    this.#instructions = new Cursor(this.#events.end, counts.instructions * (2 * width + 16));
    this.#layers = new Cursor(this.#instructions.end, counts.layers * (3 * width + 8));
    this.#arguments = new Cursor(this.#layers.end, argumentsSize);
    this.#substitutions = new Cursor(this.#arguments.end, counts.substitutions * (3 * width + 8));
    const links = new Cursor(this.#substitutions.end, script.links.length * width);
    const size = links.end + strings.bytes.length;
    checkScriptSize(Math.max(size, counts.argumentBytes));
    this.bytes = new Uint8Array(size);
    this.#data = new DataView(this.bytes.buffer);

    for (const word of [MAGIC, this.#dialect.format, this.#dialect.version, size]) {
      this.#word(header, word);
    }
    this.#pair(header, script.events.length, this.#events.start);
    this.#pair(header, counts.instructions, this.#instructions.start);
    // A table that no game uses.
    this.#pair(header, 0, this.#layers.start);
    this.#pair(header, counts.layers, this.#layers.start);
    this.#pair(header, counts.substitutions, this.#substitutions.start);
    this.#pair(header, script.links.length, links.start);
    this.#pair(header, argumentsSize, this.#arguments.start);
    this.#pair(header, strings.bytes.length, links.end);
    for (const event of script.events) this.#event(event);
    for (const offset of strings.offsets) this.#slot(links, offset);
    this.bytes.set(strings.bytes, links.end);
  }

  #word(cursor: Cursor, value: number): void {
    this.#data.setInt32(cursor.at, value, true);
    cursor.at += 4;
  }

  #slot(cursor: Cursor, value: number): void {
    this.#word(cursor, value);
    if (this.#width === 8) this.#word(cursor, Math.floor(value / 2 ** 32));
  }

  #pair(cursor: Cursor, count: number, offset: number): void {
    this.#slot(cursor, count);
    this.#slot(cursor, offset);
  }

  #event({ id, rest, runningOffset, instructions }: ScriptEvent): void {
    const list = sortedSubstitutions(instructions);
    const hasList = list.length > 0 || runningOffset;
    const listOffset = hasList ? this.#substitutions.offset : this.#dialect.noLayerOrList;
    const offset = instructions.length > 0 ? this.#instructions.offset : NONE;
    this.#slot(this.#events, id);
    this.#pair(this.#events, instructions.length, offset);
    this.#pair(this.#events, list.length, listOffset);
    this.#word(this.#events, rest);
    this.#word(this.#events, 0);
    for (const instruction of instructions) this.#instruction(instruction);
    for (const { index, substitution } of list) this.#substitution(index, substitution);
  }

  #instruction({ bank, id, data, start, size, layer }: Instruction): void {
    const table = this.#instructions;
    const hasOffset = size > 0 || this.#legacyPadding;
    this.#word(table, bank);
    this.#word(table, id);
    this.#pair(table, size, hasOffset ? this.#arguments.offset : this.#dialect.noArguments);
    this.#slot(table, layer === undefined ? this.#dialect.noLayerOrList : this.#layer(layer));
    if (this.#width === 4) this.#word(table, 0);

    const { at } = this.#arguments;
    for (let byte = 0; byte < size; byte++) this.bytes[at + byte] = data.getUint8(start + byte);
    this.#arguments.at += alignUp(size, 4);
  }

  /** Returns the offset of the mask's record, which is written on first use. */
  #layer(mask: number): number {
    let offset = this.#layerOffsets.get(mask);
    if (offset === undefined) {
      this.#layerOffsets.set(mask, (offset = this.#layers.offset));
      this.#word(this.#layers, 2);
      this.#word(this.#layers, mask);
      for (const constant of [0, -1, 1]) this.#slot(this.#layers, constant);
    }
    return offset;
  }

  #substitution(index: number, { target, source, size, word }: Substitution): void {
    const table = this.#substitutions;
    this.#slot(table, index);
    this.#slot(table, target);
    this.#slot(table, source);
    this.#word(table, size);
    this.#word(table, word);
  }
}

function count(events: readonly ScriptEvent[]) {
  const layers = new Set<number>();
  const counts = { instructions: 0, substitutions: 0, argumentBytes: 0 };
  for (const { instructions } of events) {
    counts.instructions += instructions.length;
    for (const { size, layer, substitutions } of instructions) {
      counts.argumentBytes += alignUp(size, 4);
      counts.substitutions += substitutions.length;
      if (layer !== undefined) layers.add(layer);
    }
  }
  return { ...counts, layers: layers.size };
}

interface Placed {
  readonly index: number;
  readonly substitution: Substitution;
}

function sortedSubstitutions(instructions: readonly Instruction[]): Placed[] {
  const list: Placed[] = [];
  instructions.forEach(({ substitutions }, index) => {
    for (const substitution of substitutions) list.push({ index, substitution });
  });
  return list.sort(
    (a, b) =>
      a.substitution.order - b.substitution.order ||
      a.substitution.source - b.substitution.source ||
      a.index - b.index ||
      a.substitution.target - b.substitution.target,
  );
}
