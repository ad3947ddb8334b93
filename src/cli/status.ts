// Everything that goes to stderr: messages, the progress bar and the closing summary.
import type { SingleBar } from 'cli-progress';
import type { Progress } from '../api/options.ts';
import { printable } from '../core/output.ts';
import { stderr } from './streams.ts';

/** A shorter run is over before a bar could be read. */
const MILLISECONDS_BEFORE_BAR = 300;
const ERASE_LINE = '\r\x1b[K';

export class Status {
  readonly #isQuiet: boolean;
  readonly #timer: NodeJS.Timeout | undefined;
  #progress: Progress | undefined;
  #bar: SingleBar | undefined;
  #isClosed = false;

  constructor(isQuiet: boolean) {
    this.#isQuiet = isQuiet;
    if (!isQuiet) this.#timer = setTimeout(() => void this.#startBar(), MILLISECONDS_BEFORE_BAR);
  }

  say(message: string): void {
    this.eraseBar();
    // If stderr fails, there is nowhere to say so.
    stderr.write(`unspool: ${printable(message)}\n`).catch(() => {});
  }

  notice(message: string): void {
    if (!this.#isQuiet) this.say(message);
  }

  update(progress: Progress): void {
    this.#progress = progress;
    this.#bar?.setTotal(progress.total);
    this.#bar?.update(progress.done);
  }

  /** Clears the terminal's line for other text. The bar draws itself again. */
  eraseBar(): void {
    if (this.#bar) process.stderr.write(ERASE_LINE);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#bar?.stop();
    this.#bar = undefined;
  }

  summarise(): void {
    if (!this.#progress) return;
    const { converted, skipped, unrelated, failed } = this.#progress;
    const parts = [
      `${converted} ${converted === 1 ? 'input' : 'inputs'} done`,
      skipped && `${skipped} skipped`,
      unrelated && `${unrelated} passed over`,
      failed && `${failed} ${failed === 1 ? 'error' : 'errors'}`,
    ];
    this.notice(`${parts.filter(Boolean).join(', ')} in ${process.uptime().toFixed(2)} s`);
  }

  async #startBar(): Promise<void> {
    if (!stderr.isTerminal) return;
    const { SingleBar, Presets } = await import('cli-progress');
    if (this.#isClosed) return;
    const format = '{bar} {value}/{total}, {duration_formatted}';
    const options = { format, clearOnComplete: true, forceRedraw: true, linewrap: true };
    this.#bar = new SingleBar(options, Presets.shades_classic);
    this.#bar.start(this.#progress?.total ?? 1, this.#progress?.done ?? 0);
  }
}
