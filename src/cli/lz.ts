import { Option } from 'commander';
import type { Command } from 'commander';
import type { BenchLzOptions, LzBenchRecord } from '../api/lz-bench.ts';
import type { DecompressLzFilesOptions } from '../api/lz.ts';
import type { RunOptions } from '../api/options.ts';
import { UsageError } from '../core/errors.ts';
import { formatTable } from '../core/table.ts';
import { asNdjson, execute } from './execute.ts';
import type { Flags } from './execute.ts';
import { choiceFlag, defineCommand, durationFlag, outputFlags } from './flags.ts';
import { stdout } from './streams.ts';

const OUTPUT = 'the folder to write to, or - for one result on stdout';
const BENCH_FORMS = ['table', 'ndjson'];

const conversion =
  (job: 'compress' | 'decompress') => (paths: string[], flags: DecompressLzFilesOptions) =>
    execute(flags, async (options) => {
      const { compressLzFiles, decompressLzFiles, lzChunks } = await import('../api/lz.ts');
      const convertFiles = job === 'compress' ? compressLzFiles : decompressLzFiles;
      if (options.output !== '-') return asNdjson(convertFiles(paths, options));
      if (stdout.isTerminal) throw new UsageError('-o - needs a pipe or a redirection');
      return lzChunks(job, paths, options);
    });

async function* asTable(records: AsyncIterable<LzBenchRecord>): AsyncIterable<string> {
  const rows: Record<string, string>[] = [];
  for await (const record of records) {
    rows.push({
      codec: record.codec,
      streams: String(record.streams),
      'packed bytes': String(record.size),
      'plain bytes': String(record.plainSize),
      'MB/s': record.megabytesPerSecond.toFixed(1),
      '+/-': `${record.marginPercent.toFixed(1)}%`,
    });
  }
  if (rows.length > 0) yield formatTable(rows);
}

export function addLzCommand(program: Command): void {
  const lz = program
    .command('lz')
    .description('the LZ of Septentrion and other games by Koei and Human, on its own')
    .addHelpText('after', '\nExample:\n  unspool lz scan game.sfc');

  defineCommand(lz, {
    usage: 'compress <path...>',
    description: 'compress each file to its name plus .lz',
    flags: outputFlags(OUTPUT),
    examples: ['unspool lz compress tiles/ -o packed'],
  }).action(conversion('compress'));

  defineCommand(lz, {
    usage: 'decompress <path...>',
    description: 'decompress .lz files, or streams inside a ROM',
    flags: [
      ...outputFlags(OUTPUT),
      new Option(
        '--offset <list>',
        'where the streams start: file offsets (0xF8000) or addresses (9F:8000)',
      ).argParser((text, earlier: string[] = []) => [...earlier, ...text.trim().split(/[\s,]+/)]),
    ],
    examples: [
      'unspool lz decompress packed/ -o tiles',
      "unspool lz decompress game.sfc --offset '$9F:8000' -o - | xxd",
    ],
  }).action(conversion('decompress'));

  defineCommand(lz, {
    usage: 'scan <path...>',
    description: 'find the plausible streams in any ROM, as NDJSON',
    flags: [],
    examples: ['unspool lz scan game.sfc'],
  }).action((paths: string[], flags: RunOptions & Flags) =>
    execute(flags, async (options) =>
      asNdjson((await import('../api/lz.ts')).scanLzFiles(paths, options)),
    ),
  );

  defineCommand(lz, {
    usage: 'bench <path...>',
    description: "time the decompression of a ROM's streams or of any files, beside zlib",
    flags: [
      durationFlag('--seconds <time>', 'about how long to time each codec for (default: 1)'),
      choiceFlag('--to <form>', 'how to print the results', BENCH_FORMS),
    ],
    examples: ['unspool lz bench game.sfc', 'unspool lz bench tiles/ --to ndjson'],
  }).action((paths: string[], flags: BenchLzOptions & Flags & { readonly to?: string }) =>
    execute(flags, async (options) => {
      const { checkChoice } = await import('../api/checks.ts');
      checkChoice('--to', options.to, BENCH_FORMS);
      const records = (await import('../api/lz-bench.ts')).benchLz(paths, options);
      return options.to === 'ndjson' ? asNdjson(records) : asTable(records);
    }),
  );
}
