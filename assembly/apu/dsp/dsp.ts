// Brings the DSP's units up to a clock, each after those that it depends on.
import { mode } from '../mode';
import { FRAME_SHIFT, frameAt } from '../time';
import {
  LAST_PHASE,
  echo,
  echoMayReach,
  echoMayWrite,
  rebaseEcho,
  resetEcho,
  stepEcho,
} from './echo';
import { canRunEchoSpan, runEchoSpan } from './echo-span';
import { beginMixerSlice, runMixer } from './mixer';
import { rebaseNoise, resetNoise, runNoise } from './noise';
import { Register } from './registers';
import {
  ALL_VOICES,
  ENTRY_SIZE,
  VOICE_COUNT,
  Voice,
  entryOf,
  loopBlockOf,
  rebaseVoices,
  resetVoices,
  voiceAt,
} from './voice';
import { canRunSpan, runSpan } from './voice-span';
import { lastClockOf, resetSteps, stepTurn } from './voice-steps';
import { resetWatch, watch, watchNewSlice } from './watch';

/** Fewer frames than this are quicker to step. */
const SHORTEST_SPAN = 2;
const LONGEST_STRIDE = 256;

export function resetDsp(): void {
  resetVoices();
  resetSteps();
  resetNoise();
  resetEcho();
  resetWatch();
}

export function beginDspSlice(): void {
  beginMixerSlice();
  watchNewSlice();
}

export function endDspSlice(): void {
  rebaseVoices();
  rebaseNoise();
  rebaseEcho();
}

export function runEverything(clock: i32): void {
  runNoise(clock);
  runVoices(ALL_VOICES, clock);
  runEcho(clock);
  runMixer(clock);
}

export function runVoices(voices: i32, clock: i32): void {
  if (voices & voicesTiedToEcho()) runInLockstep(clock);
  else runFreeVoices(voices, clock);
}

export function runEcho(clock: i32): void {
  if (voicesTiedToEcho()) {
    runInLockstep(clock);
    return;
  }
  if (echoMayWrite() && mode.makesAudio) runFreeVoices(ALL_VOICES, clock);
  runEchoAlone(clock);
}

/** The voices that may read what the echo writes, and those whose pitch follows them. */
@inline
function voicesTiedToEcho(): i32 {
  let tied = mode.makesAudio ? watch.tangledVoices : 0;
  for (let index = 1; tied && index < VOICE_COUNT; index++) {
    if (voiceAt(index).followsNeighbour) tied |= (tied << 1) & (1 << index);
  }
  return tied;
}

/**
 * Takes tied voices and the echo forward by turns, in strides too short for either to notice the
 * other. A single frame is always safe: no voice reads RAM in the phases where the echo writes.
 */
function runInLockstep(clock: i32): void {
  const tied = voicesTiedToEcho();
  runFreeVoices(ALL_VOICES & ~tied, clock);
  let reached: i32;
  do {
    const framesLeft = frameAt(clock, LAST_PHASE) - echo.frame;
    let stride = isWorthASpan(framesLeft - 1) ? LONGEST_STRIDE : 1;
    while (stride > 1 && mayMeetEcho(tied, echo.frame + stride)) stride >>= 4;
    reached = min(((echo.frame + stride - 1) << FRAME_SHIFT) + LAST_PHASE + 1, clock);
    runFreeVoices(tied, reached);
    runEchoAlone(reached);
  } while (reached < clock);
}

/** Whether, before `frame`, the echo could touch a byte that one of the voices reads. */
function mayMeetEcho(voices: i32, frame: i32): bool {
  const clock = frame << FRAME_SHIFT;
  for (; voices; voices &= voices - 1) {
    const voice = voiceAt(ctz(voices));
    if (voice.isKeyingOn || !voice.hasCurrentSource) return true;
    const bytes = voice.bytesInReach(frame);
    if (
      echoMayReach(voice.block, bytes, clock) ||
      echoMayReach(entryOf(voice.directory, voice.source), ENTRY_SIZE, clock) ||
      echoMayReach(loopBlockOf(voice.directory, voice.source), bytes, clock) ||
      (voice.isMidTurn && echoMayReach(voice.nextBlock, bytes, clock))
    ) {
      return true;
    }
  }
  return false;
}


@inline
function runFreeVoices(voices: i32, clock: i32): void {
  for (; voices; voices &= voices - 1) runVoice(voiceAt(ctz(voices)), clock);
}


@inline
function isWorthASpan(frames: i32): bool {
  return frames >= SHORTEST_SPAN && mode.shortcuts;
}

function runVoice(voice: Voice, clock: i32): void {
  if (voice.followsNeighbour) runVoice(voiceAt(voice.index - 1), clock);
  if (voice.isNoise || voice.flag(Register.NON)) runNoise(clock);
  const end = frameAt(clock, lastClockOf(voice));
  while (true) {
    const turns = end - voice.frame;
    if (isWorthASpan(turns) && canRunSpan(voice)) runSpan(voice, turns);
    else if (!stepTurn(voice, clock)) return;
  }
}

function runEchoAlone(clock: i32): void {
  const end = frameAt(clock, LAST_PHASE);
  while (true) {
    const frames = end - echo.frame;
    if (isWorthASpan(frames) && canRunEchoSpan()) runEchoSpan(frames);
    else if (!stepEcho(clock)) return;
  }
}
