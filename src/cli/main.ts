#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { printable } from '../core/output.ts';
import { addBuildCommand } from './build.ts';
import { addDiffCommand } from './diff.ts';
import { addDumpCommand } from './dump.ts';
import { EXIT_WRONG_CALL } from './execute.ts';
import { addLzCommand } from './lz.ts';
import { addMergeCommand } from './merge.ts';
import { addRenderCommand } from './render.ts';
import { addSamplesCommand } from './samples.ts';
import { addShowCommand } from './show.ts';
import { addTraceCommand } from './trace.ts';
import { addWorldCommand } from './world.ts';
import { addXrefCommand } from './xref.ts';

/** Commander quotes the user's words, and puts a suggestion on a second line. */
const asOurMessage = (text: string): string =>
  `unspool: ${printable(
    text
      .replace(/^error: /, '')
      .trim()
      .replace('\n(', ' ('),
  )}\n`;

const program = new Command('unspool')
  .description('Game files to NDJSON and back, and SNES music to WAV, a whole install at a time.')
  .version(manifest.version)
  .addHelpText('after', '\nA PATH is a file, a folder, a glob or an archive.')
  .configureOutput({ outputError: (text, write) => write(asOurMessage(text)) })
  .exitOverride();

const COMMANDS = new Map([
  ['dump', addDumpCommand],
  ['show', addShowCommand],
  ['build', addBuildCommand],
  ['render', addRenderCommand],
  ['trace', addTraceCommand],
  ['samples', addSamplesCommand],
  ['xref', addXrefCommand],
  ['world', addWorldCommand],
  ['diff', addDiffCommand],
  ['merge', addMergeCommand],
  ['lz', addLzCommand],
]);

// Defining them all takes a twentieth of a short run, and only the help needs that.
const named = COMMANDS.get(process.argv[2] ?? '');
for (const addCommand of named ? [named] : COMMANDS.values()) addCommand(program);

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
});
