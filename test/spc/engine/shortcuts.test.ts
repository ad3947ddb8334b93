// The engine with its shortcuts (spans, lagging units, skipped waits) against the same engine
// stepped in lockstep, under random traffic that no song would make.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Apu, Tracer } from '../../../src/spc/engine/index.ts';
// prettier-ignore
import {
  DIRECTORY, DSP, STOP, awaitTimer, block, delay, forever, loadA, poke, randomBytes, readDsp,
  setByte, spcFile, storeA, word, writeDsp,
} from './programs.js';

const RUNS = 80 * Number(process.env.UNSPOOL_FUZZ ?? 1);
const SEED = Number(process.env.UNSPOOL_FUZZ_SEED ?? 700);
const FRAMES = 4500;

const SAMPLES = 0x2000;
const SAMPLE_BLOCKS = 200;
const CHECKSUM = 0x10;
const TALLY = 0x11;

/** Folds A into a checksum, which also goes to a spare DSP register for the tracer to report. */
const observe = (code) => [
  ...code,
  ...[0x84, CHECKSUM, 0x3c, 0xc4, CHECKSUM], // ADC A, dp; ROL A; MOV dp, A
  ...[...setByte(0xf2, DSP.SPARE), 0xc4, 0xf3],
];

/** Adds up ENDX and clears it, until a timer ticks. */
const TALLY_ENDS = [
  ...readDsp(DSP.ENDX),
  ...[0x60, 0x84, TALLY, 0xc4, TALLY], // CLRC; ADC A, dp; MOV dp, A
  ...[0xc4, 0xf3, 0xeb, 0xfe, 0xf0, 0xf3], // MOV $F3, A; MOV Y, timer; BEQ back
];

const integer = (min, max) => fc.noBias(fc.integer({ min, max }));
const byte = integer(0, 255);
const among = (...values) => fc.noBias(fc.constantFrom(...values));
const weighted = (...pairs) =>
  fc.noBias(fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary }))));
const oneVoice = integer(0, 7).map((voice) => 1 << voice);
const ofVoice = (...offsets) =>
  fc.tuple(integer(0, 7), among(...offsets)).map(([voice, offset]) => voice * 16 + offset);
const pair = (register, value) => fc.tuple(among(register), value);

/** Mostly clear of the samples; else over them, over the directory, or wrapping round the top. */
const echoPage = weighted(
  [6, among(0x60, 0x61)],
  [3, among(0x1c, 0x20, 0x23)],
  [1, among(2, 0xfc, 0)],
);

const setting = weighted(
  [
    8,
    fc.tuple(
      ofVoice(DSP.VOLL, DSP.VOLR, DSP.PITCHL, DSP.PITCHH),
      weighted([5, byte], [1, among(0)]),
    ),
  ],
  [
    8,
    fc.tuple(
      ofVoice(DSP.ADSR1, DSP.ADSR2, DSP.GAIN),
      weighted([1, byte], [1, byte.map((value) => value | 0x18)]),
    ),
  ],
  [2, fc.tuple(ofVoice(DSP.SRCN), integer(0, 15))],
  [5, pair(DSP.KON, weighted([1, byte], [2, oneVoice], [1, among(0)]))],
  [2, pair(DSP.KOFF, weighted([1, oneVoice], [2, among(0)]))],
  [3, fc.tuple(among(DSP.MVOLL, DSP.MVOLR, DSP.EVOLL, DSP.EVOLR), byte)],
  [3, fc.tuple(among(DSP.EFB, DSP.PMON, DSP.NON, DSP.EON), weighted([2, byte], [1, among(0)]))],
  [1, fc.tuple(ofVoice(DSP.FIR), byte)],
  [2, pair(DSP.FLG, weighted([6, integer(0, 0x3f)], [1, byte]))],
  [1, pair(DSP.ESA, echoPage)],
  [1, pair(DSP.EDL, weighted([2, among(0, 1)], [1, byte]))],
  [1, pair(DSP.DIR, among(2, 3))],
  [1, fc.tuple(weighted([1, ofVoice(DSP.ENVX, DSP.OUTX)], [1, among(DSP.ENDX)]), byte)],
);

const sharedAddress = weighted(
  [3, integer(SAMPLES, SAMPLES + SAMPLE_BLOCKS * 9)],
  [1, integer(DIRECTORY, DIRECTORY + 63)],
  [2, integer(0x6000, 0x6900)],
  [1, integer(0x6000, 0x6003)],
  [1, integer(0, 0xef)],
);

const action = weighted(
  [12, setting.map(([register, value]) => writeDsp(register, value))],
  [
    2,
    weighted([1, ofVoice(DSP.ENVX, DSP.OUTX)], [1, among(DSP.ENDX)])
      .map(readDsp)
      .map(observe),
  ],
  [3, fc.tuple(sharedAddress, byte).map(([address, value]) => poke(address, value))],
  [1, sharedAddress.map(storeA)],
  // INC of a header, which flips its end flag, or of the byte after it.
  [
    2,
    fc
      .tuple(integer(0, SAMPLE_BLOCKS), among(0, 1))
      .map(([index, offset]) => [0xac, ...word(SAMPLES + index * 9 + offset)]),
  ],
  [1, sharedAddress.map(loadA).map(observe)],
  [2, integer(1, 12).map(delay)],
  [2, byte.map(delay)],
  [1, among([0x00], [0xed])], // Two and three clocks, to reach every phase.
  [2, integer(0, 2).map(awaitTimer).map(observe)],
  // Waits for a timer or for a change in ENDX: CBNE ends it, or else MOV Y, timer; BEQ back.
  [1, among(observe([...readDsp(DSP.ENDX), 0x2e, 0xf3, 4, 0xeb, 0xfe, 0xf0, 0xf9]))],
  [1, among(observe(TALLY_ENDS))],
  [1, fc.tuple(integer(0xfa, 0xfc), integer(1, 60)).map(([at, target]) => setByte(at, target))],
);

/** Random RAM, with chains of blocks that mostly go on, and a directory that points into them. */
function ramFor(seed) {
  const ram = randomBytes(seed, 0x10000);
  const dice = randomBytes(seed + 1, 1024);
  for (let index = 0; index < SAMPLE_BLOCKS; index++) {
    const flags = dice[index] < 4 ? 1 : dice[index] < 16 ? 3 : 0;
    ram[SAMPLES + index * 9] = (ram[SAMPLES + index * 9] & 0xfc) | flags;
  }
  for (let pointer = 0; pointer < 256; pointer++) {
    const roll = dice[SAMPLE_BLOCKS + pointer];
    const target = roll < 230 ? SAMPLES + (roll % SAMPLE_BLOCKS) * 9 : 0xfff0 + roll - 230;
    ram.set(word(target), DIRECTORY + pointer * 2);
  }
  ram.set([0x0a, 0x07, 0, 0, 0, 0, 0, 0, 0, 0, 8, 30, 100, 0, 0, 0], 0xf0);
  return ram;
}

const program = fc.record({
  seed: integer(1, 1e6),
  echoPage,
  echoDelay: weighted([1, among(0, 1)], [1, integer(0, 15)]),
  settings: fc.array(setting, { maxLength: 30, size: 'max' }),
  actions: fc.array(action, { minLength: 1, maxLength: 80, size: 'max' }),
});

function fileOf({ seed, echoPage, echoDelay, settings, actions }) {
  const dsp = { ...randomBytes(seed + 2, 128) };
  for (let voice = 0; voice < 8; voice++) dsp[voice * 16 + DSP.SRCN] &= 15;
  Object.assign(dsp, { [DSP.KOFF]: 0, [DSP.DIR]: 2, [DSP.ESA]: echoPage, [DSP.EDL]: echoDelay });
  dsp[DSP.FLG] &= 0x3f;
  dsp[DSP.NON] &= seed;
  Object.assign(dsp, Object.fromEntries(settings));
  return spcFile(forever(actions.flat()), { ram: { 0: ramFor(seed) }, dsp });
}

const chunkSizes = fc.array(weighted([1, integer(1, 9)], [3, integer(1, 3000)]), { minLength: 1 });

function play(file, options, sizes) {
  const apu = Apu.fromSpc(file, options);
  const pcm = new Int16Array(FRAMES * 2);
  for (let turn = 0; apu.frame < FRAMES; turn++) {
    apu.render(pcm.subarray(apu.frame * 2, (apu.frame + sizes[turn % sizes.length]) * 2));
  }
  const result = { pcm, state: apu.toSpc(), spare: apu.dspRegisters[DSP.SPARE] };
  apu.release();
  return result;
}

const firstDifference = (left, right) => left.findIndex((value, index) => value !== right[index]);

function expectSameAsStepped(file, sizes) {
  const stepped = play(file, { shortcuts: false }, [FRAMES]);
  const fast = play(file, {}, sizes);
  expect(firstDifference(fast.pcm, stepped.pcm), 'sample').toBe(-1);
  expect(firstDifference(fast.state, stepped.state), 'saved byte').toBe(-1);

  for (const writes of ['all', 'changes']) {
    const tracer = new Tracer(file, writes);
    tracer.trace(FRAMES, () => {});
    expect(tracer.dspRegisters[DSP.SPARE], `checksum, tracing ${writes}`).toBe(stepped.spare);
    tracer.release();
  }
  return stepped.pcm.some(Boolean);
}

test('random register and RAM traffic gives the same audio and state either way', () => {
  let audible = 0;
  const property = fc.property(program, chunkSizes, (parts, sizes) => {
    if (expectSameAsStepped(fileOf(parts), sizes)) audible++;
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  expect(audible).toBeGreaterThan(RUNS * 0.9);
});

test('so does random RAM run as a program', () => {
  const property = fc.property(integer(1, 1e6), chunkSizes, (seed, sizes) => {
    // With no SLEEP or STOP, and often a DSP port for an operand.
    const ram = randomBytes(seed, 0x10000).map(
      (value) => ({ 0xef: 0xf2, 0xff: 0xf3 })[value] ?? value,
    );
    const dsp = { ...randomBytes(seed + 1, 128) };
    expectSameAsStepped(spcFile([], { ram: { 0: ram }, dsp }), sizes);
  });
  fc.assert(property, { seed: SEED, numRuns: Math.ceil(RUNS / 5), endOnFailure: true });
});

const ONE_VOICE = {
  [DSP.KON]: 1,
  [DSP.PITCHH]: 0x10,
  [DSP.GAIN]: 0x7f,
  [DSP.VOLL]: 99,
  [DSP.MVOLL]: 99,
};
/** As long as nine blocks play. */
const PAUSE = [...delay(0), ...delay(0), ...delay(0)];
/** Twelve blocks that run into SAMPLES, and twelve that end, out of step with those. */
const [BEFORE, APART] = [SAMPLES - 12 * 9, SAMPLES + 0x1001];

test.each([
  ['its end flag', SAMPLES, SAMPLES, poke(SAMPLES, 0xc0)],
  ['an end flag ahead of it', BEFORE, APART, poke(SAMPLES, 0xc0)],
  ['the end flag of its loop', APART, SAMPLES, poke(SAMPLES, 0xc0)],
  ['its loop address', SAMPLES, SAMPLES, poke(DIRECTORY + 2, 9)],
])(
  'a voice that is led on by a change to %s plays what was there then',
  (_, start, loop, leadOn) => {
    const plain = (count) =>
      Array(count)
        .fill(block([2]))
        .flat();
    const last = block([1], { loop: true, end: true });
    const code = [
      ...PAUSE,
      ...writeDsp(DSP.VOLL, 98),
      ...leadOn,
      ...PAUSE,
      ...poke(SAMPLES + 5 * 9 + 1, 0x77),
      ...STOP,
    ];
    const ram = {
      [DIRECTORY]: [...word(start), ...word(loop)],
      [BEFORE]: [...plain(12), ...last, ...plain(20)],
      [APART]: [...plain(11), ...last],
    };
    expect(expectSameAsStepped(spcFile(code, { ram, dsp: ONE_VOICE }), [FRAMES])).toBe(true);
  },
);

test('so does one that is led on by the echo, which writes zeros over its loop address', () => {
  const [page, source] = [0x60, 0x40];
  const entry = [...word(SAMPLES), ...word(SAMPLES)];
  const code = [
    ...entry.flatMap((value, index) => poke(page * 0x100 + source * 4 + index, value)),
    ...[...writeDsp(DSP.KON, 1), ...delay(60), ...writeDsp(DSP.VOLL, 98)],
    ...[...PAUSE, ...poke(1, 0x77), ...STOP],
  ];
  const ram = { 0: block([2]), [SAMPLES]: block([1], { loop: true, end: true }) };
  const dsp = { ...ONE_VOICE, [DSP.KON]: 0, [DSP.SRCN]: source, [DSP.DIR]: page };
  Object.assign(dsp, { [DSP.FLG]: 0, [DSP.ESA]: page, [DSP.EDL]: 1 });
  expect(expectSameAsStepped(spcFile(code, { ram, dsp }), [FRAMES])).toBe(true);
});
