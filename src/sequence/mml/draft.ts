// A song while its MML is being read: a part for each track, and the loops that are open.
import { InputError, type Place } from '../../core/errors.ts';
import { type Command, REST, TICKS_PER_BEAT, TIE, timedCommand } from '../commands.ts';
import { commandNamed, type Driver } from '../drivers.ts';
import { checkFits, sizeOf, type Statement, type Target } from '../listing.ts';
import { HEADER_SIZE, TRACK_COUNT } from '../recognise.ts';
import type { Song } from '../song.ts';
import { completeTrack, missingSongSettings, statementFor } from './defaults.ts';
import { splitLength } from './lengths.ts';
import { assembleWithReturns, type Return } from './returns.ts';

/** The part that belongs to no track, for subroutines. */
export const SHARED = TRACK_COUNT;
/** F4G-0's length command overrides that of the next note, so any will do. */
const ANY_LENGTH = 3;
const READS_AS_MUSIC = /^(?:[a-gr]\d*|[loptv]\d+)+$/;

type Label = Statement & { readonly kind: 'label' };

interface Part {
  readonly statements: Statement[];
  usualLength: number;
  loopPoint?: Label;
}

interface OpenLoop {
  readonly place: Place;
  readonly count: number | undefined;
  /** Filled in when the loop closes. */
  readonly args: Target[];
  exit?: { readonly args: Target[]; readonly pass: number | undefined };
}

/** Many times as fast as `flat`. */
const joined = (lists: readonly Statement[][]): Statement[] => ([] as Statement[]).concat(...lists);

/** Our own labels have a space, which no label in the text can. */
const trackLabel = (track: number): string => `track ${track}`;

/** `[cde:f]` leaves a loop in many dialects. Taken for a label, its notes would just be lost. */
function checkLabels(statements: readonly Statement[], pointers: readonly Target[]): void {
  const suspects = statements.filter(
    (each): each is Label => each.kind === 'label' && READS_AS_MUSIC.test(each.label),
  );
  if (suspects.length === 0) return;
  const args = statements.flatMap((each) => (each.kind === 'command' ? each.args : []));
  const targets = new Set([...pointers, ...args]);
  for (const { label, place } of suspects) {
    if (targets.has(label)) continue;
    throw new InputError(
      `"${label}:" is a label that nothing jumps to, not music; to leave a loop on its last pass, write j`,
      place,
    );
  }
}

export class Draft {
  readonly driver: Driver;
  /** Where the token being read starts. */
  place: Place = { line: 1 };

  readonly #hasDefaults: boolean;
  readonly #parts = new Map<number, Part>();
  readonly #pointers: Target[] = new Array<Target>(TRACK_COUNT).fill(0);
  readonly #loops: OpenLoop[] = [];
  #track: number;
  #size = HEADER_SIZE;

  constructor(driver: Driver, hasDefaults: boolean) {
    this.driver = driver;
    this.#hasDefaults = hasDefaults;
    this.#track = hasDefaults ? 0 : SHARED;
  }

  get part(): Part {
    let part = this.#parts.get(this.#track);
    if (!part) {
      this.#parts.set(this.#track, (part = { statements: [], usualLength: TICKS_PER_BEAT }));
    }
    return part;
  }

  turnTo(track: number): void {
    this.#checkLoopsClosed();
    this.#track = track;
    // A track is in use from its directive on, even if it stays empty.
    this.#parts.set(track, this.part);
  }

  setPointer(track: number, target: Target): void {
    this.#pointers[track] = target;
  }

  add(statement: Statement): void {
    checkFits(this.driver, (this.#size += sizeOf(statement)));
    this.part.statements.push(statement);
  }

  addCommand(command: Command | string, args: readonly Target[] = []): void {
    if (typeof command === 'string') command = commandNamed(this.driver, command);
    this.add({ kind: 'command', command, args, place: this.place });
  }

  /** A note, rest or tie of any length. */
  addTimed(kind: number, ticks: number): void {
    const parts = splitLength(ticks);
    if (!parts) {
      if (!this.driver.isF4g) {
        throw new InputError('ff4 has no way to make a length of 1, 2 or 5 ticks');
      }
      this.addCommand('length', [ticks]);
    }
    for (const [index, length] of (parts ?? [ANY_LENGTH]).entries()) {
      this.addCommand(timedCommand(index === 0 || kind === REST ? kind : TIE, length));
    }
  }

  markLoopPoint(): void {
    const { part } = this;
    if (part.loopPoint) throw new InputError('this track has a loop point (/) already');
    if (this.#loops.length > 0) throw new InputError('a loop point (/) cannot stand inside [ ]');
    this.add((part.loopPoint = { kind: 'label', label: `loop ${this.#track}`, place: this.place }));
  }

  openLoop(count: number | undefined): void {
    const args: Target[] = [];
    this.#loops.push({ place: this.place, count, args });
    this.addCommand('loop', args);
  }

  addLoopExit(pass: number | undefined): void {
    const loop = this.#loops.at(-1);
    if (!loop) {
      throw new InputError('j leaves a loop on its last pass, so it must stand inside [ ]');
    }
    if (loop.exit) throw new InputError('a loop can have only one j');
    loop.exit = { args: [], pass };
    this.addCommand('branch', loop.exit.args);
  }

  /** A count of 0 is endless. */
  closeLoop(countAtEnd: number | undefined): void {
    const loop = this.#loops.pop();
    if (!loop) throw new InputError('this ] has no [');
    const count = countAtEnd ?? loop.count ?? 2;
    if (count !== (loop.count ?? count)) throw new InputError('this loop has two different counts');
    if (count === 1) throw new InputError('the driver has no loop that plays once; remove the [ ]');
    loop.args.push(Math.max(count - 1, 0));
    this.addCommand('loop-end');
    if (!loop.exit) return;
    if (count === 0 || count !== (loop.exit.pass ?? count)) {
      throw new InputError('j leaves a loop on its last pass; for another pass, use %branch');
    }
    const label = `exit ${this.#size}`;
    loop.exit.args.push(count, label);
    this.add({ kind: 'label', label });
  }

  finish(): Song {
    this.#checkLoopsClosed();
    const { driver } = this;
    const parts = [...this.#parts];
    const all = joined(parts.map(([, part]) => part.statements));
    checkLabels(all, this.#pointers);
    const trackParts = parts.filter(([track]) => track !== SHARED);
    const songSettings = missingSongSettings(
      driver,
      new Map(trackParts.map(([track, part]) => [track, part.statements])),
      all,
    );
    // It plays first, so whatever another track sets comes later and wins.
    const lowest = Math.min(...this.#parts.keys());

    const tracks = [...this.#pointers];
    const returns: Return[] = [];
    const pieces = parts.map(([track, { statements: written, loopPoint }]): Statement[] => {
      const jump = loopPoint
        ? [{ ...statementFor(driver, ['jump', loopPoint.label]), place: loopPoint.place }]
        : [];
      if (track === SHARED) return [...written, ...jump];
      const body = this.#hasDefaults
        ? completeTrack(driver, written, track === lowest ? songSettings : [], !!loopPoint)
        : written;
      if (loopPoint && this.#hasDefaults) returns.push({ track, body, loopPoint, jump: jump[0]! });
      return [{ kind: 'label', label: (tracks[track] = trackLabel(track)) }, ...body, ...jump];
    });
    return assembleWithReturns({ driver, tracks, statements: joined(pieces) }, returns);
  }

  #checkLoopsClosed(): void {
    const loop = this.#loops.at(-1);
    if (loop) throw new InputError('this [ has no ]', loop.place);
  }
}
