// An .spc holds its own driver, so its sound is left to the emulator.
import { InputError } from '../../core/errors.ts';
import type { PartsContext, Production, Source } from '../../core/format.ts';
import { renderToWav } from '../../spc/audio/render.ts';
import * as emulator from '../../spc/codec.ts';
import { chosenDriver } from '../drivers.ts';
import { songPiece } from '../export/audio.ts';
import { midiFile } from '../export/midi.ts';
import { songSamples } from '../export/samples.ts';
import { traceSong } from '../export/trace.ts';
import { kindOf, type SequenceSettings } from '../format.ts';
import { about, attempt } from '../song.ts';
import { bankForScore, chooseBank, findSongs, type FoundSong } from '../sources/contents.ts';
import { Rom } from '../sources/rom.ts';
import { type SequenceCodec, warnOfMissingSamples, warnOfTraps } from './context.ts';

type PlayContext = PartsContext<SequenceSettings>;

export const countPieces: SequenceCodec['countPieces'] = (source, { settings }) =>
  kindOf(source) === 'rom' ? new Rom(source.bytes, chosenDriver(settings)).slots.length : undefined;

/** One production for all the sound songs of a file, each under its own name. */
function produceEach(
  source: Source,
  { settings, fail }: PlayContext,
  produce: (found: FoundSong) => Production,
): Production {
  const suffixes: string[] = [];
  const productions = findSongs(source, settings, fail).flatMap((found) => {
    const { name } = found;
    const production = attempt(name, fail, () => produce(found));
    for (const suffix of production?.suffixes ?? []) {
      suffixes.push(name === undefined ? suffix : `/${name}${suffix}`);
    }
    return production ?? [];
  });
  return {
    suffixes,
    *produce() {
      const facts: object[] = [];
      for (const production of productions) {
        const steps = production.produce();
        try {
          let step = steps.next();
          for (; !step.done; step = steps.next()) {
            yield [facts.length + step.value[0], step.value[1]];
          }
          facts.push(...step.value);
        } finally {
          steps.return([]);
        }
      }
      return facts;
    },
  };
}

export const render: SequenceCodec['render'] = (source, context) => {
  const { settings } = context;
  if (kindOf(source) === 'spc' && settings.to !== 'midi') {
    if (settings.instruments) context.notice('an .spc plays with its own instruments');
    return emulator.render(source, context);
  }
  return produceEach(source, context, (found) => {
    // The traps in a game's songs are no news to whoever renders them.
    if (!found.instruments) warnOfTraps(found, context);
    if (settings.to === 'midi') {
      return midiFile(found.song, bankForScore(found, settings), settings);
    }
    const bank = chooseBank(found, settings);
    const piece = songPiece(found.song, bank);
    if (settings.instruments) warnOfMissingSamples(found, bank, context);
    return renderToWav(piece, settings);
  });
};

export const samples: SequenceCodec['samples'] = (source, context) => {
  if (kindOf(source) === 'spc') return emulator.samples(source, context);
  const { settings } = context;
  return produceEach(source, context, (found) =>
    songSamples(found.song, chooseBank(found, settings)),
  );
};

/** The songs of a file follow one another, each named as a member of an archive is. */
function* traceEach(source: Source, { settings, fail }: PlayContext): Iterable<Uint8Array> {
  for (const found of findSongs(source, settings, fail)) {
    const { name, song } = found;
    const file = name === undefined ? source.file : `${source.file}/${name}`;
    try {
      yield* traceSong(song, chooseBank(found, settings), file, settings);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      fail(about(name, error));
    }
  }
}

export const trace: SequenceCodec['trace'] = (source, context) =>
  kindOf(source) === 'spc' ? emulator.trace(source, context) : traceEach(source, context);
