// Keeps the search of one script within bounds, however its calls multiply.
import { refuseDepth, refuseSize } from './host';
import { Event } from './records';

// The largest real script takes under a million steps, and has under 40,000 uses.
const MOST_STEPS: usize = 50_000_000;
const MOST_FOUND: usize = 1_000_000;
export const DEEPEST_CALL: usize = 64;

let steps: usize = 0;

export function startBudget(): void {
  steps = 0;
}

/** A step is a look at one instruction, substitution or byte. */
@inline
export function spend(count: usize): void {
  steps += count;
  if (steps > MOST_STEPS) refuseSize(MOST_STEPS, MOST_FOUND);
}


@inline
export function checkFound(count: usize): void {
  if (count > MOST_FOUND) refuseSize(MOST_STEPS, MOST_FOUND);
}


@inline
export function checkDepth(depth: usize, caller: Event): void {
  if (depth > DEEPEST_CALL) refuseDepth(caller.id, DEEPEST_CALL);
}
