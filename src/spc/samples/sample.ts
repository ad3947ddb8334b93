// One instrument, as it stands in RAM or in a .brr file. Such a file is bare blocks, or has
// AddmusicK's header before them: the loop's offset in the blocks, in 16 bits.
import { InputError } from '../../core/errors.ts';
import type { Context } from '../../core/format.ts';
import type { Player } from '../audio/player.ts';
import type { Piece } from '../audio/render.ts';
import type { Loop } from '../audio/wav.ts';
import { RAM_SIZE } from '../engine/index.ts';
import { BLOCK_FRAMES, BLOCK_SIZE, decodeBlocks, END_FLAG, LOOP_FLAG } from './brr.ts';

const HEADER_SIZE = 2;
const LEAST_DECODED = 256 * BLOCK_SIZE;

export interface Sample {
  readonly blocks: Uint8Array;
  /** In bytes from the first block. Absent if the sample plays once. */
  readonly loopOffset?: number;
}

const toFrames = (bytes: number): number => (bytes / BLOCK_SIZE) * BLOCK_FRAMES;
const lastFlags = (blocks: Uint8Array): number => blocks.at(-BLOCK_SIZE)! & (END_FLAG | LOOP_FLAG);
const loops = (blocks: Uint8Array): boolean => lastFlags(blocks) === (END_FLAG | LOOP_FLAG);

export const frameCount = ({ blocks }: Sample): number => toFrames(blocks.length);

export function loopOf({ blocks, loopOffset }: Sample): Loop | undefined {
  if (loopOffset === undefined) return undefined;
  return { start: toFrames(loopOffset), length: toFrames(blocks.length - loopOffset) };
}

function throughEndBlock(bytes: Uint8Array): Uint8Array | undefined {
  for (let end = BLOCK_SIZE; end <= bytes.length; end += BLOCK_SIZE) {
    if (bytes[end - BLOCK_SIZE]! & END_FLAG) return bytes.subarray(0, end);
  }
  return undefined;
}

/** A copy. The DSP's addresses wrap at the top of RAM. */
function blocksAt(ram: Uint8Array, address: number): Uint8Array | undefined {
  const blocks =
    throughEndBlock(ram.subarray(address)) ??
    throughEndBlock(Buffer.concat([ram.subarray(address), ram.subarray(0, address)]));
  return blocks && new Uint8Array(blocks);
}

/** Where the directory in page `dir` says that sample `srcn` starts and loops. */
export function directoryEntry(ram: Uint8Array, dir: number, srcn: number): [number, number] {
  const byte = (index: number): number => ram[(dir * 0x100 + srcn * 4 + index) % RAM_SIZE]!;
  return [byte(0) | (byte(1) << 8), byte(2) | (byte(3) << 8)];
}

/** Undefined for blocks that never end, as those of a stream may not. */
export function sampleInRam(ram: Uint8Array, start: number, loop: number): Sample | undefined {
  const blocks = blocksAt(ram, start);
  if (!blocks || !loops(blocks)) return blocks && { blocks };
  const loopOffset = (loop - start + RAM_SIZE) % RAM_SIZE;
  if (loopOffset < blocks.length && loopOffset % BLOCK_SIZE === 0) return { blocks, loopOffset };

  // The loop lies elsewhere in RAM, which a file cannot say. Joined, the two parts sound the same.
  const rest = blocksAt(ram, loop);
  if (!rest) return undefined;
  blocks[blocks.length - BLOCK_SIZE]! &= ~END_FLAG;
  const joined = Buffer.concat([blocks, rest]);
  return loops(rest) ? { blocks: joined, loopOffset: blocks.length } : { blocks: joined };
}

export function writeBrr({ blocks, loopOffset = 0 }: Sample): Uint8Array {
  return Buffer.concat([Uint8Array.of(loopOffset & 0xff, loopOffset >> 8), blocks]);
}

export function readBrr(file: Uint8Array, notice: Context<unknown>['notice']): Sample {
  const headerSize = file.length % BLOCK_SIZE;
  if (file.length < BLOCK_SIZE || (headerSize !== 0 && headerSize !== HEADER_SIZE)) {
    throw new InputError(
      `not a BRR sample: ${file.length} bytes are not blocks of 9, with or without a 2-byte header`,
    );
  }
  const blocks = throughEndBlock(file.subarray(headerSize)) ?? file.subarray(headerSize);
  if (!loops(blocks)) return { blocks };
  const loopOffset = file[0]! | (file[1]! << 8);
  if (headerSize === 0) {
    notice('the sample loops, but has no header to say from where; it is played once');
  } else if (loopOffset >= blocks.length || loopOffset % BLOCK_SIZE !== 0) {
    notice(`the loop offset ${loopOffset} is not that of a block; the sample is played once`);
  } else {
    return { blocks, loopOffset };
  }
  return { blocks };
}

/** Decodes the loop anew for each pass, since a pass starts from the history of the one before. */
function play({ blocks, loopOffset }: Sample): Player {
  const loop = loopOffset === undefined ? undefined : blocks.subarray(loopOffset);
  // A short loop is decoded many passes at a time.
  const passes = loop && Buffer.alloc(loop.length * Math.ceil(LEAST_DECODED / loop.length), loop);
  let decoded = decodeBlocks(blocks);
  let taken = 0;
  const render = (frames: number): Int16Array[] => {
    const chunk = new Int16Array(frames);
    for (let filled = 0; filled < frames;) {
      if (taken === decoded.length) {
        if (!passes) break;
        decoded = decodeBlocks(passes, decoded);
        taken = 0;
      }
      const part = decoded.subarray(taken, taken + frames - filled);
      chunk.set(part, filled);
      filled += part.length;
      taken += part.length;
    }
    return [chunk];
  };
  return { render };
}

export function samplePiece(sample: Sample): Piece {
  const loop = loopOf(sample);
  return {
    tags: {},
    channels: 1,
    structure: loop ? { kind: 'loop', ...loop } : { kind: 'end', frames: frameCount(sample) },
    play: () => play(sample),
  };
}
