// Pairs the lines of two versions of an event.
import { remember } from '../lists.ts';
import { isCall, readAim } from '../operands.ts';
import type { Line, Variable } from './lines.ts';
import { commonSubsequence, type Pair } from './subsequence.ts';

export interface Alignment {
  /** The second version, with the first's variables wherever its own stand for them. */
  readonly lines: readonly Line[];
  /** In order: the lines that are the same, and those that are an edit of one another. */
  readonly pairs: readonly Pair[];
}

/** Pairs further lines between those that are paired. A line with no key is left out. */
export function refine<Item>(
  a: readonly Item[],
  b: readonly Item[],
  pairs: readonly Pair[],
  keyOf: (item: Item, at: number, items: readonly Item[]) => string | undefined,
): Pair[] {
  const keysOf = (items: readonly Item[], start: number, end: number) => {
    const keys = [];
    for (let at = start; at < end; at++) keys.push(keyOf(items[at]!, at, items));
    return keys;
  };
  const refined: Pair[] = [];
  let x = 0;
  let y = 0;
  for (let at = 0; at <= pairs.length; at++) {
    const pair = pairs[at] ?? [a.length, b.length];
    if (x < pair[0] && y < pair[1]) {
      const found = commonSubsequence(keysOf(a, x, pair[0]), keysOf(b, y, pair[1]));
      for (const each of found) refined.push([x + each[0], y + each[1]]);
    }
    if (at < pairs.length) refined.push(pair);
    x = pair[0] + 1;
    y = pair[1] + 1;
  }
  return refined;
}

/** The one-to-one mapping that most of the votes agree with. */
export function elect<Key, Value>(votes: Iterable<readonly [Key, Value]>): Map<Key, Value> {
  const tallies = new Map<Key, Map<Value, number>>();
  for (const vote of votes) {
    const tally = remember(tallies, vote[0], () => new Map());
    tally.set(vote[1], (tally.get(vote[1]) ?? 0) + 1);
  }
  const candidates: { key: Key; value: Value; count: number }[] = [];
  tallies.forEach((tally, key) => {
    tally.forEach((count, value) => candidates.push({ key, value, count }));
  });
  const mapping = new Map<Key, Value>();
  const taken = new Set<Value>();
  for (const { key, value } of candidates.sort((a, b) => b.count - a.count)) {
    if (mapping.has(key) || taken.has(value)) continue;
    mapping.set(key, value);
    taken.add(value);
  }
  return mapping;
}

export function align(a: readonly Line[], b: readonly Line[]): Alignment {
  // Many jumps look alike, so the line after each tells them apart at first.
  let pairs = refine(a, b, [], ({ step, key }, at, lines) =>
    step?.target === undefined ? step && key : key + lines[at + 1]!.key,
  );
  pairs = refine(a, b, pairs, ({ step, key }) => step && key);
  const mapping = elect(votesOf(a, b, refine(a, b, pairs, kinOf)));
  const lines = b.map((line) => renamed(line, mapping));

  const numbers = new Map<Variable, number>();
  const numberOf = (variable: Variable) => remember(numbers, variable, () => numbers.size);
  const fullKey = ({ key, variables }: Line) => key + variables.map(numberOf).join();
  const isSettled = keepsVariables(a, lines, pairs);
  if (!isSettled) pairs = refine(a, lines, [], (line) => line.step && fullKey(line));
  pairs = refine(a, lines, pairs, fullKey);
  return { lines, pairs: refine(a, lines, pairs, kinOf) };
}

/** Whether each of the first version's steps that has variables is paired with its like. */
function keepsVariables(a: readonly Line[], b: readonly Line[], pairs: readonly Pair[]): boolean {
  let next = 0;
  return a.every((line, at) => {
    const partner = pairs[next]?.[0] === at ? b[pairs[next++]![1]] : undefined;
    if (!line.step || line.variables.length === 0) return true;
    return partner !== undefined && isSameLine(line, partner);
  });
}

/** Equal for lines of which one may be an edit of the other. */
function kinOf({ step }: Line): string | undefined {
  if (!step) return undefined;
  const { instruction, definition, target, family } = step;
  if (target !== undefined) return `jump ${family}`;
  const call = definition && isCall(definition) && readAim(instruction, definition);
  return `${instruction.bank}:${instruction.id} ${call ? call.target : ''}`;
}

const kindOf = ({ group = 0 }: Variable) => Math.sign(group);

/** Each variable of `b` with the one that stands in its place in `a`. */
function votesOf(a: readonly Line[], b: readonly Line[], pairs: readonly Pair[]) {
  const votes: [Variable, Variable][] = [];
  for (const pair of pairs) {
    const theirs = a[pair[0]]!.variables;
    const ours = b[pair[1]]!.variables;
    if (ours.length !== theirs.length) continue;
    for (let at = 0; at < ours.length; at++) {
      if (kindOf(ours[at]!) === kindOf(theirs[at]!)) votes.push([ours[at]!, theirs[at]!]);
    }
  }
  return votes;
}

function renamed(line: Line, mapping: ReadonlyMap<Variable, Variable>): Line {
  const { step, index, key, variables } = line;
  if (variables.length === 0) return line;
  return { step, index, key, variables: variables.map((each) => mapping.get(each) ?? each) };
}

function isSameLine(a: Line, b: Line): boolean {
  return a.key === b.key && a.variables.every((variable, at) => variable === b.variables[at]);
}

/** Lines `start` to `end` of the first version give way to `lines`. */
export interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly Line[];
  /** Whether it is one line and an edit of that line. */
  readonly isEdit?: boolean;
}

export const linesOf = (hunks: readonly Hunk[]): Line[] => hunks.flatMap(({ lines }) => lines);

export function hunksOf(a: readonly Line[], { lines, pairs }: Alignment): Hunk[] {
  const hunks: Hunk[] = [];
  let start = 0;
  let from = 0;
  for (let at = 0; at <= pairs.length; at++) {
    const end = pairs[at]?.[0] ?? a.length;
    const to = pairs[at]?.[1] ?? lines.length;
    if (start < end || from < to) hunks.push({ start, end, lines: lines.slice(from, to) });
    if (at < pairs.length && !isSameLine(a[end]!, lines[to]!)) {
      hunks.push({ start: end, end: end + 1, lines: [lines[to]!], isEdit: true });
    }
    start = end + 1;
    from = to + 1;
  }
  return hunks;
}
