// The last stage: the voices' sum at master volume, plus the echo.
import { Product, mode } from '../mode';
import { BUFFER_FRAMES, frameAt } from '../time';
import { ECHO_OUTPUT } from './echo';
import { STEREO_SHIFT, fillVectors, pinned, scale, zipLow } from './lanes';
import { Flg, Register, register } from './registers';
import { STEREO_BUFFER_SIZE, STEREO_OUTPUTS, VOICE_COUNT } from './voice';

const LEFT_PHASE = 26;
const RIGHT_PHASE = 27;

export const MIX = memory.data(STEREO_BUFFER_SIZE, 16);
export const STEM_SIZE = STEREO_BUFFER_SIZE;
/** The voices, then the echo. */
export const STEMS = memory.data((VOICE_COUNT + 1) * STEM_SIZE, 16);

/** The master volume of each frame, so that a change to it makes nothing catch up. */
const LEFT_VOLUMES = memory.data(BUFFER_FRAMES, 16);
const RIGHT_VOLUMES = memory.data(BUFFER_FRAMES, 16);


@unmanaged
class Mixer {
  frame: i32;
  /** The first frames whose volumes are not listed yet. */
  leftFrame: i32;
  rightFrame: i32;
}

const mixer = changetype<Mixer>(memory.data(offsetof<Mixer>()));

export function beginMixerSlice(): void {
  mixer.frame = mixer.leftFrame = mixer.rightFrame = 0;
}

export function listMasterVolumes(clock: i32): void {
  const leftEnd = frameAt(clock, LEFT_PHASE);
  const rightEnd = frameAt(clock, RIGHT_PHASE);
  listVolume(Register.MVOLL, LEFT_VOLUMES, mixer.leftFrame, leftEnd);
  listVolume(Register.MVOLR, RIGHT_VOLUMES, mixer.rightFrame, rightEnd);
  mixer.leftFrame = leftEnd;
  mixer.rightFrame = rightEnd;
}


@inline
function listVolume(address: Register, volumes: usize, first: i32, end: i32): void {
  fillVectors(volumes + first, end - first, i8x16.splat(<i8>register(address)));
}

/** The voices and the echo must have reached `clock`. */
export function runMixer(clock: i32): void {
  listMasterVolumes(clock);
  const first = mixer.frame << STEREO_SHIFT;
  const end = (mixer.frame = mixer.rightFrame) << STEREO_SHIFT;
  const audible = pinned(i16x8.splat(register(Register.FLG) & Flg.Mute ? 0 : -1));
  if (mode.product == Product.Mix) writeMix(first, end, audible);
  else if (mode.product == Product.Stems) writeStems(first, end, audible);
}

function writeMix(first: i32, end: i32, audible: v128): void {
  for (let at = first; at < end; at += 16) {
    const voices = atMasterVolume(sumVoices(at, false), at);
    const mix = i16x8.add_sat_s(voices, v128.load(at, ECHO_OUTPUT));
    v128.store(at, v128.and(mix, audible), MIX);
  }
}

function writeStems(first: i32, end: i32, audible: v128): void {
  for (let at = first; at < end; at += 16) {
    for (let stem = at; stem < VOICE_COUNT * STEM_SIZE; stem += STEM_SIZE) {
      const voice = atMasterVolume(v128.load(stem, STEREO_OUTPUTS), at);
      v128.store(stem, v128.and(voice, audible), STEMS);
    }
    v128.store(at, v128.and(v128.load(at, ECHO_OUTPUT), audible), STEMS + VOICE_COUNT * STEM_SIZE);
  }
}


@inline
function atMasterVolume(frames: v128, at: i32): v128 {
  const frame = at >> STEREO_SHIFT;
  const volumes = zipLow(v128.load8x8_s(frame, LEFT_VOLUMES), v128.load8x8_s(frame, RIGHT_VOLUMES));
  return scale(frames, volumes, 7);
}

/** All ones or all zeros for each voice. */
const MASKS = memory.data(VOICE_COUNT * 16, 16);

/** Sums the chosen voices from byte `first` of their buffers. */
export function sumChosenVoices(chosen: i32, first: i32, bytes: i32, target: usize): void {
  if (!chosen) {
    fillVectors(target, bytes, i16x8.splat(0));
    return;
  }
  for (let index = 0; index < VOICE_COUNT; index++) {
    v128.store(index << 4, i32x4.splat(-((chosen >> index) & 1)), MASKS);
  }
  for (let at = first; at < first + bytes; at += 16, target += 16) {
    v128.store(target, sumVoices(at, true));
  }
}

/** In order, saturating after each. */
@inline
function sumVoices(at: i32, isMasked: bool): v128 {
  let sum = framesOf(at, 0, isMasked);
  sum = i16x8.add_sat_s(sum, framesOf(at, 1, isMasked));
  sum = i16x8.add_sat_s(sum, framesOf(at, 2, isMasked));
  sum = i16x8.add_sat_s(sum, framesOf(at, 3, isMasked));
  sum = i16x8.add_sat_s(sum, framesOf(at, 4, isMasked));
  sum = i16x8.add_sat_s(sum, framesOf(at, 5, isMasked));
  sum = i16x8.add_sat_s(sum, framesOf(at, 6, isMasked));
  return i16x8.add_sat_s(sum, framesOf(at, 7, isMasked));
}


@inline
function framesOf(at: i32, index: i32, isMasked: bool): v128 {
  const frames = v128.load(STEREO_OUTPUTS + index * STEREO_BUFFER_SIZE + at);
  return isMasked ? v128.and(frames, v128.load(MASKS + (index << 4))) : frames;
}
