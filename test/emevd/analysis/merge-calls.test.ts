// One mod changes what an event expects of its callers, and another goes by what the base has.
import { describe, expect, it } from 'vitest';
import { op, X } from '../../../corpora/emevd/compose.js';
import { expectMerged, listing, mergeScripts, mergeTrees } from './merging.js';
import { call, callShared, give, hide, script, setFlag, show } from './support.js';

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
