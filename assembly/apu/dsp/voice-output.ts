// A voice's audio: samples, times the envelope, times the volumes. A span does eight frames a pass.
//
// WASM has no high multiply, so products are dot products in 32-bit lanes, with one factor of each
// pair zero. That reads even and odd lanes apart, so samples come in the order 0 4 1 5 2 6 3 7.
import { LEVELS } from './envelope';
import { interpolate, interpolateListed, interpolateSteady } from './gaussian';
import { joinHalves, pinned, zipLow } from './lanes';
import { NOISE } from './noise';
import { Voice } from './voice';

/** One frame, before the volumes. */
@inline
export function outputOf(voice: Voice, frame: i32, samples: usize, position: i32, level: i32): i32 {
  if (!level) return 0;
  const sample: i32 = voice.isNoise ? load<i16>(frame << 1, NOISE) : interpolate(samples, position);
  return ((sample * level) >> 11) & ~1;
}

/** Always a constant at the call, so that each gets its own loop. */
const enum Source {
  Noise,
  Steady,
  Listed,
}

/** `positions` lists each frame's for a modulated voice. Whole vectors are stored. */
export function renderSpan(voice: Voice, count: i32, positions: usize): void {
  if (voice.isNoise) render(Source.Noise, voice, count, 0);
  else if (voice.isModulated) render(Source.Listed, voice, count, positions);
  else render(Source.Steady, voice, count, 0);
}


@inline
function render(source: Source, voice: Voice, count: i32, positions: usize): void {
  const leftVolume = pinned(i32x4.splat(voice.volume(0) << 16));
  const rightVolume = pinned(i32x4.splat(voice.volume(1) << 16));
  const highBits = pinned(i16x8.splat(-2));
  const noise = NOISE + (voice.frame << 1);
  const mono = voice.modulates ? voice.monoAt(voice.frame) : 0;
  const stereo = voice.stereoAt(voice.frame);
  const pitch = voice.pitch;
  let position = voice.position;
  // `at` counts bytes of mono.
  for (let at = 0; at < count << 1; at += 16, position += pitch << 3) {
    let samples: v128;
    if (source == Source.Steady) samples = interpolateSteady(position, pitch);
    else if (source == Source.Listed) samples = interpolateListed(positions + (at << 1));
    else samples = zipLow(v128.load64_zero(noise + at), v128.load64_zero(noise + at, 8));
    samples = v128.and(samples, highBits);

    // The high half of each lane is `(sample * level) >> 12`, which is half of the output.
    const early = i32x4.dot_i16x8_s(samples, i32x4.shl(v128.load16x4_u(at, LEVELS), 4));
    const late = i32x4.dot_i16x8_s(samples, i32x4.shl(v128.load16x4_u(at, LEVELS + 8), 20));
    v128.store(stereo + (at << 1), pan(early, leftVolume, rightVolume));
    v128.store(stereo + (at << 1), pan(late, leftVolume, rightVolume), 16);
    if (mono) {
      const halves = i16x8.narrow_i32x4_s(i32x4.shr_s(early, 16), i32x4.shr_s(late, 16));
      v128.store(mono + at, i16x8.shl(halves, 1));
    }
  }
}

/** Four stereo frames. */
@inline
function pan(halves: v128, leftVolume: v128, rightVolume: v128): v128 {
  const left = i32x4.dot_i16x8_s(halves, leftVolume);
  return joinHalves(left, i32x4.dot_i16x8_s(halves, rightVolume), 6);
}
