import fc from 'fast-check';
import { expect, it } from 'vitest';
import { X } from '../../../corpora/emevd/compose.js';
import { readParts } from '../../../src/emevd/analysis/world/msb.ts';
import { damaged, runs, unlessRefused } from '../damage.js';
import { analyseDamaged, randomFrom } from './damage.js';
import { layout } from './layouts.js';
import { call, give, gotoIfFlag, hide, ifFlag, ifGroup, label, restart } from './support.js';
import { scriptFile, setFlag, skipIfInside, skipIfKept } from './support.js';

it('the analyses answer or refuse by name on damaged scripts', async () => {
  const base = await scriptFile({
    0: [call(100, 11, 501), skipIfInside(1), call(101, 502, 12)],
    100: [hide(X(4)), ifFlag(1, X(0)), ifGroup(0, 1), skipIfKept(1, 1), setFlag(X(0)), restart],
    101: [gotoIfFlag(0, X(4)), call(100, X(4), X(0)), label(0), give(1)],
  });
  const { seed, numRuns } = runs(60);
  const random = randomFrom(seed);
  for (let run = 0; run < numRuns; run++) {
    await expect(analyseDamaged(base, random)).resolves.toBeUndefined();
  }
});

it('a damaged layout gives parts or is refused', async () => {
  const sample = layout([
    ['m000000', 0, 100, 7],
    ['o000000', 1, 101, 7, 8],
    ['c0000', 4, 102],
  ]);
  const counts = new Set();
  const property = fc.asyncProperty(damaged([sample]), async (bytes) => {
    counts.add((await unlessRefused(Promise.resolve(bytes).then(readParts)))?.length);
  });
  await fc.assert(property, runs(500));
  expect([...counts]).toEqual(expect.arrayContaining([2, undefined]));
});
