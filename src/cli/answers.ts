// What xref, world, diff and merge have in common: a listing on a terminal, and NDJSON elsewhere.
import type { Option } from 'commander';
import { choiceFlag } from './flags.ts';
import { stdout } from './streams.ts';

export type AnswerForm = 'ndjson' | 'text';

export function formFlag(...others: string[]): Option {
  const forms = ['ndjson', 'text', ...others];
  const form = choiceFlag('--to <form>', 'the form of the answer', forms);
  return form.default(stdout.isTerminal ? 'text' : 'ndjson', 'text on a terminal, else ndjson');
}
