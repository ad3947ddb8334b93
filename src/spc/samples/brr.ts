// BRR is the DSP's sample format. A block is a header byte, SSSSFFLE, and sixteen signed nibbles.
// Each nibble is shifted by S and added to filter F's prediction from the two samples before it.
// After a block with E set, the voice goes on at the loop address if L is set, and stops if not.
import { borrowKernel, bytesAt, type Kernel, returnKernel } from '../engine/kernel.ts';

export const BLOCK_SIZE = 9;
export const BLOCK_FRAMES = 16;
export const END_FLAG = 1;
export const LOOP_FLAG = 2;

const HISTORY_FRAMES = 2;
const SILENCE = new Int16Array(HISTORY_FRAMES);

/** Some of a sample's blocks, in both forms, in the kernel's memory. */
interface Batch {
  readonly first: number;
  readonly count: number;
  readonly brr: Uint8Array;
  readonly pcm: Int16Array;
}

/** Hands the filters' history on from each batch to the next. */
function inBatches(
  blockCount: number,
  before: Int16Array,
  convert: (kernel: Kernel, batch: Batch) => void,
): void {
  const kernel = borrowKernel();
  const { memory, BATCH_BLOCKS, BATCH_BRR, BATCH_PCM } = kernel;
  const samples = new Int16Array(memory.buffer, BATCH_PCM.value);
  for (let first = 0; first < blockCount; first += BATCH_BLOCKS.value) {
    const count = Math.min(blockCount - first, BATCH_BLOCKS.value);
    const brr = bytesAt(kernel, BATCH_BRR, count * BLOCK_SIZE);
    const pcm = samples.subarray(HISTORY_FRAMES, HISTORY_FRAMES + count * BLOCK_FRAMES);
    samples.set(before.subarray(-HISTORY_FRAMES));
    convert(kernel, { first, count, brr, pcm });
    before = pcm;
  }
  returnKernel(kernel);
}

/** Decodes whole blocks, whatever their flags say, as they sound after the samples `before`. */
export function decodeBlocks(blocks: Uint8Array, before: Int16Array = SILENCE): Int16Array {
  const blockCount = blocks.length / BLOCK_SIZE;
  const samples = new Int16Array(blockCount * BLOCK_FRAMES);
  inBatches(blockCount, before, (kernel, { first, count, brr, pcm }) => {
    brr.set(blocks.subarray(first * BLOCK_SIZE, (first + count) * BLOCK_SIZE));
    kernel.decodeBatch(count);
    samples.set(pcm, first * BLOCK_FRAMES);
  });
  return samples;
}

/**
 * Encodes 16-bit samples as BRR blocks, padded with silence to a whole block. The sample loops if
 * there is a `loopStart`, which must be a multiple of 16.
 */
export function encodeBrr(samples: Int16Array, loopStart?: number): Uint8Array {
  // Web Audio's floats would be encoded as silence.
  if (samples[Symbol.toStringTag] !== 'Int16Array') {
    throw new TypeError('the samples must be an Int16Array');
  }
  if (loopStart !== undefined && (loopStart % BLOCK_FRAMES !== 0 || !(loopStart in samples))) {
    throw new RangeError('loopStart must be a multiple of 16 that lies within the samples');
  }
  const blockCount = Math.max(1, Math.ceil(samples.length / BLOCK_FRAMES));
  const loopBlock = (loopStart ?? 0) / BLOCK_FRAMES;
  const blocks = new Uint8Array(blockCount * BLOCK_SIZE);
  inBatches(blockCount, SILENCE, (kernel, { first, count, brr, pcm }) => {
    pcm.fill(0).set(samples.subarray(first * BLOCK_FRAMES, (first + count) * BLOCK_FRAMES));
    kernel.encodeBatch(count, -first, loopBlock - first);
    blocks.set(brr, first * BLOCK_SIZE);
  });
  blocks[blocks.length - BLOCK_SIZE]! |= END_FLAG | (loopStart === undefined ? 0 : LOOP_FLAG);
  return blocks;
}
