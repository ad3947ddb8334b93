import { resolve } from 'node:path';
import type { OutputOptions } from '../../batch/options.ts';
import { OutputFolder } from '../../batch/output-folder.ts';
import type { Task, TaskContext } from '../../batch/task.ts';
import { hex, InputError, UnrecognisedError } from '../../core/errors.ts';
import { hasEnding } from '../../core/format.ts';
import type { Source } from '../../core/format.ts';
import { ROM_ENDINGS } from '../../core/lorom.ts';
import { fileOffsetOf } from '../../septentrion/cartridge.ts';
import { compressLz, readLz } from '../../septentrion/lz/streams.ts';

export const LZ_ENDING = '.lz';
/** A stream may be followed by a word that holds no code. */
const SPARE_WORD_SIZE = 2;

/** Where a stream starts. */
export type Start = { readonly offset: number } | { readonly address: number };

export interface ConvertSettings {
  readonly job: 'compress' | 'decompress';
  /** Where each input has streams. Without any, an input is one stream. */
  readonly starts: readonly Start[];
  /** Without one, the result is written as the task's output. */
  readonly destination: OutputOptions | undefined;
}

export interface LzResult {
  readonly type: 'lz.result';
  readonly file: string;
  /** The written file's path below the output folder, with `/`. */
  readonly output: string;
  /** Where the stream starts in its file. */
  readonly offset: number;
  /** The stream's size. */
  readonly size: number;
  readonly plainSize: number;
}

type Context = TaskContext<ConvertSettings, LzResult>;

interface Conversion {
  readonly output: string;
  readonly offset: number;
  convert(): { readonly bytes: Uint8Array; readonly size: number; readonly plainSize: number };
}

function compression({ file, bytes }: Source): Conversion {
  return {
    output: file + LZ_ENDING,
    offset: 0,
    convert() {
      const stream = compressLz(bytes);
      return { bytes: stream, size: stream.length, plainSize: bytes.length };
    },
  };
}

function decompression({ file, bytes }: Source, { notice }: Context, offset?: number): Conversion {
  if (offset === undefined && hasEnding(file, ROM_ENDINGS)) {
    throw new InputError('a ROM needs --offset; `unspool lz scan` finds its streams');
  }
  const hasOwnName = /[^/]\.lz$/i.test(file);
  const wholeName = hasOwnName ? file.slice(0, -LZ_ENDING.length) : `${file}.bin`;
  return {
    output: offset === undefined ? wholeName : `${file}.${hex(offset, 6)}.bin`,
    offset: offset ?? 0,
    convert() {
      const { plain, size } = readLz(bytes, { offset });
      if (offset === undefined && bytes.length > size + SPARE_WORD_SIZE) {
        notice(`the stream ends here, before ${bytes.length - size} more bytes`, { offset: size });
      }
      return { bytes: plain, size, plainSize: plain.length };
    },
  };
}

/** Compressing a folder into itself meets the results of the run before. */
function isEarlierResult({ file, path }: Context['input'], { output }: OutputOptions): boolean {
  return hasEnding(file, [LZ_ENDING]) && resolve(output, file) === resolve(path);
}

/** Compresses or decompresses each input, and emits a result for each file that it writes. */
export const task: Task<ConvertSettings, LzResult> = {
  name: 'lz-convert',
  millisecondsEach: 1,
  async run(source, context) {
    const { job, starts, destination } = context.settings;
    if (job === 'compress' && destination && isEarlierResult(context.input, destination)) {
      throw new UnrecognisedError('it is already compressed, and in the output folder');
    }
    const folder = destination && new OutputFolder(destination);
    const done = new Set<number | undefined>();
    let isSkipped = folder !== undefined;
    for (const start of starts.length > 0 ? starts : [undefined]) {
      try {
        const at =
          start && ('offset' in start ? start.offset : fileOffsetOf(source.bytes, start.address));
        if (done.has(at)) continue;
        done.add(at);
        const conversion =
          job === 'compress' ? compression(source) : decompression(source, context, at);
        if (!folder) return context.write(conversion.convert().bytes);
        const { output, offset } = conversion;
        const [sizes] = await folder.saveProduction(
          output,
          { suffixes: [''], produce: () => produce(conversion) },
          [context.input.path],
          context.checkpoint,
        );
        if (sizes) context.emit({ type: 'lz.result', file: source.file, output, offset, ...sizes });
        isSkipped &&= !sizes;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        context.fail(error);
        isSkipped = false;
      }
    }
    if (isSkipped) context.skip();
  },
};

function* produce(conversion: Conversion) {
  const { bytes, ...sizes } = conversion.convert();
  yield [0, bytes] as const;
  return [sizes];
}
