// An event's parameters can be put in another order without effect, if every call is changed to
// match. Such a renumbering is undone before versions are compared or merged.
import { alignUp } from '../../layout.ts';
import { argumentBytes, withArgumentBytes } from '../../script.ts';
import type { Instruction, ScriptEvent, Substitution } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import type { ScriptFile } from '../linking.ts';
import { areStoredAlike, behaveAlike } from './behaviour.ts';
import { matchParameters, parameterName, substitutionsOf } from './parameters.ts';
import { usesParametersAlike } from './parameters.ts';
import { symbolicBytes } from './steps.ts';
import { pairEvents } from './versions.ts';

/** A script in two sets. The second set may lack it. */
export interface Versions {
  readonly before: ScriptFile | undefined;
  readonly after?: ScriptFile | undefined;
}

const differ = ({ before, after }: Versions): boolean =>
  !before || !after || !before.hasSameBytes(after);

/** Takes the `size` bytes at `from` back to `to`. */
interface Move {
  readonly from: number;
  readonly to: number;
  readonly size: number;
}

interface Renumbering {
  readonly moves: readonly Move[];
  /** The first version's calls, by slot and by the bytes that the event reads. */
  readonly calls: Map<string, Instruction>;
  /** Whether a call has been changed to match, and whether one has not. */
  isFollowed?: boolean;
  isBroken?: boolean;
}

// Real events have under 300 bytes of parameters. Past these, a new order counts as a change.
const LAST_PARAMETER = 1024;
const MOST_PARAMETERS = 256;

/** Gives each second version's events that this changes, as they would be with the old numbers. */
export function undoRenumberings(scripts: readonly Versions[]): Map<ScriptEvent, ScriptEvent> {
  const [byOld, byNew] = [new Map<ScriptEvent, Renumbering>(), new Map<ScriptEvent, Renumbering>()];
  for (const { before, after } of scripts.filter(differ)) {
    if (!before || !after) continue;
    for (const { old, event } of pairEvents(before.script.events, after.script.events)) {
      const moves = old && event && findMoves(old, event, after.dialect);
      if (!moves) continue;
      byNew.set(event, { moves, calls: new Map() });
      byOld.set(old, byNew.get(event)!);
    }
  }
  const undone = new Map<ScriptEvent, ScriptEvent>();
  if (byNew.size === 0) return undone;

  checkCalls(scripts, byOld, byNew);
  for (const [event, { isFollowed, isBroken }] of byNew) {
    if (!isFollowed || isBroken) byNew.delete(event);
  }
  for (const { after } of scripts) {
    for (const event of after?.script.events ?? []) {
      const moves = byNew.get(event)?.moves;
      const instructions = event.instructions.map((each) => {
        const instruction = moves ? withOldSources(each, moves) : each;
        const call = callOf(after!, instruction, byNew);
        return call ? withOldOrder(call) : instruction;
      });
      if (instructions.some((instruction, at) => instruction !== event.instructions[at])) {
        undone.set(event, { id: event.id, rest: event.rest, instructions });
      }
    }
  }
  return undone;
}

/** Undefined unless a parameter has moved. One that is new goes after the old ones. */
function findMoves(old: ScriptEvent, event: ScriptEvent, dialect: Dialect): Move[] | undefined {
  if (areStoredAlike(old, event) || usesParametersAlike(old, event)) return undefined;
  if (behaveAlike(old, event, dialect)) return undefined;
  const [olds, news] = [substitutionsOf(old), substitutionsOf(event)];
  const isOutOfRange = ({ source, size }: Substitution) => source + size > LAST_PARAMETER;
  if (olds.length === 0 || [...olds, ...news].some(isOutOfRange)) return undefined;

  const parameters = new Map(news.map((each) => [parameterName(each), each]));
  if (parameters.size > MOST_PARAMETERS) return undefined;
  const mapping = matchParameters(old, event, dialect);
  if ([...mapping].every(([ours, theirs]) => ours === theirs)) return undefined;

  let end = olds.reduce((most, { source, size }) => Math.max(most, source + size), 0);
  return Array.from(parameters, ([name, each]) => {
    const to = mapping.has(name) ? parseInt(mapping.get(name)!) : alignUp(end, 4);
    end = Math.max(end, to + each.size);
    return { from: each.source, to, size: each.size };
  });
}

interface RenumberedCall {
  readonly instruction: Instruction;
  /** Where its parameters start. */
  readonly start: number;
  readonly renumbering: Renumbering;
}

function callOf(
  owner: ScriptFile,
  instruction: Instruction,
  renumberings: ReadonlyMap<ScriptEvent, Renumbering>,
): RenumberedCall | undefined {
  const aim = owner.aimOf(instruction);
  const callee = aim && owner.resolve(aim);
  const renumbering = callee && renumberings.get(callee.event);
  if (!renumbering) return undefined;
  return { instruction, start: owner.dialect.define(instruction)!.layout.size, renumbering };
}

function* callsIn(owner: ScriptFile | undefined, renumberings: Map<ScriptEvent, Renumbering>) {
  for (const { instructions } of owner?.script.events ?? []) {
    for (const instruction of instructions) {
      const call = callOf(owner!, instruction, renumberings);
      if (call) yield call;
    }
  }
}

/** The call as the event reads it, taking each parameter from its new place or its old. */
function readingOf({ instruction, start, renumbering }: RenumberedCall, place: 'from' | 'to') {
  const bytes = symbolicBytes(instruction);
  const values = renumbering.moves.map((move) =>
    bytes.slice(start + move[place], start + move[place] + move.size),
  );
  return [instruction.id, instruction.layer, bytes.slice(0, start), ...values].join(' ');
}

function checkCalls(
  scripts: readonly Versions[],
  byOld: Map<ScriptEvent, Renumbering>,
  byNew: Map<ScriptEvent, Renumbering>,
): void {
  for (const { before, after } of scripts) {
    for (const call of callsIn(before, byOld)) {
      call.renumbering.calls.set(readingOf(call, 'to'), call.instruction);
      // A mod that leaves the caller out leaves it as it was.
      if (!after) call.renumbering.isBroken = true;
    }
  }
  for (const { after } of scripts) {
    for (const call of callsIn(after, byNew)) {
      const { renumbering, instruction, start } = call;
      const isHandedOn = instruction.substitutions.some(({ target }) => target >= start);
      if (renumbering.calls.has(readingOf(call, 'from'))) renumbering.isFollowed = true;
      else if (renumbering.calls.has(readingOf(call, 'to'))) renumbering.isBroken = true;
      else if (isHandedOn) renumbering.isFollowed = true;
      if (!instruction.substitutions.every((each) => movesWhole(each, call))) {
        renumbering.isBroken = true;
      }
    }
  }
}

const covers = ({ from, size }: Move, offset: number, length: number) =>
  from <= offset && offset + length <= from + size;

function movesWhole({ target, size }: Substitution, { start, renumbering }: RenumberedCall) {
  const offset = target - start;
  const isApart = (move: Move) => offset + size <= move.from || move.from + move.size <= offset;
  return renumbering.moves.every((move) => isApart(move) || covers(move, offset, size));
}

function withOldSources(instruction: Instruction, moves: readonly Move[]): Instruction {
  const substitutions = instruction.substitutions.map((each) => {
    const { to } = moves.find(({ from, size }) => from === each.source && size === each.size)!;
    return { ...each, source: to };
  });
  return { ...instruction, substitutions };
}

function withOldOrder(call: RenumberedCall): Instruction {
  const { instruction, start, renumbering } = call;
  // The old call is taken whole, with any bytes that the event never reads.
  const old = renumbering.calls.get(readingOf(call, 'from'));
  if (old) return old;

  const { moves } = renumbering;
  const given = argumentBytes(instruction);
  const end = moves.reduce((most, { to, size }) => Math.max(most, to + size), 0);
  const bytes = new Uint8Array(start + alignUp(end, 4));
  bytes.set(given.subarray(0, start));
  for (const { from, to, size } of moves) {
    bytes.set(given.subarray(start + from, start + from + size), start + to);
  }
  const substitutions = instruction.substitutions.flatMap((each) => {
    if (each.target < start) return [each];
    const carrying = moves.filter((move) => covers(move, each.target - start, each.size));
    return carrying.map(({ from, to }) => ({ ...each, target: each.target + to - from }));
  });
  return { ...withArgumentBytes(instruction, bytes), substitutions };
}
