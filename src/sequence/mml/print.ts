// Writes a song as MML that assembles to the same bytes.
import { hex } from '../../core/errors.ts';
import { printable } from '../../core/output.ts';
import { type Command, endsPath, NOTE_NAMES, TARGET } from '../commands.ts';
import { disassemble } from '../disassemble.ts';
import type { Driver } from '../drivers.ts';
import {
  type CommandStatement,
  formatTarget,
  type Listing,
  type Statement,
  type Target,
} from '../listing.ts';
import { BPM_PER_TEMPO } from '../player/sequencer.ts';
import type { Song } from '../song.ts';
import { lengthName } from './lengths.ts';
import { MML_VERSION } from './parse.ts';

const LINE_WIDTH = 96;
const INDENT = '  ';
const FADE_LETTERS = { tempo: 't', volume: 'v', pan: 'p' };

const formatByte = (byte: number): string => `$${hex(byte)}`;

function formatCommand(driver: Driver, command: Command, args: readonly Target[]): string {
  const [first = 0, second = 0] = args as number[];
  const { action } = command;
  switch (action) {
    case 'note':
      return NOTE_NAMES[command.kind] + lengthName(command.ticks);
    case 'rest':
    case 'tie':
      return (action === 'rest' ? 'r' : '^') + lengthName(command.ticks);
    case 'octave':
      return `o${first}`;
    case 'octave-up':
      return '>';
    case 'octave-down':
      return '<';
    case 'tempo':
    case 'volume':
    case 'pan': {
      const value = action === 'tempo' ? Math.round(second * BPM_PER_TEMPO) : second;
      return `${FADE_LETTERS[action]}${first ? `${first},` : ''}${value}`;
    }
    case 'tables':
      return `%${command.name} ${(args as number[]).map(formatByte).join()}`;
  }
  if (action === 'sample' && first >= driver.firstSongSample) {
    return `@${first - driver.firstSongSample}`;
  }
  const operands = args.map((arg, n) => (command.operands[n] === TARGET ? formatTarget(arg) : arg));
  return `%${command.name} ${operands.join()}`.trimEnd();
}

/** Brackets write an endless loop as 0, so they cannot write the other endless one. */
const UNBRACKETED_REPEATS = 0xff;

/** The brackets and `j`s that stand for loops which open and close in one track, by statement. */
function findBrackets({ statements, tracks }: Listing): Map<Statement, string> {
  const tokens = new Map<Statement, string>();
  let open: { start: CommandStatement; branches: CommandStatement[] }[] = [];
  for (const [index, statement] of statements.entries()) {
    if (statement.kind === 'label' && tracks.includes(statement.label)) open = [];
    if (statement.kind !== 'command') continue;
    const { action } = statement.command;
    if (action === 'loop') open.push({ start: statement, branches: [] });
    if (action === 'branch') open.at(-1)?.branches.push(statement);
    const loop = action === 'loop-end' && open.pop();
    if (!loop || loop.start.args[0] === UNBRACKETED_REPEATS) continue;

    const repeats = loop.start.args[0] as number;
    const count = repeats && repeats + 1;
    tokens.set(loop.start, '[').set(statement, `]${count}`);
    const after = statements[index + 1];
    if (count === 0 || after?.kind !== 'label') continue;
    const exit = loop.branches.find(({ args }) => args[0] === count && args[1] === after.label);
    if (exit) tokens.set(exit, 'j');
  }
  return tokens;
}

class Lines {
  text = '';
  #line = '';

  add(token: string): void {
    const isTie = token.startsWith('^');
    if (!isTie && this.#line.length + token.length > LINE_WIDTH) this.break();
    this.#line += this.#line === '' ? INDENT + token : isTie ? token : ` ${token}`;
  }

  addLine(line: string): void {
    this.break();
    this.text += `${line}\n`;
  }

  break(): void {
    if (this.#line) this.text += `${this.#line}\n`;
    this.#line = '';
  }
}

const quoted = (text: string): string => printable(JSON.stringify(text));

function directivesFor(
  { tags }: Song,
  { driver, tracks, statements }: Listing,
  name?: string,
): string[] {
  const [first] = statements;
  const opensWithTrack = first?.kind === 'label' && tracks.includes(first.label);
  return [
    name === undefined ? [] : `#song ${quoted(name)}`,
    [`#mml ${MML_VERSION}`, `#driver ${driver.name}`, '#defaults off'],
    (['title', 'artist', 'game'] as const).flatMap((tag) =>
      tags?.[tag] ? `#${tag} ${quoted(tags[tag])}` : [],
    ),
    tracks.flatMap((start, track) =>
      start && typeof start === 'number' ? `#pointer ${track},${formatTarget(start)}` : [],
    ),
    opensWithTrack ? [] : '\n#shared',
  ].flat();
}

/** `name` is the path, without an ending, that `build` gives the song among others. */
export function printMml(song: Song, name?: string): string {
  const listing = disassemble(song);
  const { driver, tracks, statements } = listing;
  const brackets = findBrackets(listing);
  const targets = new Set<Target | undefined>();
  for (const each of statements) {
    if (each.kind === 'command' && !brackets.has(each)) targets.add(each.args.at(-1));
  }

  const lines = new Lines();
  lines.addLine(directivesFor(song, listing, name).join('\n'));
  let isOpening = false;
  for (const statement of statements) {
    if (statement.kind === 'label') {
      const starting = tracks.flatMap((start, track) =>
        start === statement.label ? `#${track}` : [],
      );
      if (starting.length > 0) lines.addLine(`\n${starting.join(' ')}`);
      if (targets.has(statement.label)) lines.addLine(`${statement.label}:`);
      isOpening ||= starting.length > 0;
    } else if (statement.kind === 'bytes') {
      lines.addLine(INDENT + Array.from(statement.bytes, formatByte).join(' '));
    } else {
      const { command, args } = statement;
      // A track's settings get a line of their own.
      if (isOpening && (command.ticks > 0 || command.action === 'loop')) {
        lines.break();
        isOpening = false;
      }
      lines.add(brackets.get(statement) ?? formatCommand(driver, command, args));
      if (endsPath(command)) lines.break();
    }
  }
  lines.addLine('');
  return lines.text;
}
