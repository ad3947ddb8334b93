// Septentrion on bytes: its LZ, the events in its ROM, and the characters in its memory.
import { checkBytes } from '../core/bytes.ts';
import { readCharacters } from './characters/records.ts';
import type { SeptentrionCharacter } from './characters/records.ts';
import { readWram } from './characters/save-state.ts';
import { EventPatcher } from './events/patcher.ts';
import type { SeptentrionPatch } from './events/patcher.ts';
import { readEvents } from './events/records.ts';
import type { SeptentrionEvent } from './events/records.ts';
import { WRAM_SIZE } from './format.ts';

export { findLzStreams } from './lz/scan.ts';
export type { FoundLzStream } from './lz/scan.ts';
export { compressLz, decompressLz, decompressLzBatch, readLz } from './lz/streams.ts';
export type { DecompressLzOptions, LzReading } from './lz/streams.ts';
export type {
  SeptentrionCommand,
  SeptentrionEventCharacter,
  SeptentrionRow,
} from './events/records.ts';
export type { SeptentrionCharacter, SeptentrionEvent, SeptentrionPatch };

export type SeptentrionRecord = SeptentrionEvent | SeptentrionCharacter;

/** The events of the Japanese ROM, with or without a copier header. The records carry `file`. */
export function readSeptentrionEvents(
  rom: Uint8Array,
  file = 'septentrion.sfc',
): SeptentrionEvent[] {
  const events = readEvents({ file, bytes: checkBytes(rom) }, (error) => {
    throw error;
  });
  return [...events];
}

/** A copy of `rom` with these events in it, and patches that make it. Other events are kept. */
export function patchSeptentrionRom(
  rom: Uint8Array,
  events: Iterable<SeptentrionEvent>,
): SeptentrionPatch {
  const patcher = new EventPatcher(checkBytes(rom));
  for (const event of events) patcher.add({ ...event });
  return patcher.finish();
}

/** The 128 KiB of WRAM in a state of Snes9x, or of RetroArch with that core. */
export function readSnes9xWram(state: Uint8Array): Uint8Array {
  return new Uint8Array(readWram(checkBytes(state), false));
}

/** The marker and the 16 slots, from such a state or the WRAM itself. The records carry `file`. */
export function readSeptentrionCharacters(
  stateOrWram: Uint8Array,
  file = 'septentrion.wram',
): SeptentrionCharacter[] {
  return readCharacters(readWram(checkBytes(stateOrWram), stateOrWram.length === WRAM_SIZE), file);
}
