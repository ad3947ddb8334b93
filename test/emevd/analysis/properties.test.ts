import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffScript } from '../../../src/emevd/analysis/compare/diff.ts';
import { mergeEvent } from '../../../src/emevd/analysis/compare/merge-event.ts';
import { areSameInstructions } from '../../../src/emevd/analysis/compare/steps.ts';
import { findStates } from '../../../src/emevd/analysis/world/states.ts';
import { runs } from '../damage.js';
import { body, coin, instruction, SETTINGS } from './programs.js';
import { play } from './reference.js';
import { call, give, restart, scriptFile, skipIfInside } from './support.js';

describe('world', () => {
  const looping = fc
    .tuple(body(), fc.boolean())
    .map(([code, loops]) => (loops ? [...code, restart] : code));
  const map = fc.tuple(looping, looping, fc.boolean()).map(([first, second, isSure]) => ({
    0: [call(100, 0), ...(isSure ? [] : [skipIfInside(1)]), call(101, 0)],
    100: first,
    101: second,
  }));

  it('gives no state that a concrete run contradicts, however the open branches go', async () => {
    const seeds = fc.array(fc.nat(), { minLength: 6, maxLength: 6 });
    let known = 0;
    const property = fc.asyncProperty(
      map,
      fc.constantFrom(...SETTINGS),
      seeds,
      async (events, flags, seeds) => {
        const question = { flags, parts: undefined, notice: () => {} };
        const records = findStates(await scriptFile(events), question);
        for (const seed of seeds) {
          const { states } = play(events, { flags, chance: coin(seed) });
          const found = new Map(records.map(({ entity, state }) => [entity, state]));
          for (const entity of new Set([...found.keys(), ...states.keys()])) {
            if (found.get(entity) === 'unknown') continue;
            expect(found.get(entity)).toBe(states.get(entity));
            known++;
          }
        }
      },
    );
    await fc.assert(property, runs(200));
    expect(known).toBeGreaterThan(500);
  });
});

describe('diff', () => {
  const swap = (code, at) => code.toSpliced(at, 2, ...code.slice(at, at + 2).reverse());
  const regroup = (code, at, group) =>
    code.map((each, index) =>
      index === at && each.bank === 3 ? { ...each, args: each.args.with(0, group) } : each,
    );
  const change = fc.oneof(
    instruction.map((other) => (code, at) => code.toSpliced(at, 1, other)),
    instruction.map((other) => (code, at) => code.toSpliced(at, 0, other)),
    fc.constant((code, at) => code.toSpliced(at, 1)),
    fc.constant(swap),
    fc.constantFrom(1, -1, 2, -2).map((group) => (code, at) => regroup(code, at, group)),
  );

  it('is empty only for events that act alike under every setting', async () => {
    const property = fc.asyncProperty(body(), change, fc.nat(11), async (code, change, at) => {
      const changed = change(code, at);
      const [before, after] = [await scriptFile({ 0: code }), await scriptFile({ 0: changed })];
      if (diffScript(before, after).length > 0) return;
      for (const flags of SETTINGS) {
        for (const chance of [() => false, () => true]) {
          const [a, b] = [code, changed].map((each) => play({ 0: each }, { flags, chance }).trace);
          expect(b).toEqual(a);
        }
      }
    });
    await fc.assert(property, runs(300));
  });

  it('is empty for any renumbering of groups', async () => {
    const numbers = fc.uniqueArray(fc.integer({ min: 1, max: 15 }), { minLength: 2, maxLength: 2 });
    const property = fc.asyncProperty(body(), numbers, async (code, numbers) => {
      const before = await scriptFile({ 0: code });
      const after = await scriptFile({ 0: renumbered(code, numbers) });
      expect(diffScript(before, after)).toEqual([]);
    });
    await fc.assert(property, runs(60));
  });
});

function renumbered(code, numbers) {
  const renumber = (group) => group && Math.sign(group) * numbers[Math.abs(group) - 1];
  return code.map((each) => {
    const testsGroup = ['0:0', '1000:1', '1000:7'].includes(`${each.bank}:${each.id}`);
    const isGroup = (at) => (at === 0 && each.bank < 1000) || (at === 2 && testsGroup);
    return { ...each, args: each.args.map((value, at) => (isGroup(at) ? renumber(value) : value)) };
  });
}

describe('merge', () => {
  const isSkip = ({ bank, id }) =>
    ['1000:1', '1000:3', '1000:7', '1003:1', '1003:202'].includes(`${bank}:${id}`);

  /** Inserts a line as a modder would: every skip that passes over the place grows. */
  function inserted(code, at, line) {
    const grown = code.map((each, index) =>
      isSkip(each) && index < at && at <= index + each.args[0]
        ? { ...each, args: each.args.with(0, each.args[0] + 1) }
        : each,
    );
    return grown.toSpliced(at, 0, line);
  }

  it('gives both insertions in either order, with one mod renumbered', async () => {
    const places = fc.uniqueArray(fc.nat(8), { minLength: 2, maxLength: 2 });
    const padded = body({ minLength: 8 }).map((code) => [...code, give(1), give(2), give(3)]);
    const property = fc.asyncProperty(padded, places, async (code, places) => {
      const [first, second] = places.toSorted();
      const versions = [
        code,
        inserted(code, first, give(100)),
        renumbered(inserted(code, second, give(200)), [7, 3]),
        inserted(inserted(code, second, give(200)), first, give(100)),
      ];
      const files = await Promise.all(versions.map((each) => scriptFile({ 0: each })));
      const [base, a, b, both] = files.map((file) => file.callee(0).event);
      for (const mods of [
        [a, b],
        [b, a],
      ]) {
        const { instructions } = mergeEvent(base, mods, files[0].dialect);
        expect(areSameInstructions(instructions, both.instructions)).toBe(true);
      }
    });
    await fc.assert(property, runs(100));
  });
});
