// Archives as inputs. Each is unpacked once, when its turn comes, so memory holds one at a time.
import { hasSignature, MEBIBYTE, tooLarge } from '../../core/bytes.ts';
import { InputError } from '../../core/errors.ts';
import { hasEnding } from '../../core/format.ts';
import { isResourceFork } from '../discover.ts';
import { readWholeFile } from '../input.ts';
import type { Input } from '../input.ts';
import { diagnose } from '../report.ts';
import type { Report } from '../report.ts';
import { splitEnding, stemsOf, UniqueNames } from '../stems.ts';

/** A file in an archive, or the reason why it cannot be had. */
export type Member = { readonly name: string } & (
  { readonly bytes: Uint8Array } | { readonly error: InputError }
);

/** Decides from a member's name whether to unpack it. */
export type Wants = (name: string) => boolean;

const ARCHIVE_ENDINGS = ['.zip', '.rsn', '.rar'];
const LARGEST_EXPANSION = 1024 * MEBIBYTE;
const MOST_MEMBERS = 100_000;

export const isArchive = (name: string): boolean => hasEnding(name, ARCHIVE_ENDINGS);

/** Refuses an archive, before anything is unpacked, by the sizes that it would unpack. */
export function checkExpansion(sizes: readonly number[]): void {
  if (sizes.length > MOST_MEMBERS) {
    throw new InputError(`the archive has more than the limit of ${MOST_MEMBERS} files`);
  }
  if (sizes.reduce((sum, size) => sum + size, 0) > LARGEST_EXPANSION) {
    throw tooLarge('the unpacked archive', LARGEST_EXPANSION);
  }
}

async function unpack(bytes: Uint8Array, wants: Wants): Promise<Member[]> {
  if (hasSignature(bytes, 'PK')) return (await import('./zip.ts')).unpackZip(bytes, wants);
  if (hasSignature(bytes, 'Rar!')) return (await import('./rar.ts')).unpackRar(bytes, wants);
  throw new InputError('not a ZIP or RAR archive');
}

/** Keeps a member's name below its archive and legal on every system, whatever it holds. */
function safeName(name: string): string {
  return name
    .split(/[\\/]/)
    .filter((segment) => !/^[. ]*$/.test(segment))
    .join('/')
    .replace(/[\p{Cc}:*?"<>|]/gu, '_');
}

/** The wanted members of `archive`, named as if it were a folder. */
export async function openArchive(archive: Input, wants: Wants, report: Report): Promise<Input[]> {
  const members = await unpack(readWholeFile(archive.path), (name) => {
    const baseName = safeName(name).split('/').pop() ?? '';
    return wants(baseName) && !isResourceFork(baseName);
  });
  const unique = new UniqueNames();
  const sorted = members
    .map((member) => ({ ...member, name: unique.take(...splitEnding(safeName(member.name))) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const stems = stemsOf(sorted.map(({ name }) => name));

  return sorted.flatMap((member, index) => {
    const path = `${archive.path}/${member.name}`;
    if ('error' in member) {
      report.fail(diagnose(path, member.error));
      return [];
    }
    const file = `${archive.file}/${member.name}`;
    const stem = archive.stem && `${archive.stem}/${stems[index]}`;
    return { file, path, stem, named: false, bytes: member.bytes };
  });
}
