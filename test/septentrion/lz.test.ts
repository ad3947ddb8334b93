import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  compressLz,
  decompressLz,
  decompressLzBatch,
  findLzStreams,
  readLz,
} from '../../src/septentrion/index.ts';
import { madeUpEvents } from '../../corpora/septentrion/make.js';
import { randomBytes, seededRandom } from './random.js';
import {
  bitsOf,
  fewestBits,
  packLikeTheGame,
  referenceDecode,
  writeTokens,
} from './reference-lz.js';
import { fromHex, join, ROM, same } from './support.js';

const EMPTY_EVENT = fromHex(`00000000ffffffff${'00'.repeat(40)}`);
const EMPTY_EVENT_STREAM = fromHex('2040a000b018ff0046e00f');

const check = (numRuns, arbitraries, predicate) =>
  fc.assert(fc.property(...arbitraries, predicate), { seed: 1993, numRuns });

/** Every class of length and distance, with literals between. */
const tokenLists = (most) =>
  fc.tuple(fc.integer(), fc.nat(most), fc.constantFrom(2, 4, 256)).map(([seed, count, values]) => {
    const below = seededRandom(seed);
    const literalShare = 1 + below(7);
    let size = 0;
    return Array.from({ length: count }, () => {
      if (size++ === 0 || below(8) < literalShare) return below(values);
      const length = 2 + below(Math.min(254, 1 << below(9)));
      const distance = 1 + below(Math.min(size - 1, 1 << below(13)));
      size += length - 1;
      return { length, distance };
    });
  });
const streams = (most) => tokenLists(most).map(writeTokens);
const plains = (most) => streams(most).map((stream) => referenceDecode(stream).plain);

function outcome(decode) {
  try {
    const { plain, size } = decode();
    return { plain: Buffer.from(plain).toString('hex'), size };
  } catch (error) {
    return { fault: /truncated|distance|limit/.exec(error.message)[0] };
  }
}

describe('decompression', () => {
  it("reads the wiki's example", () => {
    expect(decompressLz(EMPTY_EVENT_STREAM)).toEqual(EMPTY_EVENT);
  });

  it('agrees with the reference on random streams', () => {
    check(300, [streams(400)], (stream) => {
      const expected = outcome(() => referenceDecode(stream));
      expect(expected.size).toBe(stream.length);
      expect(outcome(() => readLz(stream))).toEqual(expected);
      expect(outcome(() => readLz(join(stream, 'more')))).toEqual(expected);
    });
  });

  it('agrees with the reference on damaged streams', () => {
    check(3000, [streams(40), fc.nat(), fc.nat(255), fc.nat(4)], (stream, at, mask, cut) => {
      stream[at % stream.length] ^= mask;
      const damaged = stream.subarray(0, stream.length - cut);
      const expected = outcome(() => referenceDecode(damaged));
      const actual = outcome(() => readLz(damaged));
      // Where a word is missing just before a bad distance, either fault is true.
      if (expected.fault === 'distance' && actual.fault === 'truncated') {
        expect(outcome(() => readLz(join(damaged, '\0\0')))).toEqual(expected);
      } else expect(actual).toEqual(expected);
    });
  });

  it('refuses every cut of a stream, at the place of the cut', () => {
    const stream = compressLz(madeUpEvents()[0].plain);
    for (let length = 0; length < stream.length; length++) {
      expect(() => decompressLz(stream.subarray(0, length))).toThrow(
        expect.objectContaining({
          place: { offset: length },
          reason: expect.stringMatching(/truncated/),
        }),
      );
    }
  });

  it('overlaps at every short distance and every length', () => {
    const literals = Array.from({ length: 40 }, (_, index) => index + 1);
    const matches = literals.flatMap((distance) =>
      Array.from({ length: 254 }, (_, index) => [...literals, { length: index + 2, distance }]),
    );
    const stream = writeTokens(
      matches.filter((_, index) => index % 254 < 50 || index % 7 === 0).flat(),
    );
    expect(same(decompressLz(stream), referenceDecode(stream).plain)).toBe(true);
  });

  it('names a distance before the start, counting from the start of the bytes', () => {
    const bytes = join('skip', writeTokens([1, 2, 3, { length: 2, distance: 4 }]));
    expect(() => decompressLz(bytes, { offset: 4 })).toThrow(/^offset 0x0A: .* before the start/);
  });

  it('gives exactly the limit and no more', () => {
    const stream = compressLz(new Uint8Array(100_000));
    expect(decompressLz(stream, { limit: 100_000 })).toHaveLength(100_000);
    expect(() => decompressLz(stream, { limit: 99_999 })).toThrow(/offset .* limit of 99999/);
    expect(() => decompressLz(stream, { limit: 0 })).toThrow(/limit of 0/);
  });

  it('refuses calls that make no sense', () => {
    expect(() => decompressLz(EMPTY_EVENT_STREAM, { limit: 2 ** 31 })).toThrow(/limit must/);
    expect(() => decompressLz(EMPTY_EVENT_STREAM, { offset: -1 })).toThrow(/offset must/);
    expect(() => decompressLz(EMPTY_EVENT_STREAM, { offset: 12 })).toThrow(/past the end/);
    expect(() => compressLz('text')).toThrow(TypeError);
    expect(() => compressLz(new Uint8Array(2 ** 27 + 1))).toThrow(/128 MiB/);
  });

  it('gives a result that owns its memory', () => {
    const first = decompressLz(EMPTY_EVENT_STREAM);
    decompressLz(compressLz(randomBytes(1000, 1)));
    expect(new Uint8Array(first.buffer)).toEqual(EMPTY_EVENT);
  });
});

describe('a batch', () => {
  it('gives what single calls give, across several pieces', () => {
    const plain = [0, 5, 400_000, 300_000, 0, 70, 900_000, 1].map((size) =>
      randomBytes(size, size).map((byte) => byte & 0x11),
    );
    const results = decompressLzBatch(plain.map((bytes) => compressLz(bytes)));
    expect(results.map((bytes, index) => same(bytes, plain[index]))).toEqual(plain.map(() => true));
    expect(decompressLzBatch([])).toEqual([]);
  });

  it("names a bad stream, which cannot reach into its neighbour's output", () => {
    const reachesBack = writeTokens([1, { length: 2, distance: 2 }]);
    expect(() => decompressLzBatch([EMPTY_EVENT_STREAM, reachesBack])).toThrow(
      /streams\[1\]: .* before the start/,
    );
  });
});

describe('compression', () => {
  it("packs the wiki's example into 11 bytes or fewer", () => {
    expect(packLikeTheGame(EMPTY_EVENT)).toEqual(EMPTY_EVENT_STREAM);
    expect(compressLz(EMPTY_EVENT).length).toBeLessThanOrEqual(11);
  });

  function expectBest(plain) {
    const [stream, games] = [compressLz(plain), packLikeTheGame(plain)];
    const decoded = referenceDecode(stream);
    expect(same(decoded.plain, plain)).toBe(true);
    expect(decoded.size).toBe(stream.length);
    expect(stream.length).toBeLessThanOrEqual(games.length);
    if (same(stream, games)) return;
    expect(decoded.tokens.reduce((sum, token) => sum + bitsOf(token), 0)).toBe(fewestBits(plain));
  }

  it("has the fewest bits, or is the game's packing where that is smaller", () => {
    check(250, [plains(25)], expectBest);
    check(250, [fc.uint8Array({ max: 2, maxLength: 80, size: 'max' })], expectBest);
  });

  it('stays the best across the whole window', () => {
    const block = randomBytes(4096, 2);
    expectBest(join(block, block.subarray(0, 20), 'x', block.subarray(20, 40)));
    expectBest(randomBytes(5000, 3).map((byte) => byte & 3));
  });

  it.each([
    ['zeros', () => 0],
    ['a short repeat', (at) => at % 3],
    ['broken runs', (at) => (at % 200 === 0 ? at / 200 : 0)],
    ['noise', (at) => Math.imul(at * at, 0x9e3779b1) >>> 24],
  ])('round-trips a megabyte of %s', (_, byteAt) => {
    const plain = new Uint8Array(2 ** 20).map((__, at) => byteAt(at));
    expect(same(decompressLz(compressLz(plain)), plain)).toBe(true);
  });

  it('does not depend on earlier calls', () => {
    const { plain } = madeUpEvents()[3];
    const first = compressLz(plain);
    compressLz(join(plain, plain));
    expect(compressLz(plain)).toEqual(first);
  });
});

describe('a scan', () => {
  it("finds the made-up ROM's streams and nothing else", () => {
    const expected = madeUpEvents().filter(({ storage }) => storage === 'lz');
    const found = findLzStreams(ROM).map(({ offset, size, plainSize }) => {
      const plain = decompressLz(ROM.subarray(offset, offset + size));
      return plain.length === plainSize && Buffer.from(plain).toString('hex');
    });
    const wanted = expected.map(({ plain }) => Buffer.from(plain).toString('hex'));
    expect(found.sort()).toEqual(wanted.sort());
  });

  it('finds a stream between noise and filler, and at the very end', () => {
    const stream = compressLz(madeUpEvents()[0].plain);
    const filler = new Uint8Array(70_000).fill(0xff);
    const bytes = join(randomBytes(50_000, 4), stream, filler, stream);
    expect(findLzStreams(bytes).map(({ offset }) => offset)).toEqual([
      50_000,
      bytes.length - stream.length,
    ]);
  });

  it('passes over what decodes but no packer would write', () => {
    const wasteful = writeTokens([7, ...Array(30).fill({ length: 129, distance: 1 })]);
    expect(decompressLz(wasteful)).toHaveLength(3871);
    expect(findLzStreams(wasteful)).toEqual([]);
  });
});
