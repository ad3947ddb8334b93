// Programs that lean on what songs hardly touch. Each plays eight voices with echo meanwhile.
// prettier-ignore
import {
  DIRECTORY, DSP, awaitTimer, delay, forever, randomBytes, readDsp, setByte, spcFile, storeA, word,
  writeDsp,
} from '../../test/spc/engine/programs.js';

const SAMPLE = 0x1000;
const RING = 0x3000;
const RING_BLOCKS = 28;
const WAVE = 0x3800;
const ECHO = 0x8000;
/** Sample 1 is left at address 0, among the variables. */
const SOURCES = { astray: 1, ring: 2, wave: 3 };

function loopedSample(blocks) {
  const bytes = randomBytes(1, blocks * 9);
  for (let block = 0; block < blocks; block++) bytes[block * 9] = 0x80 | ((block & 3) << 2);
  bytes[(blocks - 1) * 9] |= 3;
  return bytes;
}

function song(code, registers = {}) {
  const dsp = {
    [DSP.KON]: 0xff,
    [DSP.FLG]: 0x1f,
    [DSP.EON]: 0xff,
    [DSP.ESA]: ECHO >> 8,
    [DSP.EDL]: 4,
  };
  for (const volume of [DSP.MVOLL, DSP.MVOLR, DSP.EVOLL, DSP.EVOLR, DSP.EFB]) dsp[volume] = 0x40;
  for (let voice = 0; voice < 8; voice++) {
    const settings = [20, 20, 37 * voice, 10 + 2 * voice, 0, 0x8f, 0xe0];
    settings.forEach((value, offset) => (dsp[voice * 16 + offset] = value));
    dsp[voice * 16 + DSP.FIR] = 15;
  }
  const ram = {
    0xf1: [1],
    0xfa: [16],
    [DIRECTORY]: [SAMPLE, 0, RING, WAVE].flatMap((start) => [...word(start), ...word(start)]),
    [SAMPLE]: loopedSample(400),
    [RING]: loopedSample(RING_BLOCKS),
    [WAVE]: loopedSample(2),
  };
  return spcFile(forever(code), { ram, dsp: { ...dsp, ...registers } });
}

/** INC A; MOV $F3, A */
const countInto = (register) => [...setByte(0xf2, register), 0xbc, 0xc4, 0xf3];
const idle = awaitTimer(0);
/** ADC A, #45; MOV !address+X, A */
const scribble = (address) => [0x88, 45, 0xd5, ...word(address)];
const scribbleBlock = (block) => [1, 2, 3, 4, 5, 6, 7, 8].flatMap((at) => scribble(block + at));
/** Moves X on to the ring's next block: PUSH A; MOV A, X; CLRC; ADC; CMP; BCC; MOV; MOV X, A; POP A */
const nextBlock = [0x2d, 0x7d, 0x60, 0x88, 9, 0x68, RING_BLOCKS * 9, 0x90, 2, 0xe8, 0, 0x5d, 0xae];
const everyVoice = (code) => [0, 1, 2, 3, 4, 5, 6, 7].flatMap((voice) => code(voice * 16));

export const STRESS = {
  'eight voices and echo': song(idle),
  noise: song(idle, { [DSP.NON]: 0xff }),
  'pitch modulation': song(idle, { [DSP.PMON]: 0xfe }),
  'echo of one frame': song(idle, { [DSP.EDL]: 0 }),
  'echo over the samples': song(idle, { [DSP.ESA]: SAMPLE >> 8 }),
  'a voice astray in busy variables': song([0xab, 0x20, 0x8b, 0x61, ...delay(2)], {
    [DSP.SRCN]: SOURCES.astray,
  }),
  'ENDX polled and cleared nonstop': song([...readDsp(DSP.ENDX), ...writeDsp(DSP.ENDX, 0)]),
  'every ENVX polled nonstop': song(everyVoice((base) => readDsp(base + DSP.ENVX))),
  'OUTX polled nonstop': song(readDsp(DSP.OUTX)),
  'pitch changed nonstop': song(countInto(DSP.PITCHL)),
  'master volume changed every frame': song([...countInto(DSP.MVOLL), ...delay(3)]),
  'a sample streamed through a ring': song([...scribbleBlock(RING), ...nextBlock], {
    [DSP.SRCN]: SOURCES.ring,
  }),
  'a short wave redrawn at every tick': song([...scribbleBlock(WAVE), 0x2d, ...idle, 0xae], {
    [DSP.SRCN]: SOURCES.wave,
  }),
  'PCM streamed through the echo buffer': song([...scribble(ECHO), 0x3d], {
    [DSP.FLG]: 0x20,
  }),
  'key-ons nonstop': song(countInto(DSP.KON)),
  'echo moved nonstop': song([0x48, 0x01, 0x08, 0x80, ...setByte(0xf2, DSP.ESA), 0xc4, 0xf3]),
  'a playing sample rewritten nonstop': song([0xbc, ...storeA(SAMPLE + 4)]),
};
