// The shared buffers that carry a run's output. V8 does not count shared memory when it decides to
// collect garbage, so a program that makes a call for each file would pile up a gigabyte of them.
import { MEBIBYTE } from '../core/bytes.ts';

/** Pages that are never written cost nothing, and growing costs a copy. */
const BUFFER_SIZE = 16 * MEBIBYTE;

/** What earlier runs left, for as long as the collector leaves it. */
const inherited: WeakRef<SharedArrayBuffer>[] = [];

function inheritOrAllocate(): SharedArrayBuffer {
  while (inherited.length > 0) {
    const buffer = inherited.pop()!.deref();
    if (buffer) return buffer;
  }
  return new SharedArrayBuffer(BUFFER_SIZE);
}

export class RunBuffers {
  readonly #spare: SharedArrayBuffer[] = [];
  readonly #owned: SharedArrayBuffer[] = [];

  take(): SharedArrayBuffer {
    if (this.#spare.length > 0) return this.#spare.pop()!;
    this.#owned.push(inheritOrAllocate());
    return this.#owned.at(-1)!;
  }

  /** `buffer` may be a larger one that took the place of what was taken. */
  recycle(buffer: SharedArrayBuffer): void {
    this.#spare.push(buffer);
  }

  /** For when no thread writes to them any more, and nobody reads them. */
  bequeath(): void {
    for (const buffer of this.#owned.splice(0)) inherited.push(new WeakRef(buffer));
  }
}
