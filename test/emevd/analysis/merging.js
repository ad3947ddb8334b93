// Merges trees of scripts through the API.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { merge } from '../../../src/api/merge.ts';
import { formatInstruction } from '../../../src/emevd/listing.ts';
import { readScript } from '../../../src/emevd/read.ts';
import { loadSchema } from '../../../src/emevd/schema.ts';
import { listFiles } from '../../support/cli.js';
import { ask, folderOf, script } from './support.js';

/** Merges in both orders, which must agree. Each tree is scripts by path. */
export async function mergeTrees(base, ...mods) {
  const trees = [base, ...mods].flatMap((tree, at) =>
    Object.entries(tree).map(([path, bytes]) => [`${at}/${path}`, bytes]),
  );
  const folder = await folderOf(Object.fromEntries(trees));
  const paths = mods.map((_, at) => join(folder, String(at + 1)));
  const results = [];
  for (const order of [paths, paths.toReversed()]) {
    const output = join(folder, `out${results.length}`);
    const { records, failures } = await ask(merge, join(folder, '0'), order, { output });
    const names = existsSync(output) ? listFiles(output) : [];
    const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(output, name))]));
    results.push({ records, failures, files });
  }
  expect(results[1]).toEqual(results[0]);
  return results[0];
}

export async function listing(bytes) {
  const { events, games } = await readScript(await bytes);
  const schema = await loadSchema(games);
  return events.map(({ id, rest, instructions }) => [
    id,
    rest,
    instructions.map((each) => formatInstruction(each, schema)),
  ]);
}

const asEvents = (version) => (version[0]?.bank === undefined ? version : { 9: version });
export const mergeScripts = (...versions) =>
  mergeTrees(...versions.map((version) => ({ 'm.emevd': script(asEvents(version)) })));

/** Takes events, or the instructions of one: those expected, the base's and each mod's. */
export async function expectMerged(expected, ...versions) {
  const { files, failures } = await mergeScripts(...versions);
  expect(failures).toEqual([]);
  expect(await listing(files['m.emevd'])).toEqual(await listing(script(asEvents(expected))));
}
