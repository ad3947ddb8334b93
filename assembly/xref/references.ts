// Works out what a reference names.
import { Instruction } from '../emevd/tables';
import { Gift, readOperand } from './operands';
import { Event, Reading, Reference } from './records';

export enum Outcome {
  /** `first` and `last` hold it. */
  Named,
  /** A call has yet to supply a part. */
  Open,
  Placeholder,
}

export let first: u32 = 0;
export let last: u32 = 0;

const FROM_EVENT = 1;
const FROM_SLOT = 2;

/** A flag is 32 bits wide, whatever the sum that gives it. */
@inline
function wrapped(value: f64): u32 {
  return <u32>(<i64>value);
}


@inline
function isNone(number: f64): bool {
  return number == 0 || number == u32.MAX_VALUE;
}


@inline
function named(from: f64, to: f64): Outcome {
  if (isNaN(from + to)) return Outcome.Open;
  first = wrapped(from);
  last = wrapped(to);
  return isNone(last) || last < first ? Outcome.Placeholder : Outcome.Named;
}


@inline
function originOf(origin: f64, event: Event, gift: Gift): f64 {
  if (origin == FROM_SLOT) return event.id + gift.slot;
  return origin == FROM_EVENT ? event.id : origin == 0 ? 0 : NaN;
}

export function read(reference: Reference, event: Event, line: Instruction, gift: Gift): Outcome {
  const origin = originOf(readOperand(event, line, gift, reference.origin), event, gift);
  const value = origin + readOperand(event, line, gift, reference.first);
  if (reference.reading == Reading.Single) return named(value, value);

  const second = readOperand(event, line, gift, reference.second);
  switch (reference.reading) {
    case Reading.Range:
      return named(value, origin + second);
    case Reading.Run:
      return named(value, isNone(value) ? value : value + second - 1);
    case Reading.Completion: {
      const hasNoFlag = value > i32.MAX_VALUE || isNone(second);
      return hasNoFlag ? Outcome.Placeholder : named(value + second, value + second);
    }
  }
  const third = readOperand(event, line, gift, reference.third);
  const fourth = readOperand(event, line, gift, reference.fourth);
  if (isNaN(value + second + third + fourth)) return Outcome.Open;
  const bytes = lowByte(value) | (lowByte(second) << 8) | (lowByte(third) << 16);
  first = last = reference.second ? bytes | (lowByte(fourth) << 24) : wrapped(value);
  return Outcome.Named;
}


@inline
function lowByte(value: f64): u32 {
  return wrapped(value) & 0xff;
}
