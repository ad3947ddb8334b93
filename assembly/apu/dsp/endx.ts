// Some drivers poll and clear ENDX thousands of times a second. A voice is brought up to date for
// that only if it can have reached the end of its sample.
import { FRAME_SHIFT, NEVER, slice } from '../time';
import { BLOCK_GROUPS, END_FLAG } from './brr';
import { runVoices } from './dsp';
import { Register, register, setRegister } from './registers';
import { GROUP_SPAN, VOICE_COUNT, Voice, voiceAt } from './voice';
import { blocksBeforeEnd } from './watch';

/** In blocks. Looking further would cost more than the catching up that it saves. */
const LOOK_AHEAD = 64;

/** Makes ENDX true at `clock`, and returns until when it stays so. */
export function updateEndx(clock: i32): i32 {
  let holdsUntil = NEVER;
  for (let index = 0; index < VOICE_COUNT; index++) {
    const voice = voiceAt(index);
    // Only a key-on or a write clears a bit.
    if (voice.flag(Register.ENDX) && !voice.isKeyingOn) continue;
    holdsUntil = min(holdsUntil, passEnds(voice, clock));
  }
  return holdsUntil;
}

/**
 * The write also replaces a bit that the DSP is about to show. Returns until when there is nothing
 * to clear.
 */
export function clearEndx(clock: i32): i32 {
  let holdsUntil = NEVER;
  for (let index = 0; index < VOICE_COUNT; index++) {
    holdsUntil = min(holdsUntil, passEnds(voiceAt(index), clock));
  }
  for (let index = 0; index < VOICE_COUNT; index++) voiceAt(index).endx = false;
  if (register(Register.ENDX)) holdsUntil = clock;
  setRegister(Register.ENDX, 0);
  return holdsUntil;
}

/** Runs the voice past any end before `clock`, and returns the earliest that the next can come. */
@inline
export function passEnds(voice: Voice, clock: i32): i32 {
  if (clock >= voice.noEndUntil) {
    runVoices(voice.bit, clock);
    voice.noEndUntil = earliestEnd(voice);
  }
  return voice.noEndUntil;
}

function earliestEnd(voice: Voice): i32 {
  if (voice.isKeyingOn || (voice.isMidTurn && voice.hasLooped)) return 0;
  const pitch = voice.pitchRegister;
  const speed = max(voice.speedAt(pitch), 1);
  // A turn in progress may have read an older pitch, or an older header.
  const position = voice.position + (voice.isMidTurn && voice.pitch != pitch ? GROUP_SPAN : 0);
  const blocks =
    voice.isMidTurn && voice.header & END_FLAG
      ? 0
      : blocksBeforeEnd(voice.block, min(voice.blocksInReach(speed, slice.frames), LOOK_AHEAD));
  const groups = (blocks + 1) * BLOCK_GROUPS - (voice.blockOffset >> 1);
  const turns = max(groups * GROUP_SPAN - position, 0) / speed;
  return (voice.frame + min(turns, slice.frames)) << FRAME_SHIFT;
}
