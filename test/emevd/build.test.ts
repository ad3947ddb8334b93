import { describe, expect, test } from 'vitest';
import { X, compose, event, link, op, raw, records } from '../../corpora/emevd/compose.js';
import { buildEmevd, dumpEmevd } from '../../src/emevd/index.ts';
import { instructionsOf, sample } from './support.js';

const file = 'script.emevd';
const eldenRing = (...events) => ({ game: 'elden-ring', events });
const [WAIT, SET, GIVE] = [op('1001:0', X(4)), op('2003:66', 0, X(0), 1), op('2003:4', 70)];
const original = async () =>
  dumpEmevd(await compose(eldenRing(event(0, [GIVE]), event(9, [WAIT, SET]))));
const instruction = (fields) => ({ type: 'emevd.instruction', file, ...fields });

async function expectBuilds(edited, ...events) {
  expect(await buildEmevd(edited)).toEqual(await compose(eldenRing(...events)));
}

describe('edits', () => {
  test('an inserted instruction needs only its numbers, and substitutions stay put', async () => {
    const edited = (await original()).toSpliced(
      4,
      0,
      instruction({ bank: 2003, id: 4, args: [70] }),
    );
    await expectBuilds(edited, event(0, [GIVE]), event(9, [GIVE, WAIT, SET]));
  });

  test('a deleted instruction takes its substitutions with it', async () => {
    await expectBuilds((await original()).toSpliced(4, 1), event(0, [GIVE]), event(9, [SET]));
  });

  test('one filter on `event` removes an event', async () => {
    const edited = (await original()).filter((record) => record.event !== 0);
    await expectBuilds(edited, event(9, [WAIT, SET]));
  });

  test('records may follow the closing one', async () => {
    const added = [
      instruction({ event: 0, ...SET }),
      { type: 'emevd.event', file, event: 5 },
      instruction(GIVE),
      instruction({ event: 9, ...GIVE }),
    ];
    const events = [event(0, [GIVE, SET]), event(9, [WAIT, SET, GIVE]), event(5, [GIVE])];
    await expectBuilds([...(await original()), ...added], ...events);
  });

  test('an instruction after the closing record may name an event that was added there', async () => {
    const added = [5, 6].map((id) => ({ type: 'emevd.event', file, event: id }));
    const edited = [...(await original()), ...added, instruction({ event: 5, ...GIVE })];
    const events = [event(0, [GIVE]), event(9, [WAIT, SET]), event(5, [GIVE]), event(6, [])];
    await expectBuilds(edited, ...events);
  });

  test('`index`, names, nulls and the order of keys change nothing', async () => {
    const edited = (await original()).map((record) => ({
      unrelated: null,
      ...Object.fromEntries(Object.entries(record).reverse()),
      ...(record.args && { index: 99, name: 'x', argNames: [], raw: null }),
    }));
    await expectBuilds(edited, event(0, [GIVE]), event(9, [WAIT, SET]));
  });

  test('a new link leaves the strings that arguments point to in place', async () => {
    const [script, ...rest] = await dumpEmevd(sample('variants/bloodborne.emevd.dcx'));
    const [built] = await dumpEmevd(
      await buildEmevd([{ ...script, links: ['名.emevd'] }, ...rest]),
    );
    expect(built.links).toEqual(['名.emevd']);
    expect(built.strings.startsWith(script.strings)).toBe(true);
  });
});

test('a string block of odd length, with a note after the links, comes back', async () => {
  const strings = Buffer.from(`${link('sekiro')}\0`, 'utf16le').toString('hex') + '6d6f64';
  const [script] = await dumpEmevd(await compose({ game: 'sekiro', strings, events: [] }));
  expect(script).toMatchObject({ links: [link('sekiro')], strings });
});

test('two events may have one ID', async () => {
  const events = [event(3, [GIVE]), event(3, [SET])];
  const dumped = await dumpEmevd(await compose(eldenRing(...events)));
  expect(instructionsOf(dumped).map(({ event, id }) => [event, id])).toEqual([
    [3, 4],
    [3, 66],
  ]);
  await expectBuilds(dumped, ...events);
  await expect(buildEmevd([...dumped, instruction({ event: 3, ...GIVE })])).rejects.toThrow(
    'two events have the ID 3',
  );
});

test('a dump that lacks any number of its last lines is refused', async () => {
  const whole = await original();
  for (let count = 1; count < whole.length; count++) {
    await expect(buildEmevd(whole.slice(0, count))).rejects.toThrow('the dump was cut off');
  }
});

test.each([
  ['args[2] must be a whole number from 0 to 255, not 256', op('2003:66', 0, 1, 256)],
  ['args[1] must be a whole number from 0 to 4294967295, not -1', op('2003:66', 0, -1, 1)],
  ['args[0] must be a whole number', op('2003:4', 1.5)],
  ['args[3] must be a whole number', op('2000:0', 0, 1, 0, 2.5)],
  ['args[0] must be a whole number', { ...GIVE, args: ['70'] }],
  ['args[0] must be a number that a 32-bit float can hold', op('1001:0', 1e39)],
  ['args[0] must be a number that a 32-bit float can hold', op('1001:0', 1e-50)],
  ['2003:66 takes 3 args (u8 u32 u8), not 2', op('2003:66', 0, 1)],
  ['2000:0 takes at least 2 args', op('2000:0', 0)],
  ['9:9 has no known layout in elden-ring; give its bytes as raw', op('9:9', 1)],
  ['give either args or raw, not both', { ...GIVE, raw: '00' }],
  ['raw must be pairs of hexadecimal digits', raw('9:9', 'abc')],
  ['bank is missing', { id: 1 }],
  ['unknown field "arg"', { ...GIVE, arg: [1] }],
  ['the instruction names event 4, but stands in event 0', { ...GIVE, event: 4 }],
  [
    "a substitution's arg must be an index into args",
    { ...GIVE, substitutions: [{ arg: 1, param: 0 }] },
  ],
  ["a substitution's param is missing", { ...GIVE, substitutions: [{ arg: 0 }] }],
  [
    "a raw instruction's substitution takes argByte",
    { ...raw('9:9', '00'), substitutions: [{ arg: 0 }] },
  ],
])('an instruction is refused with its line: %s', async (message, bad) => {
  await expect(buildEmevd(records(eldenRing(event(0, [bad]))))).rejects.toThrow(
    `line 3: ${message}`,
  );
});

test.each([
  ['format version 2 needs a newer unspool', { version: 2, future: 1 }],
  ['game must be one of', { game: 'er' }],
  ['game is missing', { game: undefined }],
  ['legacyPadding is only for', { legacyPadding: true }],
  ['dcxHeader must be a DFLT header', { dcxHeader: '00' }],
  ['a link must be a path', { links: ['a\0b'] }],
  ['unknown type "u64"', { layouts: [{ bank: 1, id: 1, types: 'u64' }] }],
  ['only the last argument may repeat', { layouts: [{ bank: 1, id: 1, types: 'u32* u8' }] }],
  [
    'event must be a whole number from 0 to 4294967295',
    { game: 'dark-souls-1', events: [event(2 ** 32, [])] },
  ],
  ['event must be a whole number', { events: [event(2 ** 53, [])] }],
])('a script is refused: %s', async (message, fields) => {
  await expect(buildEmevd(records({ ...eldenRing(), ...fields }))).rejects.toThrow(message);
});

test.each([
  ['must start with its emevd.script record', (all) => all.slice(1)],
  ['must follow an emevd.event record', (all) => all.toSpliced(1, 1)],
  ['a second emevd.script record', (all) => [...all, ...all]],
  ['or name its event', (all) => [...all, instruction(GIVE)]],
  ['the script has no event 77', (all) => [...all, instruction({ event: 77, ...GIVE })]],
  ['file must be "script.emevd"', (all) => all.with(2, { ...all[2], file: 'other.emevd' })],
  ['there are no records', () => []],
])('records are refused: %s', async (message, edit) => {
  await expect(buildEmevd(edit(await original()))).rejects.toThrow(message);
});

test('a value that depends on an open game is refused', async () => {
  const open = { candidates: ['sekiro', 'elden-ring'] };
  const build = (bad) => buildEmevd(records({ ...open, events: [event(0, [bad])] }));
  await expect(build(op('2005:3', -1, 1))).rejects.toThrow('from 0 to 2147483647');
  await expect(build(op('2000:6', 0, 1))).rejects.toThrow("or set the script's game");
});
