import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { MEBIBYTE, tooLarge } from '../core/bytes.ts';
import { InputError } from '../core/errors.ts';
import type { Source } from '../core/format.ts';

/** One file to convert. It is plain data, so that a worker can be sent it and read the file. */
export interface Input {
  /** The name that records carry. No two inputs of a run share one. */
  readonly file: string;
  /** Where it is, for reading and for messages. */
  readonly path: string;
  /** Whether the user named this very file, rather than a folder, glob or archive that has it. */
  readonly named: boolean;
  /** An archive's member, already unpacked. */
  readonly bytes?: Uint8Array;
  /** For a member, the others that its format may ask for; see beside.ts. */
  readonly companions?: ReadonlyMap<string, Uint8Array>;
  /** What the names of its outputs start with; see stems.ts. */
  readonly stem?: string;
  readonly piece?: number;
}

export const LARGEST_INPUT = 256 * MEBIBYTE;

export function readWholeFile(path: string): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const stats = fstatSync(descriptor);
    if (stats.isFIFO()) return readFileSync(descriptor);
    if (!stats.isFile()) throw new InputError('not a regular file');
    if (stats.size > LARGEST_INPUT) throw tooLarge('the file', LARGEST_INPUT);
    return readRange(descriptor, 0, stats.size);
  } finally {
    closeSync(descriptor);
  }
}

/** The result has a buffer of its own, so typed arrays of any width can be laid over it. */
export function readRange(descriptor: number, offset: number, length: number): Uint8Array {
  const bytes = Buffer.allocUnsafeSlow(length);
  for (let filled = 0; filled < length;) {
    const count = readSync(descriptor, bytes, filled, length - filled, offset + filled);
    if (count === 0) throw new InputError('the file ends early', { offset: offset + filled });
    filled += count;
  }
  return new Uint8Array(bytes.buffer);
}

export function readSource({ file, path, bytes, piece }: Input): Source {
  return { file, piece, bytes: bytes ?? readWholeFile(path) };
}
