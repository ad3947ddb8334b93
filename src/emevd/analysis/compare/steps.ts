// An event's instructions, each with its part in the control flow and its bytes in a form that
// can be compared.
import { haveSameBytes } from '../../read.ts';
import type { Instruction, ScriptEvent } from '../../script.ts';
import type { Definition, Dialect } from '../dialect.ts';
import { firstTestOperand, isJump, Jumps } from '../flow.ts';
import { append } from '../lists.ts';
import { isConditionBank, isFlowBank, type Meaning } from '../semantics.ts';

export interface Step extends Meaning {
  readonly instruction: Instruction;
  readonly definition: Definition | undefined;
  /** The byte that holds the condition group that it adds to. */
  readonly addsAt: number | undefined;
  /** The byte that holds the condition group that it tests. */
  readonly testsAt: number | undefined;
  /** Whether passing it clears the groups. */
  readonly isWait: boolean;
  /** Where its jump leads, if that is known. */
  readonly target: number | undefined;
  readonly canGoOn: boolean;
}

export interface Body {
  readonly steps: readonly Step[];
  /**
   * False where the groups or jumps cannot be followed: an instruction of the flow banks is
   * unknown, a wait is on a layer, or a parameter supplies a group, a count or a label.
   */
  readonly isUnderstood: boolean;
}

export const byteOf = ({ instruction: { data, start } }: Step, at: number): number =>
  data.getInt8(start + at);

/** NaN if the instruction lacks it or a parameter fills it. */
function fixedByte({ data, start, size, substitutions }: Instruction, at: number): number {
  const isFilled = substitutions.some(({ target, size }) => target <= at && at < target + size);
  return isFilled || at >= size ? NaN : data.getUint8(start + at);
}

/** With `isLiteral`, no byte is taken for a group or a jump. */
export function readBody(
  { instructions }: Pick<ScriptEvent, 'instructions'>,
  dialect: Dialect,
  isLiteral = false,
): Body {
  const jumps = new Jumps(instructions);
  let isUnderstood = !isLiteral;
  const steps = instructions.map((instruction, index): Step => {
    const { bank, layer } = instruction;
    const definition = dialect.define(instruction);
    const meaning: Meaning = definition ?? {};
    const { test, family, effect } = meaning;
    const form = isConditionBank(bank) ? 'condition' : meaning.form;
    const hasLead = form === 'condition' || isJump(form);
    const lead = !hasLead ? 1 : isLiteral ? NaN : fixedByte(instruction, 0);
    const groupAt = test === 'group' || test === 'kept-group' ? firstTestOperand(form!) + 1 : -1;
    const group = groupAt < 0 || isLiteral ? 0 : fixedByte(instruction, groupAt);
    const isWait = form === 'wait' || (form === 'condition' && lead === 0);
    const isUnknown = Number.isNaN(lead + group) || (isFlowBank(bank) && !form);
    if (isUnknown || (isWait && layer !== undefined)) isUnderstood = false;
    const target = (isJump(form) && jumps.target(form, index, lead)) || undefined;
    const alwaysLeaves = test === 'always' && (form === 'end' || target !== undefined);
    return {
      instruction,
      definition,
      form,
      test,
      family,
      effect,
      isWait,
      target,
      addsAt: form === 'condition' && lead ? 0 : undefined,
      testsAt: group ? groupAt : undefined,
      canGoOn: !alwaysLeaves || layer !== undefined,
    };
  });
  return { steps, isUnderstood };
}

const PARAMETER = 0x100;

/**
 * The arguments, where a byte that a parameter fills stands as that parameter's offset. After them
 * come the substitutions that run past their end.
 */
export function symbolicBytes({ data, start, size, substitutions }: Instruction): number[] {
  const bytes: number[] = [];
  for (let at = 0; at < size; at++) bytes.push(data.getUint8(start + at));
  for (const { target, source, size: count } of substitutions) {
    const end = Math.min(target + count, size);
    for (let at = target; at < end; at++) bytes[at] = PARAMETER + source + at - target;
    if (end < target + count) bytes.push(-1 - target, source, count);
  }
  return bytes;
}

export const blankParameter = (byte: number): number => Math.min(byte, PARAMETER);

/** Far more than a real instruction has, and few enough to be passed as arguments. */
const MOST_PACKED = 0x1000;

/** A text that is equal for equal lists, and shows where it ends. It is quicker made than a join. */
function pack(numbers: readonly number[]): string {
  let fits = numbers.length < MOST_PACKED;
  for (let at = 0; fits && at < numbers.length; at++)
    fits = (numbers[at]! & 0xffff) === numbers[at];
  return fits ? String.fromCharCode(numbers.length, ...numbers) : `\uffff${numbers.join()};`;
}

/** Equal for instructions that are the same. */
export const literalKeyOf = (instruction: Instruction): string =>
  keyWith(instruction, symbolicBytes(instruction), undefined);

/** With a `family`, all forms of one test count as one instruction. */
function keyWith(instruction: Instruction, bytes: number[], family: number | undefined): string {
  const { bank, id, layer = -1 } = instruction;
  if (family === undefined) bytes.push(bank, id, layer + 1, 0);
  else bytes.push(family, layer + 1, 1);
  return pack(bytes);
}

/**
 * Equal for steps that differ only in the numbers of their groups and in how they name the place
 * to which they jump.
 */
export function keyOf(step: Step, bytes = symbolicBytes(step.instruction)): string {
  const { instruction, addsAt, testsAt, target, family } = step;
  if (addsAt !== undefined) bytes[addsAt] = Number(byteOf(step, addsAt) > 0) + 1;
  if (testsAt !== undefined) bytes[testsAt] = Number(byteOf(step, testsAt) > 0) + 1;
  if (target !== undefined) bytes[0] = 0;
  return keyWith(instruction, bytes, target === undefined ? undefined : family);
}

/** Ignores only what cannot matter: the bytes under substitutions, and their words and order. */
export function areSameInstructions(a: readonly Instruction[], b: readonly Instruction[]): boolean {
  return a.length === b.length && a.every((instruction, at) => isSame(instruction, b[at]!));
}

export function isSame(a: Instruction, b: Instruction): boolean {
  if (a.bank !== b.bank || a.id !== b.id || a.size !== b.size || a.layer !== b.layer) return false;
  if (a.substitutions.length + b.substitutions.length === 0) {
    return haveSameBytes(a.data, a.start, b.data, b.start, a.size);
  }
  const left = symbolicBytes(a);
  const right = symbolicBytes(b);
  return left.length === right.length && left.every((byte, at) => byte === right[at]);
}

/** One way into a step. */
export interface Way<State> {
  /** The index of the step that it leaves. */
  readonly from: number;
  readonly state: State;
}

export interface Walk<State> {
  /** For the first step, and for one that nothing leads to. */
  start(): State;
  /** Changes `state` as the step does. */
  visit(step: Step, index: number, state: State): void;
  copy(state: State): State;
  join(ways: readonly Way<State>[]): State;
}

/** Carries a state along every way through the steps, visiting each once. */
export function walkForward<State>(steps: readonly Step[], walk: Walk<State>): void {
  const jumpsTo = new Map<number, Way<State>[]>();
  let goingOn: State | undefined;
  steps.forEach((step, index) => {
    const ways = jumpsTo.get(index);
    jumpsTo.delete(index);
    if (ways && goingOn) ways.push({ from: index - 1, state: goingOn });
    const state =
      ways && ways.length > 1 ? walk.join(ways) : (ways?.[0]!.state ?? goingOn ?? walk.start());
    walk.visit(step, index, state);
    if (step.target !== undefined) {
      append(jumpsTo, step.target, { from: index, state: walk.copy(state) });
    }
    goingOn = step.canGoOn ? state : undefined;
  });
}
