import { checkBytes } from '../core/bytes.ts';
import type { Place } from '../core/errors.ts';
import { decodeText } from '../core/text.ts';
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

/** Assembles one song's MML, as text or a file's bytes. An InputError has the line and column. */
export function assembleMml(mml: string | Uint8Array, options: SongOptions = {}): AssembledSong {
  const text = typeof mml === 'string' ? mml : decodeText(checkBytes(mml));
  const song = parseMml(text, chosenDriver(options));
  const warnings = warningsFor(song).map(({ reason, place }) => ({ message: reason, place }));
  return { bytes: song.bytes, driver: song.driver.name, warnings };
}

/** The MML of a .seq file, which assembles to the same bytes. */
export function sequenceToMml(bytes: Uint8Array, options: SongOptions = {}): string {
  return printMml(readSeq(checkBytes(bytes), chosenDriver(options)));
}

/** The records that `dump` gives for a .seq file named `file`. */
export function sequenceToRecords(
  bytes: Uint8Array,
  file = 'song.seq',
  options: SongOptions = {},
): SequenceRecord[] {
  return songRecords(readSeq(checkBytes(bytes), chosenDriver(options)), file);
}
