// The differences between two sets of scripts, as records and as a listing.
import { printable } from '../../../core/output.ts';
import { formatInstruction } from '../../listing.ts';
import type { ScriptEvent } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { scriptName, type ScriptFile } from '../linking.ts';
import { behaveAlike } from './behaviour.ts';
import type { Line, Variable } from './lines.ts';
import { retunedIndexes } from './retuning.ts';
import { stringsInUse } from './strings.ts';
import { editBetween, pairEvents, type Edit } from './versions.ts';

export type Change = 'added' | 'removed' | 'changed';

interface Difference {
  /** The script's name in the second set or, if that lacks it, in the first. */
  readonly file: string;
  readonly change: Change;
  readonly before: string | null;
  readonly after: string | null;
}

/** A script that only one set has, or a change to its links or strings. */
export interface ScriptDifference extends Difference {
  readonly type: 'diff.script';
}

/** An event that only one version has, or a change to what resting does to it. */
export interface EventDifference extends Difference {
  readonly type: 'diff.event';
  readonly event: number;
}

export interface InstructionDifference extends Difference {
  readonly type: 'diff.instruction';
  readonly event: number;
  /** In the second version. */
  readonly index: number | null;
  readonly oldIndex: number | null;
  readonly bank: number;
  readonly id: number;
}

export type DiffRecord = ScriptDifference | EventDifference | InstructionDifference;

const NO_TEXT = { before: null, after: null };

export const wholeScript = (file: string, change: 'added' | 'removed'): DiffRecord => ({
  type: 'diff.script',
  file,
  change,
  ...NO_TEXT,
});

/** `undone` is from `undoRenumberings`. */
export function diffScript(
  before: ScriptFile,
  after: ScriptFile,
  undone?: ReadonlyMap<ScriptEvent, ScriptEvent>,
): DiffRecord[] {
  const { file } = after;
  const records: DiffRecord[] = [];
  for (const texts of headerChanges(before, after)) {
    records.push({ type: 'diff.script', file, change: 'changed', ...texts });
  }
  for (const { id, old, event } of pairEvents(before.script.events, after.script.events)) {
    const head = { type: 'diff.event', file, event: id } as const;
    if (!old || !event) {
      records.push({ ...head, change: event ? 'added' : 'removed', ...NO_TEXT });
      continue;
    }
    if (old.rest !== event.rest) {
      const texts = { before: `rest ${old.rest}`, after: `rest ${event.rest}` };
      records.push({ ...head, change: 'changed', ...texts });
    }
    const compared = undone?.get(event) ?? event;
    for (const [oldIndex, index] of changedIndexes(old, compared, after.dialect)) {
      const was = oldIndex === null ? undefined : old.instructions[oldIndex];
      const is = index === null ? undefined : event.instructions[index];
      records.push({
        type: 'diff.instruction',
        file,
        event: id,
        change: was && is ? 'changed' : is ? 'added' : 'removed',
        index,
        oldIndex,
        bank: (is ?? was)!.bank,
        id: (is ?? was)!.id,
        before: was ? formatInstruction(was, before.schema) : null,
        after: is ? formatInstruction(is, after.schema) : null,
      });
    }
  }
  return records;
}

function* headerChanges(before: ScriptFile, after: ScriptFile) {
  const links = ({ script }: ScriptFile) => `links ${script.links.map(scriptName).join(', ')}`;
  if (links(before) !== links(after)) yield { before: links(before), after: links(after) };
  const strings = stringsInUse(after);
  for (const [offset, text] of stringsInUse(before)) {
    if (!strings.has(offset) || strings.get(offset) === text) continue;
    yield { before: `string ${offset} ${text}`, after: `string ${offset} ${strings.get(offset)}` };
  }
}

type Indexes = readonly [oldIndex: number | null, index: number | null];

function changedIndexes(old: ScriptEvent, event: ScriptEvent, dialect: Dialect): Indexes[] {
  if (behaveAlike(old, event, dialect)) return [];
  const retuned = retunedIndexes(old.instructions, event.instructions, dialect);
  return retuned?.map((at) => [at, at]) ?? indexesOf(editBetween(old, event, dialect));
}

/** A jump that lands elsewhere has changed. One whose count only follows other changes has not. */
function indexesOf({ before, hunks }: Edit): Indexes[] {
  /** Each with the line of the first version at or before which it comes. */
  const changes: { at: number; indexes: Indexes }[] = [];
  const note = (at: number, ...indexes: Indexes) => changes.push({ at, indexes });
  const newLandings = new Map<Variable | undefined, Line>();
  for (const { start, end, lines, isEdit } of hunks) {
    if (isEdit) {
      note(start, before[start]!.index, lines[0]!.index);
      continue;
    }
    for (let at = start; at < end; at++) if (before[at]!.step) note(at, before[at]!.index, null);
    for (const line of lines) {
      if (line.step) note(end, null, line.index);
      else newLandings.set(line.variables[0], line);
    }
  }
  if (newLandings.size > 0) {
    const listed = new Set(changes.map(({ indexes: [oldIndex] }) => oldIndex));
    before.forEach(({ step, index, variables }, at) => {
      const landing = step && newLandings.get(variables.at(-1));
      if (landing && !listed.has(index)) note(at, index, landing.index);
    });
  }
  return changes.sort((a, b) => a.at - b.at).map(({ indexes }) => indexes);
}

/** The records of one script, under its name and their events'. */
export function listDifferences(records: readonly DiffRecord[]): string {
  const lines: string[] = [];
  let heading: number | undefined;
  for (const record of records) {
    const { type, change, before, after } = record;
    const isWhole = change !== 'changed' && type !== 'diff.instruction';
    if (type === 'diff.script' && isWhole) return `${printable(record.file)}: ${change}\n`;
    if (type !== 'diff.script' && (isWhole || record.event !== heading)) {
      heading = record.event;
      lines.push(`  event ${heading}${isWhole ? `: ${change}` : ''}`);
    }
    const [oldIndex, index] = type === 'diff.instruction' ? [record.oldIndex, record.index] : [];
    const place = (at: number | null | undefined) => String(at ?? '').padStart(4);
    if (before !== null) lines.push(`  - ${place(oldIndex)}  ${before}`);
    if (after !== null) lines.push(`  + ${place(index)}  ${after}`);
  }
  if (records[0]) lines.unshift(records[0].file);
  return lines.map((line) => `${printable(line)}\n`).join('');
}
