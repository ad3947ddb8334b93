// Records to a script. Their order decides every position, so there is no count to keep right.
import { InputError } from '../../core/errors.ts';
import {
  asBoolean,
  asInteger,
  isAbsent,
  refuseUnknownKeys,
  type InputRecord,
} from '../../core/fields.ts';
import type { Builder, BuiltFile } from '../../core/format.ts';
import { checkScriptSize } from '../container/dcx.ts';
import type { EmevdSettings } from '../format.ts';
import { slotWidth } from '../games.ts';
import type { Instruction, ScriptEvent } from '../script.ts';
import { writeBareScript, writeScript } from '../write.ts';
import { readHeader, type Header } from './header.ts';
import { U32_MAX, readInstruction } from './instruction.ts';

const EVENT_KEYS = new Set(['type', 'file', 'event', 'rest', 'runningOffset']);
const END_KEYS = new Set(['type', 'file']);

/** No record of any table is smaller, so the limit on size can be kept as records arrive. */
const SMALLEST_RECORD = 20;

interface OpenEvent extends ScriptEvent {
  readonly instructions: Instruction[];
}

export class ScriptBuilder implements Builder {
  readonly #file: string;
  readonly #isBare: boolean;
  readonly #events: OpenEvent[] = [];
  /** Null marks an ID that two events have. */
  readonly #eventsById = new Map<number, OpenEvent | null>();
  #header: Header | undefined;
  #current: OpenEvent | undefined;
  #hasEnded = false;
  #leastSize = 0;

  constructor(file: string, settings: EmevdSettings) {
    this.#file = file;
    this.#isBare = settings.container === 'none';
  }

  add(record: InputRecord): void {
    const header = this.#header;
    if (record.type === 'emevd.script') {
      if (header) throw new InputError('the file has a second emevd.script record');
      this.#header = readHeader(record);
    } else if (!header) {
      throw new InputError("a script's records must start with its emevd.script record");
    } else if (record.type === 'emevd.instruction') {
      const instruction = readInstruction(record, header);
      this.#ownerOf(record).instructions.push(instruction);
      this.#grow(instruction.size + SMALLEST_RECORD * (1 + instruction.substitutions.length));
    } else if (record.type === 'emevd.event') {
      this.#addEvent(record, header);
    } else {
      refuseUnknownKeys(record, END_KEYS);
      this.#current = undefined;
      this.#hasEnded = true;
    }
  }

  async finish(): Promise<[BuiltFile]> {
    if (!this.#header || !this.#hasEnded) {
      throw new InputError(
        'there is no emevd.end record: the dump was cut off, or a filter dropped it',
      );
    }
    const script = { ...this.#header, events: this.#events };
    return this.#isBare
      ? [{ path: this.#file.replace(/(?<=[^/])\.dcx$/i, ''), bytes: writeBareScript(script) }]
      : [{ path: this.#file, bytes: await writeScript(script) }];
  }

  #addEvent(record: InputRecord, { variant }: Header): void {
    refuseUnknownKeys(record, EVENT_KEYS);
    const isNarrow = slotWidth(variant) === 4;
    const [min, max] = isNarrow ? [0, U32_MAX] : [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];
    const id = asInteger(record.event, 'event', min, max);
    this.#current = {
      id,
      rest: asInteger(record.rest ?? 0, 'rest', 0, U32_MAX),
      runningOffset: asBoolean(record.runningOffset ?? false, 'runningOffset'),
      instructions: [],
    };
    this.#events.push(this.#current);
    this.#eventsById.set(id, this.#eventsById.has(id) ? null : this.#current);
    this.#grow(SMALLEST_RECORD);
  }

  /** An instruction belongs to the event above it or, after the closing record, the one it names. */
  #ownerOf({ event }: InputRecord): OpenEvent {
    const current = this.#current;
    if (current && (event === current.id || isAbsent(event))) return current;
    if (!current && (!this.#hasEnded || isAbsent(event))) {
      const otherwise = this.#hasEnded ? ', or name its event' : '';
      throw new InputError(`an instruction must follow an emevd.event record${otherwise}`);
    }
    const id = asInteger(event, 'event', Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
    const named = this.#hasEnded ? this.#eventsById.get(id) : undefined;
    if (named) return named;
    if (named === null) throw new InputError(`two events have the ID ${id}; put it inside one`);
    throw new InputError(
      current
        ? `the instruction names event ${id}, but stands in event ${current.id}`
        : `the script has no event ${id}`,
    );
  }

  #grow(size: number): void {
    this.#leastSize += size;
    checkScriptSize(this.#leastSize);
  }
}
