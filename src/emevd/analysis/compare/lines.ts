// An event as lines that can be compared and spliced. What ties instructions together by number
// becomes a variable that they share: each life of a condition group, and each jump with the
// place where it lands. That place is a line of its own, so an insertion beside it is plainly
// inside the skip or outside.
import { append, remember } from '../lists.ts';
import { byteOf, keyOf, walkForward, type Body, type Step } from './steps.ts';

export interface Variable {
  /** The group's number in the event where it was found. A jump has none. */
  readonly group: number | undefined;
}

export interface Line {
  /** Undefined for a landing. */
  readonly step: Step | undefined;
  /** The instruction's index; for a landing, that of its jump. */
  readonly index: number;
  /** Equal for lines that differ at most in their variables. */
  readonly key: string;
  /** The group added to, the group tested and the jump, as far as it has them. */
  readonly variables: readonly Variable[];
}

const LANDING = 'landing';

export function toLines({ steps }: Body): Line[] {
  const groups = findGroups(steps);
  const landings = new Map<number, Line[]>();
  const lines: Line[] = [];
  const land = (index: number) => {
    // The inner of two skips that end together ends first.
    landings
      .get(index)
      ?.reverse()
      .forEach((landing) => lines.push(landing));
  };
  steps.forEach((step, index) => {
    land(index);
    let variables = groups[index]!;
    if (step.target !== undefined) {
      const jump = { group: undefined };
      variables = [...variables, jump];
      append(landings, step.target, { step: undefined, index, key: LANDING, variables: [jump] });
    }
    lines.push({ step, index, key: keyOf(step), variables });
  });
  land(steps.length);
  return lines;
}

export const variablesOf = (lines: readonly Line[]): Variable[] =>
  lines.flatMap(({ variables }) => variables);

export type Numbering = ReadonlyMap<Variable, number>;

/** Gives each the place where it last stands. */
export const numbered = (variables: readonly Variable[]): Numbering =>
  new Map(variables.map((variable, at) => [variable, at]));

/** Equal for lines that do the same, whatever they call the variables that are not `known`. */
export function signatureOf(lines: readonly Line[], known: Numbering): string {
  const own = numbered(variablesOf(lines));
  const nameOf = (variable: Variable) => known.get(variable) ?? `new ${own.get(variable)}`;
  return lines.map(({ key, variables }) => `${key} ${variables.map(nameOf).join()}`).join('\n');
}

/** The bytes of a step that hold groups, in the order of its line's variables. */
export const groupBytes = ({ addsAt, testsAt }: Step): number[] =>
  [addsAt, testsAt].filter((at) => at !== undefined);

const hasGroup = ({ addsAt, testsAt }: Step) => addsAt !== undefined || testsAt !== undefined;

interface Life extends Variable {
  /** Another life that has turned out to be the same. */
  sameAs?: Life;
}

function rootOf(life: Life): Life {
  let root = life;
  while (root.sameAs) root = root.sameAs;
  if (root !== life) life.sameAs = root;
  return root;
}

/** A group's life ends at a wait, unless something asks for the result that the wait kept. */
export function findGroups(steps: readonly Step[]): (readonly Variable[])[] {
  const lasting = new Map<number, Life>();
  for (const step of steps) {
    if (step.test !== 'kept-group' || step.testsAt === undefined) continue;
    const group = byteOf(step, step.testsAt);
    lasting.set(group, { group });
  }
  return findLives(steps, lasting);
}

/** For each step, whether each of its groups is both added to and tested before a wait clears it. */
export function findPartnered(steps: readonly Step[]): Map<Step, boolean[]> {
  const lives = findLives(steps, new Map());
  const added = new Set(
    lives.flatMap((own, at) => (steps[at]!.addsAt === undefined ? [] : own[0])),
  );
  const tested = new Set(
    lives.flatMap((own, at) => (steps[at]!.test === 'group' ? own.at(-1) : [])),
  );
  const isPartnered = (life: Variable) => added.has(life) && tested.has(life);
  return new Map(steps.map((step, at) => [step, lives[at]!.map(isPartnered)]));
}

const NO_LIVES: readonly Life[] = [];

function findLives(steps: readonly Step[], lasting: ReadonlyMap<number, Life>) {
  const found = steps.map(() => NO_LIVES);
  if (!steps.some(hasGroup)) return found;
  walkForward(steps, {
    start: () => new Map<number, Life>(),
    copy: (lives) => new Map(lives),
    join(ways) {
      const joined = new Map<number, Life>();
      for (const { state } of ways) {
        state.forEach((life, group) => {
          const root = rootOf(life);
          const other = rootOf(joined.get(group) ?? life);
          if (root !== other) root.sameAs = other;
          joined.set(group, other);
        });
      }
      return joined;
    },
    visit(step, index, lives) {
      if (hasGroup(step)) {
        found[index] = groupBytes(step).map((at) =>
          remember(lives, byteOf(step, at), (group) => lasting.get(group) ?? { group }),
        );
      }
      if (step.isWait) lives.clear();
    },
  });
  return found.map((lives) => (lives === NO_LIVES ? lives : lives.map(rootOf)));
}
