// The public functions on one script's bytes. The code behind them loads on first use.
import { checkBytes } from '../core/bytes.ts';
import { InputError, type Place } from '../core/errors.ts';
import { asChoice, asObject, asString, wrongField, type InputRecord } from '../core/fields.ts';
import { fromNdjson } from '../core/output.ts';
import { emevdFormat, type EmevdSettings } from './format.ts';
import type { EmevdRecord } from './records.ts';

export type { EmevdSettings } from './format.ts';
export type { Game } from './games.ts';
export type * from './records.ts';

/** Pass the same `emedf` array to each call, and its files are parsed only once. */
export interface EmevdOptions extends Pick<EmevdSettings, 'game' | 'emedf'> {
  /** The name that the records carry. */
  readonly file?: string;
  /** Hears what is no failure: that the game is open, or that a rebuild will differ. */
  readonly onNotice?: (message: string, place?: Place) => void;
}

let dumping: Promise<typeof import('./dump.ts')> | undefined;

/**
 * Dumps a script, bare or in DCX, as the UTF-8 of NDJSON. Each chunk holds whole lines, and is
 * valid only until `write` returns.
 */
export async function dumpEmevdNdjson(
  bytes: Uint8Array,
  write: (chunk: Uint8Array) => void,
  options: EmevdOptions = {},
): Promise<void> {
  const { file = 'script.emevd', onNotice = () => {} } = options;
  const { dump } = await (dumping ??= import('./dump.ts'));
  await dump({ file, bytes: checkBytes(bytes) }, { settings: options, notice: onNotice, write });
}

/** The records of a script, bare or in DCX. */
export async function dumpEmevd(bytes: Uint8Array, options?: EmevdOptions): Promise<EmevdRecord[]> {
  const pieces: EmevdRecord[][] = [];
  await dumpEmevdNdjson(bytes, (chunk) => pieces.push(fromNdjson(chunk)), options);
  return pieces.flat();
}

/** The script that one file's records describe. An error's line is the record's number, from 1. */
export async function buildEmevd(
  records: Iterable<object>,
  settings: Pick<EmevdSettings, 'container'> = {},
): Promise<Uint8Array> {
  const { ScriptBuilder } = await import('./build/builder.ts');
  let builder: InstanceType<typeof ScriptBuilder> | undefined;
  let file: string | undefined;
  let line = 0;
  try {
    for (const value of records) {
      line++;
      const record = asObject(value, 'a record') as InputRecord;
      asChoice(record.type, 'type', emevdFormat.buildsFrom ?? []);
      file ??= asString(record.file, 'file');
      if (record.file !== file) throw wrongField('file', JSON.stringify(file), record.file);
      builder ??= new ScriptBuilder(file, settings);
      builder.add(record);
    }
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.reason, { line }) : error;
  }
  if (!builder) throw new InputError('there are no records');
  const [built] = await builder.finish();
  return built.bytes;
}
