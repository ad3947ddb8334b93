// Flags that two mods write where the base does not: no conflict in the files, but perhaps one in
// the game.
import type { ScriptFile } from '../linking.ts';
import { compareText, remember } from '../lists.ts';
import type { Use } from '../xref/records.ts';
import { UseFinder } from '../xref/uses.ts';
import type { Subject } from './changes.ts';

export interface SharedFlags {
  readonly type: 'merge.flag';
  /** A script in which one of the mods writes them. */
  readonly file: string;
  readonly flag: number;
  /** The end of a range. */
  readonly lastFlag: number | null;
  readonly mods: readonly string[];
}

interface Write {
  readonly mod: string;
  readonly file: string;
  readonly first: number;
  readonly last: number;
}

export class SharedFlagFinder {
  /** One for each mod and one for the base, since a finder holds one version of the links. */
  readonly #finders = new Map<string | undefined, UseFinder>();
  readonly #writes: Write[] = [];

  /** Notes the flags that the mods write from events in which the base's version does not. */
  add({ file, base, contributions }: Subject): void {
    const old = new Set(base && this.#writesIn(base).map(keyOf));
    for (const { mod, file: changed } of contributions) {
      const added = this.#writesIn(changed, mod).filter((use) => !old.has(keyOf(use)));
      for (const { first, last } of added) this.#writes.push({ mod, file, first, last });
    }
  }

  #writesIn(script: ScriptFile, mod?: string): Use[] {
    const create = () => new UseFinder({ subject: 'flag', access: 'write' });
    return remember(this.#finders, mod, create).find(script);
  }

  find(): SharedFlags[] {
    return sweep(this.#writes);
  }
}

const keyOf = ({ place, first, last }: Use) => `${place.event} ${first} ${last}`;

/** Sweeps up the flags' numbers, and gives each stretch that several mods write. */
function sweep(writes: readonly Write[]): SharedFlags[] {
  const edges = writes
    .flatMap((write) => [
      { at: write.first, change: 1, write },
      { at: write.last + 1, change: -1, write },
    ])
    .sort((a, b) => a.at - b.at || compareText(a.write.file, b.write.file));
  const open = new Set<Write>();
  const depths = new Map<string, number>();
  const shared: SharedFlags[] = [];
  edges.forEach(({ at, change, write }, index) => {
    if (change > 0) open.add(write);
    else open.delete(write);
    const depth = (depths.get(write.mod) ?? 0) + change;
    if (depth > 0) depths.set(write.mod, depth);
    else depths.delete(write.mod);
    const last = (edges[index + 1]?.at ?? at) - 1;
    if (depths.size < 2 || last < at) return;
    const { file } = open.values().next().value!;
    const mods = [...depths.keys()].sort();
    shared.push({ type: 'merge.flag', file, flag: at, lastFlag: last > at ? last : null, mods });
  });
  return shared;
}
