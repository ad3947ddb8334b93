// Flags that several commands take. They only parse; the API checks the values.
import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { DRIVER_NAMES, GAMES } from '../api/options.ts';

function parseNumber(text: string): number {
  if (/^\s*(\d+\.?\d*|\.\d+)\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number, such as 2.');
}

/** Seconds, or minutes and seconds as players show them. */
function parseDuration(text: string): number {
  const parts = /^(?:(\d+):)?(\d+\.?\d*|\.\d+)$/.exec(text.trim());
  if (parts) return Number(parts[1] ?? 0) * 60 + Number(parts[2]);
  throw new InvalidArgumentError('Give seconds, such as 90.5, or minutes and seconds, as in 1:30.');
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');

/** A flag with a fixed set of values, however they are spelt: "Elden Ring" is elden-ring. */
export function choiceFlag(flags: string, description: string, choices: readonly string[]): Option {
  const parse = (text: string) =>
    choices.find((choice) => lettersOf(choice) === lettersOf(text)) ?? text;
  return new Option(flags, description).choices(choices).argParser(parse);
}

export const durationFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(parseDuration);

export const numberFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(parseNumber);

/** For a flag that a user may repeat to ask for more, and would get only the last of. */
export function once(option: Option): Option {
  const { parseArg } = option;
  return option.argParser((text, earlier: unknown) => {
    if (earlier !== undefined) throw new InvalidArgumentError('Give this option only once.');
    return parseArg ? parseArg(text, earlier) : text;
  });
}

const runFlags = (): Option[] => [
  numberFlag('-j, --jobs <count>', 'the most threads to use (default: one for each core)'),
  new Option('-q, --quiet', 'print only errors to stderr'),
];

export const outputFlags = (description = 'the folder to write to'): Option[] => [
  new Option('-o, --output <dir>', description).makeOptionMandatory(),
  new Option('-f, --force', 'replace files that exist'),
  new Option('--skip-existing', 'leave files that exist, to resume a run'),
];

export const scriptFlags = (): Option[] => [
  choiceFlag('--game <game>', 'the game of the scripts (default: inferred)', GAMES),
  new Option('--emedf <file|dir>', 'your EMEDF, for names and layouts').env('UNSPOOL_EMEDF'),
  new Option('--keys <dir>', "the folder of .pem keys that open a game's .bhd archives"),
];

export const driverFlag = (): Option =>
  choiceFlag(
    '--driver <driver>',
    "a sequence's sound driver (default: from the file)",
    DRIVER_NAMES,
  );

export const sequenceFlags = (): Option[] => [
  driverFlag(),
  new Option('--instruments <file.spc>', "take a sequence's samples and envelopes from this file"),
];

export interface CommandSpec {
  /** The name and arguments: `dump <path...>`. */
  readonly usage: string;
  readonly description: string;
  readonly flags: readonly Option[];
  /** Whole command lines for the help. */
  readonly examples: readonly string[];
}

/** Adds a command with the flags that all have. The caller sets its action. */
export function defineCommand(parent: Command, spec: CommandSpec): Command {
  const command = parent.command(spec.usage).description(spec.description);
  for (const flag of [...spec.flags, ...runFlags()]) command.addOption(flag);
  return command.addHelpText('after', `\nExamples:\n  ${spec.examples.join('\n  ')}`);
}
