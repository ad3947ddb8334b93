// Runs a map's events side by side, a frame at a time, until nothing more can happen.
import { InputError } from '../../../core/errors.ts';
import type { Game } from '../../games.ts';
import type { Instruction, ScriptEvent } from '../../script.ts';
import { Jumps } from '../flow.ts';
import { ENTRY_EVENTS, type Callee, type ScriptFile } from '../linking.ts';
import { append, remember } from '../lists.ts';
import type { MapNumbers } from '../numbering.ts';
import {
  FROM_SLOT,
  isNone,
  NO_PARAMETERS,
  readOperands,
  unsigned,
  type Call,
} from '../operands.ts';
import type { PresenceKind } from '../semantics.ts';
import { Cell, OFF, ON, UNKNOWN, UNTOUCHED, type State } from './cells.ts';
import type { Part } from './msb.ts';
import { ENDED, Path, type RESTARTING } from './path.ts';
import { Thread, type Start } from './thread.ts';
import { Turn } from './turn.ts';

// Real maps start some hundreds of events, and one that never settles takes 150,000 steps.
const MOST_THREADS = 20_000;
const MOST_STEPS = 5_000_000;
const DEEPEST_CALL = 64;
/** A cell takes as much memory as a step takes time. */
const STEPS_PER_CELL = 20;

export interface Arrival {
  readonly game: Game;
  readonly map: MapNumbers;
  /** The flags that are on. All others are off. */
  readonly flags: readonly number[];
  readonly parts: readonly Part[];
}

export interface Entity {
  readonly entity: number;
  readonly kind: PresenceKind;
  readonly cell: Cell;
  readonly parts: readonly Part[];
}

/** What the scripts needed and did not have: instructions' layouts, events, or their parameters. */
export type Lack = 'layout' | 'event' | 'parameters';

interface Appointment {
  readonly frame: number;
  readonly thread: Thread;
}

export class World {
  readonly game: Game;
  readonly map: MapNumbers;
  readonly threads: Thread[] = [];
  readonly entities = new Map<string, Entity>();
  readonly partCells = new Map<Part, Cell>();
  readonly lacking = new Map<Lack, Set<number | string>>();
  frame = 0;

  readonly #given: ReadonlySet<number>;
  readonly #flags = new Map<number, Cell>();
  readonly #partsByEntity = new Map<string, Part[]>();
  /** By event and slot. */
  readonly #started = new Map<string, Thread[]>();
  readonly #jumps = new Map<ScriptEvent, Jumps>();
  readonly #inward = new Map<ScriptEvent, boolean>();
  /** The latest first. */
  readonly #agenda: Appointment[] = [];
  /** What must wait until the running thread is at rest. */
  readonly #afterTurn: (() => void)[] = [];
  #running: Thread | undefined;
  #steps = 0;

  constructor({ game, map, flags, parts }: Arrival) {
    this.game = game;
    this.map = map;
    this.#given = new Set(flags);
    for (const part of parts) {
      for (const entity of part.entities) {
        append(this.#partsByEntity, `${part.kind} ${entity}`, part);
      }
    }
  }

  arrive(owner: ScriptFile): void {
    for (const id of ENTRY_EVENTS) {
      const callee = owner.callee(id);
      // Elden Ring's later entry events are ordinary ones in a script that starts them itself.
      if (!callee || this.threads.some(({ start }) => start.event === callee.event)) continue;
      this.#start({ ...callee, slot: 0, parameters: NO_PARAMETERS });
      this.#runUntil(0);
    }
    this.#runUntil(Infinity);
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS) throw this.#beyondLimit(`${MOST_STEPS} steps`);
  }

  lacks(lack: Lack, what: number | string): void {
    this.lacking.set(lack, (this.lacking.get(lack) ?? new Set()).add(what));
  }

  jumpsOf(event: ScriptEvent): Jumps {
    return remember(this.#jumps, event, ({ instructions }) => new Jumps(instructions));
  }

  flag(flag: number): Cell {
    let cell = this.#flags.get(flag);
    this.spend(cell ? 1 : STEPS_PER_CELL);
    if (!cell) this.#flags.set(flag, (cell = new Cell(this.#given.has(flag) ? ON : OFF, flag)));
    return cell;
  }

  /** The entity's own cell, and those of the parts that it names. */
  presenceCells(kind: PresenceKind, operand: number): Cell[] {
    const entity = unsigned(operand);
    if (Number.isNaN(entity) || isNone(entity)) return [];
    const key = `${kind} ${entity}`;
    const parts = this.#partsByEntity.get(key) ?? [];
    this.spend(parts.length);
    if (!this.entities.has(key)) {
      this.entities.set(key, { entity, kind, cell: new Cell(UNTOUCHED), parts });
    }
    const cellOf = (part: Part) => remember(this.partCells, part, () => new Cell(UNTOUCHED));
    return [this.entities.get(key)!.cell, ...parts.map(cellOf)];
  }

  change(cell: Cell, state: State): void {
    const isNew = cell.state.value !== state.value;
    cell.state = state;
    const writer = this.#running!;
    // An unknown flag that is written again may only now be turning on.
    const isUnsure = state.value === UNKNOWN && cell.flag !== undefined && !writer.isRestless;
    if (!isNew && !isUnsure) return;
    for (const watcher of cell.watchers) {
      this.spend(watcher.lineage.length);
      if (watcher !== writer && watcher.reopenWaits(isUnsure)) this.wake(watcher);
      if (!isNew) continue;
      // A caller that has stopped restarting would now start its event to other effect.
      for (const thread of watcher.lineage) {
        thread.isDisturbed = true;
        if (!thread.hasEnded) this.wake(thread);
      }
    }
  }

  call(call: Call, caller: NonNullable<Start['caller']>, isCertain: boolean): void {
    const { target, slot, parameters, isLinked } = call;
    const callee = caller.thread.start.owner.resolve(call);
    if (!callee) {
      if (!isNone(target)) this.lacks('event', target);
      return;
    }
    this.spend(parameters.length);
    // Maps start one shared function many times in one slot, and each tests a flag of its own.
    const hasPrivateFlag = isLinked && this.#started.has(`${target} ${slot ?? 0}`);
    if (hasPrivateFlag && this.#keepsToItself(callee)) return;
    const start = { ...callee, slot, parameters, caller, hasPrivateFlag };
    const twin = caller.thread.lineage.find((thread) => thread.wasStartedAs(start));
    if (!twin) return this.#start(start, isCertain);
    // Mods make loops of events that start one another. Once the first is over, that is a restart.
    this.#afterTurn.push(() => {
      if (!twin.isIdle) return this.#start(start, isCertain);
      twin.repeat(isCertain);
      this.wake(twin);
    });
  }

  interrupt(id: number, slot: number, place: typeof ENDED | typeof RESTARTING, isCertain: boolean) {
    for (const thread of this.#started.get(`${unsigned(id)} ${slot}`) ?? []) {
      this.spend(1);
      this.#afterTurn.push(() => {
        thread.interrupt(place, isCertain);
        this.wake(thread);
      });
    }
  }

  /** By default the thread runs at its next place in the order, in this frame or the next. */
  wake(thread: Thread, frame?: number): void {
    frame ??= this.frame + Number(thread.order <= (this.#running?.order ?? -1));
    const agenda = this.#agenda;
    let low = 0;
    for (let high = agenda.length; low < high;) {
      const middle = (low + high) >> 1;
      const other = agenda[middle]!;
      const lead = other.frame - frame || other.thread.order - thread.order;
      if (lead === 0) return;
      if (lead > 0) low = middle + 1;
      else high = middle;
    }
    agenda.splice(low, 0, { frame, thread });
  }

  /** Most of a map's calls set up one enemy, and write no flag but their own. */
  #keepsToItself({ owner, event }: Callee): boolean {
    const isInward = (instruction: Instruction) => {
      const definition = owner.dialect.define(instruction);
      if (definition?.effect !== 'set-flag-from') return !definition?.effect;
      const [origin, flag] = readOperands(instruction, definition, NO_PARAMETERS);
      return origin === FROM_SLOT && flag === 0;
    };
    return remember(this.#inward, event, ({ instructions }) => instructions.every(isInward));
  }

  #start(start: Start, isCertain = true): void {
    const thread = new Thread(this, start, this.threads.length);
    if (thread.lineage.length > DEEPEST_CALL) {
      throw this.#beyondLimit(`${DEEPEST_CALL} nested calls`);
    }
    if (thread.order >= MOST_THREADS) throw this.#beyondLimit(`${MOST_THREADS} started events`);
    this.threads.push(thread);
    append(this.#started, `${start.event.id} ${start.slot ?? 0}`, thread);
    if (!isCertain) thread.rest(new Path(ENDED));
    this.wake(thread);
  }

  #runUntil(lastFrame: number): void {
    while (this.#agenda.length > 0 && this.#agenda.at(-1)!.frame <= lastFrame) {
      const { frame, thread } = this.#agenda.pop()!;
      this.frame = frame;
      this.#running = thread;
      this.spend(thread.resting.size);
      new Turn(this, thread).run();
      for (const task of this.#afterTurn.splice(0)) task();
    }
  }

  #beyondLimit(limit: string): InputError {
    const id = this.#running?.start.event.id;
    return new InputError(`event ${id} takes the map beyond the limit of ${limit}`);
  }
}
