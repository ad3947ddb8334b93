// A mod's new calls, and its new lines with parameters, rely on events being as that mod knows them.
// Another mod can spoil them from anywhere, even from another script.
import { InputError } from '../../../core/errors.ts';
import type { Instruction, ScriptEvent } from '../../script.ts';
import { scriptName, type Callee, type ScriptFile } from '../linking.ts';
import { append, groupBy, remember } from '../lists.ts';
import { newLines, type Change, type Subject } from './changes.ts';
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

/** A change that can spoil a need. */
interface Hazard {
  readonly change: Change;
  readonly wantsMore: boolean;
  /** Whether old parameters have another meaning. */
  readonly redefines: boolean;
}

/** For one script. Real mods take some thousands. */
const MOST_STEPS = 2_000_000;

export class Reliances {
  readonly #byEvent: ReadonlyMap<number, Change[]>;
  readonly #hazards = new Map<number, Hazard[]>();
  /** The mods that redefine any parameter. */
  readonly #redefining = new Set<string>();
  readonly #handedOn = new Map<ScriptEvent, Need[]>();
  readonly #steps = new Map<Subject, number>();

  /** Takes every change of every script. */
  constructor(changes: readonly Change[]) {
    this.#byEvent = groupBy(changes, ({ id }) => id);
    const byMod = groupBy(changes, ({ by }) => by.mod);
    if (byMod.size > 1) for (const own of byMod.values()) this.#findHazards(own);
  }

  #findHazards(changes: readonly Change[]): void {
    // A mod that writes no call of an event leaves its parameters to mean what the base's calls do.
    const supplied = new Set(this.#withHandedOn(changes.flatMap(callNeeds)).map(({ id }) => id));
    for (const change of changes) {
      const { by, id, old, event } = change;
      const isEdit = old !== undefined && event !== undefined;
      const wantsMore = isEdit && needsMore(old, event);
      const redefines = isEdit && supplied.has(id) && !keepsParameters(old, event, by.file.dialect);
      if (redefines) this.#redefining.add(by.mod);
      if (!isEdit || wantsMore || redefines)
        append(this.#hazards, id, { change, wantsMore, redefines });
    }
  }

  *clashesOf(change: Change): Generator<Clash> {
    const { by, subject } = change;
    for (const need of this.#needsOf(change)) {
      const hazards = this.#hazards.get(need.id) ?? [];
      this.#spend(subject, 1 + hazards.length);
      for (const hazard of hazards) {
        const other = hazard.change;
        if (other.by.mod === by.mod) continue;
        const isOwnScript = need.from === by.file && other.subject === subject;
        if (!isOwnScript && !reaches(need.from, scriptName(other.subject.file))) continue;
        const reason = spoiling(need, hazard);
        if (reason && !this.#isAlsoMade(other, change)) yield { rival: other.by.mod, reason };
      }
    }
  }

  #needsOf(change: Change): Need[] {
    if (this.#hazards.size === 0) return [];
    const calls = callNeeds(change);
    const isAtRisk = [...this.#redefining].some((mod) => mod !== change.by.mod);
    return isAtRisk ? this.#withHandedOn([...calls, ...lineNeeds(change)]) : calls;
  }

  /** Whether the mod of `ours` makes the change `theirs` as well. */
  #isAlsoMade(theirs: Change, { by, subject }: Change): boolean {
    const changes = this.#byEvent.get(theirs.id)!;
    this.#spend(subject, changes.length);
    return changes.some(
      (each) =>
        each.by.mod === by.mod &&
        each.subject === theirs.subject &&
        areAlike(each.event, theirs.event, by.file.dialect),
    );
  }

  /** A parameter that is handed on means whatever the event that receives it makes of it. */
  #withHandedOn(needs: Need[]): Need[] {
    const seen = new Set<ScriptEvent>();
    // The loop also visits the needs that it adds.
    for (const { callee } of needs) {
      if (!callee || seen.has(callee.event)) continue;
      seen.add(callee.event);
      const find = (event: ScriptEvent) => needsIn(linesWithParameters(event), callee.owner, false);
      for (const need of remember(this.#handedOn, callee.event, find)) needs.push(need);
    }
    return needs;
  }

  #spend(subject: Subject, count: number): void {
    const steps = (this.#steps.get(subject) ?? 0) + count;
    this.#steps.set(subject, steps);
    if (steps <= MOST_STEPS) return;
    throw new InputError(`its new calls lead beyond the limit of ${MOST_STEPS} steps`);
  }
}

function spoiling({ id, callee, isCalled }: Need, hazard: Hazard): string | undefined {
  const { old, event, by, subject } = hazard.change;
  const calling = `one calls event ${id}, which another`;
  if (isCalled && !event) return `${calling} removes`;
  if (isCalled && hazard.wantsMore) return `${calling} gives new parameters`;
  if (isCalled && !old && callee && scriptName(callee.owner.file) !== scriptName(by.file.file)) {
    return `${calling} also defines, in ${subject.file}`;
  }
  if (!hazard.redefines) return undefined;
  return `one relies on the parameters of event ${id}, which another reorders or redefines`;
}

const reaches = ({ file, linkNames }: ScriptFile, script: string) =>
  script === scriptName(file) || linkNames.includes(script);

function callNeeds(change: Change): Need[] {
  const { file } = change.by;
  const calls = newLines(change, (each) => file.aimOf(each) !== undefined);
  return needsIn(calls, file, true);
}

function lineNeeds(change: Change): Need[] {
  const { by, id, old, event } = change;
  if (!old || newLines(change, hasParameter).length === 0) return [];
  return [{ id, from: by.file, callee: { owner: by.file, event: event! }, isCalled: false }];
}

function needsIn(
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
