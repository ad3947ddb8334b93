// The typed exports of assembly/apu, and a shelf of instances for reuse.
import { instantiateKernel } from '../../wasm/kernels.ts';

export const SAMPLE_RATE = 32000;
export const CLOCKS_PER_FRAME = 32;
export const VOICE_COUNT = 8;
/** The eight voices, then the echo. */
export const STEM_COUNT = VOICE_COUNT + 1;
export const RAM_SIZE = 0x10000;
export const DSP_REGISTER_COUNT = 128;

// What a slice of time produces, and which DSP writes it lists, as in assembly/apu/mode.ts.
export const Product = { nothing: 0, mix: 1, stems: 2 } as const;
export type Product = (typeof Product)[keyof typeof Product];
export const Log = { none: 0, changes: 1, all: 2 } as const;
export type Log = (typeof Log)[keyof typeof Log];

type Constant = { readonly value: number };

interface Exports {
  readonly RAM: Constant;
  readonly BOOT_ROM: Constant;
  readonly CPU_REGISTERS: Constant;
  readonly DSP_REGISTERS: Constant;
  readonly MIX: Constant;
  readonly STEMS: Constant;
  readonly STEM_SIZE: Constant;
  readonly WRITE_LOG: Constant;
  readonly SLICE_FRAMES: Constant;
  readonly BATCH_BLOCKS: Constant;
  readonly BATCH_BRR: Constant;
  readonly BATCH_PCM: Constant;
  reset(shortcuts: boolean): void;
  halt(): void;
  beginSlice(frames: number, product: Product, log: Log): void;
  writeDsp(frame: number, register: number, value: number): void;
  /** Returns the number of writes in WRITE_LOG. */
  finishSlice(): number;
  setAudibleVoices(mask: number): void;
  soundingVoices(): number;
  /** Whether the CPU has read something that depends on audio which was not computed. */
  missedAudio(): number;
  readPort(port: number): number;
  writePort(port: number, value: number): void;
  /** The byte that an .spc file holds for an address from $F0 to $FF. */
  savedIo(address: number): number;
  /** Runs one instruction over RAM with no I/O page, and returns its clocks. */
  stepOverFlatRam(): number;
  decodeBatch(blocks: number): void;
  /** `start` and `loop` are the blocks of the batch, if any, that may not use a filter. */
  encodeBatch(blocks: number, start: number, loop: number): void;
}

export type Kernel = Exports & { readonly memory: WebAssembly.Memory };

/** Instances beyond this many go to the garbage collector when they are returned. */
const SHELF_SIZE = 4;
const shelf: Kernel[] = [];

/** An instance that nobody else holds. It keeps its last user's state until `reset`. */
export function borrowKernel(): Kernel {
  return shelf.pop() ?? instantiateKernel<Exports>('apu');
}

export function returnKernel(kernel: Kernel): void {
  if (shelf.length < SHELF_SIZE) shelf.push(kernel);
}

/** The kernel's memory never grows, so a view stays valid. */
export function bytesAt(kernel: Kernel, address: Constant, length: number): Uint8Array {
  return new Uint8Array(kernel.memory.buffer, address.value, length);
}
