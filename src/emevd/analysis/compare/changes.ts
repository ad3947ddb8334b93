// What each mod has done to the events of a script.
import type { Instruction, ScriptEvent } from '../../script.ts';
import type { ScriptFile } from '../linking.ts';
import { groupBy } from '../lists.ts';
import { areAlike, type Version } from './merge-event.ts';
import { symbolicBytes } from './steps.ts';
import { eventsByKey } from './versions.ts';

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
export interface Change {
  readonly subject: Subject;
  readonly by: Contribution;
  /** As `eventsByKey` gives it. */
  readonly key: string;
  readonly id: number;
  readonly base: Version;
  readonly event: Version;
}

export function findChanges(subject: Subject): Change[] {
  const olds = eventsByKey(subject.base?.script.events ?? []);
  return subject.contributions.flatMap((by) => {
    const events = eventsByKey(by.events);
    return [...new Set([...olds.keys(), ...events.keys()])].flatMap((key) => {
      const [base, event] = [olds.get(key), events.get(key)];
      if (areAlike(base, event, by.file.dialect)) return [];
      return { subject, by, key, id: (base ?? event)!.id, base, event };
    });
  });
}

/** The instructions of some kind that the mod has written itself, or has more often than the base. */
export function newLines({ base, event }: Change, isOfKind: (each: Instruction) => boolean) {
  const lines = event?.instructions.filter(isOfKind) ?? [];
  if (!base || lines.length === 0) return lines;
  const keyOf = (each: Instruction) => `${each.bank}:${each.id} ${symbolicBytes(each).join()}`;
  const unmatched = groupBy(base.instructions.filter(isOfKind), keyOf);
  return lines.filter((each) => !unmatched.get(keyOf(each))?.pop());
}
