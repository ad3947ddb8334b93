// The expected bytes are laid out here from the format's description, without the writer.
import { expect, test } from 'vitest';
import { X, compose, event, op, raw } from '../../corpora/emevd/compose.js';
import { readScript } from '../../src/emevd/read.ts';
import { writeScript } from '../../src/emevd/write.ts';
import { sample } from './support.js';

const EVENTS = [
  event(7, [{ ...op('1001:0', X(4)), layer: 5 }, raw('9:8', '')], { rest: 2 }),
  event(8, []),
];
const EVD = 0x00445645;
const words = (bytes) => [...new Int32Array(Uint8Array.from(bytes).buffer)];
const wide = (...values) => values.flatMap((value) => [value, value < 0 ? -1 : 0]);
const SHORT_NONE = [-1, 0];

test.each([
  ['bloodborne', 0xff00, 0xcc, SHORT_NONE, SHORT_NONE],
  ['dark-souls-3', 0x1ff00, 0xcd, SHORT_NONE, wide(-1)],
  ['sekiro', 0xff01ff00 | 0, 0xcd, wide(-1), wide(-1)],
])(
  '%s has wide slots, and its own forms of none',
  async (game, format, version, noArguments, none) => {
    expect(words(await compose({ game, links: ['a'], events: EVENTS }))).toEqual(
      [
        [EVD, format, version, 408],
        wide(2, 144, 2, 240, 0, 304, 1, 304, 1, 352, 1, 384, 16, 336, 16, 392),
        [wide(7, 2, 0, 1, 0), 2, 0],
        [wide(8, 0, -1, 0), none, 0, 0],
        [1001, 0, wide(4, 0, 0)],
        [9, 8, wide(0), noArguments, none],
        [2, 5, wide(0, -1, 1)],
        [0, 0, 0, 0],
        [wide(0, 0, 4), 4, 0],
        wide(0),
        [0x61, 0, 0, 0],
      ].flat(2),
    );
  },
);

test.each([
  [true, 8, 4],
  [false, 16, -1],
])(
  'dark-souls-1 has narrow slots; legacy padding: %s',
  async (legacyPadding, blockSize, noArguments) => {
    const end = 208 + blockSize + 20;
    expect(words(await compose({ game: 'dark-souls-1', legacyPadding, events: EVENTS }))).toEqual(
      [
        [EVD, 0, 0xcc, end],
        [2, 84, 2, 140, 0, 188, 1, 188, 1, end - 20, 0, end, blockSize, 208, 0, end, 0],
        [7, 2, 0, 1, 0, 2, 0],
        [8, 0, -1, 0, -1, 0, 0],
        [1001, 0, 4, 0, 0, 0],
        [9, 8, 0, noArguments, -1, 0],
        [2, 5, 0, -1, 1],
        Array(blockSize / 4).fill(0),
        [0, 0, 4, 4, 0],
      ].flat(),
    );
  },
);

test.each(['dark-souls-1.emevd', 'sekiro.emevd'])(
  'the model of %s writes back as it was',
  async (name) => {
    const bytes = sample(`variants/${name}`);
    const script = await readScript(bytes);
    // Its instructions are made later, and must not depend on the kernel's memory.
    await readScript(sample('event/common_func.emevd.dcx'));
    expect(Buffer.compare(await writeScript(script), bytes)).toBe(0);
  },
);
