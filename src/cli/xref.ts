import { Option } from 'commander';
import type { Command } from 'commander';
import type { XrefOptions } from '../api/xref.ts';
import { formFlag } from './answers.ts';
import type { AnswerForm } from './answers.ts';
import { execute } from './execute.ts';
import type { Flags } from './execute.ts';
import { defineCommand, numberFlag, once, scriptFlags } from './flags.ts';

export function addXrefCommand(program: Command): void {
  defineCommand(program, {
    usage: 'xref <path...>',
    description: 'find the uses of flags, entities, events and maps, through calls',
    flags: [
      once(numberFlag('--flag <number>', 'only the reads and writes of this flag')),
      once(numberFlag('--entity <number>', 'only the uses of this entity or group')),
      once(numberFlag('--event <number>', 'only what starts or stops this event')),
      once(new Option('--map <name>', 'only the arguments that name this map, such as m11_01')),
      formFlag('dot'),
      ...scriptFlags(),
    ],
    examples: ['unspool xref event/ --flag 8302', 'unspool xref event/ --to dot > calls.dot'],
  }).action((paths: string[], flags: XrefOptions & Flags & { to: AnswerForm | 'dot' }) =>
    execute(flags, async (options) => (await import('../api/xref.ts')).xrefText(paths, options)),
  );
}
