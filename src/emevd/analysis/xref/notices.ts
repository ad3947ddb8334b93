import type { ScriptEvent } from '../../script.ts';
import type { ScriptFile } from '../linking.ts';
import { listSome } from '../lists.ts';
import { isNone } from '../operands.ts';
import { definerOf, type Use } from './records.ts';

/** What keeps the uses found in a script from being all, and its calls that lead nowhere. */
export function* noticesOn(owner: ScriptFile, uses: readonly Use[]): Generator<string> {
  const { script, dialect } = owner;
  const isDisputed = ({ instructions }: ScriptEvent) =>
    instructions.some((instruction) => dialect.isDisputed(instruction));
  if (!dialect.game && script.events.some(isDisputed)) {
    yield `it may be for ${dialect.games.join(' or ')}, which read it differently; name one with --game`;
  }
  if (owner.lacksSharedScript) {
    yield 'common_func was not found, so the uses that its calls to that script lead to are missed';
    return;
  }
  const targets = uses
    .filter(
      (use) => use.place.reference.access === 'start' && !isNone(use.first) && !definerOf(use),
    )
    .map(({ first }) => first);
  if (targets.length > 0) {
    yield `it starts events that neither it nor its links define: ${listSome(targets)}`;
  }
}
