// What hand-written MML leaves unsaid. The driver resets almost nothing between songs, so a track
// that does not set itself up is silent, or sounds as the last song left it.
import { type Action, endsPath } from '../commands.ts';
import { commandNamed, type Driver, presetsSlot, TRACED_F4G } from '../drivers.ts';
import type { CommandStatement, Statement, Target } from '../listing.ts';
import { PRESET } from '../player/instruments.ts';
import { BPM_PER_TEMPO } from '../player/sequencer.ts';
import { encodeTables } from '../tables.ts';

type Setting = readonly [action: Action, ...args: Target[]];
/** What is written for each track, by its number. */
type Tracks = ReadonlyMap<number, readonly Statement[]>;

const TEMPO: Setting = ['tempo', 0, Math.round(120 / BPM_PER_TEMPO)];
const ECHO: readonly Setting[] = [
  ['echo-volume', 64],
  ['echo-setup', 64, 1],
];

const TRACK_SETTINGS: Setting[] = [
  ['envelope', 0],
  ['decay', 0],
  ['gate', 0],
  ['octave', 4],
  ['volume', 0, 200],
  ['pan', 0, 128],
];

export const statementFor = (driver: Driver, [action, ...args]: Setting): Statement => ({
  kind: 'command',
  command: commandNamed(driver, action),
  args,
});

export const actionOf = (statement: Statement | undefined): Action | undefined =>
  statement?.kind === 'command' ? statement.command.action : undefined;

/** The commands that a track carries out before anything else can happen. */
function* openingOf(statements: readonly Statement[]): Generator<CommandStatement> {
  for (const statement of statements) {
    if (statement.kind === 'label') continue;
    if (statement.kind === 'bytes') return;
    const { command } = statement;
    if (command.ticks > 0 || command.action === 'call' || endsPath(command)) return;
    yield statement;
  }
}

/** Whether a track opens by setting something outright, and not by fading to it. */
function opensWith(statements: readonly Statement[], [wanted]: Setting): boolean {
  const first = [...openingOf(statements)].find(({ command }) => command.action === wanted);
  return !!first && (first.command.operands[0]!.name !== 'ticks' || first.args[0] === 0);
}

/** Gives the samples in use the flat ADSR that the driver promises, if the traced build would not. */
function missingTables(driver: Driver, tracks: Tracks, all: readonly Statement[]): Setting[] {
  const isLive = (track: number): boolean => tracks.has(track);
  const chosen = all
    .filter((each): each is CommandStatement => actionOf(each) === 'sample')
    .map(({ args }) => args[0] as number);
  const unset = [...new Set([driver.firstSongSample, ...chosen])]
    .map((sample) => sample - driver.firstSongSample)
    .filter((slot) => presetsSlot(driver, slot, isLive) && !presetsSlot(TRACED_F4G, slot, isLive));
  if (unset.length === 0) return [];
  const instruments = new Array<number[]>(Math.max(...unset) + 1).fill(PRESET);
  return [['tables', ...encodeTables({ instruments, envelopes: [] })]];
}

/** The settings that no track makes and that the song needs. The lowest track is to make them. */
export function missingSongSettings(
  driver: Driver,
  tracks: Tracks,
  all: readonly Statement[],
): Setting[] {
  const used = new Set(all.map(actionOf));
  return [
    ...missingTables(driver, tracks, all),
    ...([...tracks.values()].some((track) => opensWith(track, TEMPO)) ? [] : [TEMPO]),
    ...ECHO.filter(([action]) => used.has('echo-on') && !used.has(action)),
  ];
}

/** The track with the settings that it lacks, and with an end unless it will loop. */
export function completeTrack(
  driver: Driver,
  written: readonly Statement[],
  songSettings: readonly Setting[],
  loops: boolean,
): Statement[] {
  const lacking = (settings: Setting[]) => settings.filter((each) => !opensWith(written, each));
  const made = (settings: readonly Setting[]) => settings.map((each) => statementFor(driver, each));
  const statements = [...made(songSettings), ...made(lacking(TRACK_SETTINGS)), ...written];
  // A sample takes its ADSR from the tables as they are when it is chosen.
  const tables = [...openingOf(written)].findLast(({ command }) => command.action === 'tables');
  const sampleIndex = tables ? statements.indexOf(tables) + 1 : songSettings.length;
  statements.splice(sampleIndex, 0, ...made(lacking([['sample', driver.firstSongSample]])));

  const last = statements.at(-1)!;
  if (!loops && (last.kind !== 'command' || !endsPath(last.command))) {
    statements.push(statementFor(driver, ['end']));
  }
  return statements;
}
