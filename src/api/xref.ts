import { UsageError } from '../core/errors.ts';
import { folderOf, scriptName } from '../emevd/analysis/linking.ts';
import { parseMap } from '../emevd/analysis/numbering.ts';
import { noticesOn } from '../emevd/analysis/xref/notices.ts';
import { listUse, UseGraph } from '../emevd/analysis/xref/listing.ts';
import { toRecord, usesToNdjson } from '../emevd/analysis/xref/records.ts';
import type { XrefUse } from '../emevd/analysis/xref/records.ts';
import { UseFinder } from '../emevd/analysis/xref/uses.ts';
import type { Query } from '../emevd/analysis/xref/uses.ts';
import type { Paths } from './batch.ts';
import { checkChoice, checkWholeNumber } from './checks.ts';
import { Inquiry } from './questions/inquiry.ts';
import type { QuestionOptions } from './questions/inquiry.ts';

export type { XrefUse };

/** At most one of the four may be given. With none, every use is found. */
export interface XrefOptions extends QuestionOptions {
  readonly flag?: number;
  readonly entity?: number;
  readonly event?: number;
  /** `m60_42_36_00`, or only the first numbers, as in `m11_01`. */
  readonly map?: string;
}

/** The text of so many uses stays in the processor's cache. */
const BATCH = 256;

function queryOf(options: XrefOptions): Query {
  const subjects = (['flag', 'entity', 'event', 'map'] as const).filter(
    (subject) => options[subject] !== undefined,
  );
  if (subjects.length > 1) throw new UsageError(`--${subjects.join(' and --')} exclude each other`);
  const [subject] = subjects;
  if (subject === undefined) return {};
  if (subject !== 'map') {
    checkWholeNumber(`--${subject}`, options[subject], 0, 2 ** 32 - 1);
    return { subject, number: options[subject] };
  }
  const map = parseMap(scriptName(options.map!));
  if (map) return { subject, map };
  throw new UsageError(`--map must be a name such as m11_01 or m60_42_36_00, not ${options.map}`);
}

async function* batchesOfUses(paths: Paths, options: QuestionOptions, query: Query) {
  const inquiry = new Inquiry(options);
  const shelf = await inquiry.open(paths);
  const finder = new UseFinder(query);
  shelf.expect(shelf.inputs);
  let folder = '';
  for (const input of shelf.inputs) {
    if (folder !== folderOf(input.file)) shelf.releaseAll();
    folder = folderOf(input.file);
    const script = await shelf.load(input);
    // At once, so that each script is garbage before the collector has had to move it.
    shelf.release(input);
    const uses = script && (await inquiry.attempt(input, () => finder.find(script)));
    if (!uses) continue;
    for (const message of noticesOn(script, uses)) inquiry.report.noticesFor(input.path)(message);
    for (let at = 0; at < uses.length; at += BATCH) yield uses.slice(at, at + BATCH);
  }
  inquiry.close();
}

/** The uses of flags, entities, events and maps in `paths`, followed through calls. */
export async function* xref(paths: Paths, options: XrefOptions = {}): AsyncIterable<XrefUse> {
  for await (const uses of batchesOfUses(paths, options, queryOf(options))) {
    for (const use of uses) yield toRecord(use);
  }
}

/** The same as NDJSON, as a listing, or as a Graphviz graph: by default, that of all calls. */
export async function* xrefText(
  paths: Paths,
  options: XrefOptions & { readonly to: 'ndjson' | 'text' | 'dot' },
): AsyncIterable<string> {
  const { to } = options;
  checkChoice('--to', to, ['ndjson', 'text', 'dot']);
  const query = queryOf(options);
  const graph = to === 'dot' ? new UseGraph() : undefined;
  const subject = query.subject ?? (graph && 'event');
  for await (const uses of batchesOfUses(paths, options, { ...query, subject })) {
    if (to === 'ndjson') yield usesToNdjson(uses);
    else if (graph) yield graph.add(uses.map(toRecord));
    else yield uses.map(toRecord).map(listUse).join('');
  }
  if (graph) yield graph.finish();
}
