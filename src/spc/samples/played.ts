// Finds the instruments that a piece plays by following it. The directory alone would not do: it
// has no size, and lists leftovers and sound effects beside the piece's own samples.
import { hex } from '../../core/errors.ts';
import { Tracer, VOICE_COUNT } from '../engine/index.ts';
import { Register, voiceBase, VoiceRegister, voicesOf } from '../registers.ts';
import type { Instrument } from './files.ts';
import { directoryEntry, sampleInRam } from './sample.ts';

/** Short, because some drivers rewrite a directory entry for every note. */
const STEP_FRAMES = 512;

/** Twice what a directory holds. Only a program that runs wild gets there. */
const MAX_INSTRUMENTS = 512;

/** Whether a voice's sample is heard, by its own volume or as the next voice's vibrato. */
function isHeard(dsp: Uint8Array, voice: number): boolean {
  if (dsp[Register.noise]! & (1 << voice)) return false;
  const base = voiceBase(voice);
  const volume = dsp[base + VoiceRegister.volumeLeft]! | dsp[base + VoiceRegister.volumeRight]!;
  const modulates = voice + 1 < VOICE_COUNT && dsp[Register.pitchModulation]! & (2 << voice);
  return volume !== 0 || Boolean(modulates);
}

export function findInstruments(
  file: Uint8Array,
  frames: number,
  notice: (message: string) => void,
): Instrument[] {
  const tracer = new Tracer(file, 'changes');
  const { ram, dspRegisters: dsp } = tracer;
  const seen = new Set<number>();
  const instruments: Instrument[] = [];

  function take(voice: number): void {
    const srcn = dsp[voiceBase(voice) + VoiceRegister.srcn]!;
    const [address, loop] = directoryEntry(ram, dsp[Register.directory]!, srcn);
    const key = address * 0x10000 + loop;
    if (seen.has(key) || seen.size === MAX_INSTRUMENTS) return;
    seen.add(key);
    const sample = sampleInRam(ram, address, loop);
    if (sample) instruments.push({ srcn, address, sample });
    else notice(`sample ${hex(srcn)} at $${hex(address, 4)} never ends, and is left out`);
    if (seen.size === MAX_INSTRUMENTS) notice(`only the first ${MAX_INSTRUMENTS} samples are kept`);
  }

  // A note may start silent and swell, so a voice waits here until it is heard.
  let waiting = dsp[Register.keyOn]!;
  const onWrite = (_frame: number, register: number, value: number): void => {
    if (register === Register.keyOn) waiting |= value;
  };
  while (tracer.frame < frames) {
    tracer.trace(Math.min(STEP_FRAMES, frames - tracer.frame), onWrite);
    for (const voice of voicesOf(waiting)) {
      if (!isHeard(dsp, voice)) continue;
      waiting &= ~(1 << voice);
      take(voice);
    }
  }
  tracer.release();
  if (seen.size === 0) notice('it plays no samples');
  return instruments;
}
