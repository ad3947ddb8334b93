// Writes outputs below one folder, and never over anything that the user did not offer up.
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { InputError, UsageError } from '../core/errors.ts';
import type { BuiltFile, Production } from '../core/format.ts';
import type { Backups } from './backups.ts';
import type { OutputOptions } from './options.ts';
import { PendingFile, writing } from './pending-file.ts';

/** Tells files apart whatever the links to them and the letter case of their names. */
function identify(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.dev}:${stats.ino}`;
  } catch {
    return undefined;
  }
}

/** A run asks about the same originals for each output that exists. */
const identities = new WeakMap<readonly string[], ReadonlySet<string | undefined>>();

function identitiesOf(paths: readonly string[]): ReadonlySet<string | undefined> {
  if (!identities.has(paths)) identities.set(paths, new Set(paths.map(identify)));
  return identities.get(paths)!;
}

export function checkOutputOptions({ output, force, skipExisting }: OutputOptions): void {
  if (!output) throw new UsageError('an output folder is needed');
  if (output === '-') throw new UsageError('this job writes files, so -o needs a folder, not -');
  if (existsSync(output) && !statSync(output).isDirectory()) {
    throw new UsageError(`${output} is not a folder`);
  }
  if (force && skipExisting) throw new UsageError('--force and --skip-existing exclude each other');
}

function segmentsOf(relativePath: string): string[] {
  const segments = relativePath.split(/[\\/]/);
  const isUnsafe = (segment: string, index: number) =>
    /^\.{0,2}$|\0/.test(segment) || (index === 0 && /^[a-z]:/i.test(segment));
  if (segments.some(isUnsafe)) {
    throw new InputError(`"${relativePath}" is not a path inside the output folder`);
  }
  return segments;
}

interface Extras {
  /** What a user can do about an output that exists. */
  readonly remedy?: string;
  /** With these, `retract` also brings back a file that was replaced. */
  readonly backups?: Backups;
}

export class OutputFolder {
  readonly #options: OutputOptions;
  readonly #extras: Extras;
  readonly #readyFolders = new Set<string>();
  /** For each file written here, whether it replaced another. */
  readonly #written = new Map<string | undefined, boolean>();

  constructor(options: OutputOptions, extras: Extras = {}) {
    this.#options = options;
    this.#extras = extras;
  }

  /**
   * Writes a whole file, and says whether it did: under `skipExisting` it may not.
   * It will not replace any of `originals`, even with `force`.
   */
  save({ path, bytes }: BuiltFile, originals: readonly string[] = []): boolean {
    const target = this.#begin(path, originals);
    if (!target) return false;
    try {
      target.file.write(bytes);
      target.commit();
    } finally {
      target.file.discard();
    }
    return true;
  }

  /** Like `save`, for chunks that are each valid until the next. No chunks make no file. */
  async saveStream(
    path: string,
    chunks: AsyncIterable<Uint8Array>,
    originals: readonly string[],
  ): Promise<void> {
    const target = this.#begin(path, originals);
    if (!target) return;
    try {
      for await (const chunk of chunks) target.file.write(chunk);
      if (target.file.size > 0) target.commit();
    } finally {
      target.file.discard();
    }
  }

  /** Streams a production to its files. Gives each one's facts, or undefined if it was skipped. */
  async saveProduction<Facts extends object>(
    stem: string,
    production: Production<Facts>,
    originals: readonly string[],
    checkpoint: () => Promise<void>,
  ): Promise<(Facts | undefined)[]> {
    const targets: (Target | undefined)[] = [];
    let steps: Iterator<readonly [number, Uint8Array], readonly Facts[]> | undefined;
    try {
      for (const suffix of production.suffixes) targets.push(this.#begin(stem + suffix, originals));
      if (!targets.some(Boolean)) return targets.map(() => undefined);
      steps = production.produce();
      let step = steps.next();
      for (; !step.done; step = steps.next()) {
        const [index, bytes] = step.value;
        targets[index]?.file.write(bytes);
        await checkpoint();
      }
      for (const target of targets) target?.commit();
      return step.value.map((facts, index) => targets[index] && facts);
    } finally {
      for (const target of targets) target?.file.discard();
      steps?.return?.();
    }
  }

  /** Undoes the saving of a file that proved wrong, and says whether it could. */
  retract(relativePath: string): boolean {
    const path = join(this.#options.output, ...segmentsOf(relativePath));
    const identity = identify(path);
    if (this.#written.get(identity) === false) rmSync(path);
    else if (!this.#extras.backups?.restore(path)) return false;
    return this.#written.delete(identity);
  }

  #begin(relativePath: string, originals: readonly string[]): Target | undefined {
    const { output, force, skipExisting } = this.#options;
    const { remedy = 'use --force or --skip-existing', backups } = this.#extras;
    const segments = segmentsOf(relativePath);
    const path = join(output, ...segments);
    writing(path, () => this.#prepareFolder(segments.slice(0, -1)));

    const existing = identify(path);
    if (existing !== undefined) {
      if (this.#written.has(existing))
        throw new InputError(`${path} was already written in this run`);
      if (identitiesOf(originals).has(existing)) {
        throw new InputError(`${path} is an input of this run; choose another output`);
      }
      if (!statSync(path).isFile()) throw new InputError(`${path} exists and is not a file`);
      if (skipExisting) return undefined;
      if (!force) throw new InputError(`${path} exists; ${remedy}`);
    }
    const file = new PendingFile(path);
    const commit = () => {
      if (existing !== undefined) backups?.keep(path);
      file.commit();
      this.#written.set(identify(path), existing !== undefined);
    };
    return { file, commit };
  }

  #prepareFolder(segments: readonly string[]): void {
    const { output } = this.#options;
    const folder = join(output, ...segments);
    if (this.#readyFolders.has(folder)) return;
    if (segments.length > 0) {
      this.#prepareFolder(segments.slice(0, -1));
      const isLink = lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
      if (isLink && !(realpathSync(folder) + sep).startsWith(realpathSync(output) + sep)) {
        throw new InputError(`${folder} is a link that leaves the output folder`);
      }
    }
    mkdirSync(folder, { recursive: true });
    this.#readyFolders.add(folder);
  }
}

interface Target {
  readonly file: PendingFile;
  commit(): void;
}
