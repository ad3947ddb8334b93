// Which script of one shelf is which of another, for diff and merge.
import type { Input } from '../../batch/input.ts';
import type { Report } from '../../batch/report.ts';
import { undoRenumberings } from '../../emevd/analysis/compare/renumbering.ts';
import type { Versions } from '../../emevd/analysis/compare/renumbering.ts';
import { pairScripts } from '../../emevd/analysis/pairing.ts';
import type { Pairing } from '../../emevd/analysis/pairing.ts';
import { folderOf, scriptName } from '../../emevd/analysis/linking.ts';
import type { ScriptFile } from '../../emevd/analysis/linking.ts';
import { groupBy } from '../../emevd/analysis/lists.ts';
import { COMMON_SCRIPTS } from '../../emevd/format.ts';
import type { Shelf } from './shelf.ts';

export const isOneFile = ({ inputs }: Shelf): boolean => inputs.length === 1 && inputs[0]!.named;

/** Two files that the user names are counterparts, whatever they are called. */
export function pairShelves(first: Shelf, second: Shelf, report: Report): Pairing<Input> {
  if (isOneFile(first) && isOneFile(second)) {
    return { counterparts: new Map([[second.inputs[0]!, first.inputs[0]!]]), doubtful: new Map() };
  }
  const pairing = pairScripts(first.inputs, second.inputs);
  for (const [{ path }, candidates] of pairing.doubtful) {
    const names = candidates.slice(0, 2).map((candidate) => candidate.path);
    const message =
      candidates.length > 1
        ? `it could be a version of ${names.join(' or of ')}; name the folder that is meant`
        : `another file could equally be the version of ${names[0]}; name the folder that is meant`;
    report.fail({ path, message });
  }
  return pairing;
}

/**
 * Parts `items` into sets that cannot call one another's events, so that memory holds one at a time.
 * Each folder of the base is one, unless a single folder has the scripts that all of them link.
 */
export function byInstall<Item>(
  base: Shelf,
  items: readonly Item[],
  homeOf: (item: Item) => string,
) {
  const common = COMMON_SCRIPTS.flatMap((name) => base.named(scriptName(name)));
  const isOne = new Set(common.map(({ file }) => folderOf(file))).size === 1;
  return groupBy(items, (item) => (isOne ? '' : homeOf(item))).values();
}

/** Fails `input`, and says so, if its script is for another game than its counterpart. */
export function areOfTwoGames(
  before: Pick<ScriptFile, 'file' | 'games'>,
  after: ScriptFile,
  input: Input,
  report: Report,
) {
  if (after.sharesGame(before)) return false;
  const [old, games] = [before.games, after.games];
  const message = `it is for ${games.join(' or ')}, but ${before.file} is for ${old.join(' or ')}`;
  report.fail({ path: input.path, message });
  return true;
}

/**
 * A script that the second set lacks, or has as it was, may hold a call that a renumbering leaves
 * behind. Those are most of an install, so `loadOthers` is called only if there is a renumbering.
 */
export async function undoAmong(
  changed: readonly Versions[],
  loadOthers: () => Promise<Versions[]>,
) {
  const undone = undoRenumberings(changed);
  return undone.size === 0 ? undone : undoRenumberings([...changed, ...(await loadOthers())]);
}
