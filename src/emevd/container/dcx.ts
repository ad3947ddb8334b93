// DCX, the games' compressed container: a big-endian header of 76 bytes, then the packed data.
//
//   0x00 "DCX\0", version, 0x18, 0x24, A, A + 8
//   0x18 "DCS\0", plain size, packed size
//   0x24 "DCP\0", codec, 0x20, a level byte, zeros, 0x00010100
//   0x44 "DCA\0", 8
import { promisify } from 'node:util';
import { ByteReader, MEBIBYTE, asBuffer, hasSignature, tooLarge } from '../../core/bytes.ts';
import { InputError, type Place } from '../../core/errors.ts';
import type { Awaitable } from '../../core/format.ts';
import { printable } from '../../core/output.ts';
import type { Variant } from '../games.ts';
import type { Container } from '../script.ts';
import { decodeOodle } from './oodle.ts';

/** The largest script in any game or mod that we know has under 3 MiB. */
const LARGEST_SCRIPT = 64 * MEBIBYTE;

export function checkScriptSize(size: number, place?: Place): void {
  if (size > LARGEST_SCRIPT) throw tooLarge('the script', LARGEST_SCRIPT, place);
}

const HEADER_SIZE = 76;
const PLAIN_SIZE_AT = 0x1c;
const PACKED_SIZE_AT = 0x20;
const CODEC_AT = 0x28;
const LEVEL_AT = 0x30;
const TAGS = [
  ['DCX\0', 0x00],
  ['DCS\0', 0x18],
  ['DCP\0', 0x24],
  ['DCA\0', 0x44],
] as const;

/** The header's level byte is only a label, and zlib's 9 takes twelve times as long as its 6. */
const STATED_LEVEL = 9;
const ZLIB_LEVEL = 6;
/** At best, deflate gives a match of 258 bytes for two bits. */
const GREATEST_DEFLATE_RATIO = 1032;
const SMALLEST_ZLIB_CHUNK = 64;
/** A smaller script deflates in less time than handing it to Node's threads takes. */
const WORTH_ANOTHER_THREAD = 16 * 1024;

export interface Unwrapped {
  readonly plain: Uint8Array;
  readonly codec: Container['codec'];
  /** The bytes that were given. */
  readonly file: Uint8Array;
}

// Loaded on first use, because a run over bare or Kraken files is milliseconds quicker without.
const loadZlib = () => process.getBuiltinModule('node:zlib');

/** Takes a file out of its container, if it has one. */
export async function unwrap(file: Uint8Array): Promise<Unwrapped> {
  if (!hasSignature(file, 'DCX\0')) {
    checkScriptSize(file.length);
    return { plain: file, codec: 'none', file };
  }
  const reader = new ByteReader(file, 'the DCX container');
  const codec = readCodec(reader.view(0, HEADER_SIZE));
  const size = reader.u32BigEndian(PLAIN_SIZE_AT);
  checkScriptSize(size, { offset: PLAIN_SIZE_AT });
  const packed = reader.view(HEADER_SIZE, reader.u32BigEndian(PACKED_SIZE_AT));
  const plain =
    codec === 'DFLT' ? inflate(packed, size) : await decodeOodle(packed, size, HEADER_SIZE);
  return { plain, codec, file };
}

function readCodec(header: Uint8Array): 'DFLT' | 'KRAK' {
  const codec = asBuffer(header).toString('latin1', CODEC_AT, CODEC_AT + 4);
  if (codec !== 'DFLT' && codec !== 'KRAK') {
    throw new InputError(`DCX codec "${printable(codec)}" is not supported; DFLT and KRAK are`, {
      offset: CODEC_AT,
    });
  }
  const missing = TAGS.find(([tag, offset]) => !hasSignature(header, tag, offset));
  if (missing) throw new InputError('the DCX header is damaged', { offset: missing[1] });
  return codec;
}

function inflate(packed: Uint8Array, size: number): Uint8Array {
  // With room for all of the output in one chunk, zlib runs twice as fast. But `size` may be false,
  // and Node holds a failed call's chunk until the next tick.
  const chunkSize = Math.min(size, packed.length * GREATEST_DEFLATE_RATIO) + SMALLEST_ZLIB_CHUNK;
  let plain: Uint8Array;
  try {
    plain = loadZlib().inflateSync(packed, { chunkSize, maxOutputLength: size + 1 });
  } catch (error) {
    const isLonger = error instanceof RangeError;
    const cause = isLonger ? 'it holds more than its header states' : (error as Error).message;
    throw new InputError(`the DFLT data is damaged: ${cause}`, { offset: HEADER_SIZE });
  }
  if (plain.length === size) return plain;
  throw new InputError(`the DFLT data holds ${plain.length} bytes, but its header states ${size}`, {
    offset: PLAIN_SIZE_AT,
  });
}

/** The DFLT header that the variant's games, or their mods, use. Its sizes are zero. */
function usualHeader(variant: Variant): Buffer {
  const header = Buffer.alloc(HEADER_SIZE);
  const version = variant === 'sekiro' ? 0x11000 : 0x10000;
  const a = variant === 'dark-souls-1' ? 0x24 : 0x44;
  for (const [tag, offset] of TAGS) header.write(tag, offset, 'latin1');
  header.write('DFLT', CODEC_AT, 'latin1');
  const words = [
    [0x04, version],
    [0x08, 0x18],
    [0x0c, 0x24],
    [0x10, a],
    [0x14, a + 8],
    [0x2c, 0x20],
    [0x40, 0x10100],
    [0x48, 8],
  ] as const;
  for (const [offset, word] of words) header.writeUInt32BE(word, offset);
  header[LEVEL_AT] = STATED_LEVEL;
  return header;
}

export function describeContainer({ codec, file }: Unwrapped, variant: Variant): Container {
  if (codec !== 'DFLT') return { codec };
  const header = Buffer.from(file.subarray(0, HEADER_SIZE));
  header.writeUInt32BE(0, PLAIN_SIZE_AT);
  header.writeUInt32BE(0, PACKED_SIZE_AT);
  return header.equals(usualHeader(variant)) ? { codec } : { codec, header };
}

/** Whether `header` can stand in front of the zlib data that `enclose` writes. */
export function isDeflateHeader(header: Uint8Array): boolean {
  return (
    header.length === HEADER_SIZE &&
    hasSignature(header, 'DFLT', CODEC_AT) &&
    TAGS.every(([tag, offset]) => hasSignature(header, tag, offset))
  );
}

function deflate(plain: Uint8Array): Awaitable<Uint8Array> {
  const zlib = loadZlib();
  if (plain.length < WORTH_ANOTHER_THREAD) return zlib.deflateSync(plain, { level: ZLIB_LEVEL });
  // In one chunk, since each waits for a turn of the event loop.
  return promisify(zlib.deflate)(plain, { level: ZLIB_LEVEL, chunkSize: plain.length >> 1 });
}

/** Kraken has no open encoder. The games take DFLT in its place, as published mods show. */
export async function enclose(
  plain: Uint8Array,
  container: Container,
  variant: Variant,
): Promise<Uint8Array> {
  if (container.codec === 'none') return plain;
  const packed = await deflate(plain);
  const file = Buffer.concat([container.header ?? usualHeader(variant), packed]);
  file.writeUInt32BE(plain.length, PLAIN_SIZE_AT);
  file.writeUInt32BE(packed.length, PACKED_SIZE_AT);
  return file;
}
