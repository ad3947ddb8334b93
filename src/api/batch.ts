// What every command over PATHs shares: find the inputs, run a task on them, settle the account.
import { isArchive, openArchive } from '../batch/archives/members.ts';
import { withCompanions } from '../batch/beside.ts';
import { discover, endingMatcher } from '../batch/discover.ts';
import type { Input } from '../batch/input.ts';
import type { Inputs } from '../batch/listing.ts';
import type { OutputOptions, RunOptions } from '../batch/options.ts';
import { expand, InputQueue } from '../batch/queue.ts';
import type { Expander } from '../batch/queue.ts';
import { Report } from '../batch/report.ts';
import { runPlan } from '../batch/run.ts';
import type { Results } from '../batch/run.ts';
import { withStems } from '../batch/stems.ts';
import type { Task } from '../batch/task.ts';
import { UsageError } from '../core/errors.ts';
import type { KernelName } from '../core/format.ts';
import { isGameArchive, mayHoldScripts } from '../emevd/archive/pairs.ts';
import { SCRIPT_ENDINGS } from '../emevd/format.ts';
import { distUrl } from '../wasm/dist.ts';
import { compileKernels } from '../wasm/kernels.ts';
import { checkWholeNumber } from './checks.ts';

/** Files, folders, globs or archives. */
export type Paths = string | readonly string[];

/** What a command reads. */
export interface Wanted {
  /** The lower-case endings by which folders and archives are searched. `''` is every file. */
  readonly endings: readonly string[];
  /** For messages: "an EMEVD script". */
  readonly description: string;
  readonly companions?: readonly string[];
  readonly kernels: readonly KernelName[];
}

const MOST_JOBS = 256;

export class Batch {
  readonly report: Report;
  /** The files found, with archives not yet opened. */
  readonly found: Inputs;
  readonly #paths: readonly string[];
  readonly #wanted: Wanted;

  private constructor(paths: readonly string[], wanted: Wanted, found: Inputs, report: Report) {
    this.#paths = paths;
    this.#wanted = wanted;
    this.found = found;
    this.report = report;
  }

  /** With an `output` folder among the options, each input gets a `stem` to name its outputs by. */
  static async open(
    given: Paths,
    wanted: Wanted,
    options: RunOptions & Partial<OutputOptions>,
    report = new Report(options),
  ): Promise<Batch> {
    const paths = [given].flat();
    if (paths.length === 0) throw new UsageError('no PATH was given');
    if (paths.some((path) => typeof path !== 'string')) {
      throw new UsageError('a PATH must be a string, and several an array');
    }
    checkWholeNumber('--jobs', options.jobs, 1, MOST_JOBS);
    options.signal?.throwIfAborted();

    const { output } = options;
    const { endings, companions = [] } = wanted;
    const wantsScripts = SCRIPT_ENDINGS.some((ending) => endings.includes(ending));
    const isWanted = endingMatcher(endings);
    const wants = (name: string) =>
      isWanted(name) || isArchive(name) || (wantsScripts && mayHoldScripts(name));
    let files = await discover(paths, { wants, output }, report);
    if (wantsScripts && hasGameArchive(files)) {
      const { openGameArchives } = await import('./game-archives.ts');
      files = withCompanions(await openGameArchives([...files], report), companions);
    }
    return new Batch(paths, wanted, output === undefined ? files : withStems([...files]), report);
  }

  /** Every input, with archives unpacked, for a command that chooses among them by name. */
  async list(): Promise<Input[]> {
    const inputs: Input[] = [];
    for await (const input of this.#unpacked(this.found)) inputs.push(input);
    this.report.expect(-inputs.length);
    return inputs;
  }

  /**
   * Runs `task` on `inputs`, by default all. It may be called several times before `close`.
   * `split` divides an input into pieces that the pool can share.
   */
  run<Settings, Value>(
    task: Task<Settings, Value>,
    settings: Settings,
    { inputs = this.found, split }: { inputs?: Inputs; split?: Expander } = {},
  ): AsyncGenerator<Results<Value>, void, void> {
    const { report } = this;
    const unpacked = this.#unpacked(inputs);
    const queue = new InputQueue(split ? expand(unpacked, split, report) : unpacked, report);
    const workerUrl = distUrl('worker/worker.cjs').href;
    const kernels = () => compileKernels(this.#wanted.kernels);
    return runPlan({ task, settings, workerUrl, kernels }, queue, report);
  }

  /** Fails a run that found nothing, and throws the failures that nobody listened for. */
  close(): void {
    this.report.close(this.#paths, this.#wanted);
  }

  #unpacked(inputs: Inputs): AsyncIterable<Input> {
    const { report } = this;
    const { endings, companions = [] } = this.#wanted;
    const wants = endingMatcher(endings);
    report.expect(inputs.length);
    const open: Expander = (input) =>
      !input.bytes && isArchive(input.file)
        ? openArchive(input, wants, report).then((members) => withCompanions(members, companions))
        : undefined;
    return expand(inputs, open, report);
  }
}

function hasGameArchive(inputs: Inputs): boolean {
  for (const { file } of inputs) if (isGameArchive(file)) return true;
  return false;
}

/** The bytes that a task writes. Each chunk is only valid until the next is asked for. */
export async function* outputOf(results: AsyncIterable<Results<unknown>>) {
  for await (const { output } of results) if (output.length > 0) yield output as Uint8Array;
}

/** The values that a task emits. */
export async function* valuesOf<Value>(results: AsyncIterable<Results<Value>>) {
  for await (const { values } of results) yield* values;
}
