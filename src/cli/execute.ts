// The manners that every command shares: messages, exit codes, Ctrl-C and a closed pipe.
import { constants } from 'node:os';
import { describeError } from '../api/options.ts';
import type { RunOptions } from '../api/options.ts';
import { describeDiagnostic, InputError, UsageError } from '../core/errors.ts';
import { Status } from './status.ts';
import { stdout } from './streams.ts';

const EXIT_FAILURE = 1;
export const EXIT_WRONG_CALL = 2;
/** Shells report death by a signal as this plus its number. */
const EXIT_SIGNAL = 128;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Flags {
  readonly quiet?: boolean;
  readonly output?: string;
}

/** Text or bytes for stdout. A chunk is written before the next is asked for. */
export type Printout = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** Runs a command. `job` gets the flags with the listeners added, and gives what to print. */
export async function execute<Given extends Flags>(
  flags: Given,
  job: (options: Given & RunOptions) => Promise<Printout | void>,
): Promise<void> {
  const status = new Status(flags.quiet ?? false);
  const writesFiles = flags.output !== undefined && flags.output !== '-';
  const signal = writesFiles ? stopSignal() : undefined;
  try {
    const printout = await job({
      ...flags,
      signal,
      onProgress: (progress) => status.update(progress),
      onNotice: (notice) => status.notice(`note: ${describeDiagnostic(notice)}`),
      onFailure: (failure) => {
        process.exitCode ??= EXIT_FAILURE;
        status.say(describeDiagnostic(failure));
      },
    });
    const isWhole = await print(printout ?? [], status, writesFiles);
    status.close();
    if (isWhole) status.summarise();
  } catch (error) {
    status.close();
    if (signal?.aborted) return;
    process.exitCode = error instanceof UsageError ? EXIT_WRONG_CALL : EXIT_FAILURE;
    const isOurs = error instanceof UsageError || error instanceof InputError;
    status.say(isOurs ? error.message : describeError(error));
  }
}

/** Says whether the run came to its end. Files are still wanted when their reports are not. */
async function print(printout: Printout, status: Status, writesFiles: boolean): Promise<boolean> {
  let isPipeOpen = true;
  for await (const chunk of printout) {
    if (!isPipeOpen) continue;
    if (stdout.isTerminal) status.eraseBar();
    try {
      await stdout.write(chunk);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') {
        throw new InputError(`cannot write to stdout: ${describeError(error)}`);
      }
      if (!writesFiles) return false;
      isPipeOpen = false;
    }
  }
  return true;
}

/** Lets a run remove its unfinished files before it ends. A second Ctrl-C ends it at once. */
function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) {
    process.once(name, () => {
      process.exitCode = EXIT_SIGNAL + constants.signals[name];
      controller.abort();
    });
  }
  return controller.signal;
}

/** A line of NDJSON for each record. */
export async function* asNdjson(records: AsyncIterable<object>): AsyncIterable<string> {
  for await (const record of records) yield `${JSON.stringify(record)}\n`;
}
