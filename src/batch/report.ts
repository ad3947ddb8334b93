// What a run tells its caller besides its results: failures, notices and progress.
import { getSystemErrorMap } from 'node:util';
import { BatchError, InputError, UnrecognisedError, UsageError } from '../core/errors.ts';
import type { Diagnostic, Place } from '../core/errors.ts';
import type { Input } from './input.ts';
import type { Progress, RunOptions } from './options.ts';

/** How one input ended. */
export type Ending = 'converted' | 'skipped' | 'unrelated' | 'failed';

/** The system's words for a failed call, without Node's code and path around them. */
export function describeError(error: unknown): string {
  if (error instanceof InputError) return error.reason;
  const { errno, code, message, path } = error as NodeJS.ErrnoException;
  // Node lists such a name with replacement characters, and then cannot find it.
  if (code === 'ENOENT' && path?.includes('\uFFFD')) return 'its name is not UTF-8; rename it';
  if (errno !== undefined) return getSystemErrorMap().get(errno)?.[1] ?? message;
  return code ? message : `internal error: ${String(error)}`;
}

/** Turns a fault in one input into data. What concerns the whole run is thrown on. */
export function diagnose(path: string, error: unknown): Diagnostic {
  if (error instanceof UsageError || (error as Error).name === 'AbortError') throw error;
  const place = error instanceof InputError ? error.place : undefined;
  return { path, message: describeError(error), ...(place && { place }) };
}

export function isUnrelated(error: unknown, input: Pick<Input, 'named'>): boolean {
  return error instanceof UnrecognisedError && !input.named;
}

export class Report {
  readonly options: RunOptions;
  readonly #unheard: Diagnostic[] = [];
  readonly #counts = { total: 0, done: 0, converted: 0, skipped: 0, unrelated: 0, failed: 0 };

  constructor(options: RunOptions) {
    this.options = options;
  }

  get progress(): Progress {
    return { ...this.#counts };
  }

  /** Changes the number of inputs to come. It grows as archives are opened. */
  expect(count: number): void {
    this.#counts.total += count;
  }

  /** Counts expected inputs as ended. */
  advance(endings: readonly Ending[]): void {
    for (const ending of endings) if (ending !== 'failed') this.#counts[ending]++;
    this.#counts.done += endings.length;
    this.options.onProgress?.(this.progress);
  }

  /** An input that was counted as converted has proved wrong. */
  withdraw(): void {
    this.#counts.converted--;
  }

  notice(notice: Diagnostic): void {
    this.options.onNotice?.(notice);
  }

  /** The `notice` of a format's context. */
  noticesFor(path: string): (message: string, place?: Place) => void {
    return (message, place) => this.notice({ path, message, place });
  }

  fail(failure: Diagnostic): void {
    this.#counts.failed++;
    if (this.options.onFailure) this.options.onFailure(failure);
    else this.#unheard.push(failure);
  }

  /** Fails `input`, unless it was only found by a search and is none of our business. */
  reject(input: Pick<Input, 'path' | 'named'>, error: unknown): void {
    if (isUnrelated(error, input)) this.#counts.unrelated++;
    else this.fail(diagnose(input.path, error));
  }

  /** Ends the run. One that found nothing to do has failed. */
  close(paths: readonly string[], wanted: { readonly description: string }): void {
    const { converted, skipped, failed } = this.#counts;
    if (converted + skipped + failed === 0) {
      this.fail({ path: paths.join(', '), message: `found nothing that is ${wanted.description}` });
    }
    this.advance([]);
    if (this.#unheard.length > 0) throw new BatchError(this.#unheard);
  }
}
