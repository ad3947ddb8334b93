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

class StoredEvent implements ScriptEvent {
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
}

function readInstructions(tables: Tables, first: number, end: number): Instruction[] {
  const { data, instructions: table } = tables;
  const instructions: Instruction[] = [];
  for (let at = first * INSTRUCTION.words; at < end * INSTRUCTION.words; at += INSTRUCTION.words) {
    const layerAt = table[at + INSTRUCTION.layerAt]!;
    const chain = table[at + INSTRUCTION.substitution]!;
    instructions.push({
      bank: table[at + INSTRUCTION.bank]!,
      id: table[at + INSTRUCTION.id]!,
      data,
      start: table[at + INSTRUCTION.at]!,
      size: table[at + INSTRUCTION.size]!,
      layer: layerAt === 0 ? undefined : data.getUint32(layerAt, true),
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
