import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { note, stop, wait, write } from '../../corpora/spc/driver.js';
import { render, samples } from '../../src/spc/codec.ts';
import { decodeBlocks, encodeBrr } from '../../src/spc/samples/brr.ts';
import { sampleInRam, writeBrr } from '../../src/spc/samples/sample.ts';
import { playFromRam, playRipped } from './dsp.js';
import {
  contextOf,
  firstDifference,
  HELD,
  pluck,
  produce,
  readWav,
  SAMPLES,
  spcOf,
} from './support.js';

const rip = (score, settings) => {
  const context = contextOf(settings);
  const files = produce(
    samples({ file: 'a.spc', bytes: spcOf([score, wait(1), stop()]) }, context),
  );
  return { files, names: Object.keys(files).filter((name) => name.endsWith('.brr')), ...context };
};

describe('the instruments of a piece', () => {
  it('are those that it plays, with their loops', () => {
    const { files } = rip([pluck(4096, { srcn: 2 }), wait(9), pluck(4096), wait(9), pluck(99)]);
    expect(Object.keys(files)).toEqual(['/00.brr', '/00.wav', '/02.brr', '/02.wav']);
    const blocks = encodeBrr(SAMPLES[0].pcm, 160);
    expect(files['/00.brr']).toEqual({
      bytes: Buffer.from([90, 0, ...blocks]),
      ...{ srcn: 0, address: 0x400, frames: 320, loopStart: 160, loopLength: 160 },
    });
    const expected = { channels: 1, loop: { start: 160, length: 160 }, pcm: decodeBlocks(blocks) };
    expect(readWav(files['/00.wav'].bytes)).toMatchObject(expected);
    expect(readWav(files['/02.wav'].bytes).loop).toBeUndefined();
  });

  it('leave out what is never heard', () => {
    const silent = note({ ...HELD, left: 0, right: 0 }, 4096);
    expect(rip(silent)).toMatchObject({ names: [], notices: ['it plays no samples'] });
    expect(rip([write(0x3d, 0xff), pluck(4096)]).names).toEqual([]);
    expect(rip([silent, wait(99), write(0x10, 9)], { seconds: 1 }).names).toEqual(['/01.brr']);
    expect(rip([silent, write(0x2d, 4)]).names).toEqual(['/01.brr']);
    expect(rip([wait(500), pluck(4096)], { seconds: 1 }).names).toEqual([]);
  });

  it('are told apart when a number is used again', () => {
    // The driver's own code serves as a second directory.
    expect(rip([pluck(4096), wait(9), write(0x5d, 2), pluck(4096)]).names).toEqual([
      '/00.brr',
      '/00-2.brr',
    ]);
  });
});

describe('on the DSP', () => {
  const randomRam = fc.uint8Array({ minLength: 400, maxLength: 400 }).map((bytes) => {
    const ram = new Uint8Array(0x10000);
    // End flags are thinned out, and the data lies across the top of RAM.
    bytes.forEach(
      (byte, index) => (ram[(index + 0xffa0) & 0xffff] = index % 4 ? byte & ~1 : byte | 2),
    );
    return ram;
  });

  it('a ripped sample sounds like the original, wherever its loop lies', () => {
    const address = fc.nat(200).map((offset) => (offset + 0xffa0) & 0xffff);
    const check = (ram, start, loop) => {
      const sample = sampleInRam(ram, start, loop);
      fc.pre(sample?.blocks.length < 400);
      expect(firstDifference(playRipped(writeBrr(sample)), playFromRam(ram, start, loop))).toBe(-1);
    };
    fc.assert(fc.property(randomRam, address, address, check), { seed: 3, numRuns: 100 });
  });

  it('any blocks sound like their decoded samples', () => {
    // At the sample's own pitch the DSP smooths three neighbours, after its key-on delay.
    const DELAY = 7;
    const GAIN = (127 / 128) * (1 / 4);
    const interpolate = (pcm, frame) =>
      (370 * pcm[frame - 1] + 1305 * pcm[frame] + 374 * pcm[frame + 1]) / 2048;
    const check = (bytes) => {
      const blocks = bytes.map((byte, index) => (index % 9 ? byte : byte & ~3));
      const pcm = decodeBlocks(blocks);
      const played = playRipped(writeBrr({ blocks }));
      const error = (frame) =>
        Math.abs(played[2 * (frame + DELAY)] - GAIN * interpolate(pcm, frame));
      expect(Math.max(...Array.from({ length: 100 }, (_, frame) => error(frame + 4)))).toBeLessThan(
        16,
      );
    };
    fc.assert(fc.property(fc.uint8Array({ minLength: 72, maxLength: 72 }), check), { seed: 5 });
  });
});

describe('encoding', () => {
  it('keeps a tone close, and sets the flags', () => {
    const blocks = encodeBrr(SAMPLES[0].pcm, 160);
    const errors = [...decodeBlocks(blocks)].map((sample, frame) =>
      Math.abs(sample - SAMPLES[0].pcm[frame]),
    );
    expect(Math.max(...errors.slice(32, 160))).toBeLessThan(100);
    expect([blocks[0] & 15, blocks[90] & 15, blocks.at(-9) & 3]).toEqual([0, 0, 3]);
    expect(encodeBrr(SAMPLES[2].pcm).at(-9) & 3).toBe(1);
    expect(() => encodeBrr(SAMPLES[0].pcm, 5)).toThrow(RangeError);
    expect(() => encodeBrr(Float32Array.of(0.5))).toThrow(/Int16Array/);
  });

  it('carries the filters through a long sample, but not into its loop', () => {
    const tone = Int16Array.from({ length: 20_001 }, (_, frame) => 9000 * Math.sin(frame / 30));
    const blocks = encodeBrr(tone, 16 * 700);
    const pcm = decodeBlocks(blocks);
    expect(pcm).toHaveLength(20_016);
    const headers = blocks.filter((_, index) => index % 9 === 0).subarray(0, -1);
    const unfiltered = [...headers.keys()].filter((block) => (headers[block] & 12) === 0);
    expect(unfiltered).toEqual([0, 700]);
    const errors = tone.subarray(64, 16 * 700).map((sample, at) => Math.abs(sample - pcm[64 + at]));
    expect(Math.max(...errors)).toBeLessThan(100);
  });
});

describe('a .brr file', () => {
  const blocks = encodeBrr(SAMPLES[0].pcm, 160);
  const pcm = decodeBlocks(blocks);
  function rendered(bytes, settings) {
    const context = contextOf(settings);
    const files = produce(render({ file: 'a.BRR', bytes: Uint8Array.from(bytes) }, context));
    return { ...readWav(files['.wav'].bytes), notices: context.notices };
  }

  it('is played once, with its loop marked', () => {
    const expected = { channels: 1, pcm, loop: { start: 160, length: 160 }, notices: [] };
    expect(rendered([90, 0, ...blocks], { stems: true })).toMatchObject(expected);
  });

  it('is looped on request', () => {
    const loop = pcm.subarray(160);
    expect([...rendered([90, 0, ...blocks], { loops: 3 }).pcm]).toEqual([...pcm, ...loop, ...loop]);
    const faded = rendered([90, 0, ...blocks], { seconds: 1, fade: 1 }).pcm;
    expect([faded.length, faded[31_999], faded.at(-1)]).toEqual([64_000, pcm.at(-1), 0]);
  });

  it.each([
    [[], /no header/],
    [[91, 0], /offset 91/],
    [[180, 0], /offset 180/],
  ])('gets no loop from the header %j', (header, notice) => {
    const notices = [expect.stringMatching(notice)];
    expect(rendered([...header, ...blocks])).toMatchObject({ pcm, loop: undefined, notices });
  });

  it.each([0, 2, 10])('is refused with %i bytes', (size) => {
    expect(() => rendered(Array(size))).toThrow(/not a BRR sample/);
  });
});
