// Flags that two mods write where the base does not: no conflict in the files, but perhaps one in
// the game.
import type { ScriptFile } from '../linking.ts';
import { compareText } from '../lists.ts';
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

export interface Write {
  readonly mod: string;
  readonly file: string;
  readonly first: number;
  readonly last: number;
}

/** The flags that the mods write from events in which the base's version does not. */
export function newWrites({ file, base, contributions }: Subject): Write[] {
  const old = base && writesOf(base);
  return contributions.flatMap(({ mod, file: changed }) =>
    [...writesOf(changed)].flatMap(([key, range]) =>
      old?.has(key) ? [] : { mod, file, ...range },
    ),
  );
}

/** By event and range. */
function writesOf(script: ScriptFile): Map<string, Pick<Write, 'first' | 'last'>> {
  const uses = new UseFinder({ subject: 'flag' }).find(script);
  return new Map(
    uses
      .filter(({ access }) => access === 'write')
      .map(({ event, flag, lastFlag }) => [
        `${event} ${flag} ${lastFlag}`,
        { first: flag!, last: lastFlag ?? flag! },
      ]),
  );
}

/** Sweeps up the flags' numbers, and gives each stretch that several mods write. */
export function findSharedFlags(writes: readonly Write[]): SharedFlags[] {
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
