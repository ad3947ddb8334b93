// Decides whether two events behave alike. DarkScript3 compiles conditions anew on every save: it
// renumbers groups, reorders the conditions that stand together, flattens groups and moves
// negations. So each wait, jump and end is compared by the expression that it goes by.
import { readArgument } from '../../layout.ts';
import { StoredEvent } from '../../read.ts';
import type { Instruction, ScriptEvent } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { isAction, LABEL_BANK } from '../semantics.ts';
import { areSameInstructions, byteOf, keyOf, readBody, symbolicBytes } from './steps.ts';
import { walkForward, type Step, type Walk, type Way } from './steps.ts';
import { Terms, type Term } from './terms.ts';

/** The search for renumbered parameters asks about the same pairs as the comparison after it. */
const lastAnswers = new WeakMap<ScriptEvent, { other: ScriptEvent; isAlike: boolean }>();

export const areStoredAlike = (a: ScriptEvent, b: ScriptEvent): boolean =>
  a instanceof StoredEvent && b instanceof StoredEvent && a.isStoredAs(b);

export function behaveAlike(a: ScriptEvent, b: ScriptEvent, dialect: Dialect): boolean {
  if (areStoredAlike(a, b)) return true;
  if (lastAnswers.get(b)?.other !== a) {
    const isAlike =
      areSameInstructions(a.instructions, b.instructions) ||
      (mayBehaveAlike(a, b, dialect) && haveSameOutline(a, b, dialect));
    lastAnswers.set(b, { other: a, isAlike });
  }
  return lastAnswers.get(b)!.isAlike;
}

/** A quick look, which tells most changes: no rewriting touches actions or wide operands. */
export function mayBehaveAlike(a: ScriptEvent, b: ScriptEvent, dialect: Dialect): boolean {
  return (
    areSameInstructions(a.instructions.filter(isAction), b.instructions.filter(isAction)) &&
    sumOfTests(a.instructions, dialect) === sumOfTests(b.instructions, dialect)
  );
}

/** Groups, counts, labels and negations are all single bytes, and are left out. */
function sumOfTests(instructions: readonly Instruction[], dialect: Dialect): number {
  let sum = 0;
  for (const instruction of instructions) {
    if (isAction(instruction) || instruction.substitutions.length > 0) continue;
    for (const slot of dialect.define(instruction)?.layout.slots ?? []) {
      if (slot.size > 1) sum = (sum + (readArgument(instruction, slot) | 0)) | 0;
    }
  }
  return sum;
}

function haveSameOutline(a: ScriptEvent, b: ScriptEvent, dialect: Dialect): boolean {
  const terms = new Terms();
  const [left, right] = [a, b].map((event) => {
    const { steps, isUnderstood } = readBody(event, dialect);
    return isUnderstood ? new Outline(steps, terms).toString() : undefined;
  });
  return left !== undefined && left === right;
}

/** By group. */
type Values = Map<number, Term>;

interface Groups {
  /** What each group holds. */
  readonly live: Values;
  /** What the waits have kept of each. */
  readonly kept: Values;
  /** The groups that another has taken in since the last wait. */
  readonly taken: Set<number>;
}

/** An event's steps other than conditions, with expressions in place of their tests. */
class Outline implements Walk<Groups> {
  readonly #steps: readonly Step[];
  readonly #terms: Terms;
  /** For each step, how many of those before it are neither conditions nor labels. */
  readonly #places: number[] = [];
  /**
   * A wait sees what is added to a group even after another has taken it in, so such a group is
   * not replaced by its expression. It is named by its position here.
   */
  readonly #lateGroups: number[] = [];
  /** The groups whose kept results something asks for. */
  readonly #lasting = new Set<number>();
  /** For each group, the last step that names it. Carrying it further would only cost time. */
  readonly #lastUses = new Map<number, number>();
  #lines: string[] = [];
  /** Every test, so that a change to a condition that nothing goes by still shows. */
  #tests: Term[] = [];

  constructor(steps: readonly Step[], terms: Terms) {
    this.#steps = steps;
    this.#terms = terms;
    let place = 0;
    for (const { addsAt, instruction } of steps) {
      this.#places.push(addsAt === undefined && instruction.bank !== LABEL_BANK ? place++ : place);
    }
    this.#places.push(place);
    steps.forEach((step, index) => {
      if (step.addsAt !== undefined) this.#lastUses.set(byteOf(step, step.addsAt), index);
      if (step.testsAt === undefined) return;
      this.#lastUses.set(byteOf(step, step.testsAt), index);
      if (step.test === 'kept-group') this.#lasting.add(byteOf(step, step.testsAt));
    });
  }

  toString(): string {
    walkForward(this.#steps, this);
    if (this.#lateGroups.length > 0) {
      this.#lines = [];
      this.#tests = [];
      walkForward(this.#steps, this);
    }
    return [...this.#lines, this.#tests.sort((a, b) => a - b)].join('\n');
  }

  start(): Groups {
    return { live: new Map(), kept: new Map(), taken: new Set() };
  }

  copy({ live, kept, taken }: Groups): Groups {
    return { live: new Map(live), kept: new Map(kept), taken: new Set(taken) };
  }

  join(ways: readonly Way<Groups>[]): Groups {
    const joined = this.start();
    const names = ways.map(({ from }) => (this.#steps[from]!.target ? this.#places[from] : 'on'));
    this.#joinValues(
      joined.live,
      ways.map(({ state }) => state.live),
      names,
    );
    this.#joinValues(
      joined.kept,
      ways.map(({ state }) => state.kept),
      names,
    );
    for (const { state } of ways) for (const group of state.taken) joined.taken.add(group);
    return joined;
  }

  #joinValues(joined: Values, ways: readonly Values[], names: readonly unknown[]): void {
    for (const way of ways) {
      way.forEach((term, group) => {
        if (joined.has(group)) return;
        const terms = ways.map((values) => this.#valueOf(group, values));
        const isSame = terms.every((other) => other === term);
        joined.set(group, isSame ? term : this.#terms.of(names.join(), terms.join()));
      });
    }
  }

  visit(step: Step, index: number, groups: Groups): void {
    this.#note(step, this.#places[index]!, groups);
    if (step.testsAt === undefined) return;
    const group = byteOf(step, step.testsAt);
    const isNeeded = this.#lasting.has(group) || this.#lateGroups.includes(group);
    if (isNeeded || index < this.#lastUses.get(group)!) return;
    groups.live.delete(group);
    groups.taken.delete(group);
  }

  #note(step: Step, place: number, groups: Groups): void {
    const { form, target, isWait, instruction } = step;
    if (step.addsAt !== undefined) return this.#add(step, place, groups);
    if (isWait) {
      this.#lines.push(`wait ${this.#termOf(step, place, groups)}`);
      this.#keep(place, groups);
    } else if (form && form !== 'pause') {
      const lead = target
        ? `to ${this.#places[target]}`
        : `${form} ${symbolicBytes(instruction)[0]}`;
      this.#lines.push(`${lead} ${this.#termOf(step, place, groups)}`);
    } else {
      // The actions are known to be the same.
      this.#lines.push(isAction(instruction) ? '' : keyOf(step));
      if (step.effect === 'forget-groups') this.#forget(place, groups);
    }
  }

  #valueOf(group: number, values: Values): Term {
    return values.get(group) ?? this.#terms.ofGroup(group, []);
  }

  #termOf(step: Step, place: number, { live, kept }: Groups): Term {
    const { testsAt, test, instruction } = step;
    if (testsAt === undefined) {
      const term = this.#terms.ofTest(step, place);
      this.#tests.push(Math.abs(term));
      return term;
    }
    const group = byteOf(step, testsAt);
    const late = this.#lateGroups.indexOf(group);
    let term = this.#valueOf(group, test === 'group' ? live : kept);
    if (test !== 'group' || late >= 0) term = this.#terms.of(test, late, term);
    const wanted = symbolicBytes(instruction)[testsAt - 1]!;
    const { layer } = instruction;
    if (wanted > 1 || layer !== undefined) return this.#terms.of('wanted', wanted, layer, term);
    return wanted === 1 ? term : -term;
  }

  #add(step: Step, place: number, groups: Groups): void {
    const { live, taken } = groups;
    const group = byteOf(step, step.addsAt!);
    const term = this.#termOf(step, place, groups);
    if (step.testsAt !== undefined) taken.add(byteOf(step, step.testsAt));
    if (taken.has(group) && !this.#lateGroups.includes(group)) this.#lateGroups.push(group);
    const before = live.get(group);
    live.set(group, before ? this.#terms.ofGroup(group, [before, term]) : term);
  }

  #keep(place: number, { live, kept, taken }: Groups): void {
    this.#lateGroups.forEach((group, late) => {
      if (live.has(group)) this.#lines.push(`late ${late} ${live.get(group)}`);
    });
    for (const group of this.#lasting) {
      const term = live.get(group);
      if (term) kept.set(group, this.#terms.of('kept', place, term, kept.get(group)));
    }
    live.clear();
    taken.clear();
  }

  #forget(place: number, { kept }: Groups): void {
    for (const [group, term] of kept) kept.set(group, this.#terms.of('forgotten', place, term));
  }
}
