// Which operands of an instruction name a flag, an entity, an event or a map.
import type { Slot } from '../../layout.ts';
import type { Definition } from '../dialect.ts';
import { isCall } from '../operands.ts';

export type Subject = 'flag' | 'entity' | 'event' | 'map';
export type UseRole = Subject | 'flag-range' | 'flag-run' | 'completion';
export type Access = 'read' | 'write' | 'start' | 'stop';

export interface Reference {
  readonly subject: Subject;
  readonly role: UseRole;
  readonly access: Access | null;
  /** Those that make up what it names: a range's ends, a call's slot and event, a map's numbers. */
  readonly operands: readonly Slot[];
  /** The operand that says what a flag is counted from. */
  readonly origin: Slot | undefined;
}

function reference(
  role: UseRole,
  access: Access | null,
  operands: readonly Slot[],
  origin?: Slot,
): Reference {
  const subject = role === 'entity' || role === 'event' || role === 'map' ? role : 'flag';
  return { subject, role, access, operands, origin };
}

export function* referencesOf(definition: Definition): Generator<Reference> {
  const { effect, layout } = definition;
  const { slots } = layout;
  let flagsSeen = 0;
  for (const [at, slot] of slots.entries()) {
    const { role } = slot;
    if (role === 'flag' || role === 'flag-first' || role === 'flag-base') {
      yield flagReference(definition, at, accessOf(definition, flagsSeen++));
    } else if (role === 'entity') {
      yield reference(role, null, [slot]);
    } else if (role === 'event') {
      yield reference(role, isCall(definition) ? 'start' : 'stop', [slot]);
    } else if (role === 'map-area' || role === 'map-decimal') {
      const numbers = slots.filter((each) => each.role?.startsWith('map-'));
      yield reference('map', null, numbers);
    }
  }
  if (effect === 'end-other') yield reference('event', 'stop', slots.slice(0, 1));
  if (effect === 'set-own-flag') yield reference('flag', 'write', [], slots[0]);
  if (isCall(definition) && slots.length > 1) yield reference('completion', 'write', slots);
}

/** Null where the game is handed a flag for a purpose that is not established. */
function accessOf({ form, effect }: Definition, position: number): Access | null {
  if (form || effect === 'read-flags') return 'read';
  if (effect === 'calculate') return position === 0 ? 'write' : 'read';
  if (effect === 'copy-value') return position === 0 ? 'read' : 'write';
  return effect ? 'write' : null;
}

function flagReference(definition: Definition, at: number, access: Access | null): Reference {
  const { test, effect, layout } = definition;
  const hasOrigin =
    test === 'flag' || test === 'range' || test === 'count' || effect === 'set-flag-from';
  const origin = hasOrigin ? layout.slots[at - 1] : undefined;
  const [first, ...later] = layout.slots.slice(at) as [Slot, ...Slot[]];
  if (first.role === 'flag') return reference('flag', access, [first], origin);
  const isRange = first.role === 'flag-first';
  const extent = later.find(({ role }) => role === (isRange ? 'flag-last' : 'flag-bits'))!;
  return reference(isRange ? 'flag-range' : 'flag-run', access, [first, extent], origin);
}
