// Reads instructions as a script's game does. Where the game is open, an instruction is understood
// if every candidate that its size fits reads it alike.
import type { Game } from '../games.ts';
import { fits, type Layout } from '../layout.ts';
import { builtInLayouts, opcode } from '../layouts.ts';
import type { Instruction } from '../script.ts';
import { remember } from './lists.ts';
import { meaningOf, type Meaning } from './semantics.ts';

export interface Definition extends Meaning {
  readonly layout: Layout;
}

type Shape = Pick<Instruction, 'bank' | 'id' | 'size'>;

export class Dialect {
  static readonly #known = new Map<string, Dialect>();

  readonly games: readonly Game[];
  readonly #readings = new Map<number, readonly Definition[]>();
  #hasStrings: boolean | undefined;

  private constructor(games: readonly Game[]) {
    this.games = games;
  }

  static of(games: readonly Game[]): Dialect {
    return remember(Dialect.#known, games.join(), () => new Dialect(games));
  }

  /** The game, if only one is possible. */
  get game(): Game | undefined {
    return this.games.length === 1 ? this.games[0] : undefined;
  }

  /** Whether any instruction points into the string block. */
  get hasStrings(): boolean {
    const pointsToString = ({ slots }: Layout) => slots.some(({ type }) => type === 'string');
    return (this.#hasStrings ??= this.games.some((game) =>
      [...builtInLayouts([game]).values()].some(pointsToString),
    ));
  }

  /** Undefined if no layout fits, or if the candidate games disagree. */
  define(instruction: Shape): Definition | undefined {
    let found: Definition | undefined;
    const readings = this.#readingsOf(instruction);
    for (let at = 0; at < readings.length; at++) {
      const reading = readings[at]!;
      if (!fits(reading.layout, instruction.size)) continue;
      if (found) return undefined;
      found = reading;
    }
    return found;
  }

  /** Whether naming the game would let `define` answer. */
  isDisputed(instruction: Shape): boolean {
    const readings = this.#readingsOf(instruction);
    return readings.filter(({ layout }) => fits(layout, instruction.size)).length > 1;
  }

  #readingsOf({ bank, id }: Shape): readonly Definition[] {
    return this.#readings.get(opcode(bank, id)) ?? this.#learn(bank, id);
  }

  #learn(bank: number, id: number): readonly Definition[] {
    const code = opcode(bank, id);
    const distinct = new Map<string, Definition>();
    for (const game of this.games) {
      const layout = builtInLayouts([game]).get(code);
      // Spelt out so that every definition has one shape, which keeps their readers fast.
      const { form, test, family, effect } = meaningOf(game, bank, id);
      const reading = layout && { form, test, family, effect, layout };
      if (reading) distinct.set(this.game ?? outline(reading), reading);
    }
    const readings = [...distinct.values()];
    this.#readings.set(code, readings);
    return readings;
  }
}

/** Leaves out signs, in which the games differ to no effect on flags, entities and events. */
function outline({ form, test, effect, layout }: Definition): string {
  const roles = layout.slots.flatMap(({ role, offset }) => (role ? [role, offset] : []));
  return [form, test, effect, layout.size, ...roles].join();
}
