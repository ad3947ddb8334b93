import imported from '@jest/diff-sequences';
import { InputError } from '../../../core/errors.ts';

// The package's types describe its CommonJS build, where the function is one level further in.
const diffSequences = imported as unknown as typeof imported.default;

/** An index into each of two lists. */
export type Pair = readonly [number, number];

/** Enough to compare an event of 10,000 instructions with the same ones shuffled. */
const MOST_COMPARISONS = 200_000_000;

type Keys = readonly (string | undefined)[];

/** The longest list of pairs of equal keys that rises in both lists. Undefined equals nothing. */
export function commonSubsequence(a: Keys, b: Keys): Pair[] {
  // A common start needs no search. Taking a common end too would pair repeated lines out of place.
  const pairs: Pair[] = [];
  let x = 0;
  let y = 0;
  while (x < a.length && y < b.length) {
    if (a[x] === undefined) x++;
    else if (b[y] === undefined) y++;
    else if (a[x] === b[y]) pairs.push([x++, y++]);
    else break;
  }
  if (x === a.length || y === b.length) return pairs;
  for (const pair of search(a.slice(x), b.slice(y))) pairs.push([x + pair[0], y + pair[1]]);
  return pairs;
}

function search(a: Keys, b: Keys): Pair[] {
  // The time grows with the square of the differences, so keys that one list lacks are left out.
  const numbers = new Map<string | undefined, number>();
  a.forEach((key, at) => numbers.set(key, at));
  numbers.delete(undefined);
  const right = knownKeys(b, (key) => numbers.get(key));
  const inBoth = new Uint8Array(a.length);
  for (const number of right.numbers) inBoth[number] = 1;
  const left = knownKeys(a, (key) => {
    const number = numbers.get(key);
    return number !== undefined && inBoth[number] ? number : undefined;
  });

  const pairs: Pair[] = [];
  let comparisons = 0;
  const areEqual = (x: number, y: number) => {
    if (++comparisons <= MOST_COMPARISONS) return left.numbers[x] === right.numbers[y];
    throw new InputError(`an event differs beyond the limit of ${MOST_COMPARISONS} comparisons`);
  };
  diffSequences(left.places.length, right.places.length, areEqual, (count, x, y) => {
    for (let at = 0; at < count; at++) pairs.push([left.places[x + at]!, right.places[y + at]!]);
  });
  return pairs;
}

/** The numbers of the keys that have one, and where those keys stand. */
function knownKeys(keys: Keys, numberOf: (key: Keys[number]) => number | undefined) {
  const numbers: number[] = [];
  const places: number[] = [];
  for (let at = 0; at < keys.length; at++) {
    const number = numberOf(keys[at]);
    if (number === undefined) continue;
    numbers.push(number);
    places.push(at);
  }
  return { numbers, places };
}
