import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { event, op, raw, X } from '../../../corpora/emevd/compose.js';
import { listFiles, unspool } from '../../support/cli.js';
import { expectMerged, listing, mergeScripts, mergeTrees } from './merging.js';
import { call, end, endIfFlag, folderOf, give, gotoIfFlag, hide, ifFlag } from './support.js';
import { ifGroup, label, MAIN, OFF, script, setFlag, show, skipIfFlag } from './support.js';
import { skipIfGroup, skipIfKept } from './support.js';

const [a, b, c, x, y] = [1, 2, 3, 24, 25].map(give);
const waitFor = (group) => ifGroup(MAIN, group);

describe('separate changes', () => {
  it('to events are combined', async () => {
    const base = [event(1, [a]), event(2, [b]), event(3, [c])];
    await expectMerged(
      [event(1, [x], { rest: 1 }), event(2, [y]), event(4, [x])],
      base,
      [event(1, [x]), event(2, [b]), event(4, [x])],
      [event(1, [a], { rest: 1 }), event(2, [y]), event(3, [c]), event(4, [x])],
    );
  });

  it('from three mods that each add to event 0 are all kept, and a shared line once', async () => {
    const mods = [11, 12, 13].map((id) => ({ 0: [a, call(id), call(10)], 10: [], [id]: [] }));
    const { files } = await mergeScripts({ 0: [a] }, ...mods);
    const [[, , lines], ...others] = await listing(files['m.emevd']);
    expect(lines.toSorted()).toEqual(
      [10, 11, 12, 13].map((id) => `2000:0 (0, ${id})`).concat('2003:4 (1)'),
    );
    expect(others).toHaveLength(4);
  });

  it.each([
    ['neighbouring lines', [x, y, c], [a, b, c], [x, b, c], [a, y, c]],
    [
      'a line that one removes and one blanks',
      [a, raw('1014:69', '')],
      [a, b],
      [a],
      [a, raw('1014:69', '')],
    ],
    ['removals that overlap', [a], [a, b, c], [a, c], [a]],
    [
      'both sides of the end of a skip',
      [skipIfFlag(2, 5), a, x, y, b],
      [skipIfFlag(1, 5), a, b],
      [skipIfFlag(2, 5), a, x, b],
      [skipIfFlag(1, 5), a, y, b],
    ],
    [
      'the inside of one skip',
      [skipIfFlag(3, 5), x, a, y, c],
      [skipIfFlag(2, 5), a, b, c],
      [skipIfFlag(3, 5), x, a, b, c],
      [skipIfFlag(2, 5), a, y, c],
    ],
    [
      'a new skip and its inside',
      [skipIfFlag(3, 5), a, x, b],
      [a, b],
      [skipIfFlag(2, 5), a, b],
      [a, x, b],
    ],
    [
      'substitutions',
      [x, hide(X(0)), y, give(X(4))],
      [hide(X(0)), give(X(4))],
      [x, hide(X(0)), give(X(4))],
      [hide(X(0)), y, give(X(4))],
    ],
    [
      'one place, with what may end the event last',
      [a, y, endIfFlag(5), x],
      [a],
      [a, endIfFlag(5), x],
      [a, y],
    ],
    ['one place, where one repeats a shared line', [a, x, x], [a], [a, x], [a, x, x]],
    ['one place, in the order of each', [a, c, x, b], [a], [a, x, b], [a, c, x]],
    [
      'one place, with a shared skip once',
      [a, x, skipIfFlag(1, 5), b, y],
      [a],
      [a, skipIfFlag(1, 5), b, y],
      [a, x, skipIfFlag(1, 5), b],
    ],
    [
      'a changed skip and the start of its inside',
      [skipIfFlag(2, 6), y, a],
      [skipIfFlag(1, 5), a],
      [skipIfFlag(1, 6), a],
      [skipIfFlag(2, 5), y, a],
    ],
    [
      'a renumbered group',
      [ifFlag(1, 7), ifFlag(1, 5), ifFlag(1, 6), ifFlag(1, 8), waitFor(1)],
      [ifFlag(1, 5), ifFlag(1, 6), waitFor(1)],
      [ifFlag(2, 7), ifFlag(2, 5), ifFlag(2, 6), waitFor(2)],
      [ifFlag(3, 5), ifFlag(3, 6), ifFlag(3, 8), waitFor(3)],
    ],
    [
      'an event that one mod only saved again',
      [ifFlag(1, 5), waitFor(1), x],
      [ifFlag(1, 5), waitFor(1), a],
      [ifFlag(MAIN, 5), a],
      [ifFlag(1, 5), waitFor(1), x],
    ],
  ])('to %s are combined', (_, expected, ...versions) => expectMerged(expected, ...versions));

  it('that take the same free group get one each', async () => {
    const guarded = (flag, line) => [ifFlag(1, flag), skipIfGroup(1, 1), line];
    const { files } = await mergeScripts([a], [...guarded(5, x), a], [a, ...guarded(6, y)]);
    const [[, , lines]] = await listing(files['m.emevd']);
    const groups = lines.flatMap(
      (line) => /^3:0 \((\d)|^1000:1 \(1, 1, (\d)/.exec(line)?.slice(1).join('') ?? [],
    );
    expect([
      ['1', '1', '2', '2'],
      ['2', '2', '1', '1'],
    ]).toContainEqual(groups);
  });
});

describe('a conflict', () => {
  const many = (from, count) => Array.from({ length: count }, (_, at) => give(from + at));
  const start = op('2000:0', -1, 7);
  const unknownJump = raw('1003:999', '01000000');

  it.each([
    ['one line', /meet at instruction 1/, [a, b], [a, x], [a, y]],
    ['a removed line', /meet/, [a, b], [a], [a, y]],
    ['the inside of removed lines', /meet/, [a, b, c], [c], [a, x, b, c]],
    ['a new ID', /each adds/, { 1: [] }, { 1: [], 2: [x] }, { 1: [], 2: [y] }],
    ['a removed event', /removes/, { 1: [a], 2: [] }, { 2: [] }, { 1: [x], 2: [] }],
    ['opposite settings in one place', /order/, [a], [a, show(5)], [a, hide(5)]],
    ['two waits in one place', /order/, [a], [a, ifFlag(MAIN, 5), x], [a, ifFlag(MAIN, 6), y]],
    ['the start of a skip that replaces a line', /meet/, [a, b], [skipIfFlag(1, 5), b], [a, y, b]],
    [
      'the end of a skip at a replaced line',
      /meet/,
      [a, b],
      [skipIfFlag(1, 5), a, hide(7)],
      [a, y, b],
    ],
    ['an end that replaces a line', /meet/, [a, b], [a, end], [a, b, y]],
    ['shared lines in opposite orders', /order/, [a], [a, x, y], [a, y, x]],
    ['a shared line that only one holds up', /order/, [a], [a, endIfFlag(5), x], [a, x]],
    [
      'where a skip lands',
      /land/,
      [skipIfFlag(2, 5), a, b, c],
      [skipIfFlag(1, 5), a, b, c],
      [skipIfFlag(3, 5), a, b, c],
    ],
    [
      'a label',
      /land/,
      [a, b, c],
      [gotoIfFlag(0, 5), a, b, c, label(0)],
      [a, gotoIfFlag(0, 6), b, label(0), c],
    ],
    [
      'the length of a skip',
      /255/,
      [skipIfFlag(1, 5), a],
      [skipIfFlag(201, 5), ...many(100, 200), a],
      [skipIfFlag(201, 5), a, ...many(400, 200)],
    ],
    [
      'a group that a new wait clears',
      /group/,
      [a, b, c],
      [ifFlag(1, 5), a, b, skipIfGroup(1, 1), c],
      [a, ifFlag(MAIN, 6), b, c],
    ],
    [
      'a group that is no longer tested',
      /group/,
      [ifFlag(1, 5), a, waitFor(1)],
      [ifFlag(1, 5), a],
      [ifFlag(1, 6), ifFlag(1, 5), a, waitFor(1)],
    ],
    ['a line that one moves and one removes', /moves/, [x, a, b, c], [a, b, c, x], [a, b, c]],
    [
      'a line that one moves out of a new skip',
      /moves/,
      [x, a, b],
      [skipIfFlag(1, 5), x, a, b],
      [a, b, x],
    ],
    ['a line that both move', /moves/, [x, a, b, c], [a, b, c, x], [a, b, x, c]],
    ['one start in two places', /start event 7/, [a, b], [start, a, b], [a, b, start]],
    [
      'a kept group that a new wait clears',
      /group/,
      [a, b, c],
      [ifFlag(1, 5), a, b, waitFor(1), skipIfKept(1, 1), c],
      [a, ifFlag(MAIN, 6), b, c],
    ],
    [
      'an unknown jump',
      /followed/,
      [unknownJump, a, end],
      [unknownJump, x, a, end],
      [unknownJump, a, y, end],
    ],
    ['new parameters', /parameters/, [a], [hide(X(0)), a], [a, give(X(0))]],
  ])('over %s is reported, and nothing is written', async (_, reason, ...versions) => {
    const { records, failures, files } = await mergeScripts(...versions);
    expect(records).toMatchObject([
      { type: 'merge.conflict', reason: expect.stringMatching(reason) },
    ]);
    expect([failures.length, files]).toEqual([1, {}]);
  });

  it('leaves the other scripts to be written, and so does a damaged one', async () => {
    const tree = (first, second) => ({
      'a.emevd': script({ 0: [first] }),
      'b.emevd': script({ 0: [second] }),
      'c.emevd': script({ 0: [first] }),
    });
    const { files, failures } = await mergeTrees(tree(a, a), tree(x, x), {
      ...tree(y, a),
      'c.emevd': Buffer.from('EVD\0'),
    });
    expect([Object.keys(files), failures.length]).toEqual([['b.emevd'], 2]);
  });
});

describe('trees', () => {
  const giving = (line, fields) => script({ 0: [line] }, fields);

  it('of one mod give that mod', async () => {
    const mod = await script({ 7: [ifFlag(4, 5), waitFor(4)], 0: [x] });
    const base = {
      'm.emevd': script({ 0: [a], 7: [ifFlag(1, 5), waitFor(1)] }),
      'n.emevd': giving(a),
    };
    expect((await mergeTrees(base, { 'm.emevd': mod })).files).toEqual({
      'm.emevd': Buffer.from(mod),
    });
  });

  it("come out in the base's folders and containers", async () => {
    const { files } = await mergeTrees(
      { 'event/m.emevd.dcx': giving(a, { container: 'DFLT' }) },
      { 'mod/event/M.emevd': giving(x), 'mod/event/new.emevd': giving(y) },
      { 'new.emevd.dcx': giving(y, { container: 'DFLT' }) },
    );
    expect(Object.keys(files)).toEqual(['event/m.emevd.dcx', 'event/new.emevd.dcx']);
    for (const bytes of Object.values(files)) expect(bytes.toString('latin1', 0, 3)).toBe('DCX');
    expect(await listing(files['event/m.emevd.dcx'])).toEqual(await listing(giving(x)));
  });

  it('in zips are merged as if they were unpacked', async () => {
    const zip = async (files) => zipSync({ event: files });
    const cwd = await folderOf({
      'base.zip': zip({ 'm.emevd': await giving(a) }),
      'mod.zip': zip({ 'm.emevd': await giving(x), 'n.emevd': await giving(y) }),
    });
    expect(unspool(['merge', 'base.zip', 'mod.zip', '-o', 'out'], { cwd }).status).toBe(0);
    expect(listFiles(join(cwd, 'out'))).toEqual(['event/m.emevd', 'event/n.emevd']);
  });

  it.each([
    ['two copies of a script', { 'm.emevd': giving(x), 'old/m.emevd': giving(y) }, /also has/],
    ['a script of another game', { 'm.emevd': giving(x, { game: 'sekiro' }) }, /is for sekiro/],
    ['no scripts', { 'readme.txt': Buffer.from('') }, /found nothing/],
  ])('are refused for a mod with %s', async (_, mod, message) => {
    const { files, failures } = await mergeTrees({ 'm.emevd': giving(a) }, mod, {
      'm.emevd': giving(b),
    });
    expect([files, failures]).toEqual([{}, [expect.stringMatching(message)]]);
  });

  it('take no new script that is for another game than the base', async () => {
    const mod = { 'n.emevd': giving(x, { game: 'sekiro' }) };
    const { files, failures } = await mergeTrees({ 'm.emevd': giving(a) }, mod);
    expect([files, failures]).toEqual([{}, [expect.stringMatching(/sekiro, but the base is/)]]);
  });

  it('report the flags that two mods newly write, through calls and in ranges', async () => {
    const base = {
      'common_func.emevd': script({ 9: [setFlag(X(0))] }),
      'm.emevd': giving(setFlag(1)),
    };
    const { records, failures } = await mergeTrees(
      base,
      {
        'm.emevd': script({ 0: [setFlag(1), op('2000:6', -1, 9, 50), op('2003:22', 60, 69, OFF)] }),
      },
      { 'n.emevd': script({ 0: [setFlag(1), setFlag(50), op('2003:22', 65, 80, OFF)] }) },
    );
    const shared = records.filter(({ type }) => type === 'merge.flag');
    expect(shared.map(({ flag, lastFlag }) => [flag, lastFlag])).toEqual([
      [50, null],
      [65, 69],
    ]);
    expect(failures).toEqual([]);
  });

  it('name for shared flags a script that writes them', async () => {
    const clearing = giving(op('2003:22', 60, 69, OFF));
    const { records } = await mergeTrees(
      { 'm.emevd': giving(a) },
      { 'm.emevd': clearing, 'n.emevd': giving(setFlag(62)) },
      { 'm.emevd': clearing },
    );
    expect(records.at(-1)).toMatchObject({ file: 'm.emevd', flag: 63, lastFlag: 69 });
  });
});
