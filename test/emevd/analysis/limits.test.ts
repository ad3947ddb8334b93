// Shapes whose cost would grow faster than their size are answered, or refused by name.
import { describe, expect, it } from 'vitest';
import { event, X } from '../../../corpora/emevd/compose.js';
import { xref } from '../../../src/api/xref.ts';
import { readParts } from '../../../src/emevd/analysis/world/msb.ts';
import { layout } from './layouts.js';
import { mergeScripts } from './merging.js';
import { ask, call, folderOf, give, hide, script } from './support.js';

const times = (length, make) => Array.from({ length }, (_, at) => make(at));

describe('an instruction', () => {
  const failuresOf = async (parameters) => {
    const folder = await folderOf({ 'm.emevd': script({ 7: [give(1), call(9, ...parameters)] }) });
    return (await ask(xref, folder, {})).failures;
  };

  it.each([
    ['bytes', 1022, () => 5],
    ['substitutions', 256, () => X(0)],
  ])('has a limit on its %s', async (_, most, make) => {
    expect(await failuresOf(times(most, make))).toEqual([]);
    expect(await failuresOf(times(most + 1, make))).toEqual([
      expect.stringMatching(/event 7 #1 .* limit/),
    ]);
  });
});

describe('a long chain of events that hand a parameter on', () => {
  const chain = (...more) =>
    times(3000, (at) => event(1000 + at, [call(1001 + at, X(0)), ...more]));
  const callee = (first, second, value) => [
    event(0, [call(9, value, value)]),
    event(9, [hide(X(first)), give(X(second))]),
  ];
  const base = [...callee(0, 4, 1), ...chain()];
  const longer = [...callee(0, 4, 1), ...chain(give(X(0)))];

  it('is not followed while no other mod redefines a parameter', async () => {
    const { failures, files } = await mergeScripts(base, longer, [...base, event(5, [give(1)])]);
    expect([failures, Object.keys(files)]).toEqual([[], ['m.emevd']]);
  });

  it('is followed only up to a limit', async () => {
    const { failures } = await mergeScripts(base, longer, [...callee(4, 0, 2), ...chain()]);
    expect(failures).toEqual([expect.stringContaining('limit')]);
  });
});

it('a layout may not list one part over and over', () => {
  const bytes = Buffer.concat([layout([['m0', 0, 5]]), Buffer.alloc(8 * 1000 + 24)]);
  const list = bytes.length - (8 * 1000 + 24);
  bytes.writeInt32LE(list, 0x20);
  bytes.copy(bytes, list, 0x80, 0x90);
  bytes.writeInt32LE(1001, list + 4);
  for (let at = 0; at < 1000; at++) bytes.copy(bytes, list + 16 + 8 * at, 0x90, 0x98);
  expect(() => readParts(bytes)).toThrow(/more parts than it has room for/);
});
