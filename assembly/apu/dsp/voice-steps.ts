// A voice's turn as the hardware takes it: each register is read, and each result shown, at its own
// clock. This runs the ragged ends of spans and the turns around a key-on or key-off.
import { peek, peekWord } from '../ram';
import { FRAME_SHIFT, slice } from '../time';
import { BLOCK_SIZE, END_FLAG, HISTORY_BYTES, decodeSamples, isFinal } from './brr';
import { stepEnvelope } from './envelope';
import { Flg, Register, VoiceRegister, register, setRegister } from './registers';
// prettier-ignore
import {
  GROUP_SPAN, LAST_POSITION, Phase, VOICE_COUNT, Voice, entryOf, modulate, voiceAt,
} from './voice';
import { outputOf } from './voice-output';

const enum Step {
  LatchModulation,
  LatchFlags,
  ClearKeyOn,
  PollKeys,
  ReadSource,
  ReadDirectory,
  ReadPitch,
  ReadHeader,
  MakeSample,
  Advance,
  PrepareEndx,
  PrepareOutx,
  ShowEndx,
  ShowOutx,
  ShowEnvx,
  End,
}

/** Each voice's clock for each Step, counted from the start of the frame that the turn is for. */
// prettier-ignore
const STEP_CLOCKS = memory.data<i8>([
  -5, -4, -3, -2, -15, -11, -10, -7, -2, -1,  0,  1,  2,  3,  4,  4,
  -5, -4, -3, -2, -12,   0,   1,  1,  1,  2,  3,  4,  5,  6,  7,  7,
  -5, -4, -3, -2,  -1,   3,   4,  4,  4,  5,  6,  7,  8,  9, 10, 10,
  -5, -4, -3, -2,   2,   6,   7,  7,  7,  8,  9, 10, 11, 12, 13, 13,
  -5, -4, -3, -2,   5,   9,  10, 10, 10, 11, 12, 13, 14, 15, 16, 16,
  -5, -4, -3, -2,   8,  12,  13, 13, 13, 14, 15, 16, 17, 18, 19, 19,
  -5, -4, -3, -2,  11,  15,  16, 16, 16, 17, 18, 19, 20, 21, 22, 22,
  -5, -4, -3, -2,  14,  18,  19, 19, 19, 20, 21, 22, 23, 24, 25, 25,
]);

const KEY_ON_TURNS = 5;


@inline
export function lastClockOf(voice: Voice): i32 {
  return load<i8>(voice.index << 4, STEP_CLOCKS + Step.End);
}

/** A bit for each step of the current turn that comes before `clock`. */
@inline
function stepsBefore(voice: Voice, clock: i32): i32 {
  const limit = min(max(clock - (voice.frame << FRAME_SHIFT), i8.MIN_VALUE), i8.MAX_VALUE);
  const clocks = v128.load(voice.index << 4, STEP_CLOCKS);
  return i8x16.bitmask(i8x16.lt_s(clocks, i8x16.splat(<i8>limit)));
}


@inline
function has(steps: i32, step: Step): bool {
  return ((steps >> step) & 1) != 0;
}

/** At clock 0, each voice is part of the way through its first turn. */
export function resetSteps(): void {
  for (let index = 0; index < VOICE_COUNT; index++) {
    voiceAt(index).stepsDone = stepsBefore(voiceAt(index), 0);
  }
}

/**
 * Runs the steps of the current turn that come before `clock`, and returns whether it is complete.
 * No register changes in the meantime, so one order of steps serves for all voices.
 */
export function stepTurn(voice: Voice, clock: i32): bool {
  const due = stepsBefore(voice, clock) & ~voice.stepsDone;
  if (!due) return false;
  const earlierDirectory = voice.directory;
  latchSharedRegisters(voice, due);
  // Voice 0 reads the directory before DIR is latched for the others.
  readSource(voice, due, voice.index == 0 ? earlierDirectory : voice.directory);
  if (has(due, Step.MakeSample)) makeSample(voice);
  if (has(due, Step.Advance)) {
    advance(voice);
    applyVolume(voice, 0);
  }
  if (has(due, Step.PrepareEndx)) applyVolume(voice, 1);
  showStatus(voice, due);

  const isComplete = has(due, Step.End);
  voice.stepsDone = isComplete ? 0 : voice.stepsDone | due;
  if (isComplete) voice.frame++;
  return isComplete;
}


@inline
function pollsKeys(voice: Voice): bool {
  return ((slice.origin + voice.frame) & 1) == 0;
}


@inline
function latchSharedRegisters(voice: Voice, due: i32): void {
  if (has(due, Step.LatchModulation)) voice.isModulated = voice.modulationFlag;
  if (has(due, Step.LatchFlags)) {
    voice.isNoise = voice.flag(Register.NON);
    voice.directory = register(Register.DIR);
  }
  if (!pollsKeys(voice)) return;
  if (has(due, Step.ClearKeyOn) && voice.keyOn) voice.keyOnPending = false;
  if (has(due, Step.PollKeys)) {
    voice.keyOn = voice.keyOnPending;
    voice.keyOff = voice.flag(Register.KOFF);
  }
}


@inline
function readSource(voice: Voice, due: i32, directory: i32): void {
  if (has(due, Step.ReadSource)) voice.source = voice.register(VoiceRegister.SRCN);
  if (has(due, Step.ReadDirectory)) {
    voice.nextBlock = peekWord(entryOf(directory, voice.source) + (voice.keyOnDelay ? 0 : 2));
    voice.adsr1 = voice.register(VoiceRegister.ADSR1);
    voice.pitch = voice.register(VoiceRegister.PITCHL);
  }
  if (has(due, Step.ReadPitch)) {
    voice.pitch |= voice.pitchRegister & 0xff00;
    if (voice.isModulated) voice.pitch = modulate(voice.pitch, voice.modulatorAt(voice.frame));
  }
  if (has(due, Step.ReadHeader)) {
    voice.header = peek(voice.block);
    voice.firstByte = peek((voice.block + voice.blockOffset) & 0xffff);
  }
}

/** Each value waits two clocks in a latch, where a write by the CPU can replace it. */
@inline
function showStatus(voice: Voice, due: i32): void {
  if (has(due, Step.PrepareEndx)) {
    const hasEnded = voice.flag(Register.ENDX) || voice.hasLooped;
    voice.endx = hasEnded && voice.keyOnDelay != KEY_ON_TURNS;
  }
  if (has(due, Step.PrepareOutx)) voice.outx = voice.output >> 8;
  if (has(due, Step.ShowEndx)) {
    const others = register(Register.ENDX) & ~voice.bit;
    setRegister(Register.ENDX, voice.endx ? others | voice.bit : others);
    voice.envx = voice.outputLevel >> 4;
  }
  if (has(due, Step.ShowOutx)) voice.setRegister(VoiceRegister.OUTX, voice.outx);
  if (has(due, Step.ShowEnvx)) voice.setRegister(VoiceRegister.ENVX, voice.envx);
}

function makeSample(voice: Voice): void {
  if (voice.keyOnDelay) continueKeyOn(voice);
  const output = outputOf(voice, voice.frame, voice.history, voice.position, voice.level);
  voice.output = output;
  voice.outputLevel = voice.level;
  store<i16>(voice.monoAt(voice.frame), output);

  if (register(Register.FLG) & Flg.Reset || isFinal(voice.header)) {
    voice.phase = Phase.Release;
    voice.level = 0;
  }
  if (pollsKeys(voice)) {
    if (voice.keyOff) voice.phase = Phase.Release;
    if (voice.keyOn) {
      voice.keyOnDelay = KEY_ON_TURNS;
      voice.phase = Phase.Attack;
    }
  }
  if (!voice.keyOnDelay) stepEnvelope(voice);
}

/** Five silent turns: one to find the sample, three to fill the history, and one to wait. */
function continueKeyOn(voice: Voice): void {
  if (voice.keyOnDelay == KEY_ON_TURNS) {
    voice.block = voice.nextBlock;
    voice.blockOffset = 1;
    voice.header = 0;
    // The ring restarts at its first slot, so a filter sees whatever lies in its last.
    while (voice.ringSlot) addGroup(voice, voice.oldestGroup);
  }
  voice.keyOnDelay--;
  voice.level = 0;
  voice.candidateLevel = 0;
  voice.pitch = 0;
  voice.position = voice.keyOnDelay & 3 ? GROUP_SPAN : 0;
}


@inline
function addGroup(voice: Voice, group: u64): void {
  voice.oldestGroup = voice.middleGroup;
  voice.middleGroup = voice.newestGroup;
  voice.newestGroup = group;
  voice.ringSlot = voice.ringSlot == 2 ? 0 : voice.ringSlot + 1;
}


@inline
function advance(voice: Voice): void {
  voice.hasLooped = false;
  if (voice.position >= GROUP_SPAN) {
    const nibbles = (voice.firstByte << 8) | peek((voice.block + voice.blockOffset + 1) & 0xffff);
    decodeSamples(voice.header, (<i64>nibbles) << 48, 4, voice.history + HISTORY_BYTES);
    addGroup(voice, voice.incomingGroup);
    voice.blockOffset += 2;
    if (voice.blockOffset == BLOCK_SIZE) {
      voice.hasLooped = (voice.header & END_FLAG) != 0;
      voice.block = voice.hasLooped ? voice.nextBlock : (voice.block + BLOCK_SIZE) & 0xffff;
      voice.blockOffset = 1;
    }
  }
  voice.position = min((voice.position & (GROUP_SPAN - 1)) + voice.pitch, LAST_POSITION);
}


@inline
function applyVolume(voice: Voice, channel: i32): void {
  store<i16>(
    voice.stereoAt(voice.frame) + (channel << 1),
    (voice.output * voice.volume(channel)) >> 7,
  );
}
