// Which parameter of one version of an event is which of another.
import { InputError } from '../../../core/errors.ts';
import type { Instruction, ScriptEvent, Substitution } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { elect, refine } from './align.ts';
import {
  areSameInstructions,
  blankParameter,
  keyOf,
  readBody,
  symbolicBytes,
  type Step,
} from './steps.ts';

export const parameterName = ({ source, size }: Substitution): string => `${source} ${size}`;

export const hasParameter = ({ substitutions }: Instruction): boolean => substitutions.length > 0;

export const linesWithParameters = ({ instructions }: ScriptEvent): Instruction[] =>
  instructions.filter(hasParameter);

export const substitutionsOf = (event: ScriptEvent): Substitution[] =>
  linesWithParameters(event).flatMap(({ substitutions }) => substitutions);

/** Whether every line with a parameter is as it was. */
export const usesParametersAlike = (old: ScriptEvent, event: ScriptEvent): boolean =>
  areSameInstructions(linesWithParameters(old), linesWithParameters(event));

const namesIn = (event: ScriptEvent) => new Set(substitutionsOf(event).map(parameterName));

/** For the parameters of `event`, those that stand in their places in the lines that `old` shares. */
export function matchParameters(old: ScriptEvent, event: ScriptEvent, dialect: Dialect) {
  const [a, b] = [old, event].map((each) => readBody(each, dialect).steps) as [Step[], Step[]];
  const blankKey = (step: Step) => keyOf(step, symbolicBytes(step.instruction).map(blankParameter));
  const votes = refine(a, b, [], blankKey).flatMap(([x, y]) =>
    b[y]!.instruction.substitutions.flatMap((ours) => {
      const isTwin = ({ target, size }: Substitution) =>
        target === ours.target && size === ours.size;
      const twin = a[x]!.instruction.substitutions.find(isTwin);
      return twin ? [[parameterName(ours), parameterName(twin)] as const] : [];
    }),
  );
  return elect(votes);
}

/** Whether the event reads a parameter that a call written for `old` does not supply. */
export function needsMore(old: ScriptEvent, event: ScriptEvent): boolean {
  if (usesParametersAlike(old, event)) return false;
  const known = namesIn(old);
  return [...namesIn(event)].some((name) => !known.has(name));
}

/** Whether the lines that the two share show each old parameter to mean what it did. */
export function keepsParameters(old: ScriptEvent, event: ScriptEvent, dialect: Dialect): boolean {
  if (usesParametersAlike(old, event)) return true;
  try {
    const matches = matchParameters(old, event, dialect);
    return [...namesIn(old)].every((name) => matches.get(name) === name);
  } catch (error) {
    // Versions that differ too much to be compared show nothing.
    if (error instanceof InputError) return false;
    throw error;
  }
}
