import { Log, Product } from './kernel.ts';
import { Machine } from './machine.ts';
import { type Snapshot, LEAD_IN_FRAMES, loadSnapshot, readSnapshot } from './snapshot.ts';

/** Receives a DSP write. `frame` is that of the rendered audio in which the write is made. */
type WriteListener = (frame: number, register: number, value: number) => void;

/**
 * Runs an .spc file for its DSP writes alone, which is cheaper than rendering it and as exact. The
 * echo buffer in `ram` is not kept up.
 */
export class Tracer extends Machine {
  readonly #snapshot: Snapshot;
  readonly #log: Log;
  #product: Product = Product.nothing;

  /**
   * Reports `all` writes, or only the `changes`: key-ons and new settings, which few writes are.
   * Throws an InputError for a foreign or short file. `bytes` must not change while it runs.
   */
  constructor(bytes: Uint8Array, writes: 'all' | 'changes' = 'all') {
    const snapshot = readSnapshot(bytes);
    super(LEAD_IN_FRAMES);
    this.#snapshot = snapshot;
    this.#log = Log[writes];
    loadSnapshot(this.kernel, snapshot);
  }

  trace(frames: number, onWrite: WriteListener): void {
    const { kernel } = this;
    const log = new Uint32Array(kernel.memory.buffer, kernel.WRITE_LOG.value);
    this.pass(frames, (length) => {
      let count = this.#runSlice(length);
      if (kernel.missedAudio()) {
        this.#replayWithAudio();
        count = this.#runSlice(length);
      }
      const start = this.frame;
      for (let index = 0; index < count; index++) {
        const entry = log[index]!;
        onWrite(start + (entry >>> 16), (entry >> 8) & 0xff, entry & 0xff);
      }
    });
  }

  #runSlice(length: number): number {
    this.kernel.beginSlice(length, this.#product, this.#log);
    return this.kernel.finishSlice();
  }

  /** The rare program that listens to its own echo needs the audio after all. */
  #replayWithAudio(): void {
    this.#product = Product.mix;
    loadSnapshot(this.kernel, this.#snapshot);
    const sliceFrames = this.kernel.SLICE_FRAMES.value;
    for (let left = this.frame - LEAD_IN_FRAMES; left > 0; left -= sliceFrames) {
      this.#runSlice(Math.min(left, sliceFrames));
    }
  }
}
