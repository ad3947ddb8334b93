// One mod changes what an event expects of its callers, and another goes by what the base has.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { op, X } from '../../../corpora/emevd/compose.js';
import { xref } from '../../../src/api/xref.ts';
import { runs } from '../damage.js';
import { expectMerged, listing, mergeScripts, mergeTrees } from './merging.js';
import { ask, call, callShared, folderOf, give, hide, script, setFlag, show } from './support.js';

const plain = [hide(X(0)), give(X(4))];
const swapped = [hide(X(4)), give(X(0))];
const extra = give(24);

const conflictsOf = ({ records }) =>
  records.flatMap(({ file, event, reason }) => (reason ? `${file} ${event}: ${reason}` : []));

describe('in one script', () => {
  const base = { 0: [call(9, 1, 2)], 1: [], 9: plain };
  const calling = { ...base, 1: [call(9, 3, 4)] };
  const reordering = { ...base, 0: [call(9, 6, 5)], 9: swapped };
  const handingOn = { 0: [call(8, 1, 2)], 1: [], 8: [call(9, X(0), X(4))], 9: plain };

  it.each([
    ['a new call, and a new order in which every call differs', base, reordering, calling],
    [
      'a new call, and a new order that leaves a call behind',
      { ...base, 2: [call(9, 7, 7)] },
      { ...base, 0: [call(9, 2, 1)], 2: [call(9, 7, 8)], 3: [call(9, 1, 2)], 9: swapped },
      { ...calling, 2: [call(9, 7, 7)] },
    ],
    ['the first calls, and a new order', { ...base, 0: [] }, reordering, { ...calling, 0: [] }],
    [
      'a new call, and a new use for a parameter',
      base,
      { ...reordering, 9: [hide(X(0)), setFlag(X(4))] },
      calling,
    ],
    [
      'a new call, and a new order in lines that are all new',
      base,
      { ...reordering, 9: [show(X(4)), setFlag(X(0))] },
      calling,
    ],
    ['a new call, and a new parameter', base, { ...base, 9: [...plain, show(X(8))] }, calling],
    ['a new call, and a removal', base, { 0: [], 1: [] }, calling],
    [
      'a copy of an old call, and a new parameter',
      { ...base, 0: [call(9, 1, 2), extra] },
      { ...base, 0: [call(9, 1, 2, 3), extra], 9: [...plain, show(X(8))] },
      { ...base, 0: [call(9, 1, 2), extra, call(9, 1, 2)] },
    ],
    [
      'a new line with a parameter, and a new order',
      { ...base, 9: [...plain, extra] },
      { ...reordering, 9: [...swapped, extra] },
      { ...base, 9: [...plain, extra, show(X(0))] },
    ],
    [
      'a new line with a parameter, and its withdrawal',
      base,
      { ...base, 0: [call(9, 1)], 9: [hide(X(0))] },
      { ...base, 9: [setFlag(X(4)), ...plain] },
    ],
    [
      'a new call, and a new order behind an event that hands parameters on',
      handingOn,
      { ...handingOn, 0: [call(8, 2, 1)], 9: swapped },
      { ...handingOn, 1: [call(8, 3, 4)] },
    ],
  ])('%s conflict', async (_, ...versions) => {
    const result = await mergeScripts(...versions);
    expect([conflictsOf(result), result.files]).toEqual([[expect.stringMatching(/event 9\b/)], {}]);
  });

  it.each([
    ['a new line', { ...base, 0: [call(9, 5, 6)], 9: [...plain, show(X(0))] }],
    ['another use that needs no other call', { ...base, 9: [hide(X(0)), setFlag(X(4))] }],
    ['a mix-up of parameters put right', { ...base, 9: swapped }],
  ])('a new call gets %s', (_, mod) => expectMerged({ ...mod, 1: calling[1] }, base, mod, calling));

  it('mods that share a new order may each call it', async () => {
    const mod = { ...reordering, 1: [call(9, 4, 3)] };
    await expectMerged(mod, base, reordering, mod);
  });
});

describe('across scripts', () => {
  const calling = (...calls) => script({ 0: calls.map((values) => callShared(9, ...values)) });
  const base = {
    'common_func.emevd': script({ 9: plain }),
    'm.emevd': calling([1, 2]),
    'n.emevd': calling(),
  };

  it('a new order that the calls follow is undone', async () => {
    const { files } = await mergeTrees(
      base,
      {
        'common_func.emevd': script({ 9: [...swapped, extra] }),
        'm.emevd': calling([6, 5], [2, 1]),
      },
      { 'm.emevd': calling([1, 2], [3, 4]) },
    );
    expect(await listing(files['common_func.emevd'])).toEqual(
      await listing(script({ 9: [...plain, extra] })),
    );
    expect(await listing(files['m.emevd'])).toEqual(await listing(calling([5, 6], [1, 2], [3, 4])));
  });

  it('a new order is undone wherever the mod keeps its scripts', async () => {
    const { files } = await mergeTrees(
      base,
      {
        'z/common_func.emevd': script({ 9: swapped }),
        'z/n.emevd': calling([4, 3]),
        'maps/m.emevd': calling([2, 1]),
      },
      { 'n.emevd': calling() },
    );
    expect(await listing(files['m.emevd'])).toEqual(await listing(calling([1, 2])));
    expect(await listing(files['n.emevd'])).toEqual(await listing(calling([3, 4])));
  });

  it.each([
    ['every call differs', base, calling([6, 5])],
    ['the mod lacks a caller', { ...base, 'o.emevd': calling([7, 8]) }, calling([2, 1])],
  ])('a new order conflicts with a new call where %s', async (_, base, map) => {
    const result = await mergeTrees(
      base,
      { 'common_func.emevd': script({ 9: swapped }), 'm.emevd': map },
      { 'n.emevd': calling([3, 4]) },
    );
    expect(conflictsOf(result)).toEqual([expect.stringMatching(/^n.emevd 0: .*event 9\b/)]);
  });

  it("a new shared event may not capture another mod's call", async () => {
    const sharing = { 'common_func.emevd': script({ 7: [extra], 9: plain }) };
    const own = { 'n.emevd': script({ 0: [callShared(7)], 7: [give(1)] }) };
    expect(conflictsOf(await mergeTrees(base, sharing, own))).toEqual([
      expect.stringMatching(/^n.emevd 0: .*event 7\b/),
    ]);
    const addOn = { 'n.emevd': script({ 0: [callShared(7)] }) };
    expect((await mergeTrees(base, sharing, addOn)).failures).toEqual([]);
  });
});

it('a new call keeps its meaning or conflicts, whatever order another mod gives', async () => {
  const uses = [hide, show, setFlag];
  const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  const callee = (places) => uses.map((use, at) => use(X(4 * places.indexOf(at))));
  const calling = (places, first) => callShared(9, ...places.map((at) => first + at));
  const outcomes = new Set();
  const property = fc.asyncProperty(
    order,
    fc.tuple(...Array(4).fill(fc.boolean())),
    async (places, choices) => {
      const [keepsValues, addsLine, addsCall, isInSameScript] = choices;
      const usual = [0, 1, 2];
      const map = (...calls) => script({ 0: calls });
      const base = {
        'common_func.emevd': script({ 9: callee(usual) }),
        'm.emevd': map(calling(usual, 10)),
        'n.emevd': map(),
      };
      const reordering = {
        'common_func.emevd': script({ 9: [...callee(places), ...(addsLine ? [extra] : [])] }),
        'm.emevd': map(
          ...(addsCall ? [calling(places, 30)] : []),
          calling(places, keepsValues ? 10 : 20),
        ),
      };
      const added = calling(usual, 50);
      const adding = isInSameScript
        ? { 'm.emevd': map(calling(usual, 10), added) }
        : { 'n.emevd': map(added) };
      const { files, failures } = await mergeTrees(base, reordering, adding);
      outcomes.add(failures.length > 0);
      if (keepsValues) expect(failures).toEqual([]);
      if (failures.length > 0) return;
      const { records } = await ask(xref, await folderOf(files), {});
      const indexesOf = (value) =>
        records.filter(({ flag, entity }) => (flag ?? entity) === value).map(({ index }) => index);
      for (const first of [50, keepsValues ? 10 : 20, ...(addsCall ? [30] : [])]) {
        expect(usual.map((at) => indexesOf(first + at))).toEqual([[0], [1], [2]]);
      }
    },
  );
  await fc.assert(property, runs(30));
  expect(outcomes.size).toBe(2);
});

describe('in a tree of several folders', () => {
  const base = { common_func: script({ 9: plain }), m: script({ 0: [] }) };
  const removing = { common_func: script({}) };
  const calling = { m: script({ 0: [callShared(9, 1, 2)] }) };
  const at = (folder, scripts) =>
    Object.fromEntries(
      Object.entries(scripts).map(([name, bytes]) => [`${folder}/${name}.emevd`, bytes]),
    );

  it('the mods of one install do not clash with those of another', async () => {
    const { failures, files } = await mergeTrees(
      { ...at('a', base), ...at('b', base) },
      at('a', removing),
      at('b', calling),
    );
    expect([failures, Object.keys(files)]).toEqual([[], ['a/common_func.emevd', 'b/m.emevd']]);
  });

  it('folders that share one common_func are one install', async () => {
    const spread = { ...at('a', { common_func: base.common_func }), ...at('b', { m: base.m }) };
    const result = await mergeTrees(spread, at('a', removing), at('b', calling));
    expect(conflictsOf(result)).toEqual([expect.stringMatching(/^b\/m.emevd 0: .*removes/)]);
  });
});

it('a new line conflicts with strings that have moved', async () => {
  const logging = (text, first, second) => {
    const strings = Buffer.from(text, 'utf16le').toString('hex');
    const events = { 0: [op('2013:1', first)], 1: second.map((at) => op('2013:1', at)) };
    return { 'm.emevd': script(events, { game: 'bloodborne', strings }) };
  };
  const result = await mergeTrees(logging('a\0', 0, []), logging('b\0a\0', 4, [0]), {
    'm.emevd': script(
      { 0: [op('2013:1', 0)], 1: [], 2: [op('2013:1', 0)] },
      { game: 'bloodborne', strings: '61000000' },
    ),
  });
  expect(conflictsOf(result)).toEqual([expect.stringContaining('strings')]);
});
