import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { TARGETS } from '../api/options.ts';
import type { RenderOptions } from '../api/render.ts';
import { UsageError } from '../core/errors.ts';
import { asNdjson, execute } from './execute.ts';
import {
  choiceFlag,
  defineCommand,
  durationFlag,
  numberFlag,
  outputFlags,
  sequenceFlags,
} from './flags.ts';
import { stdout } from './streams.ts';

function parseVoices(text: string, earlier: number[] = []): number[] {
  const voices = text.split(',').flatMap((part) => {
    const [, first, last = first] = /^\s*([0-7])(?:\s*-\s*([0-7]))?\s*$/.exec(part) ?? [];
    const length = Number(last) - Number(first) + 1;
    if (!(length > 0)) throw new InvalidArgumentError('Give voices from 0 to 7, as in 0,2-4.');
    return Array.from({ length }, (_, index) => Number(first) + index);
  });
  return [...earlier, ...voices];
}

export function addRenderCommand(program: Command): void {
  defineCommand(program, {
    usage: 'render <path...>',
    description: 'render .spc files, sequences and BRR samples to WAV',
    flags: [
      ...outputFlags('the folder to write to, or - for one piece on stdout'),
      durationFlag('--seconds <time>', 'the time before the fade (default: from the file)'),
      durationFlag('--fade <time>', 'the length of the fade (default: from the file)'),
      numberFlag('--loops <count>', 'play the intro and this many loops before the fade'),
      new Option('--stems', 'write the eight voices and the echo as separate files'),
      new Option('--voices <list>', 'hear only these voices, as in 0,2-4').argParser(parseVoices),
      choiceFlag('--to <form>', "midi converts a sequence's notes", TARGETS.render),
      ...sequenceFlags(),
    ],
    examples: [
      'unspool render soundtrack.rsn -o out',
      'unspool render song.spc --loops 2 --fade 8 -o - | flac - -o song.flac',
      'unspool render song.mml --to midi -o out',
    ],
  }).action((paths: string[], flags: RenderOptions) =>
    execute(flags, async (options) => {
      const { render, renderChunks } = await import('../api/render.ts');
      if (options.output !== '-') return asNdjson(render(paths, options));
      if (stdout.isTerminal) throw new UsageError('-o - needs a pipe or a redirection');
      return renderChunks(paths, options);
    }),
  );
}
