// Combines the mods' versions of one event.
import type { ScriptEvent } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { align, hunksOf } from './align.ts';
import { assemble } from './assemble.ts';
import { behaveAlike, mayBehaveAlike } from './behaviour.ts';
import { Conflict } from './conflicts.ts';
import { toLines } from './lines.ts';
import { needsMore } from './parameters.ts';
import { splice } from './splice.ts';
import { readBody } from './steps.ts';
import { editBetween, type Version } from './versions.ts';

function haveSameCode(a: ScriptEvent, b: ScriptEvent, dialect: Dialect): boolean {
  if (behaveAlike(a, b, dialect)) return true;
  // Aligning them is dear, and only events of one length can match in every line.
  const mayMatch = a.instructions.length === b.instructions.length && mayBehaveAlike(a, b, dialect);
  return mayMatch && editBetween(a, b, dialect).hunks.length === 0;
}

export function areAlike(a: Version, b: Version, dialect: Dialect): boolean {
  if (!a || !b) return a === b;
  return a.rest === b.rest && haveSameCode(a, b, dialect);
}

/** `changed` holds at least one version, and none that is like `base`. Throws a Conflict. */
export function mergeEvent(base: Version, changed: readonly Version[], dialect: Dialect): Version {
  const distinct = changed.filter(
    (version, at) => !changed.slice(0, at).some((other) => areAlike(other, version, dialect)),
  );
  return distinct.reduce((ours, theirs) => {
    if (!base) throw new Conflict('each adds a different event with this ID');
    if (!ours || !theirs) throw new Conflict('one removes it and another changes it');
    const rests = new Set([ours.rest, theirs.rest].filter((rest) => rest !== base.rest));
    if (rests.size > 1) throw new Conflict('they disagree on what resting does to it');
    const [rest = base.rest] = rests;
    return { id: base.id, rest, instructions: mergeInstructions(base, ours, theirs, dialect) };
  });
}

function mergeInstructions(
  base: ScriptEvent,
  ours: ScriptEvent,
  theirs: ScriptEvent,
  dialect: Dialect,
) {
  const isSame = (a: ScriptEvent, b: ScriptEvent) => haveSameCode(a, b, dialect);
  if (isSame(base, theirs) || isSame(ours, theirs)) return ours.instructions;
  if (isSame(base, ours)) return theirs.instructions;
  if (needsMore(base, ours) && needsMore(base, theirs)) {
    throw new Conflict('each gives it new parameters');
  }
  const [old, ...mods] = [base, ours, theirs].map((event) => {
    const body = readBody(event, dialect);
    if (body.isUnderstood) return body;
    throw new Conflict('it has skips or condition groups that cannot be followed');
  });
  const before = toLines(old!);
  const [a, b] = mods.map((mod) => hunksOf(before, align(before, toLines(mod))));
  return assemble(splice(before, a!, b!), before, mods, dialect);
}
