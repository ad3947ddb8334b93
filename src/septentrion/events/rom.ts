// Where the Japanese release keeps its events: a table of 255 pointers into two banks. An event's
// slot runs to the next pointer, and equal pointers mean no event.
import { ByteReader, MEBIBYTE } from '../../core/bytes.ts';
import { hex, InputError } from '../../core/errors.ts';
import { copierHeaderSize, romImage, romOffset } from '../../core/lorom.ts';
import { readLz } from '../lz/streams.ts';
import type { LzReading } from '../lz/streams.ts';

export const LAST_EVENT_ID = 254;
/** The room at $7F:E800, to which the game decompresses an event. */
export const EVENT_BUFFER_SIZE = 6144;

const ROM_SIZE = MEBIBYTE;
const POINTER_TABLE = 0x9e9c20;
const POINTER_TABLE_END = POINTER_TABLE + 2 * (LAST_EVENT_ID + 1);
/** This ID's pointer only closes the first bank. No pointer closes the second. */
const CLOSING_ID = 90;
const FIRST_BANK_START = 0x9f8000;
const SECOND_BANK_END = 0x9efe48;

export type Storage = 'raw' | 'lz';

export interface Slot {
  readonly id: number;
  readonly address: number;
  /** Empty where the ID has no event. */
  readonly bytes: Uint8Array;
}

/** Slots that lie end to end, in the order of their IDs. */
export interface Bank {
  readonly address: number;
  readonly slots: readonly Slot[];
}

/** A stream's third byte is its first flags, led by a literal's 1; an event's counts up to 4. */
export const storageOf = (bytes: Uint8Array): Storage => ((bytes[2] ?? 0) & 0x80 ? 'lz' : 'raw');

export const pointerOffset = (id: number): number => romOffset(POINTER_TABLE + 2 * id);

export class EventRom {
  readonly file: Uint8Array;
  readonly banks: readonly Bank[];
  /** The slots that hold an event, by ID. */
  readonly events: ReadonlyMap<number, Slot>;
  readonly #image: ByteReader;

  /** Takes the file for the Japanese release; `openEventRom` finds out whether it is. */
  constructor(file: Uint8Array) {
    this.file = file;
    this.#image = new ByteReader(romImage(file), 'the ROM');
    const { length } = this.#image.bytes;
    if (length < ROM_SIZE) {
      throw new InputError(`the ROM is cut off: it has ${length} of its ${ROM_SIZE} bytes`);
    }
    this.banks = [
      this.#bank(0, CLOSING_ID - 1, FIRST_BANK_START, this.#pointer(CLOSING_ID)),
      this.#bank(CLOSING_ID + 1, LAST_EVENT_ID, POINTER_TABLE_END, this.#lastEnd()),
    ];
    const used = this.banks.flatMap(({ slots }) => slots).filter(({ bytes }) => bytes.length > 0);
    this.events = new Map(used.map((slot) => [slot.id, slot]));
  }

  /** An event's plain bytes, and how much of its slot they need. */
  read({ id, address, bytes }: Slot): LzReading {
    if (storageOf(bytes) === 'raw') return { plain: bytes, size: bytes.length };
    try {
      return readLz(bytes, { limit: EVENT_BUFFER_SIZE });
    } catch (error) {
      if (!(error instanceof InputError && error.place && 'offset' in error.place)) throw error;
      const offset = copierHeaderSize(this.file) + romOffset(address) + error.place.offset;
      throw new InputError(`event ${id}: ${error.reason}`, { offset });
    }
  }

  /** Like `read`, but gives nothing for a damaged event. */
  tryRead(slot: Slot): LzReading | undefined {
    try {
      return this.read(slot);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  #pointer(id: number): number {
    return (id <= CLOSING_ID ? 0x9f0000 : 0x9e0000) | this.#image.u16(pointerOffset(id));
  }

  /** Another patch may have let the last event grow, and only its stream says so. */
  #lastEnd(): number {
    const address = this.#pointer(LAST_EVENT_ID);
    const bytes = this.#image.view(romOffset(address), 0x8000 - (address & 0x7fff));
    const last = storageOf(bytes) === 'lz' && this.tryRead({ id: LAST_EVENT_ID, address, bytes });
    return Math.max(SECOND_BANK_END, address + (last ? last.size : 0));
  }

  #bank(firstId: number, lastId: number, lowest: number, end: number): Bank {
    const slots: Slot[] = [];
    for (let id = firstId; id <= lastId; id++) {
      const address = this.#pointer(id);
      const next = id === lastId ? end : this.#pointer(id + 1);
      if (address < lowest || next < address) {
        throw new InputError(
          `the event table is damaged or was rearranged: event ${id} would run from ` +
            `$${hex(address & 0xffff, 4)} to $${hex(next & 0xffff, 4)}`,
          { offset: copierHeaderSize(this.file) + pointerOffset(id) },
        );
      }
      slots.push({ id, address, bytes: this.#image.view(romOffset(address), next - address) });
    }
    return { address: this.#pointer(firstId), slots };
  }
}
