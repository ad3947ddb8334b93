import { checkBytes, MEBIBYTE } from '../../core/bytes.ts';
import { instantiateKernel } from '../../wasm/kernels.ts';

/** The exports of assembly/lz/index.ts. */
interface LzExports {
  readonly memory: { readonly buffer: ArrayBuffer };
  heapStart(): number;
  reserve(end: number): void;
  compress(input: number, size: number, output: number): number;
  decompress(input: number, size: number, output: number, limit: number): number;
  bytesRead(): number;
  startScan(): void;
  findStream(from: number, end: number): number;
  streamSize(): number;
  streamPlainSize(): number;
}

/** WASM memory never shrinks, so an instance that has grown past this is let go. */
const MOST_MEMORY_KEPT = 128 * MEBIBYTE;

export class LzKernel {
  static #shared: LzKernel | undefined;

  readonly exports: LzExports = instantiateKernel<Omit<LzExports, 'memory'>>('lz');
  /** Where `load` puts the input. */
  readonly input = this.exports.heapStart();
  #heap = new Uint8Array(0);
  /** The heap's, whose getter is slow. */
  #buffer = this.#heap.buffer;

  /** This thread's instance. Calls are synchronous, so one is enough. */
  static get shared(): LzKernel {
    return (LzKernel.#shared ??= new LzKernel());
  }

  /** Copies the input in, and returns where it ends. */
  load(bytes: Uint8Array): number {
    const end = this.input + checkBytes(bytes).length;
    if (end > this.#heap.length) {
      this.exports.reserve(end);
      this.#followGrowth();
    }
    this.#heap.set(bytes, this.input);
    return end;
  }

  /** Valid until the kernel is next called. */
  view(start: number, size: number): Uint8Array {
    // Growth empties the old view, which is how it is noticed.
    if (this.#heap.length === 0) this.#followGrowth();
    return new Uint8Array(this.#buffer, start, size);
  }

  #followGrowth(): void {
    this.#heap = new Uint8Array((this.#buffer = this.exports.memory.buffer));
    if (this.#heap.length > MOST_MEMORY_KEPT) LzKernel.#shared = undefined;
  }
}
