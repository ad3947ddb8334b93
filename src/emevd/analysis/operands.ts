// An instruction's arguments once its event's parameters are filled in. A byte that no call has
// supplied is NaN, and so is every operand that includes one.
import { parseLayout, readNumber, type Slot } from '../layout.ts';
import type { Instruction } from '../script.ts';
import type { Definition } from './dialect.ts';

export type Parameters = readonly number[];

export const NO_PARAMETERS: Parameters = [];

/** The event that a call asks for. */
export interface Aim {
  readonly target: number;
  /** Whether it is looked for in the linked scripts first. */
  readonly isLinked: boolean;
}

export interface Call extends Aim {
  /** Undefined where the game's instruction takes none. */
  readonly slot: number | undefined;
  readonly parameters: Parameters;
}

function bindBytes(instruction: Instruction, parameters: Parameters): number[] {
  const { data, start, size, substitutions } = instruction;
  const bytes: number[] = [];
  for (let at = 0; at < size; at++) bytes.push(data.getUint8(start + at));
  for (const { target, source, size: count } of substitutions) {
    const end = Math.min(target + count, size);
    for (let at = target; at < end; at++) bytes[at] = parameters[source + at - target] ?? NaN;
  }
  return bytes;
}

const scratch = new DataView(new ArrayBuffer(4));

function readOperand(instruction: Instruction, slot: Slot, parameters: Parameters): number {
  const { data, start, substitutions } = instruction;
  const { offset, size, type } = slot;
  let isFilled = false;
  let missingBytes = 0;
  for (let at = 0; at < substitutions.length; at++) {
    const { target, source, size: count } = substitutions[at]!;
    const end = Math.min(target + count, offset + size);
    for (let byte = Math.max(target, offset); byte < end; byte++) {
      if (!isFilled) scratch.setUint32(0, storedWord(instruction, slot), true);
      isFilled = true;
      const value = parameters[source + byte - target] ?? NaN;
      const bit = 1 << (byte - offset);
      missingBytes = Number.isNaN(value) ? missingBytes | bit : missingBytes & ~bit;
      scratch.setUint8(byte - offset, value);
    }
  }
  if (missingBytes) return NaN;
  return isFilled ? readNumber(scratch, 0, type) : readNumber(data, start + offset, type);
}

function storedWord({ data, start }: Instruction, { offset, size }: Slot): number {
  return readNumber(data, start + offset, size === 4 ? 'u32' : size === 2 ? 'u16' : 'u8');
}

/** The operands that the layout always has, which leaves out a call's parameters. */
export function readOperands(
  instruction: Instruction,
  { layout: { slots } }: Definition,
  parameters: Parameters,
): number[] {
  const operands: number[] = [];
  for (let at = 0; at < slots.length; at++) {
    operands.push(readOperand(instruction, slots[at]!, parameters));
  }
  return operands;
}

const [GROUP] = parseLayout('i8').slots as [Slot];

/** Every condition starts with its group, also one that has no layout. */
export const readGroup = (instruction: Instruction, parameters: Parameters): number =>
  instruction.size > 0 ? readOperand(instruction, GROUP, parameters) : NaN;

export const isCall = ({ effect }: Definition): boolean =>
  effect === 'call' || effect === 'call-linked';

/** The event's ID is a call's last fixed operand, after the slot in the games that have one. */
export function readAim(
  instruction: Instruction,
  { layout: { slots }, effect }: Definition,
  parameters = NO_PARAMETERS,
): Aim {
  const target = readOperand(instruction, slots[slots.length - 1]!, parameters);
  return { target, isLinked: effect === 'call-linked' };
}

export function readCall(
  instruction: Instruction,
  definition: Definition,
  parameters: Parameters,
): Call {
  const { slots, size } = definition.layout;
  const { target, isLinked } = readAim(instruction, definition, parameters);
  const slot = slots.length > 1 ? readOperand(instruction, slots[0]!, parameters) : undefined;
  return { target, isLinked, slot, parameters: bindBytes(instruction, parameters).slice(size) };
}

/** Flags and entities are unsigned, whatever an older game's layout says. */
export const unsigned = (operand: number): number => (operand < 0 ? operand >>> 0 : operand);

/** Scripts write 0 or -1 where they mean no flag or no entity. */
export const isNone = (number: number): boolean => number === 0 || number === 0xffffffff;

const FROM_EVENT = 1;
export const FROM_SLOT = 2;

/** What a flag operand is counted from. */
export function originOf(origin: number, event: number, slot: number): number {
  if (origin === FROM_SLOT) return event + slot;
  return origin === FROM_EVENT ? event : origin === 0 ? 0 : NaN;
}
