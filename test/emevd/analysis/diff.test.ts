import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { event, link, op, raw, X } from '../../../corpora/emevd/compose.js';
import { diff } from '../../../src/api/diff.ts';
import { ask, call, callShared, folderOf, give, gotoIfFlag, hide, ifFlag } from './support.js';
import { ifGroup, ifInside, label, MAIN, OFF, script, setFlag, skipIfFlag } from './support.js';
import { skipIfGroup, skipIfKept } from './support.js';

async function compare(a, b) {
  const named = (files, side) =>
    Object.entries(files).map(([path, bytes]) => [`${side}/${path}`, bytes]);
  const folder = await folderOf(Object.fromEntries([...named(a, 'a'), ...named(b, 'b')]));
  return ask(diff, join(folder, 'a'), join(folder, 'b'), {});
}

const summaryOf = ({ change, event, oldIndex, index }) =>
  [change, event, oldIndex, index].filter((part) => typeof part !== 'undefined').join(' ');

async function changes(before, after) {
  const { records } = await compare({ 'm.emevd': script(before) }, { 'm.emevd': script(after) });
  return records.map(summaryOf);
}

const inEvent = (before, after) => changes({ 9: before }, { 9: after });

describe('changes', () => {
  it('are listed by instruction, without the skip counts that only follow them', async () => {
    const before = [skipIfFlag(2, 5), give(1), give(2), hide(3), setFlag(4)];
    const after = [skipIfFlag(3, 5), give(1), hide(7), give(2), hide(8)];
    expect(await inEvent(before, after)).toEqual(['added 9  2', 'changed 9 3 4', 'removed 9 4 ']);
  });

  it('of numbers are listed where they stand, but a line that has moved is followed', async () => {
    const flags = (...numbers) => numbers.map((flag) => ifFlag(1, flag));
    expect(await inEvent(flags(5, 6, 7), flags(6, 6, 8))).toEqual([
      'changed 9 0 0',
      'changed 9 2 2',
    ]);
    expect(await inEvent(flags(5, 6, 7), flags(6, 7, 8))).toEqual(['removed 9 0 ', 'added 9  2']);
  });

  it('leave out the groups that are only renumbered beside a changed line', async () => {
    const waiting = (group, reward) => [ifFlag(group, 5), ifGroup(MAIN, group), give(reward)];
    expect(await inEvent(waiting(1, 1), waiting(2, 2))).toEqual(['changed 9 2 2']);
  });

  it('include whole events, resting and links', async () => {
    const before = script([event(1, []), event(2, []), event(2, [give(1)])]);
    const links = [link('elden-ring'), link('elden-ring', 'common')];
    const after = script([event(3, []), event(2, [], { rest: 1 }), event(2, [give(1)])], { links });
    const { records } = await compare({ 'm.emevd': before }, { 'm.emevd': after });
    expect(records.map(summaryOf)).toEqual(['changed', 'removed 1', 'changed 2', 'added 3']);
  });

  it('include the text that an argument points to', async () => {
    const logging = (text) => {
      const strings = Buffer.from(`${text}\0`, 'utf16le').toString('hex');
      return { 'm.emevd': script({ 0: [op('2013:1', 0)] }, { game: 'bloodborne', strings }) };
    };
    const { records } = await compare(logging('a'), logging('b'));
    expect(records).toMatchObject([{ before: 'string 0 a', after: 'string 0 b' }]);
  });

  const waitFor = (group) => ifGroup(MAIN, group);
  it.each([
    ['a skip count', [skipIfFlag(1, 5), give(1), give(2)], [skipIfFlag(2, 5), give(1), give(2)]],
    [
      'a label',
      [gotoIfFlag(0, 5), label(0), give(1), label(1)],
      [gotoIfFlag(1, 5), label(0), give(1), label(1)],
    ],
    [
      'all for any',
      [ifFlag(1, 5), ifFlag(1, 6), waitFor(1)],
      [ifFlag(-1, 5), ifFlag(-1, 6), waitFor(-1)],
    ],
    [
      'a condition put in another group',
      [ifFlag(1, 5), ifFlag(1, 6), waitFor(1)],
      [ifFlag(1, 5), ifFlag(2, 6), waitFor(1)],
    ],
    ['a condition that nothing tests', [ifFlag(1, 5)], [ifFlag(1, 6)]],
    [
      'a condition moved past a write',
      [ifFlag(1, 5), setFlag(5), skipIfGroup(1, 1), give(1)],
      [setFlag(5), ifFlag(1, 5), skipIfGroup(1, 1), give(1)],
    ],
    [
      'a kept group',
      [ifFlag(1, 5), ifFlag(2, 6), ifFlag(MAIN, 7), skipIfKept(1, 1), give(1)],
      [ifFlag(1, 5), ifFlag(2, 6), ifFlag(MAIN, 7), skipIfKept(1, 2), give(1)],
    ],
    [
      'a group filled after its use',
      [ifGroup(2, 1), ifFlag(1, 5), waitFor(2)],
      [ifGroup(2, 3), ifFlag(1, 5), waitFor(2)],
    ],
    [
      'a count turned round',
      [op('4:0', 1, 77, 1, 0, 1), ifGroup(MAIN, 1, 0)],
      [op('4:0', MAIN, 77, 0, 0, 1)],
    ],
    ['a parameter', [hide(X(0)), give(X(4))], [hide(X(4)), give(X(0))]],
    ['a layer', [give(1)], [{ ...give(1), layer: 1 }]],
    ['raw bytes', [raw('1003:999', '01000000')], [raw('1003:999', '02000000')]],
  ])('include %s', async (_, before, after) => {
    expect(await inEvent(before, after)).not.toEqual([]);
  });

  it.each([
    [
      'the bytes and word of a substitution',
      [hide(X(0))],
      [{ ...hide(0), args: [99, 0], substitutions: [{ arg: 0, param: 0, word: 7 }] }],
    ],
    [
      'a group used again after a wait',
      [ifFlag(1, 5), waitFor(1), ifFlag(1, 6), waitFor(1)],
      [ifFlag(3, 5), waitFor(3), ifFlag(4, 6), waitFor(4)],
    ],
    [
      'the order of conditions',
      [ifFlag(1, 5), ifInside(1), waitFor(1)],
      [ifInside(1), ifFlag(1, 5), waitFor(1)],
    ],
    [
      'a flattened group',
      [ifFlag(2, 5), ifFlag(2, 6), ifGroup(1, 2), ifInside(1), waitFor(1)],
      [ifFlag(1, 5), ifFlag(1, 6), ifInside(1), waitFor(1)],
    ],
    ['a group of one', [ifFlag(-1, 5), op('1000:0', 1, -1)], [ifFlag(MAIN, 5)]],
    [
      'a moved negation',
      [ifFlag(1, 5), skipIfGroup(1, 1, 0), give(1)],
      [skipIfFlag(1, 5, OFF), give(1)],
    ],
    [
      'a goto for a skip',
      [skipIfFlag(1, 5), give(1), label(2)],
      [gotoIfFlag(2, 5), give(1), label(2)],
    ],
  ])('leave out %s', async (_, before, after) => {
    expect(await inEvent(before, after)).toEqual([]);
  });
});

describe('parameters', () => {
  const [plain, swapped] = [
    [hide(X(0)), give(X(4))],
    [hide(X(4)), give(X(0))],
  ];

  it('may be renumbered together with their callers, also through a nested call', async () => {
    const before = { 0: [call(9, 1, 2), call(8, 3)], 8: [call(9, X(0), 4)], 9: plain };
    const after = { 0: [call(9, 2, 1), call(8, 3)], 8: [call(9, 4, X(0))], 9: swapped };
    expect(await changes(before, after)).toEqual([]);
  });

  it('then show only what else changed', async () => {
    const before = { 0: [call(9, 1, 2), call(9, 3, 4)], 9: plain };
    expect(await changes(before, { 0: [call(9, 2, 1), call(9, 5, 3)], 9: swapped })).toEqual([
      'changed 0 1 1',
    ]);
  });

  it('have changed if a caller was left behind', async () => {
    const before = { 0: [call(9, 1, 2), call(9, 3, 4)], 9: plain };
    expect(await changes(before, { 0: [call(9, 2, 1), call(9, 3, 4)], 9: swapped })).toContain(
      'changed 9 0 0',
    );
  });

  it('are followed across scripts, and into those that a mod leaves out', async () => {
    const caller = (...values) => script({ 0: [callShared(9, ...values)] });
    const base = { 'common_func.emevd': script({ 9: plain }), 'm1.emevd': caller(1, 2) };
    const mod = { 'common_func.emevd': script({ 9: swapped }), 'm1.emevd': caller(2, 1) };
    expect((await compare(base, mod)).records).toEqual([]);
    const { records } = await compare({ ...base, 'm2.emevd': caller(3, 4) }, mod);
    expect(records.map(summaryOf)).toContain('changed 9 0 0');
  });
});

describe('trees', () => {
  const giving = (reward, fields) => script({ 0: [give(reward)] }, fields);
  const filesOf = ({ records }) => records.map(({ file, change }) => `${change} ${file}`);

  it('are matched by name, whatever the folders, letter case and container', async () => {
    const base = { 'one.emevd.dcx': giving(1, { container: 'DFLT' }), 'two.emevd': giving(2) };
    const mod = { 'mod/event/ONE.emevd': giving(1), 'mod/event/three.emevd': giving(3) };
    expect(filesOf(await compare(base, mod))).toEqual([
      'removed two.emevd',
      'added mod/event/three.emevd',
    ]);
  });

  it('with namesakes are matched by their folders, or refused', async () => {
    const base = { 'x/m.emevd': giving(1), 'y/m.emevd': giving(2) };
    expect(
      filesOf(await compare(base, { 'new/y/m.emevd': giving(2), 'new/x/m.emevd': giving(1) })),
    ).toEqual([]);
    const { records, failures } = await compare(base, { 'm.emevd': giving(1) });
    expect([records, failures]).toEqual([[], [expect.stringContaining('could be a version of')]]);
  });

  it('of two games are not compared, and a damaged script is not taken for a missing one', async () => {
    const base = { 'a.emevd': giving(1), 'b.emevd': giving(1), 'c.emevd': giving(1) };
    const mod = {
      'a.emevd': giving(1, { game: 'sekiro' }),
      'b.emevd': Buffer.from('EVD\0'),
      'c.emevd': giving(2),
    };
    const result = await compare(base, mod);
    expect([filesOf(result), result.failures.length]).toEqual([['changed c.emevd'], 2]);
  });

  it('can be set beside one file, and two files need not share a name', async () => {
    const folder = await folderOf({
      'a/m.emevd': giving(1),
      'a/n.emevd': giving(2),
      'm.emevd': giving(3),
    });
    for (const first of ['a', 'a/n.emevd']) {
      expect(filesOf(await ask(diff, join(folder, first), join(folder, 'm.emevd'), {}))).toEqual([
        'changed m.emevd',
      ]);
    }
  });
});
