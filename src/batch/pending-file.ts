import { closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { describeError } from './report.ts';

/** Runs a file-system call on the output `path`, and names that path if it fails. */
export function writing<Result>(path: string, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${describeError(error)}`);
  }
}

export const temporaryPathBeside = (path: string): string =>
  join(dirname(path), `.unspool-${Math.random().toString(36).slice(2)}.partial`);

/** A file that gets its name only once it is complete, so a killed run leaves no false one. */
export class PendingFile {
  size = 0;
  #isCommitted = false;
  readonly #path: string;
  readonly #temporaryPath: string;
  #descriptor: number | undefined;

  constructor(path: string) {
    this.#path = path;
    this.#temporaryPath = temporaryPathBeside(path);
    this.#descriptor = writing(path, () => openSync(this.#temporaryPath, 'wx'));
  }

  write(bytes: Uint8Array): void {
    writing(this.#path, () => writeFileSync(this.#descriptor!, bytes));
    this.size += bytes.length;
  }

  commit(): void {
    writing(this.#path, () => {
      this.#close();
      renameSync(this.#temporaryPath, this.#path);
    });
    this.#isCommitted = true;
  }

  /** Does nothing after `commit`, so it can stand in a `finally`. */
  discard(): void {
    if (this.#isCommitted) return;
    this.#close();
    rmSync(this.#temporaryPath, { force: true });
  }

  #close(): void {
    const descriptor = this.#descriptor;
    this.#descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
