import { InputError } from './errors.ts';
import type { Place } from './errors.ts';

export const MEBIBYTE = 2 ** 20;

/** The error for data past a stated limit, which is in bytes. */
export function tooLarge(subject: string, limit: number, place?: Place): InputError {
  return new InputError(`${subject} is larger than the limit of ${limit / MEBIBYTE} MiB`, place);
}

/** For what a program hands us. An ArrayBuffer or a string would pass for a damaged file. */
export function checkBytes(bytes: Uint8Array): Uint8Array {
  // Unlike instanceof, this also holds for an array from another realm.
  if (bytes?.[Symbol.toStringTag] === 'Uint8Array') return bytes;
  throw new TypeError('the input must be a Uint8Array or a Buffer');
}

/** The same memory as a Buffer, for its codecs and searches. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Whether `signature`, read as Latin-1, stands at `offset`. */
export function hasSignature(bytes: Uint8Array, signature: string, offset = 0): boolean {
  for (let index = 0; index < signature.length; index++) {
    if (bytes[offset + index] !== signature.charCodeAt(index)) return false;
  }
  return true;
}

export function toHex(bytes: Uint8Array): string {
  return asBuffer(bytes).toString('hex');
}

/** Reads at given offsets, little-endian unless named otherwise. A read past the end is refused. */
export class ByteReader {
  readonly bytes: Uint8Array;
  readonly #view: DataView;
  readonly #subject: string;

  /** `subject` names the data in errors: "the save state". */
  constructor(bytes: Uint8Array, subject: string) {
    this.bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    this.#subject = subject;
  }

  u8(offset: number): number {
    return this.#view.getUint8(this.#checked(offset, 1));
  }

  i8(offset: number): number {
    return this.#view.getInt8(this.#checked(offset, 1));
  }

  u16(offset: number): number {
    return this.#view.getUint16(this.#checked(offset, 2), true);
  }

  i16(offset: number): number {
    return this.#view.getInt16(this.#checked(offset, 2), true);
  }

  u24(offset: number): number {
    return this.u16(offset) | (this.u8(offset + 2) << 16);
  }

  u32(offset: number): number {
    return this.#view.getUint32(this.#checked(offset, 4), true);
  }

  i32(offset: number): number {
    return this.#view.getInt32(this.#checked(offset, 4), true);
  }

  u32BigEndian(offset: number): number {
    return this.#view.getUint32(this.#checked(offset, 4));
  }

  /** For sizes and offsets. One that a number cannot hold exactly is refused. */
  i64(offset: number): number {
    const value = Number(this.#view.getBigInt64(this.#checked(offset, 8), true));
    if (Number.isSafeInteger(value)) return value;
    throw new InputError(`${this.#subject} has a size or offset beyond 2^53`, { offset });
  }

  /** A view, not a copy. */
  view(offset: number, length: number): Uint8Array {
    return this.bytes.subarray(this.#checked(offset, length), offset + length);
  }

  #checked(offset: number, length: number): number {
    if (offset >= 0 && length >= 0 && offset + length <= this.bytes.length) return offset;
    throw new InputError(
      `${this.#subject} is cut off or damaged: it has ${this.bytes.length} bytes, and ${length} are needed here`,
      { offset: Math.max(offset, 0) },
    );
  }
}
