import { constants, inflateRawSync } from 'node:zlib';
import type { RunOptions } from '../batch/options.ts';
import { MEBIBYTE } from '../core/bytes.ts';
import { UsageError } from '../core/errors.ts';
import { decompressLzBatch, LARGEST_PLAIN_SIZE } from '../septentrion/lz/streams.ts';
import { Batch, valuesOf } from './batch.ts';
import type { Paths } from './batch.ts';
import { checkDuration } from './checks.ts';
import { ANY_FILE } from './lz.ts';
import { task } from './tasks/lz-gather.ts';
import type { Specimen } from './tasks/lz-gather.ts';

export interface BenchLzOptions extends RunOptions {
  /** About how long to time each codec for. The default is 1. */
  readonly seconds?: number;
}

export interface LzBenchRecord {
  readonly type: 'lz.bench';
  /** The one input, or `.` for several, which are timed together. */
  readonly file: string;
  readonly codec: 'lz' | 'zlib';
  readonly streams: number;
  /** Of all streams together, in this codec. */
  readonly size: number;
  readonly plainSize: number;
  /** Of plain data, on one thread. */
  readonly megabytesPerSecond: number;
  /** The margin of error at 95% confidence. */
  readonly marginPercent: number;
}

function decodersOf(specimens: readonly Specimen[]) {
  const streams = specimens.map(({ lz }) => lz);
  return {
    lz: () => decompressLzBatch(streams),
    // zlib is at its fastest when the output fits its first chunk.
    zlib: () =>
      specimens.map(({ zlib, plainSize }) =>
        inflateRawSync(zlib, { chunkSize: plainSize + constants.Z_MIN_CHUNK }),
      ),
  };
}

/**
 * Times the decompression of everything in `paths`, and then zlib's on the same plain data.
 * A ROM gives the streams that a scan finds, an .lz file its stream, any other file its bytes.
 */
export async function* benchLz(
  paths: Paths,
  options: BenchLzOptions = {},
): AsyncIterable<LzBenchRecord> {
  const { seconds = 1, signal } = options;
  checkDuration('--seconds', seconds);
  const batch = await Batch.open(paths, ANY_FILE, options);
  const specimens: Specimen[] = [];
  let plainSize = 0;
  for await (const specimen of valuesOf(batch.run(task, undefined))) {
    specimens.push(specimen);
    if ((plainSize += specimen.plainSize) > LARGEST_PLAIN_SIZE) {
      throw new UsageError(
        `a benchmark takes at most ${LARGEST_PLAIN_SIZE / MEBIBYTE} MiB of data`,
      );
    }
  }
  if (specimens.length === 0) return batch.close();

  const files = new Set(specimens.map(({ file }) => file));
  const decoders = decodersOf(specimens);
  for (const codec of ['lz', 'zlib'] as const) {
    const { hz, stats } = await measure(decoders[codec], seconds, signal);
    yield {
      type: 'lz.bench',
      file: files.size === 1 ? specimens[0]!.file : '.',
      codec,
      streams: specimens.length,
      size: specimens.reduce((sum, specimen) => sum + specimen[codec].length, 0),
      plainSize,
      megabytesPerSecond: Number(((hz * plainSize) / 1e6).toFixed(1)),
      marginPercent: Number(stats.rme.toFixed(1)),
    };
  }
  batch.close();
}

async function measure(run: () => unknown, seconds: number, signal: AbortSignal | undefined) {
  const { default: Benchmark } = await import('benchmark');
  // The first run pays for growing memory and compiling.
  run();
  signal?.throwIfAborted();
  const benchmark = new Benchmark(run, { maxTime: seconds, async: true });
  const abort = () => benchmark.abort();
  signal?.addEventListener('abort', abort);
  await new Promise((resolve) => benchmark.on('complete', resolve).run());
  signal?.removeEventListener('abort', abort);
  signal?.throwIfAborted();
  if (benchmark.error) throw benchmark.error;
  return benchmark;
}
