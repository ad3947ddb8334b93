// Arithmetic on 16-bit samples, singly and eight at a time. Stereo is interleaved, as in RAM.

/** A stereo frame is 4 bytes. */
export const STEREO_SHIFT = 2;


@inline
export function clamp16(value: i32): i32 {
  return min(max(value, -0x8000), 0x7fff);
}


@inline
export function stereoSplat(left: i32, right: i32): v128 {
  return i32x4.splat((left & 0xffff) | (right << 16));
}

/**
 * `(sample * factor) >> shift`, wrapped to 16 bits, for signed 8-bit factors. WASM has no high
 * multiply, so the sample is split at `shift`: only the low part's product needs rounding.
 */
@inline
export function scale(samples: v128, factors: v128, shift: i32): v128 {
  const high = i16x8.shr_s(samples, shift);
  const lowBits = (1 << shift) - 1;
  const low = v128.and(samples, i16x8.splat(<i16>lowBits));
  return i16x8.add(i16x8.mul(high, factors), i16x8.shr_s(i16x8.mul(low, factors), shift));
}

/** The DSP's samples have 15 bits, at the top of 16. */
@inline
export function dropLowBit(samples: v128): v128 {
  return v128.and(samples, i16x8.splat(-2));
}


@inline
export function zipLow(even: v128, odd: v128): v128 {
  return i16x8.shuffle(even, odd, 0, 8, 1, 9, 2, 10, 3, 11);
}

/** Shifts two vectors of 32-bit products down, and wraps them into the even and the odd lanes. */
@inline
export function joinHalves(even: v128, odd: v128, shift: i32): v128 {
  const low = i32x4.shr_u(even, shift);
  return i16x8.shuffle(low, i32x4.shl(odd, 16 - shift), 0, 9, 2, 11, 4, 13, 6, 15);
}

const PIN = memory.data(16, 16);

/** V8 would work a loop's constant out again in every pass, unless it comes from memory. */
@inline
export function pinned(value: v128): v128 {
  v128.store(PIN, value);
  return v128.load(PIN);
}

/** Stores whole vectors, so up to 15 bytes past the end are overwritten too. */
@inline
export function fillVectors(start: usize, bytes: i32, value: v128): void {
  const end = start + bytes;
  do {
    v128.store(start, value);
    start += 16;
  } while (start < end);
}
