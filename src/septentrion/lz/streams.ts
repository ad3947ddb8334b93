// The bit-pool LZ on bytes. assembly/lz/codes.ts describes the format.
import { checkBytes, MEBIBYTE, tooLarge } from '../../core/bytes.ts';
import { InputError, UsageError } from '../../core/errors.ts';
import { copyOf } from '../../wasm/results.ts';
import { LzKernel } from './kernel.ts';

/** The most plain data in one stream, either way, so whatever is compressed can be read back. */
export const LARGEST_PLAIN_SIZE = 128 * MEBIBYTE;
/** A batch's results are copied out of the kernel in pieces of about this size, while cached. */
const BATCH_PIECE_SIZE = MEBIBYTE / 2;

/** The kernel's `Fault`. */
const TRUNCATED = -1;
const DISTANCE = -2;

export interface DecompressLzOptions {
  /** Where in the bytes the stream starts. */
  readonly offset?: number;
  /** Refuse a stream that holds more bytes than this. The default and the most is 128 MiB. */
  readonly limit?: number;
}

/** A stream that has been read. */
export interface LzReading {
  readonly plain: Uint8Array;
  /** The bytes that the stream needs, which leaves out a last word that holds no code. */
  readonly size: number;
}

/** The stream with the fewest code bits, or the game's own packing where that is smaller. */
export function compressLz(bytes: Uint8Array): Uint8Array {
  if (bytes.length > LARGEST_PLAIN_SIZE) throw tooLarge('the data to compress', LARGEST_PLAIN_SIZE);
  const kernel = LzKernel.shared;
  const output = kernel.load(bytes);
  const size = kernel.exports.compress(kernel.input, bytes.length, output);
  return kernel.view(output, size).slice();
}

/** The plain data of one stream, in a buffer of its own. Bytes after its end are ignored. */
export function decompressLz(bytes: Uint8Array, options: DecompressLzOptions = {}): Uint8Array {
  return readLz(bytes, options).plain;
}

/** Like `decompressLz`, but also says how long the stream is. */
export function readLz(bytes: Uint8Array, options: DecompressLzOptions = {}): LzReading {
  const { offset = 0 } = options;
  const limit = checkedLimit(options);
  if (!Number.isInteger(offset) || offset < 0) {
    throw new UsageError(`offset must be a whole number, not ${offset}`);
  }
  if (offset > checkBytes(bytes).length) {
    throw new InputError(`past the end: there are ${bytes.length} bytes`, { offset });
  }
  // A stream is at most a little larger than its output, so a ROM is not copied whole for it.
  const longest = 2 * limit + 64;
  const isWhole = offset === 0 && bytes.length <= longest;
  const stream = isWhole ? bytes : bytes.subarray(offset, offset + longest);

  const kernel = LzKernel.shared;
  const output = kernel.load(stream);
  const result = kernel.exports.decompress(kernel.input, stream.length, output, limit);
  const size = kernel.exports.bytesRead();
  if (result >= 0) return { plain: copyOf(kernel.view(output, result)), size };
  throw new InputError(describeFault(result, limit), {
    offset: offset + Math.min(size, stream.length),
  });
}

/**
 * Decompresses many small streams, faster than a call for each. The results are views, and
 * several share one ArrayBuffer. The first bad stream throws an error that gives its index.
 */
export function decompressLzBatch(
  streams: readonly Uint8Array[],
  options: Pick<DecompressLzOptions, 'limit'> = {},
): Uint8Array[] {
  const limit = checkedLimit(options);
  const kernel = LzKernel.shared;
  const { exports, input } = kernel;
  const output = input + streams.reduce((most, { length }) => Math.max(most, length), 0);
  const results: Uint8Array[] = [];
  const sizes: number[] = [];
  let filled = 0;
  for (const stream of streams) {
    kernel.load(stream);
    const result = exports.decompress(input, stream.length, output + filled, limit);
    if (result < 0) {
      throw new InputError(`streams[${sizes.length}]: ${describeFault(result, limit)}`, {
        offset: Math.min(exports.bytesRead(), stream.length),
      });
    }
    sizes.push(result);
    filled += result;
    if (filled < BATCH_PIECE_SIZE && sizes.length < streams.length) continue;

    const { buffer } = copyOf(kernel.view(output, filled));
    for (let start = 0; results.length < sizes.length;) {
      const size = sizes[results.length]!;
      results.push(new Uint8Array(buffer, start, size));
      start += size;
    }
    filled = 0;
  }
  return results;
}

function checkedLimit(options: DecompressLzOptions): number {
  if (typeof options !== 'object') throw new TypeError('the options must be an object');
  const { limit = LARGEST_PLAIN_SIZE } = options;
  if (Number.isInteger(limit) && limit >= 0 && limit <= LARGEST_PLAIN_SIZE) return limit;
  throw new UsageError(`limit must be a whole number up to ${LARGEST_PLAIN_SIZE}, not ${limit}`);
}

function describeFault(fault: number, limit: number): string {
  if (fault === TRUNCATED) return 'the stream is truncated: it ends before its end marker';
  if (fault === DISTANCE) return 'a match has a distance that reaches before the start';
  return `the output goes past the limit of ${limit} bytes`;
}
