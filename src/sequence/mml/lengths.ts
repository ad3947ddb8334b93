import { InputError } from '../../core/errors.ts';
import { LENGTHS, TICKS_PER_WHOLE } from '../commands.ts';
import type { Scanner } from './scanner.ts';

const LONGEST = 0xffff;

/** How MML writes a length in LENGTHS: `4` or `4.`. */
export const lengthName = (ticks: number): string =>
  TICKS_PER_WHOLE % ticks === 0
    ? `${TICKS_PER_WHOLE / ticks}`
    : `${(1.5 * TICKS_PER_WHOLE) / ticks}.`;

/** Reads `4`, `4..`, `=37` or dots alone, in ticks, which may be fractional. */
export function readLength(scanner: Scanner, usual: number): number {
  if (scanner.take(/=/y)) return scanner.number('a length in ticks', 1, LONGEST);
  const digits = scanner.take(/\d+/y);
  const plain = digits ? TICKS_PER_WHOLE / Number(digits) : usual;
  return plain * (2 - 0.5 ** scanner.take(/\.*/y).length);
}

export function checkLength(ticks: number): number {
  if (Number.isInteger(ticks) && ticks > 0) return ticks;
  const near = Math.max(1, Math.round(Math.min(ticks, TICKS_PER_WHOLE)));
  throw new InputError(
    `this length is not a whole number of ticks, of which a whole note has ${TICKS_PER_WHOLE}; write one such as =${near}`,
  );
}

const fewestParts: (readonly number[] | undefined)[] = [[]];

/** The fewest stored lengths that add up to `ticks`. There are none for 1, 2 and 5. */
export function splitLength(ticks: number): readonly number[] | undefined {
  const wholes = Math.max(0, Math.floor(ticks / TICKS_PER_WHOLE) - 1);
  const rest = ticks - wholes * TICKS_PER_WHOLE;
  for (let total = fewestParts.length; total <= rest; total++) {
    let best: readonly number[] | undefined;
    for (const length of LENGTHS) {
      const others = fewestParts[total - length];
      if (others && (!best || others.length + 1 < best.length)) best = [length, ...others];
    }
    fewestParts.push(best);
  }
  const parts = fewestParts[rest];
  if (!parts || wholes === 0) return parts;
  return [...new Array<number>(wholes).fill(TICKS_PER_WHOLE), ...parts];
}
