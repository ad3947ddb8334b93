// BRR: blocks of nine bytes, each a header `ssssffle` (shift, filter, loop, end) and sixteen
// 4-bit samples. The DSP decodes them in groups of four. Samples are kept doubled, as 16 bits.
import { RAM, RAM_SIZE } from '../ram';
import { BUFFER_FRAMES } from '../time';
import { clamp16 } from './lanes';

export const BLOCK_SIZE = 9;
export const GROUP_BYTES = 8;
export const BLOCK_GROUPS = 4;
/** A voice keeps its last three groups. */
export const HISTORY_BYTES = 3 * GROUP_BYTES;

export const END_FLAG = 1;
const LOOP_FLAG = 2;
const FILTER_BITS = 0x0c;
/** Greater shifts keep only a nibble's sign. */
export const MAX_SHIFT = 12;

/** A voice's history, then what it decodes in one span: at most a group a frame. */
export const SAMPLES = memory.data(HISTORY_BYTES + (BUFFER_FRAMES + 8) * GROUP_BYTES, 16);

/** For each filter, the weight of the last sample in 64ths, and of the one before in 16ths. */
const WEIGHTS = memory.data<i8>([0, 0, 60, 0, 122, -15, 115, -13]);

/** An end with no loop silences the voice as soon as its header is seen. */
@inline
export function isFinal(header: i32): bool {
  return (header & (END_FLAG | LOOP_FLAG)) == END_FLAG;
}

/** Both weights of the header's filter, a byte each. */
@inline
export function weightsOf(header: i32): i32 {
  return load<i16>((header & FILTER_BITS) >> 1, WEIGHTS);
}

/** Half of what a filter expects the next sample to be. */
@inline
export function predict(weights: i32, older: i32, newer: i32): i32 {
  return ((older * (weights >> 8)) >> 5) + ((newer * <i8>weights) >> 7);
}

/** The hardware clamps to 16 bits, and then wraps to 15. */
@inline
export function sampleOf(nibble: i32, shift: i32, prediction: i32): i32 {
  let half = ((nibble << shift) >> 1) + prediction;
  if (<i16>half != half) half = clamp16(half);
  return <i16>(half << 1);
}

/** Decodes `count` samples from the top of `nibbles` to `output`, which follows the two before. */
export function decodeSamples(header: i32, nibbles: i64, count: i32, output: usize): void {
  const shift = header >> 4;
  const down = shift > MAX_SHIFT ? 63 : 60;
  const up = min(shift, MAX_SHIFT);
  const weights = weightsOf(header);
  let older: i32 = load<i16>(output - 4);
  let newer: i32 = load<i16>(output - 2);
  for (const end = output + (count << 1); output < end; output += 2) {
    const prediction = predict(weights, older, newer);
    older = newer;
    newer = sampleOf(<i32>(nibbles >> down), up, prediction);
    store<i16>(output, newer);
    nibbles <<= 4;
  }
}

/** A decoded block with all that it depends on, so it is never out of date. All zeros is true. */
@unmanaged
class CachedBlock {
  data: u64;
  header: u32;
  before: u32;
  firstHalf: v128;
  secondHalf: v128;


  @inline matches(header: u32, data: u64, before: u32): bool {
    return ((this.data ^ data) | ((this.header ^ header) | (this.before ^ before))) == 0;
  }


  @inline copyTo(output: usize): void {
    v128.store(output, this.firstHalf);
    v128.store(output, this.secondHalf, 16);
  }


  @inline keep(header: u32, data: u64, before: u32, samples: usize): void {
    this.data = data;
    this.header = header;
    this.before = before;
    this.firstHalf = v128.load(samples);
    this.secondHalf = v128.load(samples, 16);
  }
}

/** The last decoding at each address, which a loop reads in order. */
const BY_ADDRESS = memory.data((RAM_SIZE >> 3) * offsetof<CachedBlock>(), 16);
/** For loops whose filters cycle through several histories instead of settling on one. */
const HASH_BITS = 12;
const BY_HASH = memory.data(offsetof<CachedBlock>() << HASH_BITS, 16);


@inline
export function decodeBlock(address: i32, header: i32, output: usize): void {
  const data = load<u64>(address, RAM + 1);
  const before = select<u32>(load<u32>(output - 4), 0, header & FILTER_BITS);
  const last = changetype<CachedBlock>(BY_ADDRESS + (address >> 3) * offsetof<CachedBlock>());
  if (last.matches(header, data, before)) {
    last.copyTo(output);
    return;
  }
  const hash = ((before ^ (address << 1)) * 0x9e3779b1) >>> (32 - HASH_BITS);
  const other = changetype<CachedBlock>(BY_HASH + hash * offsetof<CachedBlock>());
  if (other.matches(header, data, before)) {
    other.copyTo(output);
  } else {
    decodeSamples(header, bswap(data), 16, output);
    other.keep(header, data, before, output);
  }
  last.keep(header, data, before, output);
}
