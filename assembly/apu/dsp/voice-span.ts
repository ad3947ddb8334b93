// Many whole turns of one voice at once, while its registers and samples cannot change: first all
// the decoding, then the envelope, then eight frames to a vector.
import { mode } from '../mode';
import { RAM, mirrorBottomOfRam, peek } from '../ram';
import { BUFFER_FRAMES } from '../time';
// prettier-ignore
import {
  BLOCK_GROUPS, BLOCK_SIZE, END_FLAG, GROUP_BYTES, HISTORY_BYTES, SAMPLES, decodeBlock,
  decodeSamples, isFinal,
} from './brr';
import { LEVELS, RELEASE_STEP, runEnvelope } from './envelope';
import { STEREO_SHIFT, fillVectors } from './lanes';
import { Flg, Register, VoiceRegister, register, setRegister } from './registers';
import { GROUP_SPAN, LAST_POSITION, Phase, Voice, loopBlockOf, modulate } from './voice';
import { outputOf, renderSpan } from './voice-output';

const GROUP_SHIFT = 14;

/**
 * Each frame's position, for a modulated voice. In a span, positions count from the start of
 * SAMPLES and never wrap, so a turn at position p has decoded p >> 14 groups when it ends.
 */
const POSITIONS = memory.data(BUFFER_FRAMES * 4, 16);

/** Whether the coming turns are all alike: no key is on its way, and no latch is out of date. */
@inline
export function canRunSpan(voice: Voice): bool {
  if (voice.isMidTurn || voice.isKeyingOn) return false;
  if (voice.directory != register(Register.DIR)) return false;
  if (voice.isReleased) return true;
  if (register(Register.FLG) & Flg.Reset || isFinal(peek(voice.block))) return false;
  return voice.phase == Phase.Release || !voice.flag(Register.KOFF);
}

/** Runs at least one and at most `count` turns. */
export function runSpan(voice: Voice, count: i32): void {
  voice.isModulated = voice.modulationFlag;
  voice.isNoise = voice.flag(Register.NON);
  voice.adsr1 = voice.register(VoiceRegister.ADSR1);
  voice.source = voice.register(VoiceRegister.SRCN);
  voice.pitch = voice.pitchRegister;
  // What follows a release is cheaper as a span of its own.
  if (voice.phase == Phase.Release && voice.level) {
    count = min(count, (voice.level + RELEASE_STEP - 1) / RELEASE_STEP);
  }

  if (voice.isModulated) listPositions(voice, count);
  const wanted = positionAt(voice, count - 1) >> GROUP_SHIFT;
  const groups = decodeGroups(voice, wanted);
  if (!voice.isReleased && isFinal(peek(voice.block))) count = turnsToDecode(voice, groups, count);
  sound(voice, count);

  voice.position = positionAt(voice, count) - (groups << GROUP_SHIFT);
  voice.header = 0;
  voice.hasLooped = false;
  voice.frame += count;
}

/** Runs the envelope, and makes as much of the output as anything needs. */
@inline
function sound(voice: Voice, count: i32): void {
  const hasLevel = !voice.isReleased && runEnvelope(voice, count) != 0;
  const hasVolume = mode.makesAudio && (voice.volume(0) | voice.volume(1)) != 0;
  if (hasLevel && (hasVolume || voice.modulates)) renderSpan(voice, count, POSITIONS);
  else fillSilence(voice, count);

  const last = count - 1;
  const level: i32 = hasLevel ? load<u16>(last << 1, LEVELS) : 0;
  const output = outputOf(voice, voice.frame + last, SAMPLES, positionAt(voice, last), level);
  voice.setRegister(VoiceRegister.ENVX, level >> 4);
  voice.setRegister(VoiceRegister.OUTX, output >> 8);
}


@inline
function positionAt(voice: Voice, turn: i32): i32 {
  return voice.isModulated ? load<i32>(turn << 2, POSITIONS) : voice.position + turn * voice.pitch;
}

function listPositions(voice: Voice, count: i32): void {
  const pitch = voice.pitch;
  const frame = voice.frame;
  let position = voice.position;
  for (let turn = 0; turn < count; turn++) {
    store<i32>(turn << 2, position, POSITIONS);
    const limit = (position & -GROUP_SPAN) + LAST_POSITION;
    position = min(position + modulate(pitch, voice.modulatorAt(frame + turn)), limit);
  }
  store<i32>(count << 2, position, POSITIONS);
}

/** How many turns it takes to decode `groups`, of which there is at least one. */
function turnsToDecode(voice: Voice, groups: i32, most: i32): i32 {
  let least = 1;
  while (least < most) {
    const middle = (least + most) >> 1;
    if (positionAt(voice, middle - 1) >> GROUP_SHIFT >= groups) most = middle;
    else least = middle + 1;
  }
  return least;
}

/** Puts the history and up to `wanted` more groups in SAMPLES, and returns how many. */
function decodeGroups(voice: Voice, wanted: i32): i32 {
  store<u64>(SAMPLES, voice.oldestGroup);
  store<u64>(SAMPLES, voice.middleGroup, GROUP_BYTES);
  store<u64>(SAMPLES, voice.newestGroup, 2 * GROUP_BYTES);
  if (wanted == 0) return 0;
  mirrorBottomOfRam();

  // The rest of the block in progress has no history of its own to look up in the cache.
  const group = voice.blockOffset >> 1;
  const header = peek(voice.block);
  let done = min(BLOCK_GROUPS - group, wanted);
  const nibbles = bswap(load<i64>(voice.block, RAM + 1)) << (group * 16);
  decodeSamples(header, nibbles, done * 4, SAMPLES + HISTORY_BYTES);
  if (group + done == BLOCK_GROUPS) done = decodeNextBlocks(voice, header, done, wanted);

  voice.blockOffset = ((group + done) & (BLOCK_GROUPS - 1)) * 2 + 1;
  voice.ringSlot = <u32>(voice.ringSlot + done) % 3;
  const history = SAMPLES + done * GROUP_BYTES;
  voice.oldestGroup = load<u64>(history);
  voice.middleGroup = load<u64>(history, GROUP_BYTES);
  voice.newestGroup = load<u64>(history, 2 * GROUP_BYTES);
  return done;
}

/**
 * Goes on from a finished block with the given header. A voice that sounds stops at a final block,
 * whose header will silence it in the next turn.
 */
function decodeNextBlocks(voice: Voice, header: i32, done: i32, wanted: i32): i32 {
  let block = voice.block;
  for (; done <= wanted; done += BLOCK_GROUPS) {
    if (header & END_FLAG) {
      setRegister(Register.ENDX, register(Register.ENDX) | voice.bit);
      block = loopBlockOf(voice.directory, voice.source);
    } else block = (block + BLOCK_SIZE) & 0xffff;
    header = peek(block);
    if (done == wanted) break;
    if (isFinal(header) && !voice.isReleased) break;
    decodeBlock(block, header, SAMPLES + HISTORY_BYTES + done * GROUP_BYTES);
  }
  voice.block = block;
  return min(done, wanted);
}


@inline
function fillSilence(voice: Voice, count: i32): void {
  const silence = i16x8.splat(0);
  if (mode.makesAudio) fillVectors(voice.stereoAt(voice.frame), count << STEREO_SHIFT, silence);
  if (voice.modulates) fillVectors(voice.monoAt(voice.frame), count << 1, silence);
}
