// BRR for the host, apart from any voice: a batch of blocks to samples, or back.
import { BLOCK_SIZE, MAX_SHIFT, decodeSamples, predict, sampleOf, weightsOf } from './dsp/brr';

const BLOCK_SAMPLES = 16;
const BLOCK_PCM_BYTES = BLOCK_SAMPLES * 2;
const FILTER_COUNT = 4;
/** The two samples that a filter looks back at. */
const PAST_BYTES = 4;

export const BATCH_BLOCKS = 256;
export const BATCH_BRR = memory.data(BATCH_BLOCKS * BLOCK_SIZE);
/** The two samples before the batch, then its own. */
export const BATCH_PCM = memory.data(PAST_BYTES + BATCH_BLOCKS * BLOCK_PCM_BYTES, 2);

export function decodeBatch(blocks: i32): void {
  for (let index = 0; index < blocks; index++) decode(index);
}

/**
 * Leaves the samples as they will be decoded. Blocks `start` and `loop` are entered with more than
 * one history, so they use no filter.
 */
export function encodeBatch(blocks: i32, start: i32, loop: i32): void {
  for (let index = 0; index < blocks; index++) {
    const filters = index == start || index == loop ? 1 : FILTER_COUNT;
    let leastError = i64.MAX_VALUE;
    for (let filter = 0; filter < filters; filter++) {
      for (let shift = MAX_SHIFT; shift >= 0; shift--) {
        leastError = tryHeader(index, (shift << 4) | (filter << 2), leastError);
      }
    }
    decode(index);
  }
}


@inline
function pcmOf(index: i32): usize {
  return BATCH_PCM + PAST_BYTES + index * BLOCK_PCM_BYTES;
}

function decode(index: i32): void {
  const block = BATCH_BRR + index * BLOCK_SIZE;
  decodeSamples(load<u8>(block), bswap(load<i64>(block, 1)), BLOCK_SAMPLES, pcmOf(index));
}

/** Writes the block with this header, if that beats the least error so far. Returns the least. */
function tryHeader(index: i32, header: i32, leastError: i64): i64 {
  const pcm = pcmOf(index);
  const shift = header >> 4;
  const weights = weightsOf(header);
  let older: i32 = load<i16>(pcm - 4);
  let newer: i32 = load<i16>(pcm - 2);
  let nibbles: i64 = 0;
  let error: i64 = 0;
  for (let at = pcm; at < pcm + BLOCK_PCM_BYTES; at += 2) {
    const wanted: i32 = load<i16>(at);
    const prediction = predict(weights, older, newer);
    const nearest = (wanted - 2 * prediction + ((1 << shift) >> 1)) >> shift;
    const nibble = min(max(nearest, -8), 7);
    older = newer;
    newer = sampleOf(nibble, shift, prediction);
    const miss: i64 = newer - wanted;
    error += miss * miss;
    if (error >= leastError) return leastError;
    nibbles = (nibbles << 4) | (nibble & 15);
  }
  const block = BATCH_BRR + index * BLOCK_SIZE;
  store<u8>(block, header);
  store<i64>(block, bswap(nibbles), 1);
  return error;
}
