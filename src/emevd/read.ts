// Bytes to a Script. Instructions are made only for the events whose instructions are asked for.
import { describeContainer, unwrap } from './container/dcx.ts';
import type { Game } from './games.ts';
import { EVENT, INSTRUCTION, SUBSTITUTION, scanScript, scannedTable } from './scan.ts';
import {
  NO_SUBSTITUTIONS,
  type Instruction,
  type Script,
  type ScriptEvent,
  type Substitution,
} from './script.ts';

export interface StoredScript extends Script {
  readonly events: readonly StoredEvent[];
  readonly tables: Tables;
  /** The script without its container. Two scripts with equal bytes need no closer look. */
  readonly plain: Uint8Array;
  /** The file that it was read from. */
  readonly stored: Uint8Array;
}

/** Reads a script, bare or in DCX. `game` overrides the inference. */
export async function readScript(stored: Uint8Array, game?: Game): Promise<StoredScript> {
  const unwrapped = await unwrap(stored);
  const { plain } = unwrapped;
  const { kernel, header } = scanScript(unwrapped, game);
  const tables = {
    data: new DataView(plain.buffer, plain.byteOffset, plain.length),
    instructions: scannedTable(kernel, 'instructions').slice(),
    substitutions: scannedTable(kernel, 'substitutions').slice(),
  };
  const events = readEvents(scannedTable(kernel, 'events'), tables);
  const { variant, games, links, strings, legacyPadding } = header;
  const container = describeContainer(unwrapped, variant);
  return {
    variant,
    games,
    links,
    strings,
    legacyPadding,
    container,
    events,
    stored,
    plain,
    tables,
  };
}

function readEvents(table: Int32Array, tables: Tables): StoredEvent[] {
  const ids = new Float64Array(table.buffer, table.byteOffset);
  const events: StoredEvent[] = [];
  for (let at = 0, first = 0; at < table.length; at += EVENT.words) {
    const id = ids[(at + EVENT.id) / 2]!;
    const rest = table[at + EVENT.rest]! >>> 0;
    const runningOffset = table[at + EVENT.runningOffset] !== 0;
    const end = first + table[at + EVENT.instructionCount]!;
    events.push(new StoredEvent(id, rest, runningOffset, tables, first, end));
    first = end;
  }
  return events;
}

/** The plain bytes, and copies of the kernel's tables. */
interface Tables {
  readonly data: DataView;
  readonly instructions: Int32Array;
  readonly substitutions: Int32Array;
}

export class StoredEvent implements ScriptEvent {
  readonly id: number;
  readonly rest: number;
  readonly runningOffset: boolean;
  /** The range of its instructions in the table. */
  readonly first: number;
  readonly end: number;
  readonly #tables: Tables;
  #instructions: Instruction[] | undefined;

  constructor(
    id: number,
    rest: number,
    runningOffset: boolean,
    tables: Tables,
    first: number,
    end: number,
  ) {
    this.id = id;
    this.rest = rest;
    this.runningOffset = runningOffset;
    this.#tables = tables;
    this.first = first;
    this.end = end;
  }

  get instructions(): readonly Instruction[] {
    return (this.#instructions ??= readInstructions(this.#tables, this.first, this.end));
  }

  /** Whether their instructions are stored alike, which is told without making them. */
  isStoredAs(other: StoredEvent): boolean {
    const count = this.end - this.first;
    if (other.end - other.first !== count) return false;
    for (let index = 0; index < count; index++) {
      const here = (this.first + index) * INSTRUCTION.words;
      const there = (other.first + index) * INSTRUCTION.words;
      if (!areStoredAlike(this.#tables, here, other.#tables, there)) return false;
    }
    return true;
  }
}

function areStoredAlike(a: Tables, here: number, b: Tables, there: number): boolean {
  const { bank, id, at, size, layerAt, substitution } = INSTRUCTION;
  const left = a.instructions;
  const right = b.instructions;
  return (
    left[here + bank] === right[there + bank] &&
    left[here + id] === right[there + id] &&
    left[here + size] === right[there + size] &&
    readLayer(a, left[here + layerAt]!) === readLayer(b, right[there + layerAt]!) &&
    haveSameBytes(a.data, left[here + at]!, b.data, right[there + at]!, left[here + size]!) &&
    areSameChains(
      a.substitutions,
      left[here + substitution]!,
      b.substitutions,
      right[there + substitution]!,
    )
  );
}

export function haveSameBytes(a: DataView, here: number, b: DataView, there: number, size: number) {
  let at = 0;
  while (at + 4 <= size && a.getInt32(here + at, true) === b.getInt32(there + at, true)) at += 4;
  while (at < size && a.getUint8(here + at) === b.getUint8(there + at)) at++;
  return at === size;
}

function areSameChains(a: Int32Array, left: number, b: Int32Array, right: number): boolean {
  const { target, source, size, next, words } = SUBSTITUTION;
  while (left >= 0 && right >= 0) {
    const here = left * words;
    const there = right * words;
    const isSame =
      a[here + target] === b[there + target] &&
      a[here + source] === b[there + source] &&
      a[here + size] === b[there + size];
    if (!isSame) return false;
    left = a[here + next]!;
    right = b[there + next]!;
  }
  return left === right;
}

const readLayer = ({ data }: Tables, at: number) =>
  at === 0 ? undefined : data.getUint32(at, true);

function readInstructions(tables: Tables, first: number, end: number): Instruction[] {
  const { data, instructions: table } = tables;
  const instructions: Instruction[] = [];
  for (let at = first * INSTRUCTION.words; at < end * INSTRUCTION.words; at += INSTRUCTION.words) {
    const chain = table[at + INSTRUCTION.substitution]!;
    instructions.push({
      bank: table[at + INSTRUCTION.bank]!,
      id: table[at + INSTRUCTION.id]!,
      data,
      start: table[at + INSTRUCTION.at]!,
      size: table[at + INSTRUCTION.size]!,
      layer: readLayer(tables, table[at + INSTRUCTION.layerAt]!),
      substitutions: chain < 0 ? NO_SUBSTITUTIONS : readChain(tables.substitutions, chain),
    });
  }
  return instructions;
}

function readChain(table: Int32Array, first: number): Substitution[] {
  const substitutions: Substitution[] = [];
  for (let index = first; index >= 0;) {
    const at = index * SUBSTITUTION.words;
    substitutions.push({
      target: table[at + SUBSTITUTION.target]!,
      source: table[at + SUBSTITUTION.source]!,
      size: table[at + SUBSTITUTION.size]!,
      word: table[at + SUBSTITUTION.word]!,
      order: table[at + SUBSTITUTION.order]!,
    });
    index = table[at + SUBSTITUTION.next]!;
  }
  return substitutions;
}
