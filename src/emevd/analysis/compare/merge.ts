// Combines the mods' versions of each script.
import type { Instruction, Script } from '../../script.ts';
import { scriptName } from '../linking.ts';
import { groupBy } from '../lists.ts';
import { findChanges, newLines, type Change, type Contribution, type Subject } from './changes.ts';
import { Conflict } from './conflicts.ts';
import { mergeEvent } from './merge-event.ts';
import { Reliances } from './reliance.ts';
import { mayUseStrings, stringAt, stringOffsets, stringsInUse } from './strings.ts';
import { eventsByKey, type EventKey, type Version } from './versions.ts';

export interface MergeConflict {
  readonly type: 'merge.conflict';
  readonly file: string;
  /** Null for a conflict in the script's strings. */
  readonly event: number | null;
  readonly mods: readonly string[];
  readonly reason: string;
}

export interface Outcome {
  readonly conflicts: readonly MergeConflict[];
  /** The contribution that is the result as it stands, if one is. */
  readonly whole?: Contribution;
  readonly script: Script;
}

const modsOf = (changes: readonly Change[]) => changes.map(({ by }) => by.mod);

export class Merger {
  readonly #changes = new Map<Subject, Change[]>();
  #reliances: Reliances | undefined;

  get subjects(): Iterable<Subject> {
    return this.#changes.keys();
  }

  /** Every script must be added before any is merged. */
  add(subject: Subject): void {
    this.#changes.set(subject, findChanges(subject));
  }

  merge(subject: Subject): Outcome {
    const { file, base, contributions } = subject;
    const { script, dialect } = contributions[0]!.file;
    const changes = this.#changes.get(subject)!;
    const reliances = (this.#reliances ??= new Reliances([...this.#changes.values()].flat()));
    const conflicts = new Map<string, MergeConflict>();
    const conflict = (event: number | null, names: readonly string[], reason: string) => {
      const mods = [...new Set(names)].sort();
      const record = { type: 'merge.conflict', file, event, mods, reason } as const;
      conflicts.set(JSON.stringify(record), record);
    };

    const events = new Map<EventKey, Version>(eventsByKey(base?.script.events ?? []));
    for (const [key, versions] of groupBy(changes, ({ key }) => key)) {
      const { id, old } = versions[0]!;
      try {
        const changed = versions.map(({ event }) => event);
        events.set(key, mergeEvent(old, changed, dialect));
      } catch (error) {
        if (!(error instanceof Conflict)) throw error;
        conflict(id, modsOf(versions), error.message);
        continue;
      }
      for (const change of versions) {
        for (const { rival, reason } of reliances.clashesOf(change)) {
          conflict(id, [change.by.mod, rival], reason);
        }
      }
    }

    const mods = contributions.map(({ mod }) => mod);
    const strings = chooseStrings(subject, changes);
    if (!strings) conflict(null, mods, 'their strings differ');
    const links = uniteLinks(subject);
    const hasHeader = (by: Contribution) =>
      mods.length === 1 || (by.file === strings && by.file.script.links.length === links.length);
    return {
      conflicts: [...conflicts.values()],
      whole: contributions.find((by) => hasHeader(by) && hasEveryChange(by, changes)),
      script: {
        ...(base?.script ?? script),
        links,
        strings: strings?.script.strings,
        events: [...events.values()].filter((event) => event !== undefined),
      },
    };
  }
}

function hasEveryChange(by: Contribution, changes: readonly Change[]): boolean {
  const isAsStored = by.events.every((event, at) => event === by.file.script.events[at]);
  return isAsStored && changes.every((change) => change.by === by);
}

/** A link that one mod drops is kept, since another may need it. */
function uniteLinks({ base, contributions }: Subject): string[] {
  const files = [base, ...contributions.map(({ file }) => file)];
  const links = files.flatMap((file) => file?.script.links ?? []);
  return [...new Map(links.map((link) => [scriptName(link), link])).values()];
}

/** The version that has every string that a mod has changed, or that its new lines point to. */
function chooseStrings({ base, contributions }: Subject, changes: readonly Change[]) {
  const files = contributions.map(({ file }) => file);
  const changed = files
    .flatMap((file) => [...stringsInUse(file)])
    .filter(([offset, text]) => stringAt(base, offset) !== text);
  const pointedTo = changes.flatMap((change) => {
    const { file } = change.by;
    const offsetsOf = (each: Instruction) => stringOffsets(each, file.dialect);
    const lines = mayUseStrings(file) ? newLines(change, (each) => offsetsOf(each).length > 0) : [];
    return lines.flatMap(offsetsOf).map((offset) => [offset, stringAt(file, offset)] as const);
  });
  const wanted = [...changed, ...pointedTo];
  return files.find((file) => wanted.every(([offset, text]) => stringAt(file, offset) === text));
}
