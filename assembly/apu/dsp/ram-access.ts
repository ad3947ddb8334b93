// The CPU's reads and writes of RAM that the DSP may use in this slice. Each first brings up to its
// clock only the units that could reach the byte by then.
import { mode } from '../mode';
import { Trap, isWithin, peek, poke, readersAt, trapsAt } from '../ram';
import { FRAME_SHIFT } from '../time';
import { BLOCK_SIZE, END_FLAG } from './brr';
import { runEcho, runEverything, runVoices } from './dsp';
import { echoMayReach } from './echo';
import { passEnds } from './endx';
import { ENTRY_SIZE, Voice, entryOf, loopBlockOf, voiceAt } from './voice';
import { watchAfterWrite } from './watch';

export function beforeRamRead(address: i32, clock: i32): void {
  if (!mode.shortcuts) runEverything(clock);
  if (!(trapsAt(address) & Trap.EchoOutput)) return;
  if (!mode.makesAudio) mode.missedAudio = true;
  else if (echoMayReach(address, 1, clock)) runEcho(clock);
}

/** Returns whether the DSP could tell the write from none. */
export function writeWatchedRam(address: i32, value: i32, clock: i32): bool {
  if (!mode.shortcuts) runEverything(clock);
  const traps = trapsAt(address);
  if (!(traps & Trap.EchoOutput) && value == peek(address)) return false;
  if (traps & Trap.EchoInput && echoMayReach(address, 1, clock)) runEcho(clock);

  const readers = readersAt(address);
  const flipsEndFlag = ((value ^ peek(address)) & END_FLAG) != 0;
  let redirects = false;
  for (let left = readers; left; left &= left - 1) {
    const voice = voiceAt(ctz(left));
    passReads(voice, address, clock);
    if (mayJumpBy(voice, address) || (flipsEndFlag && mayBeHeader(voice, address)))
      redirects = true;
  }
  poke(address, value);
  if (redirects) watchAfterWrite(address, readers);
  return true;
}

/** Runs the voice past any read of the byte before `clock`. */
@inline
function passReads(voice: Voice, address: i32, clock: i32): void {
  const bytes = voice.bytesInReach(clock >> FRAME_SHIFT);
  if (voice.isKeyingOn || mayJumpBy(voice, address) || isWithin(address, voice.block, bytes)) {
    runVoices(voice.bit, clock);
  } else if (mayLoopTo(voice, address, bytes)) {
    passEnds(voice, clock);
  }
}

/** Whether the byte may lie within `bytes` of where the voice goes at the end of its sample. */
@inline
function mayLoopTo(voice: Voice, address: i32, bytes: i32): bool {
  // An entry that the echo rewrites can lead anywhere.
  if (trapsAt(entryOf(voice.directory, voice.source)) & Trap.EchoOutput) return true;
  if (voice.isMidTurn && isWithin(address, voice.nextBlock, bytes)) return true;
  return isWithin(address, loopBlockOf(voice.directory, voice.source), bytes);
}

/** Whether the byte may be part of a directory entry that the voice uses. */
@inline
function mayJumpBy(voice: Voice, address: i32): bool {
  if (!voice.hasCurrentSource) return true;
  return (address & -ENTRY_SIZE) == entryOf(voice.directory, voice.source);
}

/** A driver that streams a sample writes mostly the bytes between the headers. */
@inline
function mayBeHeader(voice: Voice, address: i32): bool {
  return (
    voice.isKeyingOn ||
    startsBlock(address, voice.block) ||
    startsBlock(address, loopBlockOf(voice.directory, voice.source)) ||
    (voice.isMidTurn && startsBlock(address, voice.nextBlock))
  );
}

/** The distance is signed, since no voice gets half way round RAM in a slice. */
@inline
function startsBlock(address: i32, firstBlock: i32): bool {
  const distance: i32 = <i16>(address - firstBlock);
  return distance % BLOCK_SIZE == 0;
}
