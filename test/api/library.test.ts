// The built package, as a user imports it.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'unspool';
import { BatchError, dump, dumpNdjson, render, UsageError } from 'unspool';
import { expect, test } from 'vitest';
import { dumpChunks } from '../../src/api/dump.ts';
import { TASKS } from '../../src/api/tasks.ts';
import { corpus, listFiles, ROOT, scratch, unspool } from '../support/cli.js';
import { collect, firstFlags, scriptSetting } from '../support/scripts.js';

const SONG = readFileSync(corpus('spc/sakura.spc'));

test('with no listener, failures are thrown after the good files', async () => {
  const folder = scratch({ 'a.emevd': '', 'b.emevd': await scriptSetting(7) });
  const records = [];
  const run = async () => {
    for await (const record of dump(folder)) records.push(record);
  };
  const error = await run().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BatchError);
  expect(error.failures).toMatchObject([{ path: join(folder, 'a.emevd') }]);
  expect(firstFlags(records)).toEqual([['b.emevd', 7]]);
});

test("chunks are the caller's to keep, and equal the command's bytes", async () => {
  const folder = scratch();
  for (let n = 0; n < 100; n++) writeFileSync(join(folder, `${n}.emevd`), await scriptSetting(n));
  const chunks = await collect(dumpNdjson(folder));
  expect(chunks.length).toBeGreaterThan(3);
  expect(Buffer.concat(chunks).equals(unspool(['dump', folder]).bytes)).toBe(true);
});

test('calls one after another share their buffers, and calls at once do not', async () => {
  const scripts = await Promise.all([1, 2, 3].map((flag) => scriptSetting(flag)));
  const paths = scripts.map((script) => join(scratch({ 'a.emevd': script }), 'a.emevd'));
  const bufferOf = async (path) => (await collect(dumpChunks(path, {})))[0].buffer;
  expect((await bufferOf(paths[0])) === (await bufferOf(paths[1]))).toBe(true);
  const results = await Promise.all(paths.map((path) => collect(dump(path))));
  expect(results.map((records) => firstFlags(records)[0][1])).toEqual([1, 2, 3]);
});

test.each([1, 2])('an abort on %i thread(s) ends the run and leaves no file', async (jobs) => {
  const [folder, output] = [scratch({ 'a.spc': SONG, 'b.spc': SONG }), scratch()];
  const controller = new AbortController();
  const watch = setInterval(() => listFiles(output).length > 0 && controller.abort(), 5);
  const run = collect(render(folder, { output, jobs, seconds: 20_000, signal: controller.signal }));
  await expect(run).rejects.toMatchObject({ name: 'AbortError' });
  clearInterval(watch);
  expect(listFiles(output)).toEqual([]);
});

test('a wrong call is a UsageError, also when a worker finds it', async () => {
  const [folder, output] = [scratch({ 'a.spc': SONG, 'b.spc': SONG }), scratch()];
  await expect(collect(dump(folder, { jobs: 0 }))).rejects.toThrow(UsageError);
  await expect(collect(render(folder, { output, jobs: 2, seconds: 1e9 }))).rejects.toThrow(
    UsageError,
  );
});

test.each(
  `dumpEmevd assembleMml sequenceToMml sequenceToRecords decompressLz compressLz findLzStreams
   readSeptentrionEvents readSeptentrionCharacters readSnes9xWram readSpcTags`.split(/\s+/),
)('%s names an ArrayBuffer as the wrong type', async (name) => {
  await expect(async () => library[name](new ArrayBuffer(64))).rejects.toThrow(/a Uint8Array/);
});

test('an option of the wrong type is quoted so that it shows', async () => {
  await expect(collect(dump('.', { jobs: '2' }))).rejects.toThrow('not "2"');
  await expect(collect(dump(new Set(['.'])))).rejects.toThrow(UsageError);
});

test('a worker can find every task', async () => {
  const names = readdirSync(join(ROOT, 'src/api/tasks')).map((name) => name.replace('.ts', ''));
  const found = await Promise.all(names.map(async (name) => (await TASKS[name]()).task.name));
  expect(found).toEqual(names);
});
