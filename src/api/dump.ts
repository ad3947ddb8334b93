import type { RunOptions } from '../batch/options.ts';
import type { EmevdRecord } from '../emevd/index.ts';
import type { SeptentrionRecord } from '../septentrion/index.ts';
import type { SequenceRecord } from '../sequence/index.ts';
import type { SpcFileRecord } from '../spc/index.ts';
import { Batch, outputOf } from './batch.ts';
import type { Paths } from './batch.ts';
import { copiesOf, recordsOf } from './chunks.ts';
import { Candidates } from './formats.ts';
import { settingsFrom } from './settings.ts';
import type { ScriptOptions, SequenceOptions } from './settings.ts';
import { task } from './tasks/text.ts';

export interface DumpOptions extends RunOptions, ScriptOptions, Pick<SequenceOptions, 'driver'> {}

export type DumpRecord = EmevdRecord | SeptentrionRecord | SequenceRecord | SpcFileRecord;

async function start(paths: Paths, options: DumpOptions) {
  const settings = { ...settingsFrom(options), job: 'dump' } as const;
  const batch = await Batch.open(paths, new Candidates('dump', settings), options);
  return { batch, chunks: outputOf(batch.run(task, settings)) };
}

export async function* dumpChunks(paths: Paths, options: DumpOptions) {
  const { batch, chunks } = await start(paths, options);
  yield* chunks;
  batch.close();
}

/** The records of every file in `paths`, in the order of the files' names. */
export function dump(paths: Paths, options: DumpOptions = {}): AsyncIterable<DumpRecord> {
  return recordsOf(dumpChunks(paths, options));
}

/** The same as NDJSON bytes, which is several times as fast. Chunks hold whole lines. */
export function dumpNdjson(paths: Paths, options: DumpOptions = {}): AsyncIterable<Uint8Array> {
  return copiesOf(dumpChunks(paths, options));
}

/** Writes the NDJSON to `file`, which appears once it is complete. */
export async function dumpToFile(
  paths: Paths,
  file: string,
  options: DumpOptions & { readonly force?: boolean } = {},
): Promise<void> {
  const { saveFile } = await import('../batch/output-file.ts');
  const { batch, chunks } = await start(paths, options);
  const originals = Array.from(batch.found, ({ path }) => path);
  await saveFile(file, chunks, originals, options.force);
  batch.close();
}
