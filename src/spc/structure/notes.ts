// What a driver plays, read from its DSP writes, and when two notes count as the same.
import { Register, voiceBase, VoiceRegister, voicesOf } from '../registers.ts';

/** It does not say which voice, because some drivers take whichever is free. */
export interface Note {
  readonly frame: number;
  /** The sample's number, or NOISE. */
  readonly instrument: number;
  readonly pitch: number;
  readonly envelope: number;
  /** The voice's volumes times the main ones. */
  readonly left: number;
  readonly right: number;
}

export type Likeness = (a: Note, b: Note) => boolean;

export interface NoteLog {
  readonly notes: readonly Note[];
  /** For a tracer that reports changes. */
  readonly write: (frame: number, register: number, value: number) => void;
}

const NOISE = -1;
const PITCH_MASK = 0x3fff;
/** About 3 dB. */
const NEAR_LOUDNESS = 1.4;
/** Half a semitone. */
const NEAR_PITCH = 1.03;

const isNear = (a: number, b: number, ratio: number): boolean => a <= b * ratio && b <= a * ratio;

export const loudness = ({ left, right }: Note): number => Math.abs(left) + Math.abs(right);

const isSameTone: Likeness = (a, b) =>
  a.pitch === b.pitch && a.instrument === b.instrument && a.envelope === b.envelope;

export const isIdentical: Likeness = (a, b) =>
  isSameTone(a, b) && a.left === b.left && a.right === b.right;

/** A second pass often inherits a volume or a pan from the end of the first. */
export const isAlike: Likeness = (a, b) =>
  isSameTone(a, b) && isNear(loudness(a), loudness(b), NEAR_LOUDNESS);

/** Vibrato and tremolo may run on their own clocks, and never line up with the loop. */
export const isSameKey: Likeness = (a, b) =>
  a.instrument === b.instrument && isNear(a.pitch, b.pitch, NEAR_PITCH);

/** Keeps a note for each key-on, that which the snapshot has pending included. */
export function logKeyOns(dspRegisters: Uint8Array): NoteLog {
  const registers = new Uint8Array(dspRegisters);
  const signed = new Int8Array(registers.buffer);
  const pair = (low: number): number => registers[low]! | (registers[low + 1]! << 8);
  const notes: Note[] = [];

  function keyOn(frame: number, voice: number): void {
    const base = voiceBase(voice);
    const isNoise = registers[Register.noise]! & (1 << voice);
    notes.push({
      frame,
      instrument: isNoise ? NOISE : registers[base + VoiceRegister.srcn]!,
      pitch: pair(base + VoiceRegister.pitchLow) & PITCH_MASK,
      envelope: pair(base + VoiceRegister.adsr1),
      left: (signed[base + VoiceRegister.volumeLeft]! * signed[Register.mainLeft]!) | 0,
      right: (signed[base + VoiceRegister.volumeRight]! * signed[Register.mainRight]!) | 0,
    });
  }

  function write(frame: number, register: number, value: number): void {
    registers[register] = value;
    if (register === Register.keyOn) for (const voice of voicesOf(value)) keyOn(frame, voice);
  }

  write(0, Register.keyOn, registers[Register.keyOn]!);
  return { notes, write };
}

/** For music made by bending notes that are held: each change to a register stands as a note. */
export function logChanges(): NoteLog {
  const notes: Note[] = [];

  function write(frame: number, register: number, value: number): void {
    if (register === Register.keyOn && value === 0) return;
    const instrument = (register << 8) | value;
    notes.push({ frame, instrument, pitch: 0, envelope: 0, left: 1, right: 1 });
  }

  return { notes, write };
}
