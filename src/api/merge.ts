import { isArchive } from '../batch/archives/members.ts';
import type { Input } from '../batch/input.ts';
import type { OutputOptions } from '../batch/options.ts';
import { checkOutputOptions, OutputFolder } from '../batch/output-folder.ts';
import { UsageError } from '../core/errors.ts';
import { printable, toNdjson } from '../core/output.ts';
import type { Subject } from '../emevd/analysis/compare/changes.ts';
import { Merger } from '../emevd/analysis/compare/merge.ts';
import type { MergeConflict, Outcome } from '../emevd/analysis/compare/merge.ts';
import { SharedFlagFinder } from '../emevd/analysis/compare/shared-flags.ts';
import type { SharedFlags } from '../emevd/analysis/compare/shared-flags.ts';
import { isCompressed } from '../emevd/analysis/linking.ts';
import { enclose } from '../emevd/container/dcx.ts';
import type { Container } from '../emevd/script.ts';
import { writeBareScript } from '../emevd/write.ts';
import type { Paths } from './batch.ts';
import { checkChoice } from './checks.ts';
import { Lineup } from './questions/lineup.ts';
import type { Mod } from './questions/lineup.ts';
import { Inquiry } from './questions/inquiry.ts';
import type { QuestionOptions } from './questions/inquiry.ts';

export interface MergeOptions extends QuestionOptions, OutputOptions {}

/** A script that `merge` wrote. */
export interface MergeResult {
  readonly type: 'merge.result';
  /** Its path below the output folder. */
  readonly file: string;
  /** The mods that have this script. */
  readonly mods: readonly string[];
  readonly size: number;
}

export type { MergeConflict, SharedFlags };
export type MergeRecord = MergeResult | MergeConflict | SharedFlags;

/** Compressed if the base's is or, for a new script, if its name says so. */
function bytesOf({ file, base, contributions }: Subject, { whole, script }: Outcome) {
  const named = contributions.find((by) => isCompressed(by.file.file) === isCompressed(file));
  const { container } = (base ?? named!.file).script;
  const ready = whole?.file.script;
  const isBare = ({ codec }: Container) => codec === 'none';
  if (ready && isBare(ready.container) === isBare(container)) return ready.stored;
  return enclose(ready?.plain ?? writeBareScript(script), container, script.variant);
}

/** An archive stands for the folder that it would unpack to, so no result is named after it. */
function unpacked(inputs: Input[]): Input[] {
  const [archive = ''] = inputs[0]?.file.split('/') ?? [];
  const isInside = ({ file, bytes }: Input) => bytes && file.startsWith(`${archive}/`);
  if (!isArchive(archive) || !inputs.every(isInside)) return inputs;
  return inputs.map((input) => ({ ...input, file: input.file.slice(archive.length + 1) }));
}

/**
 * Combines `mods`, each a script or a tree, that were made from `base`. It writes every script that
 * a mod has, under the base's name for it. A script with a conflict fails, and is not written.
 */
export async function* merge(
  base: Paths,
  mods: readonly string[],
  options: MergeOptions,
): AsyncIterable<MergeRecord> {
  checkOutputOptions(options);
  if (mods.length === 0) throw new UsageError('no MOD was given');
  const inquiry = new Inquiry(options);
  const baseShelf = await inquiry.open(base, options.output, unpacked);
  const opened: Mod[] = [];
  for (const name of new Set([mods].flat())) {
    opened.push({ name, shelf: await inquiry.open(name, options.output, unpacked) });
  }
  const shelves = [baseShelf, ...opened.map(({ shelf }) => shelf)];
  // Without one of its mods, every result would be wrong.
  if (shelves.some(({ isWhole }) => !isWhole)) return inquiry.close();

  const folder = new OutputFolder(options);
  const originals = shelves.flatMap(({ inputs }) => inputs.map(({ path }) => path));
  const sharedFlags = new SharedFlagFinder();
  const mergeScript = async (subject: Subject, merger: Merger): Promise<readonly MergeRecord[]> => {
    const { file, contributions } = subject;
    if (opened.length > 1) sharedFlags.add(subject);
    const outcome = merger.merge(subject);
    if (outcome.conflicts.length > 0) {
      inquiry.report.fail({ path: file, message: `not written: ${summarise(outcome.conflicts)}` });
      return outcome.conflicts;
    }
    const bytes = await bytesOf(subject, outcome);
    if (!folder.save({ path: file, bytes }, originals)) return [];
    const names = contributions.map(({ mod }) => mod).sort();
    return [{ type: 'merge.result', file, mods: names, size: bytes.length }];
  };
  for await (const subjects of new Lineup(inquiry, baseShelf, opened).installs()) {
    const merger = new Merger();
    for (const subject of subjects) {
      await inquiry.attempt({ path: subject.file }, () => merger.add(subject));
    }
    for (const subject of merger.subjects) {
      const job = () => mergeScript(subject, merger);
      yield* (await inquiry.attempt({ path: subject.file }, job)) ?? [];
    }
  }
  yield* sharedFlags.find();
  inquiry.close();
}

const describeConflict = ({ event, mods, reason }: MergeConflict) =>
  `${event === null ? '' : `event ${event} of `}${mods.join(' and ')}: ${reason}`;

const summarise = ([first, ...others]: readonly MergeConflict[]) =>
  describeConflict(first!) + (others.length > 0 ? ` (and ${others.length} more)` : '');

function listRecord(record: MergeRecord): string {
  const mods = record.mods.join(', ');
  if (record.type === 'merge.result') return `wrote     ${record.file} from ${mods}`;
  if (record.type === 'merge.conflict') {
    return `conflict  ${record.file}: ${describeConflict(record)}`;
  }
  const { flag, lastFlag } = record;
  const flags = lastFlag === null ? `flag ${flag}` : `flags ${flag}-${lastFlag}`;
  return `shared    ${flags}, newly written by ${mods}`;
}

/** The same as NDJSON or as a listing. */
export async function* mergeText(
  base: Paths,
  mods: readonly string[],
  options: MergeOptions & { readonly to: 'ndjson' | 'text' },
): AsyncIterable<string> {
  checkChoice('--to', options.to, ['ndjson', 'text']);
  for await (const record of merge(base, mods, options)) {
    yield options.to === 'text' ? `${printable(listRecord(record))}\n` : toNdjson([record]);
  }
}
