// The DSP's registers that the host reads or writes.
import { VOICE_COUNT } from './engine/kernel.ts';

/** Within a voice's sixteen. */
export const VoiceRegister = {
  volumeLeft: 0,
  volumeRight: 1,
  pitchLow: 2,
  pitchHigh: 3,
  srcn: 4,
  adsr1: 5,
  adsr2: 6,
  gain: 7,
} as const;

export const Register = {
  mainLeft: 0x0c,
  mainRight: 0x1c,
  keyOn: 0x4c,
  keyOff: 0x5c,
  pitchModulation: 0x2d,
  noise: 0x3d,
  directory: 0x5d,
  flags: 0x6c,
  echoLeft: 0x2c,
  echoRight: 0x3c,
  echoFeedback: 0x0d,
  echoVoices: 0x4d,
  echoStart: 0x6d,
  echoDelay: 0x7d,
  firstFilterTap: 0x0f,
} as const;

export const voiceBase = (voice: number): number => voice << 4;

export function voicesOf(mask: number): number[] {
  const voices = [];
  for (let voice = 0; voice < VOICE_COUNT; voice++) if (mask & (1 << voice)) voices.push(voice);
  return voices;
}
