// The ways in which two mods' edits of one event spoil each other without touching the same line.
import { groupBy } from '../lists.ts';
import { isCall, readAim } from '../operands.ts';
import { isAction } from '../semantics.ts';
import { linesOf, type Hunk } from './align.ts';
import { edgesOf } from './interleave.ts';
import { variablesOf, type Line, type Variable } from './lines.ts';

/** The changes cannot both be kept. The message says why. */
export class Conflict extends Error {}

/** One mod's line in a group means nothing once the other has stopped testing that group. */
export function checkGroups(
  base: readonly Line[],
  ours: readonly Hunk[],
  theirs: readonly Hunk[],
): void {
  const tests = new Map<Variable, number>();
  const count = (lines: readonly Line[], sign: number) => {
    for (const { step, variables } of lines) {
      if (step?.testsAt === undefined) continue;
      const tested = variables[step.addsAt === undefined ? 0 : 1]!;
      tests.set(tested, (tests.get(tested) ?? 0) + sign);
    }
  };
  for (const { start, end, lines } of ours) {
    count(base.slice(start, end), -1);
    count(lines, 1);
  }
  for (const { variables } of linesOf(theirs)) {
    const lost = variables.find((variable) => (tests.get(variable) ?? 0) < 0);
    if (lost) throw new Conflict(`one uses condition group ${lost.group}, which the other drops`);
  }
}

export function placeOf(base: readonly Line[], at: number): string {
  const index = base.slice(at).find(({ step }) => step)?.index;
  return index === undefined ? 'the end' : `instruction ${index}`;
}

export const meeting = (base: readonly Line[], at: number) =>
  new Conflict(`their changes meet at ${placeOf(base, at)}`);

/** A skip or wait that comes in place of other lines would take in an insertion right beside it. */
export function checkEdges(
  base: readonly Line[],
  ours: readonly Hunk[],
  theirs: readonly Hunk[],
): void {
  const insertions = new Set(theirs.flatMap(({ start, end }) => (start === end ? start : [])));
  for (const { start, end, lines } of ours.filter(({ start, end }) => start < end)) {
    const [old, now] = [edgesOf(base.slice(start, end)), edgesOf(lines)];
    if (insertions.has(start) && now.endsSkip && !old.endsSkip) throw meeting(base, start);
    if (insertions.has(end) && now.holdsUp && !old.holdsUp) throw meeting(base, end);
  }
}

/** Changes that do not meet can still bring back a line that one mod removes, or run it twice. */
export function checkCopies(
  base: readonly Line[],
  ours: readonly Hunk[],
  theirs: readonly Hunk[],
  combined: readonly Hunk[],
): void {
  const removedByUs = new Set(removedBy(base, ours));
  const removedByBoth = removedBy(base, theirs).filter((line) => removedByUs.has(line));
  const removed = new Map(removedByBoth.map(({ key, index }) => [key, index]));
  const added = [ours, theirs].map(actionsByKey);
  for (const [key, copies] of actionsByKey(combined)) {
    const counts = added.map((actions) => actions.get(key)?.length ?? 0);
    if (removed.has(key) && copies.length > Math.min(...counts)) {
      throw new Conflict(
        `one moves instruction ${removed.get(key)}, which the other moves or removes`,
      );
    }
    const { instruction, definition } = copies[0]!.step!;
    if (definition && isCall(definition) && copies.length > Math.max(...counts)) {
      const { target } = readAim(instruction, definition);
      throw new Conflict(`they start event ${target} in different places`);
    }
  }
}

/** A line that one mod puts under a new skip would escape it by the other's move. */
export function checkGuards(
  base: readonly Line[],
  ours: readonly Hunk[],
  theirs: readonly Hunk[],
): void {
  const added = actionsByKey(theirs);
  const moved = new Set(removedBy(base, theirs).filter(({ key }) => added.has(key)));
  if (moved.size === 0) return;
  /** For each line of the base, the place of the first from there on that is moved. */
  const nextMoved = new Array<number>(base.length + 1).fill(base.length);
  for (let at = base.length - 1; at >= 0; at--) {
    nextMoved[at] = moved.has(base[at]!) ? at : nextMoved[at + 1]!;
  }
  const skipStarts = new Map<Variable, number>();
  const old = new Set(variablesOf(base));
  for (const { start, end, lines } of ours) {
    for (const { step, variables } of lines) {
      const jump = variables.at(-1)!;
      if (step?.target !== undefined && !old.has(jump)) skipStarts.set(jump, end);
      const escaping = step ? start : nextMoved[skipStarts.get(jump) ?? start]!;
      if (escaping >= start) continue;
      throw new Conflict(`one moves instruction ${base[escaping]!.index}, which the other skips`);
    }
  }
}

const removedBy = (base: readonly Line[], hunks: readonly Hunk[]) =>
  hunks.flatMap(({ start, end }) => base.slice(start, end));

function actionsByKey(hunks: readonly Hunk[]): Map<string, Line[]> {
  const actions = linesOf(hunks).filter(({ step }) => step && isAction(step.instruction));
  return groupBy(actions, ({ key }) => key);
}
