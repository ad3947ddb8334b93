// What the tracks share: the tempo, the key masks, and the DSP's global registers.
import { Register } from '../../spc/registers.ts';
import { Fade } from './effects.ts';

/** Takes the DSP writes of a song, in the driver's order. */
export interface DspPort {
  write(register: number, value: number): void;
}

export const ECHO_WRITES_OFF = 0x20;
export const USUAL_MASTER_VOLUME = 72;
const NOISE_CLOCK = 0x1f;
const MAIN_VOLUME = 0x40;

const SILENCED_FOR_ECHO_SET_UP = [
  Register.echoVoices,
  Register.echoFeedback,
  Register.echoLeft,
  Register.echoRight,
];

/** In steps of 16 ms. No command chooses it. */
export const ECHO_DELAY_STEPS = 5;

export const ECHO_FILTERS = [
  [0x7f, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00],
  [0x0c, 0x21, 0x2b, 0x2b, 0x13, 0xfe, 0xf3, 0xf9],
  [0x58, 0xbf, 0xdb, 0xf0, 0xfe, 0x07, 0x0c, 0x0c],
  [0x34, 0x33, 0x00, 0xd9, 0xe5, 0x01, 0xfc, 0xeb],
];

/** The DSP's registers once the driver has booted. */
export function bootRegisters(directory: number, echoBuffer: number): Uint8Array {
  const registers = new Uint8Array(128);
  registers[Register.mainLeft] = registers[Register.mainRight] = MAIN_VOLUME;
  registers[Register.directory] = directory >> 8;
  registers[Register.echoStart] = echoBuffer >> 8;
  registers[Register.echoDelay] = 1;
  registers[Register.flags] = ECHO_WRITES_OFF;
  return registers;
}

const withBit = (mask: number, bit: number, isSet: boolean): number =>
  isSet ? mask | bit : mask & ~bit;

export class Mixer {
  readonly tempo = new Fade();
  /** Gathered in one frame and written at the start of the next. */
  keyOn = 0;
  keyOff: number;
  masterVolume = USUAL_MASTER_VOLUME;
  /** How many ticks before its end a note is keyed off. */
  keyOffLead = 1;
  echoVoices = 0;
  echoVolume = 0;
  echoFeedback = 0;

  readonly #dsp: DspPort;
  readonly #echoBuffer: number;
  #chosenEchoVolume = 0;
  #noiseVoices = 0;
  #modulatedVoices = 0;
  #flags: number;
  #flagsInDsp = ECHO_WRITES_OFF;
  #hasEchoDelay = false;

  constructor(dsp: DspPort, isF4g: boolean, echoBuffer: number) {
    this.#dsp = dsp;
    this.#echoBuffer = echoBuffer;
    this.#flags = isF4g ? 0 : ECHO_WRITES_OFF;
    this.keyOff = isF4g ? 0 : 0xff;
    this.tempo.start(0, 1);
  }

  beginFrame(): void {
    this.#dsp.write(Register.keyOff, this.keyOff);
    this.#dsp.write(Register.keyOn, this.keyOn);
    this.keyOn = this.keyOff = 0;
  }

  endFrame(): void {
    const dsp = this.#dsp;
    this.#writeFlags(this.#flags);
    dsp.write(Register.echoLeft, this.echoVolume >> 1);
    dsp.write(Register.echoRight, this.echoVolume >> 1);
    dsp.write(Register.echoFeedback, this.echoFeedback & 0xff);
    dsp.write(Register.echoVoices, this.echoVoices);
  }

  setEchoVolume(volume: number): void {
    this.echoVolume = this.#chosenEchoVolume = volume;
  }

  /** The driver then pauses for a third of a second the first time, which we leave out. */
  setUpEcho(feedback: number, filter: number): void {
    const dsp = this.#dsp;
    this.echoFeedback = feedback;
    if (!this.#hasEchoDelay) {
      this.#hasEchoDelay = true;
      this.#writeFlags(this.#flags | ECHO_WRITES_OFF);
      for (const register of SILENCED_FOR_ECHO_SET_UP) dsp.write(register, 0);
      dsp.write(Register.echoDelay, ECHO_DELAY_STEPS);
    }
    dsp.write(Register.echoStart, this.#echoBuffer >> 8);
    const taps = ECHO_FILTERS[filter % ECHO_FILTERS.length]!;
    for (let tap = 0; tap < taps.length; tap++) {
      dsp.write(Register.firstFilterTap + 16 * tap, taps[tap]!);
    }
  }

  setEcho(voiceBit: number, isOn: boolean): void {
    this.echoVoices = withBit(this.echoVoices, voiceBit, isOn);
    if (!isOn && this.echoVoices !== 0) return;
    this.echoVolume = isOn ? this.#chosenEchoVolume : 0;
    this.#flags = withBit(this.#flags, ECHO_WRITES_OFF, !isOn);
  }

  setNoiseClock(clock: number): void {
    this.#flags = (this.#flags & ~NOISE_CLOCK) | (clock & NOISE_CLOCK);
    this.#writeFlags((this.#flagsInDsp & ~NOISE_CLOCK) | (clock & NOISE_CLOCK));
  }

  setNoise(voiceBit: number, isOn: boolean): void {
    this.#noiseVoices = withBit(this.#noiseVoices, voiceBit, isOn);
    this.#dsp.write(Register.noise, this.#noiseVoices);
  }

  setPitchModulation(voiceBit: number, isOn: boolean): void {
    this.#modulatedVoices = withBit(this.#modulatedVoices, voiceBit, isOn);
    this.#dsp.write(Register.pitchModulation, this.#modulatedVoices);
  }

  #writeFlags(flags: number): void {
    this.#dsp.write(Register.flags, (this.#flagsInDsp = flags));
  }
}
