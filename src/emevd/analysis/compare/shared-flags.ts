// Flags that two mods write where the base does not: no conflict in the files, but perhaps one in
// the game.
import type { ScriptFile } from '../linking.ts';
import { compareText, remember } from '../lists.ts';
import { CALL, FOUND, SearchKernel } from '../xref/kernel.ts';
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

/** Flags that an event writes. */
interface Range {
  readonly event: number;
  readonly first: number;
  readonly last: number;
}

const keyOf = ({ event, first, last }: Range) => `${event} ${first} ${last}`;

const isSame = (a: Range, b: Range | undefined) =>
  a.event === b?.event && a.first === b.first && a.last === b.last;

export class SharedFlagFinder {
  /** One for each mod and one for the base, since a kernel holds one version of the links. */
  readonly #kernels = new Map<string | undefined, SearchKernel>();
  readonly #writes: Write[] = [];

  /** Notes the flags that the mods write from events in which the base's version does not. */
  add({ file, base, contributions }: Subject): void {
    const olds = base ? this.#rangesIn(base) : [];
    let known: Set<string> | undefined;
    for (const { mod, file: changed } of contributions) {
      this.#rangesIn(changed, mod).forEach((range, at) => {
        if (isSame(range, olds[at]) || (known ??= new Set(olds.map(keyOf))).has(keyOf(range)))
          return;
        this.#writes.push({ mod, file, first: range.first, last: range.last });
      });
    }
  }

  find(): SharedFlags[] {
    return sweep(this.#writes);
  }

  #rangesIn(script: ScriptFile, mod?: string): Range[] {
    const create = () => new SearchKernel({ subject: 'flag', access: 'write' });
    const kernel = remember(this.#kernels, mod, create);
    const found = kernel.search(script);
    const ranges: Range[] = [];
    for (let at = 0; at < found.length; at += FOUND.words) {
      if (found[at + FOUND.reference] === CALL) continue;
      const event = kernel.eventAt(found[at + FOUND.event]!).event.id;
      ranges.push({
        event,
        first: found[at + FOUND.first]! >>> 0,
        last: found[at + FOUND.last]! >>> 0,
      });
    }
    return ranges;
  }
}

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
