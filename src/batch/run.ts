// Runs a task over many inputs, and yields the results in input order.
//
// Work is done by lanes, each of which takes a parcel of inputs, performs it and takes the next.
// A run starts with one lane, on this thread, and adds lanes on a pool once that would pay.
import { availableParallelism } from 'node:os';
import { checkpointFor } from '../core/checkpoint.ts';
import { UsageError } from '../core/errors.ts';
import type { CompiledKernels } from '../wasm/kernels.ts';
import { RunBuffers } from './buffers.ts';
import type { Input } from './input.ts';
import { OrderedWindow } from './ordered-window.ts';
import { Pace } from './pace.ts';
import type { Pool } from './pool.ts';
import type { InputQueue } from './queue.ts';
import type { Report } from './report.ts';
import { performParcel } from './task.ts';
import type { Parcel, ParcelResult, Task } from './task.ts';

export interface Plan<Settings, Value> {
  readonly task: Task<Settings, Value>;
  readonly settings: Settings;
  readonly workerUrl: string;
  /** Called only if a pool is started. */
  readonly kernels: () => CompiledKernels;
}

/** The results of some consecutive inputs. `output` is only valid until the next step. */
export type Results<Value> = Pick<ParcelResult<Value>, 'output' | 'values'>;

// Parcels under way for each thread. Short ones carry output, so few may wait behind a slow
// reader. Long ones write their own files and differ widely in length, so many may overtake one.
const SHORT_PARCELS_AHEAD = 4;
const LONG_PARCELS_AHEAD = 32;
/** Up to this many threads, ordering and writing leave the main one time to be one of them. */
const MOST_THREADS_WITH_MAIN = 4;

export async function* runPlan<Settings, Value>(
  plan: Plan<Settings, Value>,
  queue: InputQueue,
  report: Report,
): AsyncGenerator<Results<Value>, void, void> {
  const { signal } = report.options;
  const run = new Run(plan, queue, report.options.jobs ?? availableParallelism());
  signal?.addEventListener('abort', run.cancel);
  try {
    for await (const results of run.window) {
      for (const result of results) {
        signal?.throwIfAborted();
        for (const { isFailure, diagnostic } of result.messages) {
          if (isFailure) report.fail(diagnostic);
          else report.notice(diagnostic);
        }
        yield result;
        report.advance(result.endings);
        run.buffers.recycle(result.output.buffer);
      }
    }
  } finally {
    signal?.removeEventListener('abort', run.cancel);
    await run.close();
    signal?.throwIfAborted();
  }
}

class Run<Settings, Value> {
  readonly window = new OrderedWindow<readonly ParcelResult<Value>[]>(2);
  readonly buffers = new RunBuffers();
  readonly #plan: Plan<Settings, Value>;
  readonly #queue: InputQueue;
  readonly #jobs: number;
  readonly #pace: Pace;
  #pool: Pool<Value> | undefined;
  #isCancelled = false;

  constructor(plan: Plan<Settings, Value>, queue: InputQueue, jobs: number) {
    this.#plan = plan;
    this.#queue = queue;
    this.#jobs = jobs;
    this.#pace = new Pace(plan.task.millisecondsEach);
    this.window.addLane(() => this.#workHere());
  }

  /** Work in hand stops at its next checkpoint, and removes its unfinished files. */
  readonly cancel = (): void => {
    this.#isCancelled = true;
    this.#pool?.cancel();
    this.window.stop();
  };

  async close(): Promise<void> {
    this.cancel();
    await this.window.lanesEnded();
    await this.#pool?.close();
    this.buffers.bequeath();
  }

  async #workHere(): Promise<void> {
    const { task, settings } = this.#plan;
    const checkpoint = checkpointFor(() => {
      if (this.#isCancelled) AbortSignal.abort().throwIfAborted();
    });
    const perform = async (inputs: readonly Input[]) => {
      if (!this.#pool) await this.#considerPool(inputs.length + this.#queue.remaining);
      return [await performParcel(task, settings, this.#pack(inputs), checkpoint)];
    };
    const size = () => this.#pace.parcelSize(this.#pool ? 'shared' : 'alone');
    while ((this.#pool?.threads ?? 0) <= MOST_THREADS_WITH_MAIN) {
      if (!(await this.#performNext(size, perform))) return;
    }
  }

  async #considerPool(remaining: number): Promise<void> {
    const wanted = this.#pace.threadsWorthStarting(remaining, this.#jobs);
    if (wanted < 2) return;
    const { task, settings, workerUrl, kernels } = this.#plan;
    const threads = wanted > MOST_THREADS_WITH_MAIN ? wanted : wanted - 1;
    const size = () => this.#pace.parcelSize('shared');
    // A worker on short parcels is sent the next while it is busy, or it would wait for us.
    const lanesEach = size() > 1 ? 2 : 1;
    const { Pool } = await import('./pool.ts');
    const setup = { taskName: task.name, settings, kernels: kernels() };
    const pool = (this.#pool = new Pool<Value>({ ...setup, workerUrl, threads, lanesEach }));

    this.window.limit = wanted * (size() > 1 ? SHORT_PARCELS_AHEAD : LONG_PARCELS_AHEAD);
    for (let lane = 0; lane < threads * lanesEach; lane++) {
      this.window.addLane(async () => {
        // Inputs given to a worker that is still starting would hold up all behind them.
        await pool.perform({ inputs: [], buffer: new SharedArrayBuffer(0) }, false);
        while (await this.#performNext(size, (inputs) => this.#performInPool(pool, inputs)));
      });
    }
  }

  #performNext(
    size: () => number,
    perform: (inputs: readonly Input[]) => Promise<ParcelResult<Value>[]>,
  ): Promise<boolean> {
    return this.window.fill(
      async () => {
        const inputs = await this.#queue.take(size());
        return inputs.length > 0 ? inputs : undefined;
      },
      async (inputs) => {
        const results = await perform(inputs);
        for (const { endings, milliseconds } of results) {
          this.#pace.record(endings.length, milliseconds);
        }
        return results;
      },
    );
  }

  /** When a worker dies, its inputs are tried again singly, so that only the cause is lost. */
  async #performInPool(
    pool: Pool<Value>,
    inputs: readonly Input[],
    isRetry = false,
  ): Promise<ParcelResult<Value>[]> {
    try {
      return [await pool.perform(this.#pack(inputs), isRetry)];
    } catch (error) {
      if (error instanceof UsageError || this.#isCancelled) throw error;
      if (isRetry) return inputs.map((input) => lostInput(input, error));
      const results: ParcelResult<Value>[] = [];
      for (const input of inputs) results.push(...(await this.#performInPool(pool, [input], true)));
      return results;
    }
  }

  #pack(inputs: readonly Input[]): Parcel {
    return { inputs, buffer: this.buffers.take() };
  }
}

function lostInput({ path }: Input, error: unknown): ParcelResult<never> {
  const message = `the worker stopped: ${(error as Error).message}`;
  return {
    output: new Uint8Array(new SharedArrayBuffer(0)),
    values: [],
    messages: [{ isFailure: true, diagnostic: { path, message } }],
    endings: ['failed'],
    milliseconds: 0,
  };
}
