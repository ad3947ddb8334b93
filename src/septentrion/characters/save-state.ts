// Finds the console's work RAM in a save state.
//
//   Snes9x     a 14-byte line, then blocks of "TAG:", six digits, ":" and data; usually in gzip
//   RASTATE    RetroArch's wrapper: a version byte, then blocks of a tag, a u32 size and data
//              padded to 8 bytes, of which "MEM " is the core's own state
//   RZIP       RetroArch's compression: a 20-byte header, then chunks of a u32 size and zlib
import { gunzipSync, inflateSync } from 'node:zlib';
import { asBuffer, ByteReader, hasSignature, MEBIBYTE, tooLarge } from '../../core/bytes.ts';
import { InputError, UnrecognisedError } from '../../core/errors.ts';
import { OTHER_EMULATORS, SNES9X_SIGNATURES, WRAM_SIZE, WRAPPER_SIGNATURES } from '../format.ts';

const LARGEST_STATE = 32 * MEBIBYTE;
const SUBJECT = 'the save state';
const UNPACKED = 'the unpacked save state';
const ADVICE = 'export the 128 KiB of WRAM from its memory viewer, to a file ending in .wram';

const RZIP_TOTAL_SIZE = 12;
const RZIP_CHUNKS = 20;
const RASTATE_BLOCKS = 8;
const RASTATE_BLOCK_HEADER_SIZE = 8;
const SNES9X_BLOCKS = 14;
const SNES9X_BLOCK_HEADER_SIZE = 11;
/** Snes9x writes these only for a cartridge with that hardware, and Septentrion's has none. */
const CHIP_BLOCKS = new Map([
  ['SFX', 'Super FX'],
  ['SA1', 'SA-1'],
  ['DP1', 'DSP-1'],
  ['DP2', 'DSP-2'],
  ['DP4', 'DSP-4'],
  ['CX4', 'Cx4'],
  ['ST0', 'ST010'],
  ['OBC', 'OBC1'],
  ['S71', 'SPC7110'],
  ['SRT', 'S-RTC'],
]);

/** The WRAM in a save state, or with `isDump` the bytes themselves, which have no signature. */
export function readWram(bytes: Uint8Array, isDump: boolean): Uint8Array {
  if (isDump && bytes.length === WRAM_SIZE) return bytes;
  let state = bytes;
  if (hasSignature(state, WRAPPER_SIGNATURES.rzip)) state = readRzip(state);
  if (hasSignature(state, WRAPPER_SIGNATURES.gzip)) state = unpack(gunzipSync, state, 0);
  const isRetroArch = hasSignature(state, WRAPPER_SIGNATURES.retroArch);
  if (isRetroArch) state = readCoreState(state);
  if (SNES9X_SIGNATURES.some((signature) => hasSignature(state, signature))) {
    return readSnes9x(state);
  }

  const emulator = emulatorOf(state) ?? (isRetroArch ? 'another RetroArch core' : undefined);
  if (emulator) {
    throw new UnrecognisedError(
      `a save state of ${emulator}, and only those of Snes9x are read; ${ADVICE}`,
    );
  }
  if (isDump) throw new InputError(`a WRAM dump has ${WRAM_SIZE} bytes, not ${bytes.length}`);
  throw new UnrecognisedError(`not a save state of Snes9x; for another emulator, ${ADVICE}`);
}

function emulatorOf(state: Uint8Array): string | undefined {
  // Of the files that are named as states, only BizHawk's are ZIP archives.
  if (hasSignature(state, 'PK\x03\x04')) return 'BizHawk';
  return Object.entries(OTHER_EMULATORS).find(([start]) => hasSignature(state, start))?.[1];
}

function unpack(inflate: typeof inflateSync, packed: Uint8Array, offset: number): Uint8Array {
  try {
    // Node holds a failed call's chunk until the next tick, so chunks stay at their small default.
    return inflate(packed, { maxOutputLength: LARGEST_STATE });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(UNPACKED, LARGEST_STATE);
    throw new InputError(`${SUBJECT} is cut off or damaged: ${message}`, { offset });
  }
}

function readRzip(bytes: Uint8Array): Uint8Array {
  const file = new ByteReader(bytes, SUBJECT);
  const version = file.u8(WRAPPER_SIGNATURES.rzip.length);
  if (version !== 1) throw new InputError(`RZIP version ${version} is not known; ${ADVICE}`);
  const total = file.i64(RZIP_TOTAL_SIZE);
  if (total > LARGEST_STATE) throw tooLarge(UNPACKED, LARGEST_STATE);
  const state = new Uint8Array(Math.max(total, 0));
  for (let offset = RZIP_CHUNKS, filled = 0; filled < total;) {
    const packed = file.view(offset + 4, file.u32(offset));
    const chunk = unpack(inflateSync, packed, offset);
    if (chunk.length === 0 || filled + chunk.length > total) {
      throw new InputError(`${SUBJECT} is damaged: a chunk has the wrong size`, { offset });
    }
    state.set(chunk, filled);
    filled += chunk.length;
    offset += 4 + packed.length;
  }
  return state;
}

function readCoreState(bytes: Uint8Array): Uint8Array {
  const state = new ByteReader(bytes, SUBJECT);
  for (let offset = RASTATE_BLOCKS; ;) {
    const data = state.view(offset + RASTATE_BLOCK_HEADER_SIZE, state.u32(offset + 4));
    if (hasSignature(bytes, 'MEM ', offset)) return data;
    offset += RASTATE_BLOCK_HEADER_SIZE + Math.ceil(data.length / 8) * 8;
  }
}

function readSnes9x(bytes: Uint8Array): Uint8Array {
  const state = new ByteReader(bytes, SUBJECT);
  let wram: Uint8Array | undefined;
  // What follows the blocks, such as padding, is no concern of ours.
  for (let offset = SNES9X_BLOCKS; ;) {
    const start = offset + SNES9X_BLOCK_HEADER_SIZE;
    const header = asBuffer(bytes).toString('latin1', offset, start);
    const [, tag, size] = /^(\w{3}):(\d{6}):$/.exec(header) ?? [];
    if (tag === undefined) {
      if (wram?.length === WRAM_SIZE) return wram;
      throw new InputError(`${SUBJECT} is cut off or damaged: it has no whole WRAM`, { offset });
    }
    if (CHIP_BLOCKS.has(tag)) {
      throw new UnrecognisedError(
        `a save state of a game with the ${CHIP_BLOCKS.get(tag)} chip, so not of Septentrion`,
      );
    }
    if (tag === 'RAM') wram = state.view(start, Number(size));
    offset = start + Number(size);
  }
}
