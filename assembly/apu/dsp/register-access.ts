// The CPU's reads and writes of DSP registers. Each first brings up to its clock only the units
// that could tell the difference.
import { mode } from '../mode';
import { NEVER } from '../time';
import { runEcho, runEverything, runVoices } from './dsp';
import { clearEndx, updateEndx } from './endx';
import { listMasterVolumes } from './mixer';
import { Register, VoiceRegister, register, setRegister } from './registers';
import { ALL_VOICES, VOICE_COUNT, voiceAt } from './voice';
import { watch, watchEcho, watchVoice, watchVoices } from './watch';

/** ENVX and OUTX, which the DSP rewrites in every frame. */
@inline
function isVoiceStatus(address: i32): bool {
  return (address & 0x0e) == VoiceRegister.ENVX;
}

/** The registers that the DSP writes itself. */
@inline
export function isStatus(address: i32): bool {
  return isVoiceStatus(address) || address == Register.ENDX;
}

/** Makes a register true at `clock`. Returns until when it stays so, unless the CPU acts. */
export function updateDspRegister(clock: i32, address: i32): i32 {
  if (!mode.shortcuts) runEverything(clock);
  if (!isStatus(address)) return NEVER;
  if (watch.wasEverTangled && !mode.makesAudio) mode.missedAudio = true;
  if (address == Register.ENDX) return updateEndx(clock);
  runVoices(1 << (address >> 4), clock);
  return clock;
}

/** Most writes are of the value that was there, which does nothing unless it is a command. */
@inline
export function isRedundant(address: i32, value: i32): bool {
  if (value != register(address)) return false;
  return !isStatus(address) && (address != Register.KON || !value);
}

/** Returns until when making the same write again would do nothing. */
export function writeDspRegister(clock: i32, address: i32, value: i32): i32 {
  if (!mode.shortcuts) runEverything(clock);
  if (address == Register.ENDX) return clearEndx(clock);
  if ((address & 15) <= VoiceRegister.GAIN) changeVoiceRegister(clock, address, value);
  else if (isVoiceStatus(address)) overwriteStatus(clock, address, value);
  else if (address == Register.KON) keyOn(clock, value);
  else changeSharedRegister(clock, address, value);
  return clock;
}

function changeVoiceRegister(clock: i32, address: i32, value: i32): void {
  const voice = voiceAt(address >> 4);
  runVoices(voice.bit, clock);
  const oldPitch = voice.pitchRegister;
  setRegister(address, value);
  if (voice.pitchRegister > oldPitch) voice.noEndUntil = 0;
  const isNewSource = (address & 15) == VoiceRegister.SRCN;
  if (isNewSource || voice.pitchRegister > voice.watchedPitch) watchVoice(voice);
}

/** The write also replaces a value that the DSP is about to show, for whichever voice that is. */
function overwriteStatus(clock: i32, address: i32, value: i32): void {
  runVoices(ALL_VOICES, clock);
  for (let index = 0; index < VOICE_COUNT; index++) {
    if ((address & 15) == VoiceRegister.ENVX) voiceAt(index).envx = value;
    else voiceAt(index).outx = value;
  }
  setRegister(address, value);
}

/** A write replaces the key-ons that are still pending from the one before. */
function keyOn(clock: i32, value: i32): void {
  let affected = value;
  for (let index = 0; index < VOICE_COUNT; index++) {
    if (voiceAt(index).keyOnPending) affected |= 1 << index;
  }
  runVoices(affected, clock);
  setRegister(Register.KON, value);
  for (let index = 0; index < VOICE_COUNT; index++) {
    voiceAt(index).keyOnPending = ((value >> index) & 1) != 0;
  }
  watchVoices(value);
}

function changeSharedRegister(clock: i32, address: i32, value: i32): void {
  switch (address) {
    case Register.KOFF:
    case Register.NON:
      runVoices(value ^ register(address), clock);
      setRegister(address, value);
      break;
    case Register.PMON:
    case Register.DIR:
      runVoices(ALL_VOICES, clock);
      setRegister(address, value);
      watchVoices(ALL_VOICES);
      break;
    case Register.FLG:
    case Register.ESA:
    case Register.EDL:
      runEverything(clock);
      setRegister(address, value);
      if (watchEcho()) watchVoices(ALL_VOICES);
      break;
    case Register.MVOLL:
    case Register.MVOLR:
      listMasterVolumes(clock);
      setRegister(address, value);
      break;
    default:
      runEcho(clock);
      setRegister(address, value);
  }
}
