import type { Input } from '../batch/input.ts';
import { toNdjson } from '../core/output.ts';
import { diffScript, listDifferences, wholeScript } from '../emevd/analysis/compare/diff.ts';
import type { DiffRecord } from '../emevd/analysis/compare/diff.ts';
import type { Versions } from '../emevd/analysis/compare/renumbering.ts';
import { folderOf } from '../emevd/analysis/linking.ts';
import type { Paths } from './batch.ts';
import { checkChoice } from './checks.ts';
import {
  areOfTwoGames,
  byInstall,
  isOneFile,
  pairShelves,
  undoAmong,
} from './questions/counterparts.ts';
import { Inquiry } from './questions/inquiry.ts';
import type { QuestionOptions } from './questions/inquiry.ts';
import type { Shelf } from './questions/shelf.ts';

export type { DiffRecord };
export type DiffOptions = QuestionOptions;

interface Row {
  readonly before?: Input | undefined;
  readonly after?: Input | undefined;
}

/** A mod lacks most of an install's scripts, and those are not read just to be listed as removed. */
const isCompared = ({ after }: Row) => after !== undefined;

/** A file beside a folder is compared with its counterpart alone, as diff(1) has it. */
function rowsOf(first: Shelf, second: Shelf, { report }: Inquiry): Row[] {
  const { counterparts, doubtful } = pairShelves(first, second, report);
  const afters = new Map([...counterparts].map(([after, before]) => [before, after]));
  const unsettled = new Set([...doubtful].flat(2));
  const rows = [
    ...first.inputs.map((before) => ({ before, after: afters.get(before) })),
    ...second.inputs.flatMap((after) => (counterparts.has(after) ? [] : { after })),
  ];
  return rows.filter(
    ({ before, after }: Row) =>
      !unsettled.has((before ?? after)!) &&
      (isOneFile(first) ? before : isOneFile(second) ? after : true),
  );
}

/** Both versions with their links, if they can be read and compared, and differ. */
async function changeIn(row: Row, first: Shelf, second: Shelf, { report }: Inquiry) {
  const before = row.before && (await first.read(row.before));
  const after = await second.read(row.after!, before?.games);
  if (!after || (row.before && !before)) return undefined;
  if (before && areOfTwoGames(before, after, row.after!, report)) return undefined;
  if (!before?.hasSameBytes(after)) return loadRow(row, first, second);
  first.release(row.before!);
  second.release(row.after!);
  return undefined;
}

async function loadRow({ before, after }: Row, first: Shelf, second: Shelf): Promise<Versions> {
  const old = before && (await first.load(before));
  return { before: old, after: after && (await second.load(after, old?.games)) };
}

async function* differencesIn(rows: readonly Row[], first: Shelf, second: Shelf, inquiry: Inquiry) {
  const changes = new Map<Row, Versions>();
  for (const row of rows.filter(isCompared)) {
    const versions = await changeIn(row, first, second, inquiry);
    if (versions) changes.set(row, versions);
  }
  const loadOthers = async () => {
    const others: Versions[] = [];
    for (const row of rows) if (!changes.has(row)) others.push(await loadRow(row, first, second));
    return others;
  };
  const [changed] = changes.keys();
  const undo = () => undoAmong([...changes.values()], loadOthers);
  const undone = changed && (await inquiry.attempt(changed.after!, undo));
  for (const row of rows) {
    const { before, after } = changes.get(row) ?? {};
    if (!row.after) yield [wholeScript(row.before!.file, 'removed')];
    else if (after && !before) yield [wholeScript(after.file, 'added')];
    else if (after && before) {
      const records = await inquiry.attempt(row.after, () => diffScript(before, after, undone));
      if (records?.length) yield records;
    }
  }
}

/** An added script goes where its neighbours' counterparts are. */
function rowsByInstall(rows: readonly Row[], first: Shelf): Iterable<Row[]> {
  const homes = new Map(
    rows.flatMap(({ before, after }) =>
      before && after ? [[folderOf(after.file), folderOf(before.file)]] : [],
    ),
  );
  const folderOfRow = ({ before, after }: Row) =>
    before ? folderOf(before.file) : (homes.get(folderOf(after!.file)) ?? folderOf(after!.file));
  return byInstall(first, rows, folderOfRow);
}

async function* differencesByScript(a: Paths, b: Paths, options: DiffOptions) {
  const inquiry = new Inquiry(options);
  const [first, second] = [await inquiry.open(a), await inquiry.open(b)];
  // A PATH that could not be searched would show as scripts that were added or removed.
  const rows = first.isWhole && second.isWhole ? rowsOf(first, second, inquiry) : [];
  first.expect(rows.filter(isCompared).flatMap(({ before }) => before ?? []));
  second.expect(rows.flatMap(({ after }) => after ?? []));
  for (const install of rowsByInstall(rows, first)) {
    yield* differencesIn(install, first, second, inquiry);
    first.releaseAll();
    second.releaseAll();
  }
  inquiry.close();
}

/** How the scripts of `b` differ in behaviour from those of `a`. Each is a script or a tree. */
export async function* diff(
  a: Paths,
  b: Paths,
  options: DiffOptions = {},
): AsyncIterable<DiffRecord> {
  for await (const records of differencesByScript(a, b, options)) yield* records;
}

/** The same as NDJSON or as a listing. */
export async function* diffText(
  a: Paths,
  b: Paths,
  options: DiffOptions & { readonly to: 'ndjson' | 'text' },
): AsyncIterable<string> {
  checkChoice('--to', options.to, ['ndjson', 'text']);
  const format = options.to === 'text' ? listDifferences : toNdjson;
  for await (const records of differencesByScript(a, b, options)) yield format(records);
}
