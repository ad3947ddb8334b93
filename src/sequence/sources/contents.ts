// Finds the songs in any of the four kinds of input, and the instruments that go with each.
import { hex, InputError } from '../../core/errors.ts';
import type { Source } from '../../core/format.ts';
import { decodeText } from '../../core/text.ts';
import { readSnapshot } from '../../spc/engine/index.ts';
import { readSpcTags } from '../../spc/file.ts';
import { type Bank, bankOf, type LoadedDriver } from '../bank/bank.ts';
import { builtInBank } from '../bank/built-in.ts';
import { chosenDriver, type Driver } from '../drivers.ts';
import { kindOf, type SequenceSettings } from '../format.ts';
import { parseSongs, UNTITLED } from '../mml/parse.ts';
import { about, attempt, caught, type Fail, type NamedSong } from '../song.ts';
import { Rom } from './rom.ts';
import { readSeq } from './seq.ts';
import { readInstruments, signedDriver, songInRam } from './snapshot.ts';

export interface FoundSong extends NamedSong {
  /** The instruments that its file has for it. */
  readonly instruments?: () => LoadedDriver;
}

/** Each song of a text has a name of its own if there are several, and none otherwise. */
export function songsInMml(
  bytes: Uint8Array,
  forced: Driver | undefined,
  fail: Fail,
  keepsName = false,
): NamedSong[] {
  const songs = parseSongs(decodeText(bytes), forced);
  if (songs.length === 1) {
    const { name, song } = songs[0]!;
    if (song instanceof InputError) throw song;
    return [{ name: keepsName ? name : undefined, song }];
  }
  const uses = new Map<string, number>();
  return songs.flatMap(({ name: given = UNTITLED, song }) => {
    const use = (uses.get(given.toLowerCase()) ?? 0) + 1;
    uses.set(given.toLowerCase(), use);
    const name = use === 1 ? given : `${given} (${use})`;
    if (!(song instanceof InputError)) return { name, song };
    fail(about(name, song));
    return [];
  });
}

function songInSpc(bytes: Uint8Array, forced: Driver | undefined): FoundSong {
  const { ram } = readSnapshot(bytes);
  const loaded = { driver: forced ?? signedDriver(ram)!, ram };
  const song = songInRam(loaded);
  if (!song) throw new InputError(`it holds no song of ${loaded.driver.name}`);
  return {
    name: undefined,
    song: { ...song, tags: readSpcTags(bytes) },
    instruments: () => loaded,
  };
}

function songsInRom({ bytes, piece }: Source, forced: Driver | undefined, fail: Fail): FoundSong[] {
  const rom = new Rom(bytes, forced);
  const slots = piece === undefined ? rom.slots : [rom.slots[piece]!];
  return slots.flatMap((slot) => {
    const name = hex(slot);
    const song = attempt(name, fail, () => rom.song(slot));
    return song ? { name, song, instruments: () => rom.instrumentsOf(slot) } : [];
  });
}

/** `fail` takes the fault of one song among several, so that the others are not lost. */
export function findSongs(source: Source, settings: SequenceSettings, fail: Fail): FoundSong[] {
  const forced = chosenDriver(settings);
  switch (kindOf(source)) {
    case 'mml':
      return songsInMml(source.bytes, forced, fail);
    case 'spc':
      return [songInSpc(source.bytes, forced)];
    case 'rom':
      return songsInRom(source, forced, fail);
    default:
      return [{ name: undefined, song: readSeq(source.bytes, forced) }];
  }
}

export function chooseBank({ song, instruments }: FoundSong, settings: SequenceSettings): Bank {
  const loaded = settings.instruments
    ? readInstruments(settings.instruments, chosenDriver(settings))
    : instruments?.();
  return loaded ? bankOf(loaded, song.driver) : builtInBank(song.driver);
}

/** A score needs instruments only to tell how far a song detunes them, so it can do without. */
export function bankForScore(found: FoundSong, settings: SequenceSettings): Bank {
  const bank = caught(() => chooseBank(found, settings));
  return bank instanceof InputError ? builtInBank(found.song.driver) : bank;
}
