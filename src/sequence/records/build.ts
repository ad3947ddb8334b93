// Assembles songs from records that a user may have edited.
import { InputError, type Place } from '../../core/errors.ts';
import {
  asArray,
  asChoice,
  asHexBytes,
  asInteger,
  asString,
  checkVersion,
  type InputRecord,
  isAbsent,
  refuseUnknownKeys,
  wrongField,
} from '../../core/fields.ts';
import {
  F4G_COMMANDS,
  FF4_COMMANDS,
  LENGTHS,
  NOTE_NAMES,
  REST,
  TARGET,
  TIE,
  timedCommand,
} from '../commands.ts';
import { commandNamed, type Driver, DRIVERS } from '../drivers.ts';
import { assemble, checkFits, sizeOf, type Statement, type Target } from '../listing.ts';
import { DRIVER_NAMES, HEADER_SIZE, TRACK_COUNT } from '../recognise.ts';
import type { NamedSong } from '../song.ts';
import { encodeTables, INSTRUMENT_SIZE } from '../tables.ts';
import { RECORDS_VERSION } from './types.ts';

const keys = (...own: string[]): Set<string> => new Set(['type', 'file', 'song', ...own]);
const commandKeys = (...operands: string[]): Set<string> =>
  keys('address', 'track', 'opcode', 'name', ...operands);

const WAITS = { rest: REST, tie: TIE };

const SONG_KEYS = keys('version', 'driver', 'address', 'size', 'tracks');
const LABEL_KEYS = keys('address', 'label');
const DATA_KEYS = keys('address', 'raw');
const END_KEYS = keys();
const KEYS_BY_COMMAND = new Map([
  ...[...F4G_COMMANDS.byName, ...FF4_COMMANDS.byName].map(
    ([name, { operands }]) => [name, commandKeys(...operands.map((each) => each.name))] as const,
  ),
  ['note', commandKeys('note', 'ticks')],
  ['rest', commandKeys('ticks')],
  ['tie', commandKeys('ticks')],
  ['tables', commandKeys('instruments', 'envelopes')],
]);

function asTarget(value: unknown, name: string): Target {
  const text = asString(value, name);
  return /^\$[\da-f]{1,4}$/i.test(text) ? parseInt(text.slice(1), 16) : text;
}

function asByteLists(value: unknown, name: string, shortest: number, longest: number): number[][] {
  return asArray(value ?? [], name).map((entry) => {
    const list = asArray(entry, `each of ${name}`);
    asInteger(list.length, `the length of each of ${name}`, shortest, longest);
    return list.map((byte) => asInteger(byte, `a value in ${name}`, 0, 0xff));
  });
}

function readTables(record: InputRecord): number[] {
  const instruments = asByteLists(
    record.instruments,
    'instruments',
    INSTRUMENT_SIZE,
    INSTRUMENT_SIZE,
  );
  asInteger(instruments.length, 'the number of instruments', 0, 0xff);
  return encodeTables({
    instruments,
    envelopes: asByteLists(record.envelopes, 'envelopes', 1, 0xff),
  });
}

function readCommand(record: InputRecord, driver: Driver, place: Place): Statement {
  const name = asString(record.name, 'name');
  const known = KEYS_BY_COMMAND.get(name);
  if (known) refuseUnknownKeys(record, known);
  if (name === 'note' || name === 'rest' || name === 'tie') {
    const ticks = record.ticks as number;
    if (!LENGTHS.includes(ticks)) throw wrongField('ticks', `one of ${LENGTHS.join(', ')}`, ticks);
    const kind =
      name === 'note' ? NOTE_NAMES.indexOf(asChoice(record.note, 'note', NOTE_NAMES)) : WAITS[name];
    return { kind: 'command', command: timedCommand(kind, ticks), args: [], place };
  }

  const command = commandNamed(driver, name);
  if (command.action === 'tables') {
    return { kind: 'command', command, args: readTables(record), place };
  }
  const args = command.operands.map((operand) =>
    operand === TARGET
      ? asTarget(record.target, operand.name)
      : asInteger(record[operand.name], operand.name, operand.min, operand.max),
  );
  return { kind: 'command', command, args, place };
}

/** Whether such a field was edited, or just left behind by an edit to another, cannot be told. */
function ignoredEdit(
  record: InputRecord,
  key: string,
  actual: number,
  line: number,
): InputError | undefined {
  if ((record[key] ?? actual) === actual) return undefined;
  const reason = `${key} only informs, so here and below it is ignored where the other fields disagree`;
  return new InputError(reason, { line });
}

interface Gathered {
  readonly name: string | undefined;
  readonly driver: Driver;
  readonly tracks: readonly Target[];
  readonly statements: Statement[];
  size: number;
  hasEnded: boolean;
  textWarning: InputError | undefined;
}

/** A track whose commands were all deleted would play the next track's. */
function checkNoTrackEmptied({ tracks, statements }: Gathered): void {
  let waiting: Statement | undefined;
  for (const statement of statements) {
    if (statement.kind !== 'label') waiting = undefined;
    else if (!tracks.includes(statement.label)) continue;
    else if (waiting) break;
    else waiting = statement;
  }
  if (waiting?.kind !== 'label') return;
  const track = tracks.indexOf(waiting.label);
  throw new InputError(
    `track ${track} has no commands left; to remove it, also set tracks[${track}] of its sequence.song to null`,
    waiting.place,
  );
}

export class SongGatherer {
  readonly #forcedDriver: Driver | undefined;
  readonly #songs = new Map<string | undefined, Gathered>();
  #latest: Gathered | undefined;

  constructor(forcedDriver: Driver | undefined) {
    this.#forcedDriver = forcedDriver;
  }

  add(record: InputRecord, line: number): void {
    const name = isAbsent(record.song) ? undefined : asString(record.song, 'song');
    if (record.type === 'sequence.song') return this.#open(record, name, line);
    const song = name === undefined ? this.#latest : this.#songs.get(name);
    if (!song) throw new InputError('the sequence.song record that opens this song is missing');
    if (record.type === 'sequence.end') {
      refuseUnknownKeys(record, END_KEYS);
      song.hasEnded = true;
      return;
    }
    const statement = readStatement(record, song.driver, { line });
    checkFits(song.driver, (song.size += sizeOf(statement)));
    song.statements.push(statement);
    if (statement.kind === 'command') {
      song.textWarning ??= ignoredEdit(record, 'opcode', statement.command.opcode, line);
    }
  }

  finish(): NamedSong[] {
    return Array.from(this.#songs.values(), (song) => {
      const { name, textWarning } = song;
      if (!song.hasEnded) {
        throw new InputError('the records are cut off: a song lacks its sequence.end record');
      }
      checkNoTrackEmptied(song);
      return { name, song: { ...assemble(song), textWarning } };
    });
  }

  #open(record: InputRecord, name: string | undefined, line: number): void {
    checkVersion(record.version, RECORDS_VERSION);
    refuseUnknownKeys(record, SONG_KEYS);
    if (this.#songs.has(name)) throw new InputError('this song has a second sequence.song record');
    const driver = DRIVERS[asChoice(record.driver, 'driver', DRIVER_NAMES)];
    const starts = asArray(record.tracks, 'tracks');
    if (starts.length !== TRACK_COUNT) {
      throw wrongField('tracks', `${TRACK_COUNT} labels or nulls`, starts);
    }
    this.#latest = {
      name,
      driver: this.#forcedDriver ?? driver,
      tracks: starts.map((start) => (start === null ? 0 : asTarget(start, 'each of tracks'))),
      statements: [],
      size: HEADER_SIZE,
      hasEnded: false,
      textWarning: ignoredEdit(record, 'address', driver.songAddress, line),
    };
    this.#songs.set(name, this.#latest);
  }
}

function readStatement(record: InputRecord, driver: Driver, place: Place): Statement {
  if (record.type === 'sequence.command') return readCommand(record, driver, place);
  if (record.type === 'sequence.label') {
    refuseUnknownKeys(record, LABEL_KEYS);
    return { kind: 'label', label: asString(record.label, 'label'), place };
  }
  refuseUnknownKeys(record, DATA_KEYS);
  return { kind: 'bytes', bytes: asHexBytes(record.raw, 'raw'), place };
}
