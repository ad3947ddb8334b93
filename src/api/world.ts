import { UsageError } from '../core/errors.ts';
import { toNdjson } from '../core/output.ts';
import { scriptName } from '../emevd/analysis/linking.ts';
import { formatMap, mapsAgree, parseMap } from '../emevd/analysis/numbering.ts';
import type { MapNumbers } from '../emevd/analysis/numbering.ts';
import { readParts } from '../emevd/analysis/world/msb.ts';
import type { Part } from '../emevd/analysis/world/msb.ts';
import { findStates, listStates } from '../emevd/analysis/world/states.ts';
import type { WorldPart, WorldRecord, WorldState } from '../emevd/analysis/world/states.ts';
import { unwrap } from '../emevd/container/dcx.ts';
import type { Paths } from './batch.ts';
import { checkChoice, checkWholeNumber } from './checks.ts';
import { describeError } from './options.ts';
import { Inquiry } from './questions/inquiry.ts';
import type { QuestionOptions } from './questions/inquiry.ts';
import { readOptionFile } from './settings.ts';

export type { WorldPart, WorldRecord, WorldState };

export interface WorldOptions extends QuestionOptions {
  /** `m11_01_00_00`. Numbers that are left off the end are zero. */
  readonly map: string;
  /** The flags that are on. All others are off. */
  readonly flags?: readonly number[];
  /** The map's Sekiro layout (MSB), by which groups are expanded to their parts. */
  readonly layout?: string;
}

function mapOf(name: string): MapNumbers {
  const numbers = parseMap(scriptName(String(name)));
  if (numbers) return [...numbers, '00', '00'].slice(0, 4);
  throw new UsageError(`--map must be a name such as m11_01_00_00, not ${name}`);
}

async function partsOf(path: string, map: MapNumbers): Promise<Part[]> {
  const { file, bytes } = readOptionFile('--layout', path)!;
  const named = parseMap(file.toLowerCase().replace(/\..*/, ''));
  if (named && !mapsAgree(named.slice(0, 2), map)) {
    throw new UsageError(`--layout ${path} is not a layout of ${formatMap(map)}`);
  }
  try {
    return readParts((await unwrap(bytes)).plain);
  } catch (error) {
    throw new UsageError(`--layout ${path}: ${describeError(error)}`);
  }
}

async function* statesByScript(paths: Paths, options: WorldOptions) {
  const { flags = [], layout } = options;
  const map = mapOf(options.map);
  for (const flag of flags) checkWholeNumber('a flag', flag, 0, 2 ** 32 - 1);
  const parts = layout === undefined ? undefined : await partsOf(layout, map);
  const inquiry = new Inquiry(options);
  const { report } = inquiry;
  const shelf = await inquiry.open(paths);
  const inputs = shelf.named(formatMap(map));
  if (inputs.length === 0 && shelf.inputs.length > 0) {
    report.fail({
      path: [paths].flat().join(', '),
      message: `found no script of ${formatMap(map)}`,
    });
  }
  shelf.expect(inputs);
  for (const input of inputs) {
    const script = await shelf.load(input);
    const question = { flags, parts, notice: report.noticesFor(input.path) };
    const records = script && (await inquiry.attempt(input, () => findStates(script, question)));
    shelf.releaseAll();
    if (records) yield records;
  }
  inquiry.close();
}

/** What is present on arriving in a map. Each copy of its script in `paths` answers on its own. */
export async function* world(paths: Paths, options: WorldOptions): AsyncIterable<WorldRecord> {
  for await (const records of statesByScript(paths, options)) yield* records;
}

/** The same as NDJSON or as a listing. */
export async function* worldText(
  paths: Paths,
  options: WorldOptions & { readonly to: 'ndjson' | 'text' },
): AsyncIterable<string> {
  checkChoice('--to', options.to, ['ndjson', 'text']);
  const format = options.to === 'text' ? listStates : toNdjson;
  for await (const records of statesByScript(paths, options)) yield format(records);
}
