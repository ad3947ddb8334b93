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
  // Most of two versions is a common start and a common end, which need no search.
  const start: Pair[] = [];
  let x = 0;
  let y = 0;
  while (x < a.length && y < b.length) {
    if (a[x] === undefined) x++;
    else if (b[y] === undefined) y++;
    else if (a[x] === b[y]) start.push([x++, y++]);
    else break;
  }
  const end: Pair[] = [];
  let i = a.length;
  let j = b.length;
  while (x < i && y < j) {
    if (a[i - 1] === undefined) i--;
    else if (b[j - 1] === undefined) j--;
    else if (a[i - 1] === b[j - 1]) end.push([--i, --j]);
    else break;
  }
  const middle = x < i && y < j ? search(a.slice(x, i), b.slice(y, j)) : [];
  for (const pair of middle) start.push([x + pair[0], y + pair[1]]);
  return start.concat(end.reverse());
}

function search(a: Keys, b: Keys): Pair[] {
  // The time grows with the square of the differences, so keys that one list lacks are left out.
  const numbers = new Map(a.map((key, at) => [key, at]));
  numbers.delete(undefined);
  const inB = new Set(b);
  const places = (keys: Keys) =>
    [...keys.keys()].filter((at) => numbers.has(keys[at]) && inB.has(keys[at]));
  const [inLeft, inRight] = [places(a), places(b)];
  const left = inLeft.map((at) => numbers.get(a[at]));
  const right = inRight.map((at) => numbers.get(b[at]));

  const pairs: Pair[] = [];
  let comparisons = 0;
  const areEqual = (x: number, y: number) => {
    if (++comparisons <= MOST_COMPARISONS) return left[x] === right[y];
    throw new InputError(`an event differs beyond the limit of ${MOST_COMPARISONS} comparisons`);
  };
  diffSequences(left.length, right.length, areEqual, (count, x, y) => {
    for (let at = 0; at < count; at++) pairs.push([inLeft[x + at]!, inRight[y + at]!]);
  });
  return pairs;
}
