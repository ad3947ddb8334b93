// Reads arguments as a chain of calls fills them. A value that some call has yet to supply is NaN.
import { Instruction, NONE, Substitution } from '../emevd/tables';
import { spend } from './budget';
import { Event, Operand } from './records';

/** What a call gives the event that it starts. */
@unmanaged
export class Gift {
  slot: f64;
  /** The call's parameters are `size` bytes from `start` of its arguments. */
  start: usize;
  size: usize;
  call: Instruction;
  caller: Event;
  /** What the caller was given in its turn. */
  before: Gift;
}


@inline
export function readOperand(event: Event, line: Instruction, gift: Gift, operand: Operand): f64 {
  return operand ? readArgument(event, line, gift, operand >> 8, operand & 0xff) : 0;
}


@inline
export function readParameter(gift: Gift, offset: usize, size: usize): f64 {
  if (offset + size > gift.size) return NaN;
  return readArgument(gift.caller, gift.call, gift.before, gift.start + offset, size);
}

/** One to four bytes, unsigned. Where substitutions overlap, the last counts. */
function readArgument(event: Event, line: Instruction, gift: Gift, at: usize, size: usize): f64 {
  let filling: Substitution | null = null;
  for (let index = line.substitution; index != NONE;) {
    spend(1);
    const substitution = event.substitution(index);
    const target = substitution.target;
    if (max(target, at) < min(target + substitution.size, at + size)) filling = substitution;
    index = substitution.next;
  }
  if (!filling) {
    const mask = u32.MAX_VALUE >> (32 - 8 * <u32>size);
    return <f64>(load<u32>(event.script + line.argumentsAt + at) & mask);
  }
  if (filling.target <= at && at + size <= filling.target + filling.size) {
    return readParameter(gift, filling.source + at - filling.target, size);
  }
  const low = readArgument(event, line, gift, at, 1);
  return low + 0x100 * readArgument(event, line, gift, at + 1, size - 1);
}
