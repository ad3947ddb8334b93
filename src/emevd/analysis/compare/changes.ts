// What each mod has done to the events of a script.
import type { Instruction, ScriptEvent } from '../../script.ts';
import type { ScriptFile } from '../linking.ts';
import { groupBy } from '../lists.ts';
import { areAlike } from './merge-event.ts';
import { literalKeyOf } from './steps.ts';
import { pairEvents, type EventPair } from './versions.ts';

/** One mod's version of a script. */
export interface Contribution {
  readonly mod: string;
  readonly file: ScriptFile;
  /** Its events with any renumbering of parameters undone. */
  readonly events: readonly ScriptEvent[];
}

/** A script that at least one mod has. */
export interface Subject {
  /** The name of the result. */
  readonly file: string;
  readonly base: ScriptFile | undefined;
  /** In an order that depends on their contents alone. */
  readonly contributions: readonly Contribution[];
}

/** An event that one mod adds, removes, or makes behave differently. */
export interface Change extends EventPair {
  readonly subject: Subject;
  readonly by: Contribution;
}

export function findChanges(subject: Subject): Change[] {
  return subject.contributions.flatMap((by) =>
    pairEvents(subject.base?.script.events ?? [], by.events)
      .filter(({ old, event }) => !areAlike(old, event, by.file.dialect))
      .map(({ key, id, old, event }) => ({ key, id, old, event, subject, by })),
  );
}

/** The instructions of some kind that the mod has written itself, or has more often than the base. */
export function newLines({ old, event }: Change, isOfKind: (each: Instruction) => boolean) {
  const lines = event?.instructions.filter(isOfKind) ?? [];
  if (!old || lines.length === 0) return lines;
  const unmatched = groupBy(old.instructions.filter(isOfKind), literalKeyOf);
  return lines.filter((each) => !unmatched.get(literalKeyOf(each))?.pop());
}
