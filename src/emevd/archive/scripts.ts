// Finds the event scripts in a `.bhd` and `.bdt` pair, reading only their bytes of the latter.
import { hasSignature, MEBIBYTE, tooLarge } from '../../core/bytes.ts';
import { checkScriptSize, unwrap } from '../container/dcx.ts';
import { decipherEntry } from './cipher.ts';
import { ArchiveIndex } from './entries.ts';
import type { HashBits } from './entries.ts';
import { scriptNames } from './names.ts';

export type ReadData = (offset: number, length: number) => Uint8Array;

/** `name` is the path in the game's folder: `event/common.emevd.dcx`. */
export type ArchivedScript = { readonly name: string } & (
  { readonly bytes: Uint8Array } | { readonly error: unknown }
);

/** Forty times the largest packed script of the games whose hashes can match by chance. */
const LARGEST_CANDIDATE = 4 * MEBIBYTE;

/** Entries may share their bytes, so a small archive could ask for any amount of memory. */
const MOST_HELD = 256 * MEBIBYTE;

export async function findScripts(
  plainIndex: Uint8Array,
  read: ReadData,
): Promise<ArchivedScript[]> {
  const index = new ArchiveIndex(plainIndex);
  let bits: HashBits = 64;
  let matches = namedEntries(index, bits);
  if (matches.length === 0 && index.fitsOldForm) matches = namedEntries(index, (bits = 32));
  const mayBeChance = bits === 32;

  const scripts: ArchivedScript[] = [];
  let held = 0;
  for (const { name, position } of matches) {
    try {
      const entry = index.entryAt(position, bits);
      if (mayBeChance && entry.paddedSize > LARGEST_CANDIDATE) continue;
      checkScriptSize(entry.paddedSize);
      const bytes = decipherEntry(read(entry.offset, entry.paddedSize), entry);
      if (mayBeChance && !(await mayBeScript(bytes))) continue;
      scripts.push({ name, bytes });
      held += entry.paddedSize;
    } catch (error) {
      scripts.push({ name, error });
    }
    if (held > MOST_HELD) throw tooLarge('the sum of its scripts', MOST_HELD);
  }
  return scripts;
}

function namedEntries(index: ArchiveIndex, bits: HashBits) {
  const positions = new Map(index.positions.map((at) => [index.hashAt(at, bits), at]));
  return Array.from(scriptNames([...positions.keys()], bits), ([hash, name]) => ({
    name: name.slice(1),
    position: positions.get(hash)!,
  })).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A damaged container is kept, so that the user hears of it. */
function mayBeScript(bytes: Uint8Array): Promise<boolean> {
  return unwrap(bytes).then(
    ({ plain }) => hasSignature(plain, 'EVD\0'),
    () => true,
  );
}
