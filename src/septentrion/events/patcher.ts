// Checks edited records against a ROM, and makes the patched copy.
import { asBuffer } from '../../core/bytes.ts';
import { InputError } from '../../core/errors.ts';
import {
  asInteger,
  asString,
  checkVersion,
  isAbsent,
  refuseUnknownKeys,
} from '../../core/fields.ts';
import { romImage } from '../../core/lorom.ts';
import { writeChecksum } from '../cartridge.ts';
import { compressLz } from '../lz/streams.ts';
import { createBps } from '../patch/bps.ts';
import { createIps } from '../patch/ips.ts';
import { checkAgrees, encodeEvent } from './encode.ts';
import type { Fields } from './encode.ts';
import { FORMAT_VERSION, romCrcOf, UNDECODED } from './records.ts';
import { openEventRom } from './release.ts';
import { writeBank } from './repack.ts';
import { EVENT_BUFFER_SIZE, LAST_EVENT_ID, storageOf } from './rom.ts';
import type { EventRom, Slot } from './rom.ts';

export interface SeptentrionPatch {
  /** The patched copy, with a copier header if the original has one. */
  readonly rom: Uint8Array;
  /** Each patch turns the original, exactly as it was given, into `rom`. */
  readonly bps: Uint8Array;
  readonly ips: Uint8Array;
  /** The IDs of the events that differ from the original's. */
  readonly edited: readonly number[];
  /** The IDs of unedited events that were compressed anew to make room. */
  readonly recompressed: readonly number[];
}

const KEYS = new Set([
  ...['type', 'file', 'version', 'romCrc', 'id', 'address', 'storage', 'size', 'plainSize'],
  ...['raw', ...Object.keys(UNDECODED)],
]);

export class EventPatcher {
  /** The IDs of the records so far. */
  readonly given = new Set<number>();
  /** Whether any record was dumped from another ROM, such as the one that this was built from. */
  isFromAnotherRom = false;
  readonly rom: EventRom;
  readonly #crc: string;
  /** The new stored bytes of the edited events. */
  readonly #edits = new Map<number, Uint8Array>();

  constructor(file: Uint8Array) {
    this.rom = openEventRom(file);
    this.#crc = romCrcOf(file);
  }

  add(record: Fields): void {
    checkVersion(record.version, FORMAT_VERSION);
    const id = asInteger(record.id, 'id', 0, LAST_EVENT_ID);
    try {
      this.#addEvent(id, record);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`event ${id}: ${error.reason}`) : error;
    }
  }

  finish(): SeptentrionPatch {
    const { file, banks } = this.rom;
    const rom = new Uint8Array(file);
    const image = romImage(rom);
    const recompressed = banks.flatMap((bank) => writeBank(this.rom, bank, this.#edits, image));
    // With no edit the copy is exact, even of a ROM whose checksum was wrong.
    if (this.#edits.size > 0) writeChecksum(image);
    const edited = [...this.#edits.keys()].sort((a, b) => a - b);
    return { rom, bps: createBps(file, rom), ips: createIps(file, rom), edited, recompressed };
  }

  #addEvent(id: number, record: Fields): void {
    refuseUnknownKeys(record, KEYS);
    const slot = this.rom.events.get(id);
    if (!slot) throw new InputError('the ROM has no such event, and none can be added');
    if (this.given.has(id)) throw new InputError('it is given twice');
    this.given.add(id);

    const storage = storageOf(slot.bytes);
    checkAgrees(record.storage, 'storage', storage, 'that an event keeps its kind of storage');
    const plain = encodeEvent(record);
    const original = this.rom.tryRead(slot)?.plain;
    this.#checkPlacement(record, slot, original?.length, plain.length);
    if (original && asBuffer(plain).equals(original)) return;
    this.#edits.set(id, storage === 'lz' ? packed(plain) : checkedRaw(plain));
  }

  /** These fields describe the ROM that was dumped, so only that one can vouch for them. */
  #checkPlacement(record: Fields, slot: Slot, oldSize: number | undefined, newSize: number): void {
    if (!isAbsent(record.romCrc) && asString(record.romCrc, 'romCrc') !== this.#crc) {
      this.isFromAnotherRom = true;
      return;
    }
    const cause = 'that build places the events itself';
    checkAgrees(record.address, 'address', slot.address, cause);
    checkAgrees(record.size, 'size', slot.bytes.length, cause);
    if (record.plainSize !== oldSize) checkAgrees(record.plainSize, 'plainSize', newSize, 'rows');
  }
}

function packed(plain: Uint8Array): Uint8Array {
  if (plain.length === 0) throw new InputError('an event cannot be empty');
  const excess = plain.length - EVENT_BUFFER_SIZE;
  if (excess <= 0) return compressLz(plain);
  throw new InputError(
    `it is ${excess} bytes larger than the ${EVENT_BUFFER_SIZE} that the game can decompress`,
  );
}

function checkedRaw(plain: Uint8Array): Uint8Array {
  if (plain.length > 2 && storageOf(plain) === 'raw') return plain;
  throw new InputError('an event that is stored raw needs a third byte below 0x80');
}
