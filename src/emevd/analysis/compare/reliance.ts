// A mod's new calls, and its new lines with parameters, rely on events being as that mod knows them.
// Another mod can spoil them from anywhere, even from another script.
import type { Instruction } from '../../script.ts';
import { scriptName, type Callee, type ScriptFile } from '../linking.ts';
import { append } from '../lists.ts';
import { newLines, type Change } from './changes.ts';
import { areAlike } from './merge-event.ts';
import { hasParameter, keepsParameters, linesWithParameters, needsMore } from './parameters.ts';

export interface Clash {
  readonly rival: string;
  readonly reason: string;
}

/** An event that new lines rely on. */
interface Need {
  readonly id: number;
  /** The script in which, or in whose links, it is looked for. */
  readonly from: ScriptFile;
  /** What the mod itself finds. An add-on may call an event that only another mod has. */
  readonly callee: Pick<Callee, 'owner' | 'event'> | undefined;
  /** False where the lines rely only on what its parameters mean. */
  readonly isCalled: boolean;
}

export class Reliances {
  readonly #byEvent = new Map<number, Change[]>();
  readonly #byMod = new Map<string, Change[]>();
  /** For each mod, the events that its new calls give parameters to. */
  readonly #supplied = new Map<string, Set<number>>();
  readonly #redefining = new Map<Change, boolean>();

  add(change: Change): void {
    append(this.#byEvent, change.id, change);
    append(this.#byMod, change.by.mod, change);
  }

  /** Every change of every script must have been added. */
  *clashesOf(change: Change): Generator<Clash> {
    if (this.#byMod.size < 2) return;
    const { by, subject } = change;
    for (const need of [...callNeeds(change), ...lineNeeds(change)]) {
      const changes = this.#byEvent.get(need.id) ?? [];
      for (const other of changes) {
        const isShared = (ours: Change) =>
          ours.by.mod === by.mod &&
          ours.subject === other.subject &&
          areAlike(ours.event, other.event, by.file.dialect);
        if (other.by.mod === by.mod) continue;
        const isOwnScript = need.from === by.file && other.subject === subject;
        if (!isOwnScript && !reaches(need.from, scriptName(other.subject.file))) continue;
        const reason = this.#spoiling(need, other);
        if (reason && !changes.some(isShared)) yield { rival: other.by.mod, reason };
      }
    }
  }

  #spoiling({ id, callee, isCalled }: Need, other: Change): string | undefined {
    const { old, event } = other;
    const calling = `one calls event ${id}, which another`;
    if (!event) return isCalled ? `${calling} removes` : undefined;
    if (!old) {
      const isElsewhere =
        callee && scriptName(callee.owner.file) !== scriptName(other.by.file.file);
      return isCalled && isElsewhere
        ? `${calling} also defines, in ${other.subject.file}`
        : undefined;
    }
    if (isCalled && needsMore(old, event)) return `${calling} gives new parameters`;
    if (!this.#redefines(other)) return undefined;
    return `one relies on the parameters of event ${id}, which another reorders or redefines`;
  }

  /** A mod that writes no call of an event leaves its parameters to mean what the base's calls do. */
  #redefines(change: Change): boolean {
    const { by, id, old, event } = change;
    if (!this.#supplied.has(by.mod)) {
      const needs = this.#byMod.get(by.mod)!.flatMap(callNeeds);
      this.#supplied.set(by.mod, new Set(needs.map(({ id }) => id)));
    }
    if (!this.#supplied.get(by.mod)!.has(id)) return false;
    if (!this.#redefining.has(change)) {
      this.#redefining.set(change, !keepsParameters(old!, event!, by.file.dialect));
    }
    return this.#redefining.get(change)!;
  }
}

const reaches = ({ file, linkNames }: ScriptFile, script: string) =>
  script === scriptName(file) || linkNames.includes(script);

function callNeeds(change: Change): Need[] {
  const { file } = change.by;
  const calls = newLines(change, (each) => file.aimOf(each) !== undefined);
  return withHandedOn(needsOf(calls, file, true));
}

function lineNeeds(change: Change): Need[] {
  const { by, id, old, event } = change;
  if (!old || newLines(change, hasParameter).length === 0) return [];
  return withHandedOn([
    { id, from: by.file, callee: { owner: by.file, event: event! }, isCalled: false },
  ]);
}

function needsOf(
  instructions: readonly Instruction[],
  from: ScriptFile,
  isCalled: boolean,
): Need[] {
  const aims = instructions.flatMap((each) => from.aimOf(each) ?? []);
  const distinct = new Map(aims.map((aim) => [`${aim.target} ${aim.isLinked}`, aim]));
  return Array.from(distinct.values(), (aim) => ({
    id: aim.target,
    from,
    callee: from.resolve(aim),
    isCalled,
  }));
}

/** A parameter that is handed on means whatever the event that receives it makes of it. */
function withHandedOn(needs: Need[]): Need[] {
  const seen = new Set<Callee['event']>();
  // The loop also visits the needs that it adds.
  for (const { callee } of needs) {
    if (!callee || seen.has(callee.event)) continue;
    seen.add(callee.event);
    const handing = linesWithParameters(callee.event);
    for (const need of needsOf(handing, callee.owner, false)) needs.push(need);
  }
  return needs;
}
