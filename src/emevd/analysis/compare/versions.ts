// Two versions of a script, and which of their events correspond.
import type { ScriptEvent } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { align, hunksOf, type Hunk } from './align.ts';
import { toLines, type Line } from './lines.ts';
import { readBody } from './steps.ts';

/** An event's ID and, since two events may share one, the count of any before it. */
export type EventKey = number | string;

export function eventsByKey(events: readonly ScriptEvent[]): Map<EventKey, ScriptEvent> {
  const byKey = new Map<EventKey, ScriptEvent>();
  const repeats = new Map<number, number>();
  for (const event of events) {
    const { id } = event;
    if (byKey.has(id)) repeats.set(id, (repeats.get(id) ?? 0) + 1);
    byKey.set(repeats.has(id) ? `${id} ${repeats.get(id)}` : id, event);
  }
  return byKey;
}

/** Undefined is an event that is not there. */
export type Version = ScriptEvent | undefined;

export interface EventPair {
  readonly key: EventKey;
  readonly id: number;
  readonly old: Version;
  readonly event: Version;
}

/** In the order of `olds`, and then of the events that are new. */
export function pairEvents(
  olds: readonly ScriptEvent[],
  news: readonly ScriptEvent[],
): EventPair[] {
  const pairs: EventPair[] = [];
  const unpaired = eventsByKey(news);
  eventsByKey(olds).forEach((old, key) => {
    pairs.push({ key, id: old.id, old, event: unpaired.get(key) });
    unpaired.delete(key);
  });
  unpaired.forEach((event, key) => pairs.push({ key, id: event.id, old: undefined, event }));
  return pairs;
}

export interface Edit {
  readonly before: readonly Line[];
  readonly hunks: readonly Hunk[];
}

/** How the instructions differ, line by line. */
export function editBetween(a: ScriptEvent, b: ScriptEvent, dialect: Dialect): Edit {
  let bodies = [a, b].map((event) => readBody(event, dialect));
  if (bodies.some(({ isUnderstood }) => !isUnderstood)) {
    bodies = [a, b].map((event) => readBody(event, dialect, true));
  }
  const [before, after] = bodies.map(toLines) as [Line[], Line[]];
  return { before, hunks: hunksOf(before, align(before, after)) };
}
