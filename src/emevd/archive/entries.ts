// The plain form of a `.bhd` file, the index of a game's `.bdt` archive. Little-endian.
//
//   header   "BHD5", ff, flag, 0, 0, i32 1, i32 size, i32 bucket count, i32 bucket offset, salt
//   bucket   i32 entry count, i32 offset
//   entry    up to Sekiro:    u32 hash, i32 padded size, i64 offset, i64 SHA, i64 AES, i64 size
//            from Elden Ring: u64 hash, i32 padded size, i32 size, i64 offset, i64 SHA, i64 AES
//   AES      16-byte key, i32 range count, then i64 start and i64 end for each
//
// Nothing says which form the entries have, and they hold no names.
import { ByteReader } from '../../core/bytes.ts';
import { InputError } from '../../core/errors.ts';

export const INDEX_SIGNATURE = 'BHD5';

export type HashBits = 32 | 64;

/** Where a file lies in the `.bdt`. */
export interface Entry {
  readonly offset: number;
  readonly paddedSize: number;
  /** Without the padding. Some archives leave it 0. */
  readonly size: number;
  readonly cipher?: Cipher;
}

export interface Cipher {
  readonly key: Uint8Array;
  readonly ranges: readonly { readonly start: number; readonly end: number }[];
}

const HEADER = { byteOrder: 4, bucketCount: 0x10, bucketOffset: 0x14 };
const LITTLE_ENDIAN = 0xff;
const BUCKET_SIZE = 8;
const ENTRY_SIZE = 40;
const FIELDS = {
  32: { paddedSize: 4, offset: 8, sha: 16, aes: 24, size: 32 },
  64: { paddedSize: 8, size: 12, offset: 16, sha: 24, aes: 32 },
};
const KEY_SIZE = 16;
const RANGE_SIZE = 16;
const UNUSED_RANGE = -1;
const MOST_RANGES = 1024;

export class ArchiveIndex {
  /** Where each entry stands in the index. */
  readonly positions: number[] = [];
  readonly #reader: ByteReader;

  constructor(bytes: Uint8Array) {
    const reader = (this.#reader = new ByteReader(bytes, 'the archive index'));
    if (reader.u8(HEADER.byteOrder) !== LITTLE_ENDIAN) {
      throw new InputError('big-endian console archives are not supported');
    }
    const firstBucket = reader.u32(HEADER.bucketOffset);
    for (let index = 0; index < reader.u32(HEADER.bucketCount); index++) {
      const bucket = firstBucket + index * BUCKET_SIZE;
      const [count, first] = [reader.u32(bucket), reader.u32(bucket + 4)];
      if ((this.positions.length + count) * ENTRY_SIZE > bytes.length) {
        throw new InputError('the archive index counts more entries than it has room for', {
          offset: bucket,
        });
      }
      for (let entry = 0; entry < count; entry++) this.positions.push(first + entry * ENTRY_SIZE);
    }
  }

  hashAt(position: number, bits: HashBits): bigint {
    const high = bits === 64 ? BigInt(this.#reader.u32(position + 4)) << 32n : 0n;
    return high | BigInt(this.#reader.u32(position));
  }

  /** Read as the old form, the new one has hash bits for a size and sizes in its offset. */
  get fitsOldForm(): boolean {
    const { paddedSize, sha } = FIELDS[32];
    const reader = this.#reader;
    return this.positions.every(
      (at) => reader.i32(at + paddedSize) >= 0 && reader.u32(at + sha) < reader.bytes.length,
    );
  }

  entryAt(position: number, bits: HashBits): Entry {
    const fields = FIELDS[bits];
    const aes = this.#reader.i64(position + fields.aes);
    const offset = this.#reader.i64(position + fields.offset);
    if (offset < 0) throw new InputError('an entry has a negative offset', { offset: position });
    return {
      offset,
      paddedSize: this.#reader.u32(position + fields.paddedSize),
      size: this.#reader.u32(position + fields.size),
      cipher: aes === 0 ? undefined : this.#cipherAt(aes),
    };
  }

  #cipherAt(position: number): Cipher {
    const reader = this.#reader;
    const ranges = [];
    const count = reader.u32(position + KEY_SIZE);
    if (count > MOST_RANGES) {
      throw new InputError(`an entry has more than ${MOST_RANGES} enciphered ranges`, {
        offset: position,
      });
    }
    for (let index = 0; index < count; index++) {
      const range = position + KEY_SIZE + 4 + index * RANGE_SIZE;
      const [start, end] = [reader.i64(range), reader.i64(range + 8)];
      if (start !== UNUSED_RANGE && end !== UNUSED_RANGE) ranges.push({ start, end });
    }
    return { key: reader.view(position, KEY_SIZE), ranges };
  }
}
