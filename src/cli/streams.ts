// Writes straight to the descriptors. Node's streams take a tenth of a short run to load, and the
// one for files drops the rest of a short write, as on a full disk.
import { fstatSync, statSync, writeSync } from 'node:fs';

class StandardStream {
  readonly #descriptor: number;
  readonly #name: 'stdout' | 'stderr';
  #isTerminal: boolean | undefined;
  /** Writes that Node's stream still holds, which a direct one must not overtake. */
  #waiting = 0;

  constructor(descriptor: number, name: 'stdout' | 'stderr') {
    this.#descriptor = descriptor;
    this.#name = name;
  }

  get isTerminal(): boolean {
    if (this.#isTerminal === undefined) {
      const stats = fstatSync(this.#descriptor);
      const isNull = () => stats.rdev === statSync('/dev/null', { throwIfNoEntry: false })?.rdev;
      this.#isTerminal = stats.isCharacterDevice() && !isNull() && !!process[this.#name].isTTY;
    }
    return this.#isTerminal;
  }

  /** Resolves once the system has the data, so a slow reader holds the run back. */
  async write(data: Uint8Array | string): Promise<void> {
    let rest = typeof data === 'string' ? Buffer.from(data) : data;
    // A Windows console needs the stream to turn UTF-8 into its own text.
    const isDirect = !this.isTerminal && this.#waiting === 0;
    try {
      while (isDirect && rest.length > 0) rest = rest.subarray(writeSync(this.#descriptor, rest));
    } catch (error) {
      // The pipe is full and does not block, and only the stream can wait for it.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
    if (rest.length === 0) return;
    const stream = process[this.#name];
    // The callback hears of an error; without a listener the stream would throw it as well.
    if (stream.listenerCount('error') === 0) stream.on('error', () => {});
    this.#waiting++;
    await new Promise<void>((resolve, reject) => {
      stream.write(rest, (error) => (error ? reject(error) : resolve()));
    }).finally(() => this.#waiting--);
  }
}

export const stdout = new StandardStream(1, 'stdout');
export const stderr = new StandardStream(2, 'stderr');
