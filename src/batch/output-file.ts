// The one output that a user names: a file, or a device or pipe such as /dev/null.
import { realpathSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { OutputFolder } from './output-folder.ts';
import { writing } from './pending-file.ts';

/** Like `OutputFolder.saveStream`. A link is written through, as the shell's `>` does. */
export async function saveFile(
  path: string,
  chunks: AsyncIterable<Uint8Array>,
  originals: readonly string[],
  force: boolean | undefined,
): Promise<void> {
  const stats = writing(path, () => statSync(path, { throwIfNoEntry: false }));
  if (stats?.isDirectory() || /(^|[\\/])$/.test(path)) {
    throw new UsageError(`the output must be a file, and "${path}" names a folder`);
  }
  // These hold nothing that could be lost, and a rename would replace the device itself.
  if (stats?.isCharacterDevice() || stats?.isFIFO()) return writeFile(path, chunks);
  const target = stats && force ? realpathSync(path) : path;
  const folder = new OutputFolder({ output: dirname(target), force }, { remedy: 'use --force' });
  await folder.saveStream(basename(target), chunks, originals);
}
