import { createReadStream } from 'node:fs';
import { LARGEST_INPUT } from '../batch/input.ts';
import type { Input } from '../batch/input.ts';
import type { OutputOptions, RunOptions } from '../batch/options.ts';
import { checkOutputOptions } from '../batch/output-folder.ts';
import { Report } from '../batch/report.ts';
import { tooLarge } from '../core/bytes.ts';
import { UnrecognisedError } from '../core/errors.ts';
import { hasEnding } from '../core/format.ts';
import { TEXT_PIECE_SIZE } from '../core/output.ts';
import { UserText } from '../core/text.ts';
import { Batch } from './batch.ts';
import type { Paths } from './batch.ts';
import { JsonValues } from './build/json-values.ts';
import { RecordRouter } from './build/router.ts';
import type { Entry } from './build/router.ts';
import { BuildWriter } from './build/writer.ts';
import type { BuildResult } from './build/writer.ts';
import { Candidates } from './formats.ts';
import type { Settings } from './formats.ts';
import { settingsFrom, TARGETS } from './settings.ts';
import type { SequenceOptions } from './settings.ts';

export interface BuildOptions extends RunOptions, SequenceOptions, OutputOptions {
  /** `none` writes scripts bare, without their DCX container. */
  readonly container?: Settings['container'];
  /** The Septentrion ROM that events are built into. A copy is written; it is never changed. */
  readonly rom?: string;
  /** `spc` makes a playable .spc file of a sequence, with the driver in `instruments`. */
  readonly to?: (typeof TARGETS.build)[number];
}

type Chunks = AsyncIterable<Uint8Array>;

interface Run {
  readonly settings: Settings;
  readonly sources: Candidates<'buildSource'>;
  readonly report: Report;
  readonly writer: BuildWriter;
}

const NDJSON_ENDINGS = ['.ndjson', '.jsonl'];
const WANTED = { description: 'MML or a record that can be built' };
const READ_SIZE = 256 * 1024;
const STDIN: Input = { file: 'stdin.mml', path: 'stdin', named: true };

/** Nothing, JSON at the start, or a record further down in case the first line is damaged. */
const LOOKS_LIKE_RECORDS = /^\s*$|^\s*(\[\s*)?\{\s*("|$)|\n\{"/;
const BYTES_TO_JUDGE_BY = 64;

/** Builds game files from NDJSON and MML files, and yields each as it is written. `-` is stdin. */
export function build(paths: Paths, options: BuildOptions): AsyncIterable<BuildResult> {
  const given = [paths].flat();
  return running(given, options, async function* (run) {
    const files = given.filter((path) => path !== '-');
    if (files.length < given.length) yield* buildStream(STDIN, process.stdin, run);
    if (files.length === 0 && given.length > 0) return;
    const endings = [...NDJSON_ENDINGS, ...run.sources.endings];
    const batch = await Batch.open(files, { ...WANTED, endings, kernels: [] }, options, run.report);
    for (const input of await batch.list()) yield* buildStream(input, chunksOf(input), run);
  });
}

/** The same from records in memory, such as those of `dump` after editing. */
export function buildRecords(
  records: Iterable<object> | AsyncIterable<object>,
  options: BuildOptions,
): AsyncIterable<BuildResult> {
  const path = 'records';
  return running([path], options, async function* ({ settings, report, writer }) {
    const router = new RecordRouter(path, settings, report, writer);
    let line = 0;
    for await (const value of records) {
      options.signal?.throwIfAborted();
      await router.route([{ value, line: ++line }]);
      for (const result of writer.takeResults()) yield result;
    }
    await router.end();
  });
}

async function* running(
  paths: readonly string[],
  options: BuildOptions,
  feed: (run: Run) => AsyncIterable<BuildResult>,
): AsyncGenerator<BuildResult, void, void> {
  checkOutputOptions(options);
  const settings = settingsFrom(options, TARGETS.build);
  const report = new Report(options);
  const originals = [options.rom ?? [], options.instruments ?? [], paths].flat();
  const writer = new BuildWriter(options, originals, report);
  try {
    yield* feed({ settings, sources: new Candidates('buildSource', settings), report, writer });
    await writer.flush();
  } finally {
    writer.close();
  }
  yield* writer.takeResults();
  report.close(paths, WANTED);
}

async function* chunksOf({ path, bytes }: Input): Chunks {
  if (bytes) yield bytes;
  else yield* createReadStream(path, { highWaterMark: READ_SIZE }) as Chunks;
}

async function* buildStream(input: Input, stream: Chunks, run: Run) {
  try {
    const { head, chunks } = await peek(stream);
    if (holdsRecords(input, head, run)) yield* buildNdjson(input, head, chunks, run);
    else await buildSource(input, chunks, run);
  } catch (error) {
    run.report.options.signal?.throwIfAborted();
    run.report.reject(input, error);
  }
  yield* run.writer.takeResults();
}

async function peek(stream: Chunks): Promise<{ head: Uint8Array; chunks: Chunks }> {
  const iterator = stream[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  while (head.length < BYTES_TO_JUDGE_BY) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* chunks() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, chunks: chunks() };
}

function holdsRecords(input: Input, head: Uint8Array, { sources }: Run): boolean {
  if (hasEnding(input.file, NDJSON_ENDINGS)) return true;
  if (input !== STDIN && hasEnding(input.file, sources.endings)) return false;
  return LOOKS_LIKE_RECORDS.test(new UserText(head).glance(head));
}

async function* buildNdjson({ path }: Input, head: Uint8Array, chunks: Chunks, run: Run) {
  const { settings, report, writer } = run;
  const router = new RecordRouter(path, settings, report, writer);
  const text = new UserText(head);
  const entries: Entry[] = [];
  const values = new JsonValues({
    value: (value, line) => entries.push({ value, line }),
    malformed: (fault, line, text) => entries.push({ fault, text, line }),
  });
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += TEXT_PIECE_SIZE) {
      report.options.signal?.throwIfAborted();
      const piece = chunk.subarray(at, at + TEXT_PIECE_SIZE);
      values.push(text.decode(piece, { line: values.line, isLast: false }));
      await router.route(entries.splice(0));
    }
    yield* writer.takeResults();
  }
  values.push(text.decode(new Uint8Array(), { line: values.line }));
  values.end();
  await router.route(entries);
  await router.end();
}

async function buildSource(input: Input, chunks: Chunks, run: Run): Promise<void> {
  const { file, path } = input;
  const { settings, sources, report, writer } = run;
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    report.options.signal?.throwIfAborted();
    if ((size += chunk.length) > LARGEST_INPUT) throw tooLarge('the file', LARGEST_INPUT);
    parts.push(chunk);
  }
  const source = { file, bytes: new Uint8Array(Buffer.concat(parts)) };
  if (!hasEnding(file, sources.endings)) {
    throw new UnrecognisedError(
      `not NDJSON, and its name does not end in ${sources.endings.join(' or ')}`,
    );
  }
  const codec = await sources.codecFor(source);
  const fail = (error: unknown) => report.reject(input, error);
  const context = { settings, notice: report.noticesFor(path), fail };
  await writer.write(file, () => codec.buildSource(source, context), fail);
}
