// Makes one insertion of the two that mods make at one place.
import type { Slot } from '../../layout.ts';
import { groupBy } from '../lists.ts';
import { isCall } from '../operands.ts';
import { referencesOf } from '../xref/references.ts';
import { signatureOf, type Line, type Numbering, type Variable } from './lines.ts';
import { symbolicBytes } from './steps.ts';
import { commonSubsequence } from './subsequence.ts';

/** Lines that stand or fall together: one line, a skip with its inside, a group with its test. */
interface Block {
  readonly lines: readonly Line[];
  readonly key: string;
}

/**
 * Keeps the order of each, with the blocks that both have once. Undefined if no order is safe.
 * `ties` are the variables that also stand elsewhere in the event.
 */
export function interleave(a: readonly Line[], b: readonly Line[], ties: Numbering) {
  const [left, right] = [blocksOf(a, ties), blocksOf(b, ties)];
  const shared = commonSubsequence(keysOf(left), keysOf(right));
  const ours = without(
    left,
    shared.map(([x]) => x),
  );
  const theirs = without(
    right,
    shared.map(([, y]) => y),
  );
  const ourKeys = new Set(keysOf(ours));
  const isSharedOutOfOrder = theirs.some(({ key }) => ourKeys.has(key));
  if (isSharedOutOfOrder || clash(linesOf(ours), b) || clash(linesOf(theirs), a)) return undefined;

  const parts: (readonly Line[])[] = [];
  let [x, y] = [0, 0];
  for (const [i, j] of [...shared, [left.length, right.length] as const]) {
    const gaps = [linesOf(left.slice(x, i)), linesOf(right.slice(y, j))];
    const ranks = gaps.map(rankOf) as [number, number];
    const fits = (rank: number) =>
      rank === ANYWHERE || (rank === FIRST && x === 0) || (rank === LAST && i === left.length);
    if (!ranks.every(fits) || (ranks[0] === ranks[1] && ranks[0] !== ANYWHERE)) return undefined;
    parts.push(...(ranks[0] <= ranks[1] ? gaps : gaps.reverse()), left[i]?.lines ?? []);
    [x, y] = [i + 1, j + 1];
  }
  return parts.flat();
}

const keysOf = (blocks: readonly Block[]) => blocks.map(({ key }) => key);
const linesOf = (blocks: readonly Block[]) => blocks.flatMap(({ lines }) => lines);

function without(blocks: readonly Block[], indexes: readonly number[]): Block[] {
  const dropped = new Set(indexes);
  return blocks.filter((_, at) => !dropped.has(at));
}

function blocksOf(all: readonly Line[], ties: Numbering): Block[] {
  const lastLines = new Map(
    all.flatMap(({ variables }, at) => variables.map((each) => [each, at])),
  );
  const blocks: Block[] = [];
  let [start, end] = [0, 0];
  all.forEach(({ variables }, at) => {
    for (const each of variables) if (!ties.has(each)) end = Math.max(end, lastLines.get(each)!);
    if (at < end) return;
    const lines = all.slice(start, at + 1);
    blocks.push({ lines, key: signatureOf(lines, ties) });
    start = at + 1;
  });
  return blocks;
}

const FIRST = -1;
const ANYWHERE = 0;
const LAST = 1;
const NOWHERE = NaN;

/** Where inserted lines must stand if the other mod's are to run as they did. */
function rankOf(lines: readonly Line[]): number {
  const { endsSkip, holdsUp } = edgesOf(lines);
  if (holdsUp) return endsSkip ? NOWHERE : LAST;
  return endsSkip ? FIRST : ANYWHERE;
}

/** Whether they end a skip that began before them, and whether they can delay or skip what follows. */
export function edgesOf(lines: readonly Line[]): { endsSkip: boolean; holdsUp: boolean } {
  const open = new Set<Variable>();
  let endsSkip = false;
  let holdsUp = false;
  for (const { step, variables } of lines) {
    if (!step) endsSkip = !open.delete(variables[0]!) || endsSkip;
    else if (step.target !== undefined) open.add(variables.at(-1)!);
    else holdsUp ||= step.form !== undefined && step.addsAt === undefined;
  }
  return { endsSkip, holdsUp: holdsUp || open.size > 0 };
}

/** Whether they set one flag or entity in different ways. */
function clash(a: readonly Line[], b: readonly Line[]): boolean {
  const settings = groupBy(a.flatMap(settingsOf), ({ subject }) => subject);
  return b
    .flatMap(settingsOf)
    .some(({ subject, key }) => settings.get(subject)?.some((other) => other.key !== key));
}

/** The flags that a line sets, or the entity whose presence it sets, each with the line's key. */
function settingsOf({ step, key }: Line): { subject: string; key: string }[] {
  const definition = step?.effect && step.definition;
  if (!definition || isCall(definition)) return [];
  const bytes = symbolicBytes(step.instruction);
  const valueOf = (slot?: Slot) => (slot ? bytes.slice(slot.offset, slot.offset + slot.size) : [0]);
  return Array.from(referencesOf(definition), ({ subject, origin, operands: [first] }) => ({
    subject: [subject, ...valueOf(origin), ...valueOf(first)].join(),
    key,
  }));
}
