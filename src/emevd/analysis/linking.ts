// Scripts with their names, and how one finds the events of another.
import type { Game } from '../games.ts';
import type { StoredScript } from '../read.ts';
import type { Schema } from '../schema.ts';
import type { Instruction, ScriptEvent } from '../script.ts';
import { Dialect } from './dialect.ts';
import { checkInstructionSizes } from './limits.ts';
import { isCall, readAim, type Aim } from './operands.ts';

/** Holds the shared events from Dark Souls 3 on. */
const SHARED_SCRIPT = 'common_func';

/** The events that the game starts by itself, in that order. */
export const ENTRY_EVENTS: readonly number[] = [50, 0, 100, 150, 200, 250];

/** `m10_00_00_00` for `event/M10_00_00_00.emevd.dcx`, or for a link to it. */
export function scriptName(path: string): string {
  const name = path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/(\.emevd)?(\.dcx)?$/, '');
}

export const isCompressed = (file: string): boolean => /\.dcx$/i.test(file);

/** With its closing slash, or empty. */
export const folderOf = (file: string): string => file.slice(0, file.lastIndexOf('/') + 1);

/** Where an instruction stands. */
export interface Site {
  readonly file: string;
  readonly event: number;
  readonly index: number;
}

export interface Callee {
  readonly owner: ScriptFile;
  readonly event: ScriptEvent;
  /** Among its script's events. */
  readonly position: number;
}

export class ScriptFile {
  readonly file: string;
  readonly script: StoredScript;
  readonly dialect: Dialect;
  /** For the names of instructions. */
  readonly schema: Schema;
  /** Those of `linkNames` that were found. Whoever loads the script fills it. */
  readonly links: ScriptFile[] = [];
  /** One for each of its events. */
  readonly callees: readonly Callee[];
  readonly #calleesById = new Map<number, Callee>();

  constructor(file: string, script: StoredScript, schema: Schema) {
    checkInstructionSizes(script);
    this.file = file;
    this.script = script;
    this.dialect = Dialect.of(script.games);
    this.schema = schema;
    this.callees = script.events.map((event, position) => ({ owner: this, event, position }));
    for (const callee of this.callees.toReversed()) this.#calleesById.set(callee.event.id, callee);
  }

  get games(): readonly Game[] {
    return this.script.games;
  }

  /** The shared script counts even where the file does not name it. */
  get linkNames(): string[] {
    const names = new Set([...this.script.links.map(scriptName), SHARED_SCRIPT]);
    names.delete(scriptName(this.file));
    return [...names];
  }

  /** Whether it links the shared script and has a call that needs it, but that was not found. */
  get lacksSharedScript(): boolean {
    const isShared = (path: string) => scriptName(path) === SHARED_SCRIPT;
    if (!this.script.links.some(isShared)) return false;
    if ([this, ...this.links].some(({ file }) => isShared(file))) return false;
    return this.script.events.some(({ instructions }) =>
      instructions.some((instruction) => {
        const aim = this.aimOf(instruction);
        return aim?.isLinked && !this.resolve(aim);
      }),
    );
  }

  sharesGame(other: { readonly games: readonly Game[] }): boolean {
    return this.games.some((game) => other.games.includes(game));
  }

  hasSameBytes(other: ScriptFile): boolean {
    return Buffer.compare(this.script.plain, other.script.plain) === 0;
  }

  /** Of two events with one ID, the first. */
  callee(id: number): Callee | undefined {
    return this.#calleesById.get(id);
  }

  /** Undefined for an instruction that is no call. */
  aimOf(instruction: Instruction): Aim | undefined {
    const definition = this.dialect.define(instruction);
    return definition && isCall(definition) ? readAim(instruction, definition) : undefined;
  }

  resolve({ target, isLinked }: Aim): Callee | undefined {
    // A linked call in Elden Ring's form, put in a Sekiro script, asks for event 0. Mods that have
    // one work, so it cannot be starting the map's own.
    const own = isLinked && ENTRY_EVENTS.includes(target) ? undefined : this.callee(target);
    if (own && !isLinked) return own;
    for (const link of this.links) {
      const linked = link.callee(target);
      if (linked) return linked;
    }
    return own;
  }
}
