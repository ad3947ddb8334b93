import { InputError, UnrecognisedError, UsageError } from '../../core/errors.ts';
import type { BuiltFile } from '../../core/format.ts';
import { bankOf } from '../bank/bank.ts';
import { chosenDriver } from '../drivers.ts';
import { toSpc } from '../export/spc.ts';
import { kindOf } from '../format.ts';
import { faultsOf } from '../player/faults.ts';
import { SongGatherer } from '../records/build.ts';
import { attempt, type NamedSong } from '../song.ts';
import { songsInMml } from '../sources/contents.ts';
import { readSeq } from '../sources/seq.ts';
import { readInstruments } from '../sources/snapshot.ts';
import {
  pathOf,
  type SequenceCodec,
  type SequenceContext,
  warn,
  warnOfMissingSamples,
  warnOfTraps,
} from './context.ts';

const STDIN = 'stdin.mml';

function refuse(error: InputError): never {
  throw error;
}

function buildSpc(found: NamedSong, context: SequenceContext): Uint8Array {
  const { instruments } = context.settings;
  if (!instruments) {
    throw new UsageError(
      '--to spc needs --instruments FILE.spc: a snapshot that holds the driver and its samples',
    );
  }
  const loaded = readInstruments(instruments, chosenDriver(context.settings));
  const spc = toSpc(found.song, loaded, instruments);
  warnOfMissingSamples(found, bankOf(loaded, loaded.driver), context);
  return spc;
}

/** A .seq is written even if it will not play, so that any bytes survive `show | build`. */
function build(found: NamedSong, path: string, context: SequenceContext): BuiltFile {
  warnOfTraps(found, context);
  if (context.settings.to === 'spc') {
    return { path: `${path}.spc`, bytes: buildSpc(found, context) };
  }
  for (const { reason, place } of faultsOf(found.song)) {
    warn(found, new InputError(`${reason}; the song will not play`, place), context);
  }
  return { path: `${path}.seq`, bytes: found.song.bytes };
}

export const buildRecords: SequenceCodec['buildRecords'] = (file, context) => {
  const gatherer = new SongGatherer(chosenDriver(context.settings));
  return {
    add: (record, line) => gatherer.add(record, line),
    // As for any bad record, nothing is then built from the file.
    finish: () =>
      gatherer.finish().flatMap((found) => {
        const path = pathOf(file, found.name);
        return attempt(found.name, refuse, () => build(found, path, context)) ?? [];
      }),
  };
};

/** A text of one song is named after its file, if it has one. Otherwise `#song` names each. */
export const buildSource: SequenceCodec['buildSource'] = (source, context) => {
  const { file, bytes } = source;
  const driver = chosenDriver(context.settings);
  if (kindOf(source) === 'seq') {
    if (context.settings.to !== 'spc') {
      throw new UnrecognisedError('a .seq is built already; --to spc makes it playable');
    }
    return [build({ name: undefined, song: readSeq(bytes, driver) }, pathOf(file), context)];
  }
  const folder = file.slice(0, file.lastIndexOf('/') + 1);
  return songsInMml(bytes, driver, context.fail, file === STDIN).flatMap((found) => {
    const path = found.name === undefined ? pathOf(file) : folder + found.name;
    return attempt(found.name, context.fail, () => build(found, path, context)) ?? [];
  });
};
