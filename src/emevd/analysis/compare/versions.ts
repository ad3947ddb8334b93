// Two versions of a script, and which of their events correspond.
import type { ScriptEvent } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { align, hunksOf, type Hunk } from './align.ts';
import { behaveAlike } from './behaviour.ts';
import { toLines, type Line } from './lines.ts';
import { readBody } from './steps.ts';

/** By ID and, since two events may share one, by the count of those before. */
export function eventsByKey(events: readonly ScriptEvent[]): Map<string, ScriptEvent> {
  const counts = new Map<number, number>();
  return new Map(
    events.map((event) => {
      const count = counts.get(event.id) ?? 0;
      counts.set(event.id, count + 1);
      return [`${event.id} ${count}`, event];
    }),
  );
}

export interface Edit {
  readonly before: readonly Line[];
  readonly hunks: readonly Hunk[];
}

/** How the instructions differ. There are no hunks if they behave alike. */
export function editBetween(a: ScriptEvent, b: ScriptEvent, dialect: Dialect): Edit {
  if (behaveAlike(a, b, dialect)) return { before: [], hunks: [] };
  let bodies = [a, b].map((event) => readBody(event, dialect));
  if (bodies.some(({ isUnderstood }) => !isUnderstood)) {
    bodies = [a, b].map((event) => readBody(event, dialect, true));
  }
  const [before, after] = bodies.map(toLines) as [Line[], Line[]];
  return { before, hunks: hunksOf(before, align(before, after)) };
}
