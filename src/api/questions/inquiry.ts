// One run of xref, world, diff or merge: its settings, its report and the shelves that it opens.
import type { Input } from '../../batch/input.ts';
import type { RunOptions } from '../../batch/options.ts';
import { diagnose, Report } from '../../batch/report.ts';
import { checkpointFor } from '../../core/checkpoint.ts';
import { describeDiagnostic } from '../../core/errors.ts';
import type { Diagnostic } from '../../core/errors.ts';
import { emevdFormat, SCRIPT_ENDINGS } from '../../emevd/format.ts';
import type { EmevdSettings } from '../../emevd/format.ts';
import { Batch } from '../batch.ts';
import type { Paths } from '../batch.ts';
import { settingsFrom } from '../settings.ts';
import type { ScriptOptions } from '../settings.ts';
import { Shelf } from './shelf.ts';

export interface QuestionOptions extends RunOptions, ScriptOptions {}

const WANTED = { endings: SCRIPT_ENDINGS, description: emevdFormat.description, kernels: [] };

export class Inquiry {
  readonly report: Report;
  readonly settings: EmevdSettings;
  readonly #noticed = new Set<string>();
  readonly #checkpoint: () => Promise<void>;

  constructor(options: QuestionOptions) {
    this.report = new Report(options);
    this.settings = settingsFrom({ game: options.game, emedf: options.emedf });
    this.#checkpoint = checkpointFor(() => options.signal?.throwIfAborted());
  }

  /** `output` is a folder that the search must not enter. `rename` gives the inputs other names. */
  async open(paths: Paths, output?: string, rename = (inputs: Input[]) => inputs): Promise<Shelf> {
    const { report } = this;
    const { failed } = report.progress;
    const batch = await Batch.open(paths, WANTED, { ...report.options, output }, report);
    const inputs = await batch.list();
    if (inputs.length === 0 && report.progress.failed === failed) {
      const path = [paths].flat().join(', ');
      report.fail({ path, message: `found nothing that is ${WANTED.description}` });
    }
    return new Shelf(this, rename(inputs), report.progress.failed === failed);
  }

  /** Runs one input's part of the job. A fault in it is reported, and gives undefined. */
  async attempt<Result>({ path }: Pick<Input, 'path'>, job: () => Result | Promise<Result>) {
    await this.#checkpoint();
    try {
      return await job();
    } catch (error) {
      this.report.fail(diagnose(path, error));
      return undefined;
    }
  }

  /** Two shelves may hold one file. */
  noticeOnce(notice: Diagnostic): void {
    const text = describeDiagnostic(notice);
    if (!this.#noticed.has(text)) this.report.notice(notice);
    this.#noticed.add(text);
  }

  /** Throws the failures that nobody listened for. */
  close(): void {
    this.report.close([], WANTED);
  }
}
