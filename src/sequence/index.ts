import type { Place } from '../core/errors.ts';
import { chosenDriver } from './drivers.ts';
import { warningsFor } from './lint.ts';
import { parseMml } from './mml/parse.ts';
import { printMml } from './mml/print.ts';
import type { DriverName } from './recognise.ts';
import { songRecords } from './records/dump.ts';
import type { SequenceRecord } from './records/types.ts';
import { readSeq } from './sources/seq.ts';

export type { DriverName } from './recognise.ts';
export type {
  SequenceCommandRecord,
  SequenceDataRecord,
  SequenceEndRecord,
  SequenceLabelRecord,
  SequenceRecord,
  SequenceSongRecord,
} from './records/types.ts';

export interface SongOptions {
  /** Overrides the driver that the MML names, or that the track pointers imply. */
  readonly driver?: DriverName;
}

export interface AssembledSong {
  /** The contents of a .seq file. */
  readonly bytes: Uint8Array;
  readonly driver: DriverName;
  /** What may sound other than meant in the real driver. */
  readonly warnings: readonly { readonly message: string; readonly place?: Place }[];
}

/** Assembles the MML of one song. Throws an InputError with the line and column of a mistake. */
export function assembleMml(text: string, options: SongOptions = {}): AssembledSong {
  const song = parseMml(text, chosenDriver(options));
  const warnings = warningsFor(song).map(({ reason, place }) => ({ message: reason, place }));
  return { bytes: song.bytes, driver: song.driver.name, warnings };
}

/** The MML of a .seq file, which assembles to the same bytes. */
export function sequenceToMml(bytes: Uint8Array, options: SongOptions = {}): string {
  return printMml(readSeq(bytes, chosenDriver(options)));
}

/** The records that `dump` gives for a .seq file named `file`. */
export function sequenceToRecords(
  bytes: Uint8Array,
  file: string,
  options: SongOptions = {},
): SequenceRecord[] {
  return songRecords(readSeq(bytes, chosenDriver(options)), file);
}
