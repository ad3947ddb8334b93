import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { Apu, STEM_COUNT, Tracer } from '../../../src/spc/engine/index.ts';
import { corpus } from '../../support/cli.js';
import {
  DSP,
  STOP,
  awaitTimer,
  forever,
  loadA,
  randomBytes,
  setByte,
  spcFile,
  writeDsp,
} from './programs.js';

const sakura = readFileSync(corpus('spc/sakura.spc'));
const westminster = readFileSync(corpus('spc/westminster.spc'));
const FRAMES = 100_000;
const same = (left, right) =>
  left.length === right.length && left.every((value, at) => value === right[at]);

function render(file, prepare = () => {}) {
  const apu = Apu.fromSpc(file);
  prepare(apu);
  const pcm = new Int16Array(FRAMES * 2).fill(1);
  apu.render(pcm);
  apu.release();
  return pcm;
}

test('a foreign or short file is refused with its cause', () => {
  expect(() => Apu.fromSpc(new Uint8Array(70_000))).toThrow(/not an SPC file/);
  expect(() => new Tracer(sakura.subarray(0, 0x1017f))).toThrow(InputError);
  expect(() => Apu.fromSpc(sakura.subarray(0, 0x1017f))).toThrow(/cut off: it has 65919 bytes/);
  expect(same(render(sakura.subarray(0, 0x10180)), render(sakura))).toBe(true);
});

test('live machines keep apart, whatever their chunk sizes', () => {
  const players = [sakura, westminster].map((file) => {
    return { file, apu: Apu.fromSpc(file), pcm: new Int16Array(FRAMES * 2) };
  });
  for (let size = 0; players[0].apu.frame < FRAMES; size++) {
    for (const { apu, pcm } of players)
      apu.render(pcm.subarray(apu.frame * 2, (apu.frame + size) * 2));
  }
  for (const { file, pcm } of players) {
    expect(pcm.some(Boolean)).toBe(true);
    expect(same(pcm, render(file))).toBe(true);
  }
});

test('a reused instance remembers nothing', () => {
  const first = render(sakura);
  for (let seed = 1; seed <= 5; seed++) {
    const wild = spcFile([], {
      ram: { 0: randomBytes(seed, 0x10000) },
      dsp: { ...randomBytes(seed, 128) },
    });
    render(wild, (apu) => apu.setAudibleVoices(seed));
    expect(same(render(sakura), first)).toBe(true);
  }
});

test('a machine cannot be used after its release', () => {
  const apu = Apu.fromSpc(sakura);
  apu.release();
  expect(() => apu.run(32)).toThrow(/after release/);
});

test('the stems add up to the mix, less at most 7', () => {
  const stems = Array.from({ length: STEM_COUNT }, () => new Int16Array(FRAMES * 2));
  Apu.fromSpc(sakura).renderStems(stems);
  const shortfalls = new Set(
    render(sakura).map((mix, at) => stems.reduce((rest, stem) => rest - stem[at], mix)),
  );
  expect(Math.min(...shortfalls)).toBe(0);
  expect(Math.max(...shortfalls)).toBeLessThanOrEqual(7);
  expect(stems[8].some(Boolean)).toBe(true);
});

test('a tracer reports every write, in the frame of the audio', () => {
  const code = forever([...awaitTimer(0), ...writeDsp(DSP.MVOLL, 5), ...writeDsp(0x80, 1)]);
  const tracer = new Tracer(spcFile(code, { ram: { 0xf1: [1], 0xfa: [100] } }));
  const writes = [];
  for (const frames of [3, 500, 700]) tracer.trace(frames, (...write) => writes.push(write));
  expect(writes).toEqual([400, 800, 1200].map((frame) => [frame, DSP.MVOLL, 5]));
});

test('a tracer of changes reports new settings and every key-on', () => {
  const changes = [
    [DSP.EFB, 5],
    [DSP.KON, 1],
    [DSP.KON, 1],
    [DSP.KON, 0],
  ];
  const others = [
    [DSP.EFB, 5],
    [DSP.KON, 0],
    [DSP.ENDX, 9],
    [DSP.ENVX, 9],
  ];
  const code = [...changes, ...others].flatMap((write) => writeDsp(...write));
  const writes = [];
  const tracer = new Tracer(spcFile([...code, ...STOP]), 'changes');
  tracer.trace(100, (_frame, ...write) => writes.push(write));
  expect(writes).toEqual(changes);
});

test('a tracer is exact for a program that listens to its own echo', () => {
  const dsp = { [DSP.KON]: 1, [DSP.NON]: 1, [DSP.EON]: 1, [DSP.FLG]: 0x1f, [DSP.ESA]: 0x80 };
  Object.assign(dsp, { [DSP.VOLL]: 0x7f, [DSP.GAIN]: 0x7f });
  const report = [...loadA(0x8001), ...setByte(0xf2, DSP.SPARE), 0xc4, 0xf3];
  const waits = Array(6).fill(awaitTimer(0)).flat();
  const file = spcFile(forever([...waits, ...report]), { dsp, ram: { 0xf1: [1] } });
  const [apu, tracer] = [Apu.fromSpc(file), new Tracer(file)];
  const heard = new Set();
  for (let turn = 0; turn < 20; turn++) {
    apu.run(32 * 5000);
    tracer.trace(5000, (_frame, _register, value) => heard.add(value));
    expect(tracer.dspRegisters[DSP.SPARE]).toBe(apu.dspRegisters[DSP.SPARE]);
  }
  expect(heard.size).toBeGreaterThan(10);
});

test('loading clears the echo buffer, but only where it is written', () => {
  const load = (flags) =>
    Apu.fromSpc(spcFile(STOP, { dsp: { [DSP.FLG]: flags, [DSP.ESA]: 0x80, [DSP.EDL]: 1 } })).ram;
  expect([...load(0).subarray(0x87ff, 0x8801)]).toEqual([0xff, 0]);
  expect(load(0x20)[0x8000]).toBe(0);
});

test('a saved machine goes on where it was', () => {
  const code = forever([...awaitTimer(1), 0xe4, 0xf6, 0x84, 0x10, 0xc4, 0x10, 0xc4, 0xf4]);
  const apu = Apu.fromSpc(spcFile(code, { ram: { 0xfb: [10] } }));
  apu.cpu = { ...apu.cpu, pc: 0x3000, y: 77 };
  apu.ram.set([...setByte(0xf1, 0x32), ...writeDsp(DSP.EFB, 9), ...forever([])], 0x3000);
  apu.run(1000);
  apu.writePort(2, 3);

  const copy = Apu.fromSpc(apu.toSpc());
  expect(copy.cpu).toEqual(apu.cpu);
  expect(copy.cpu.y).toBe(77);
  expect(copy.dspRegisters[DSP.EFB]).toBe(9);
  copy.run(5.5 * 1280);
  expect(copy.readPort(0)).toBe(15);
});

test('scheduled writes wait for their frames, however many there are', () => {
  const apu = Apu.fromRam(new Uint8Array(0));
  for (let frame = 0; frame < 20_000; frame++) apu.schedule(frame, DSP.SPARE, frame);
  for (const frames of [1, 999, 9000]) {
    apu.run(32 * frames);
    expect(apu.dspRegisters[DSP.SPARE]).toBe((apu.frame - 1) & 0xff);
  }
});
