// Files that a run has replaced, kept under second names until it ends, so that it can go back.
import { linkSync, renameSync, rmSync } from 'node:fs';
import { temporaryPathBeside } from './pending-file.ts';

export class Backups {
  readonly #byPath = new Map<string, string>();

  keep(path: string): void {
    const backup = temporaryPathBeside(path);
    try {
      linkSync(path, backup);
      this.#byPath.set(path, backup);
    } catch {
      // FAT has no hard links. There `restore` says that it cannot.
    }
  }

  restore(path: string): boolean {
    const backup = this.#byPath.get(path);
    if (backup !== undefined) renameSync(backup, path);
    return this.#byPath.delete(path);
  }

  discard(): void {
    for (const backup of this.#byPath.values()) rmSync(backup, { force: true });
  }
}
