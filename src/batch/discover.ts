// Turns the PATHs of a command into a list of files, in an order that depends on names alone.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import type { Dirent } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { InputError } from '../core/errors.ts';
import type { Input } from './input.ts';
import { Listing } from './listing.ts';
import type { Inputs } from './listing.ts';
import { diagnose } from './report.ts';
import type { Report } from './report.ts';

export interface Search {
  /** Whether a file in a folder is worth opening, by its name. */
  readonly wants: (name: string) => boolean;
  /** The run's output folder. A search does not descend into it. */
  readonly output?: string;
}

interface Root {
  readonly path: string;
  readonly isFolder: boolean;
  readonly named: boolean;
}

const GLOB_SYNTAX = /[*?[{]/;

/** macOS leaves a `._NAME` beside each file that it copies to another file system or zips. */
export const isResourceFork = (name: string): boolean => name.startsWith('._');

/** Like `hasEnding`, for the hundred endings of a search and the many names that it meets. */
export function endingMatcher(endings: readonly string[]): (name: string) => boolean {
  const pattern = new RegExp(`(${endings.join('|').replaceAll('.', '\\.')})$`, 'i');
  return (name) => pattern.test(name);
}

export async function discover(
  paths: readonly string[],
  search: Search,
  report: Report,
): Promise<Inputs> {
  const roots: Root[] = [];
  for (const path of paths) {
    try {
      for (const root of await rootsOf(path)) roots.push(root);
    } catch (error) {
      report.fail(diagnose(path, error));
    }
  }

  const depth = commonDepth(roots);
  const inputs = new Listing();
  const walk = folderWalker(search, report, inputs);
  for (const { path, isFolder, named } of roots) {
    // A colon can only be left by a drive letter, when the PATHs are on several drives.
    const names = segments(path).slice(depth);
    const file = sep === '/' ? names.join('/') : names.join('/').replace(':', '');
    if (isFolder) walk(path, file && `${file}/`, []);
    else inputs.add({ file, path, named });
  }
  return roots.length > 1 ? withoutRepeats(inputs) : inputs;
}

/** A name that exists is never a pattern, so `Song [US].spc` and `Mod [v2]/*` need no escaping. */
async function rootsOf(path: string): Promise<Root[]> {
  try {
    return [{ path, isFolder: statSync(path).isDirectory(), named: true }];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') {
      throw new InputError(
        'this goes on past a file; an archive is named whole, with no / after it',
      );
    }
    const matches = GLOB_SYNTAX.test(path) ? await matchGlob(path) : [];
    if (matches.length === 0) throw error;
    return matches;
  }
}

async function matchGlob(path: string): Promise<Root[]> {
  let base = dirname(path);
  while (!existsSync(base) && base !== dirname(base)) base = dirname(base);
  const pattern = relative(base, path);
  const { globSync } = await import('tinyglobby');
  // As in a shell, the brackets of `*(US).spc` stand for themselves.
  const matches = globSync(pattern.replaceAll(sep, '/').replace(/[()]/g, '\\$&'), {
    cwd: base,
    onlyFiles: false,
    expandDirectories: false,
    caseSensitiveMatch: false,
  });
  return matches
    .sort()
    .map((match) => ({ path: join(base, match), isFolder: match.endsWith('/'), named: false }));
}

const segments = (path: string): string[] => resolve(path).split(sep).filter(Boolean);

/** How many leading segments name the deepest folder that holds every root. */
function commonDepth(roots: readonly Root[]): number {
  let common: string[] | undefined;
  for (const { path, isFolder } of roots) {
    const folder = segments(isFolder ? path : dirname(path));
    common ??= folder;
    const parting = common.findIndex((name, index) => name !== folder[index]);
    if (parting >= 0) common = common.slice(0, parting);
  }
  return common?.length ?? 0;
}

function folderWalker({ wants, output }: Search, report: Report, inputs: Listing) {
  const outputPath = output === undefined ? undefined : resolve(output);

  return function walk(folder: string, prefix: string, ancestors: readonly string[]): void {
    let entries: Dirent[];
    try {
      const real = realpathSync.native(folder);
      // A link back to a folder that is being searched has nothing new.
      if (ancestors.includes(real)) return;
      ancestors = [...ancestors, real];
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      report.fail(diagnose(folder, error));
      return;
    }
    const base = /[\\/]$/.test(folder) ? folder : folder + sep;
    const names: string[] = [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = base + entry.name;
      const target = entry.isSymbolicLink() ? followLink(path) : entry;
      if (target?.isDirectory()) {
        inputs.addSiblings(prefix, base, names.splice(0));
        if (resolve(path) !== outputPath) walk(path, `${prefix}${entry.name}/`, ancestors);
      } else if ((target?.isFile() ?? true) && wants(entry.name) && !isResourceFork(entry.name)) {
        names.push(entry.name);
      }
    }
    inputs.addSiblings(prefix, base, names);
  };
}

/** A broken link is left for the reader to report, if its name is wanted. */
function followLink(path: string): Pick<Dirent, 'isFile' | 'isDirectory'> | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function withoutRepeats(inputs: Inputs): Input[] {
  const byName = new Map<string, Input>();
  for (const input of inputs) {
    if (input.named || !byName.has(input.file)) byName.set(input.file, input);
  }
  return [...byName.values()];
}
