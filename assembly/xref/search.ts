// Finds the uses in a script: those that its instructions spell out, and those that its calls
// bring about by handing values to other events.
//
// Below a call, each instruction is read twice: with all that the chain of calls gives (`outer`),
// and as it would be without the outermost call (`inner`). What `inner` settles is found from the
// next call in, so each use comes once, with the calls that it needs and no more.
import { allocate, growTo } from '../emevd/host';
import { Instruction, NONE } from '../emevd/tables';
import { DEEPEST_CALL, checkDepth, checkFound, spend, startBudget } from './budget';
import { resolve } from './host';
import { Gift, readOperand, readParameter } from './operands';
import { Event, Found, Kind } from './records';
import { Outcome, first, last, read } from './references';

/** What asking the host for an event costs. */
const STEPS_PER_CALL: usize = 16;

/** An event on the way from the script's own to the instruction in hand. */
@unmanaged
class Frame {
  event: Event;
  outer: Gift;
  inner: Gift;
}

const LEVELS = <i32>DEEPEST_CALL + 1;
const frames = memory.data(LEVELS * offsetof<Frame>(), 8);
const gifts = memory.data(2 * LEVELS * offsetof<Gift>(), 8);

let lowest: u32 = 0;
let highest: u32 = 0;
let results: usize = 0;
let resultCount: usize = 0;

/** Looks for the numbers `from` to `to`. Returns the address of the `Found` records. */
export function findUses(events: usize, count: usize, from: u32, to: u32): usize {
  lowest = from;
  highest = to;
  results = allocate(0);
  resultCount = 0;
  startBudget();
  for (let index: usize = 0; index < count; index++) {
    const frame = frameAt(0);
    frame.event = changetype<Event>(events + index * offsetof<Event>());
    giveNothing(frame.outer, frame.event);
    searchEvent(frame, 0);
  }
  return results;
}

export function foundCount(): usize {
  return resultCount;
}


@inline
function frameAt(depth: usize): Frame {
  const frame = changetype<Frame>(frames + depth * offsetof<Frame>());
  frame.outer = changetype<Gift>(gifts + 2 * depth * offsetof<Gift>());
  frame.inner = changetype<Gift>(changetype<usize>(frame.outer) + offsetof<Gift>());
  return frame;
}

function searchEvent(frame: Frame, depth: usize): void {
  const event = frame.event;
  spend(event.instructionCount);
  for (let index: usize = 0; index < event.instructionCount; index++) {
    const kind = event.kind(index);
    if (!kind) continue;
    const line = event.instruction(index);
    for (let at: usize = 0; at < kind.referenceCount; at++) {
      const reference = kind.reference(at);
      if (depth > 0 && read(reference, event, line, frame.inner) != Outcome.Open) continue;
      if (read(reference, event, line, frame.outer) != Outcome.Named) continue;
      if (first <= highest && lowest <= last) note(event, index, <i32>at, depth);
    }
    if (kind.target && (depth == 0 || line.substitution != NONE)) follow(frame, index, kind, depth);
  }
}

function follow(caller: Frame, index: usize, kind: Kind, depth: usize): void {
  const event = caller.event;
  const line = event.instruction(index);
  const target = readOperand(event, line, caller.outer, kind.target);
  spend(STEPS_PER_CALL);
  if (isNaN(target)) return;
  const callee = resolve(event, <u32>target, kind.isLinked);
  if (!callee) return;
  checkDepth(depth + 1, event);

  const frame = frameAt(depth + 1);
  frame.event = callee;
  give(frame.outer, event, line, kind, caller.outer);
  if (depth > 0 && readOperand(event, line, caller.inner, kind.target) == target) {
    give(frame.inner, event, line, kind, caller.inner);
    if (areAlike(frame.inner, frame.outer)) return;
  } else {
    giveNothing(frame.inner, callee);
  }
  for (let level = depth; level > 0; level--) {
    const earlier = frameAt(level);
    if (earlier.event == callee && areAlike(earlier.outer, frame.outer)) return;
  }

  const countBefore = resultCount;
  note(event, index, NONE, depth);
  searchEvent(frame, depth + 1);
  if (resultCount == countBefore + 1) resultCount = countBefore;
}


@inline
function giveNothing(gift: Gift, event: Event): void {
  gift.slot = event.isEntry ? 0 : NaN;
  gift.size = 0;
}

function give(gift: Gift, caller: Event, call: Instruction, kind: Kind, before: Gift): void {
  gift.slot = readOperand(caller, call, before, kind.slot);
  gift.start = kind.parametersAt;
  gift.size = call.argumentsSize - kind.parametersAt;
  gift.call = call;
  gift.caller = caller;
  gift.before = before;
}

function areAlike(a: Gift, b: Gift): bool {
  if (a.size != b.size || !isSame(a.slot, b.slot)) return false;
  for (let at: usize = 0; at < a.size; at++) {
    spend(1);
    if (!isSame(readParameter(a, at, 1), readParameter(b, at, 1))) return false;
  }
  return true;
}


@inline
function isSame(a: f64, b: f64): bool {
  return a == b || (isNaN(a) && isNaN(b));
}

function note(event: Event, index: usize, reference: i32, depth: usize): void {
  const address = results + resultCount * offsetof<Found>();
  checkFound(++resultCount);
  growTo(address + offsetof<Found>());
  const found = changetype<Found>(address);
  found.event = event;
  found.index = index;
  found.reference = reference;
  found.depth = depth;
  found.first = first;
  found.last = last;
}
