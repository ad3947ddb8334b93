// Reads an MML text: its directives and macros here, its music in music.ts.
import { InputError } from '../../core/errors.ts';
import { type Driver, DRIVERS } from '../drivers.ts';
import { DRIVER_NAMES, TRACK_COUNT } from '../recognise.ts';
import { caught, type Song } from '../song.ts';
import { refuseOtherDialects } from './dialects.ts';
import { Draft, SHARED } from './draft.ts';
import { LABEL, MusicReader, NAME, readTarget } from './music.ts';
import { at, Scanner } from './scanner.ts';

export const MML_VERSION = 1;

/** Macros that use macros can multiply without making a byte. */
const MOST_MACRO_TEXT = 2 ** 20;
const DEEPEST_MACRO = 32;

/** Directives whose effect goes beyond their song, so that they are read even after a mistake. */
const LASTING_DIRECTIVE = /#[^\S\r\n]*(?:song|define|driver|mml)(?![a-z])/iy;
const ANY_TOKEN = /"[^"\r\n]*"?|[^\s#;"]+|#/y;

export const UNTITLED = 'untitled';

export interface ParsedSong {
  readonly name: string | undefined;
  /** The song, or the first mistake in its text. */
  readonly song: Song | InputError;
}

interface Macro {
  readonly text: string;
  readonly line: number;
  readonly column: number;
}

/** What has been read of one song. */
class SongState {
  name: string | undefined;
  /** Undefined after a `#driver` that could not be read. */
  driver: Driver | undefined;
  mistake: InputError | undefined;
  hasDefaults = true;
  music: MusicReader | undefined;
  macroText = 0;
  readonly tags: { title?: string; artist?: string; game?: string } = {};

  /** `driver` is the previous song's, which holds until a `#driver`. */
  constructor(driver: Driver | undefined) {
    this.driver = driver;
  }
}

class Parser {
  readonly #songs: ParsedSong[] = [];
  readonly #macros = new Map<string, Macro>();
  readonly #forcedDriver: Driver | undefined;
  #song = new SongState(DRIVERS['f4g-0']);
  #isTooNew = false;

  constructor(forcedDriver: Driver | undefined) {
    this.#forcedDriver = forcedDriver;
  }

  parse(text: string): ParsedSong[] {
    const scanner = new Scanner(text);
    while (scanner.advance()) {
      if (this.#song.mistake && !scanner.sees(LASTING_DIRECTIVE)) {
        scanner.take(ANY_TOKEN);
        continue;
      }
      const mistake = caught(() => this.#readToken(scanner, 0));
      if (!mistake) continue;
      if (this.#isTooNew) throw mistake;
      this.#song.mistake ??= mistake;
    }
    this.#finishSong();
    if (this.#songs.length > 0) return this.#songs;
    throw this.#song.mistake ?? new InputError('there is no song in this MML');
  }

  /** The first use settles the driver and the defaults. */
  get #music(): MusicReader {
    const driver = this.#forcedDriver ?? this.#song.driver;
    if (!this.#song.music && !driver) {
      throw new InputError('this song has no #driver, and the one above it could not be read');
    }
    return (this.#song.music ??= new MusicReader(new Draft(driver!, this.#song.hasDefaults)));
  }

  #readToken(scanner: Scanner, depth: number): void {
    const { place } = scanner;
    at(place, () => {
      if (scanner.take(/#/y)) return this.#directive(scanner);
      if (!scanner.sees(LABEL)) refuseOtherDialects(scanner);
      if (scanner.take(/\(/y)) return this.#expand(scanner, depth);
      this.#music.draft.place = place;
      return this.#music.read(scanner);
    });
  }

  #expand(scanner: Scanner, depth: number): void {
    const name = scanner.expect(NAME, 'the name of a macro after (');
    scanner.expect(/\)/y, 'a ) after the name of the macro');
    const macro = this.#macros.get(name);
    if (!macro) throw new InputError(`there is no macro "${name}"; #define it before this`);
    if (depth >= DEEPEST_MACRO) {
      throw new InputError(
        `the macro "${name}" uses itself, or lies ${DEEPEST_MACRO} deep in others`,
      );
    }
    if ((this.#song.macroText += macro.text.length) > MOST_MACRO_TEXT) {
      throw new InputError(
        `the macros of this song expand to more than ${MOST_MACRO_TEXT} characters`,
      );
    }
    const body = new Scanner(macro.text, macro.line, macro.column);
    while (body.advance()) this.#readToken(body, depth + 1);
  }

  #directive(scanner: Scanner): void {
    if (scanner.sees(/\d/y)) {
      return this.#music.turnTo(scanner.number('the track', 0, TRACK_COUNT - 1));
    }
    const word = scanner
      .expect(/[a-z]{1,16}/iy, 'a track number or a directive after #')
      .toLowerCase();
    switch (word) {
      case 'mml':
        return this.#checkVersion(scanner.number('the version', 1, Infinity));
      case 'song':
        this.#finishSong();
        // The song keeps this name if its own cannot be read.
        this.#song.name = UNTITLED;
        this.#song.name = scanner.string("the song's name");
        return;
      case 'title':
      case 'artist':
      case 'game':
        this.#song.tags[word] = scanner.string(`the ${word}`);
        return;
      case 'driver':
        this.#song.driver = undefined;
        this.#checkBeforeMusic(word);
        this.#song.driver = DRIVERS[readChoice(scanner, DRIVER_NAMES)];
        return;
      case 'defaults':
        this.#checkBeforeMusic(word);
        this.#song.hasDefaults = readChoice(scanner, ['on', 'off']) === 'on';
        return;
      case 'shared':
        return this.#music.turnTo(SHARED);
      case 'pointer': {
        const track = scanner.number('the track', 0, TRACK_COUNT - 1);
        scanner.expect(/,/y, 'a comma');
        return this.#music.draft.setPointer(track, readTarget(scanner));
      }
      case 'define': {
        const name = scanner.expect(NAME, 'the name of the macro');
        this.#macros.set(name, { ...scanner.place, text: scanner.take(/[^\r\n]*/y) });
        return;
      }
      default:
        throw new InputError(`there is no directive #${word}; a comment starts with ;`);
    }
  }

  #checkVersion(version: number): void {
    this.#isTooNew = version > MML_VERSION;
    if (!this.#isTooNew) return;
    throw new InputError(
      `this is MML version ${version}, and this release reads up to ${MML_VERSION}; update unspool`,
    );
  }

  #checkBeforeMusic(word: string): void {
    if (this.#song.music) throw new InputError(`#${word} must come before the song's music`);
  }

  /** What stands above the first `#song` belongs to that song, unless it is music. */
  #finishSong(): void {
    const { name, music, tags, mistake, driver } = this.#song;
    if (!music && name === undefined) return;
    this.#songs.push({ name, song: mistake ?? caught(() => ({ ...this.#music.finish(), tags })) });
    this.#song = new SongState(driver);
  }
}

function readChoice<Choice extends string>(scanner: Scanner, choices: readonly Choice[]): Choice {
  const pattern = new RegExp(`(?:${choices.join('|')})(?![\\w-])`, 'iy');
  return scanner.expect(pattern, choices.join(' or ')).toLowerCase() as Choice;
}

/** Every song of a text; a mistake costs only its own. `driver` overrides what the text says. */
export const parseSongs = (text: string, driver?: Driver): ParsedSong[] =>
  new Parser(driver).parse(text);

/** The one song of a text. */
export function parseMml(text: string, driver?: Driver): Song {
  const [first, second] = parseSongs(text, driver);
  if (first!.song instanceof InputError) throw first!.song;
  if (second) throw new InputError('this MML has several songs; build() takes those');
  return first!.song;
}
