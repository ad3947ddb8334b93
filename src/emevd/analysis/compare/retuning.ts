// A mod that touches thousands of events mostly changes numbers in lines that stay where they are.
// Those events need not be aligned.
import type { Instruction } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import { isJump } from '../flow.ts';
import { isCall, readAim } from '../operands.ts';
import { isAction } from '../semantics.ts';
import { isSame, literalKeyOf, symbolicBytes } from './steps.ts';

/** The indexes at which they differ, if no line has moved or has another part in the flow. */
export function retunedIndexes(
  olds: readonly Instruction[],
  news: readonly Instruction[],
  dialect: Dialect,
): number[] | undefined {
  if (olds.length !== news.length) return undefined;
  const indexes: number[] = [];
  for (let at = 0; at < olds.length; at++) {
    if (isSame(olds[at]!, news[at]!)) continue;
    if (!playsSamePart(olds[at]!, news[at]!, dialect)) return undefined;
    indexes.push(at);
  }
  const gone = new Set(indexes.map((at) => literalKeyOf(olds[at]!)));
  return indexes.some((at) => gone.has(literalKeyOf(news[at]!))) ? undefined : indexes;
}

function playsSamePart(a: Instruction, b: Instruction, dialect: Dialect): boolean {
  if (a.bank !== b.bank || a.id !== b.id || a.size !== b.size) return false;
  const definition = dialect.define(a);
  if (!definition) return isAction(a);
  if (isCall(definition)) return readAim(a, definition).target === readAim(b, definition).target;
  const { form, test } = definition;
  if (test === 'group' || test === 'kept-group') return false;
  const hasLead = form === 'condition' || isJump(form);
  return !hasLead || symbolicBytes(a)[0] === symbolicBytes(b)[0];
}
