import { InputError } from '../../core/errors.ts';
import type { OutputContext, Source } from '../../core/format.ts';
import { toNdjson } from '../../core/output.ts';
import { spcFileRecord } from '../../spc/file.ts';
import { listTags } from '../../spc/listing.ts';
import { drawRoll, toSvg } from '../export/piano-roll.ts';
import { kindOf, type SequenceSettings } from '../format.ts';
import { printMml } from '../mml/print.ts';
import { faultsOf } from '../player/faults.ts';
import { songRecords } from '../records/dump.ts';
import { about, attempt } from '../song.ts';
import { bankForScore, findSongs, type FoundSong } from '../sources/contents.ts';
import { pathOf, type SequenceCodec } from './context.ts';

type ListContext = OutputContext<SequenceSettings>;

/** A song that cannot be played is still listed, since that is how it gets mended. */
function songsToList(source: Source, { settings, notice, fail }: ListContext): FoundSong[] {
  try {
    const songs = findSongs(source, settings, fail);
    for (const { name, song } of songs) {
      for (const fault of faultsOf(song)) fail(about(name, fault));
    }
    return songs;
  } catch (error) {
    // An .spc is sound whatever its driver, and has its tags to show.
    if (!(error instanceof InputError) || kindOf(source) !== 'spc') throw error;
    notice(error.reason, error.place);
    return [];
  }
}

export const dump: SequenceCodec['dump'] = (source, context) => {
  const { file, bytes } = source;
  if (kindOf(source) === 'spc') context.write(toNdjson([spcFileRecord(file, bytes)]));
  for (const { name, song } of songsToList(source, context)) {
    context.write(toNdjson(songRecords(song, file, name)));
  }
};

function draw(source: Source, { settings, write, fail }: ListContext): void {
  const rolls = findSongs(source, settings, fail).flatMap((found) => {
    const { name, song } = found;
    const bank = bankForScore(found, settings);
    return attempt(name, fail, () => drawRoll(song, bank, pathOf(source.file, name))) ?? [];
  });
  if (rolls.length > 0) write(toSvg(rolls));
}

export const show: SequenceCodec['show'] = (source, context) => {
  const { file, bytes } = source;
  if (context.settings.to === 'svg') return draw(source, context);
  if (kindOf(source) === 'spc') {
    context.write(listTags(spcFileRecord(file, bytes)).replace(/^(?=.)/gm, '; '));
  }
  for (const { name, song } of songsToList(source, context)) {
    context.write(printMml(song, pathOf(file, name)));
  }
};
