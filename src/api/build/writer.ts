import { Backups } from '../../batch/backups.ts';
import type { OutputOptions } from '../../batch/options.ts';
import { OutputFolder } from '../../batch/output-folder.ts';
import type { Report } from '../../batch/report.ts';
import type { Awaitable, BuiltFile } from '../../core/format.ts';

/** A file that `build` wrote. */
export interface BuildResult {
  /** The `file` of the records, or the name of the source, that it was built from. */
  readonly file: string;
  /** Its path below the output folder, with `/`. */
  readonly output: string;
  readonly size: number;
}

interface Assembly {
  readonly file: string;
  readonly outcome: Promise<PromiseSettledResult<readonly BuiltFile[]>[]>;
  readonly onError: (error: unknown) => void;
}

/** Compression runs on other threads, so a few files may be finishing while more are read. */
const ASSEMBLIES_UNDER_WAY = 32;

/** Saves what the builders make, in the order in which they began. */
export class BuildWriter {
  readonly #backups = new Backups();
  readonly #folder: OutputFolder;
  readonly #originals: readonly string[];
  readonly #report: Report;
  readonly #underWay: Assembly[] = [];
  readonly #outputsByFile = new Map<string, string[]>();
  #results: BuildResult[] = [];

  constructor(options: OutputOptions, originals: readonly string[], report: Report) {
    this.#folder = new OutputFolder(options, { backups: this.#backups });
    this.#originals = originals;
    this.#report = report;
  }

  async write(
    file: string,
    assemble: () => Awaitable<readonly BuiltFile[]>,
    onError: Assembly['onError'],
  ): Promise<void> {
    this.#report.expect(1);
    const outcome = Promise.allSettled([Promise.resolve().then(assemble)]);
    this.#underWay.push({ file, outcome, onError });
    await this.flush(ASSEMBLIES_UNDER_WAY);
  }

  async flush(leaving = 0): Promise<void> {
    while (this.#underWay.length > leaving) await this.#save(this.#underWay.shift()!);
  }

  close(): void {
    this.#backups.discard();
  }

  /** The files saved since the last call. */
  takeResults(): BuildResult[] {
    return this.#results.splice(0);
  }

  /** Takes back what was built for `file`, and says whether nothing of it is left. */
  async retract(file: string): Promise<boolean> {
    await this.flush();
    const saved = this.#outputsByFile.get(file) ?? [];
    const left = saved.filter((path) => !this.#folder.retract(path));
    if (saved.length > 0 && left.length === 0) this.#report.withdraw();
    this.#outputsByFile.set(file, left);
    this.#results = this.#results.filter((result) => result.file !== file || left.length > 0);
    return left.length === 0;
  }

  async #save({ file, outcome, onError }: Assembly): Promise<void> {
    const saved: string[] = [];
    this.#outputsByFile.set(file, saved);
    try {
      const [settled] = await outcome;
      if (settled!.status === 'rejected') throw settled!.reason;
      for (const built of settled!.value) {
        if (!this.#folder.save(built, this.#originals)) continue;
        saved.push(built.path);
        this.#results.push({ file, output: built.path, size: built.bytes.length });
      }
      this.#report.advance([saved.length > 0 ? 'converted' : 'skipped']);
    } catch (error) {
      onError(error);
      this.#report.advance(['failed']);
    }
  }
}
