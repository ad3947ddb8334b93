// Where each driver keeps things in audio RAM, and how the drivers differ.
import { InputError, UsageError } from '../core/errors.ts';
import { type Command, type CommandSet, F4G_COMMANDS, FF4_COMMANDS } from './commands.ts';
import { DRIVER_NAMES, type DriverName, FF4_ENTRY, SONG_ADDRESSES } from './recognise.ts';

export interface Driver {
  readonly name: DriverName;
  readonly isF4g: boolean;
  /** F4G-0 as documented for 20211224-0, which differs a little from the traced build. */
  readonly isRevised: boolean;
  readonly commands: CommandSet;
  readonly songAddress: number;
  /** The largest song that it has room for. */
  readonly songLimit: number;
  /** The number of the first sample that stays loaded, and of the first that a song brings. */
  readonly firstResidentSample: number;
  readonly firstSongSample: number;
  readonly songSampleCount: number;
  readonly songSampleAddress: number;
  readonly directory: number;
  readonly tunings: number;
  readonly envelopePointers: number;
  readonly echoBuffer: number;
  /** Where it boots. */
  readonly entry: number;
}

const FF4: Driver = {
  name: 'ff4',
  isF4g: false,
  isRevised: false,
  commands: FF4_COMMANDS,
  songAddress: SONG_ADDRESSES.ff4,
  songLimit: 0x1000,
  firstResidentSample: 0x00,
  firstSongSample: 0x40,
  songSampleCount: 16,
  songSampleAddress: 0x3000,
  directory: 0x1e00,
  tunings: 0xff00,
  envelopePointers: 0x1d00,
  echoBuffer: 0xd000,
  entry: FF4_ENTRY,
};

const F4G: Driver = {
  name: 'f4g-0',
  isF4g: true,
  isRevised: true,
  commands: F4G_COMMANDS,
  songAddress: SONG_ADDRESSES.f4g,
  songLimit: 0x1250,
  firstResidentSample: 0x02,
  firstSongSample: 0x09,
  songSampleCount: 25,
  songSampleAddress: 0x2a00,
  directory: 0x0200,
  tunings: 0x165e,
  envelopePointers: 0x175a,
  echoBuffer: 0xd300,
  entry: 0x0491,
};

/** The only build of F4G-0 that was run, and so the only one whose tables are known. */
export const TRACED_F4G: Driver = { ...F4G, name: 'f4g-0-20211122', isRevised: false };

export const DRIVERS: Readonly<Record<DriverName, Driver>> = {
  'f4g-0': F4G,
  'f4g-0-20211122': TRACED_F4G,
  ff4: FF4,
};

const RESIDENT_SAMPLE_COUNT = 7;
const PRESET_SAMPLE_COUNT = 16;
export const ENVELOPE_COUNT = 32;
export const ECHO_SIZE = 0x2800;

/** Whether a number is that of a resident sample, or of one that a song can bring. */
export function hasSample(driver: Driver, sample: number): boolean {
  const isAmong = (first: number, count: number) => sample >= first && sample < first + count;
  return (
    isAmong(driver.firstResidentSample, RESIDENT_SAMPLE_COUNT) ||
    isAmong(driver.firstSongSample, driver.songSampleCount)
  );
}

/** Whether F4G-0 gives the song's sample in `slot` a flat ADSR when it loads the song. */
export function presetsSlot(
  driver: Driver,
  slot: number,
  isLive: (track: number) => boolean,
): boolean {
  if (slot < 0 || slot >= PRESET_SAMPLE_COUNT) return false;
  // In the traced build each track that is in use sees to two samples.
  return driver.isRevised || isLive(slot >> 1);
}

/** The driver that the caller insists on, if any. */
export function chosenDriver({ driver }: { readonly driver?: DriverName }): Driver | undefined {
  if (driver === undefined || DRIVER_NAMES.includes(driver)) return driver && DRIVERS[driver];
  throw new UsageError(`driver must be one of ${DRIVER_NAMES.join(', ')}, not ${driver}`);
}

export function commandNamed(driver: Driver, name: string): Command {
  const command = driver.commands.byName.get(name);
  if (command) return command;
  const other = driver.isF4g ? FF4 : F4G;
  throw new InputError(
    other.commands.byName.has(name)
      ? `"${name}" is a command of ${other.name}, and this song is for ${driver.name}`
      : `there is no command "${name}"`,
  );
}

/** The number that `to` has for a sample of `from`. */
export function translateSample(sample: number, from: Driver, to: Driver): number {
  return sample < from.firstSongSample
    ? (sample - from.firstResidentSample + to.firstResidentSample) & 0xff
    : (sample - from.firstSongSample + to.firstSongSample) & 0xff;
}
