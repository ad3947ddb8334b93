import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discover } from '../../src/batch/discover.ts';
import { Report } from '../../src/batch/report.ts';
import { scratch, unspool } from '../support/cli.js';

async function find(root, paths, output?) {
  const failures = [];
  const report = new Report({ onFailure: (failure) => failures.push(failure) });
  const wants = (name) => name.toLowerCase().endsWith('.spc');
  const inputs = await discover(
    paths.map((path) => join(root, path)),
    { wants, output },
    report,
  );
  return { inputs: [...inputs], failures, files: Array.from(inputs, ({ file }) => file) };
}

const TREE = {
  'a/b.spc': '',
  'a/A.SPC': '',
  'a/notes.txt': '',
  'a/._b.spc': '',
  'a/曲 集/c.spc': '',
  'z/b.spc': '',
  'z/Song [US].spc': '',
};

test('a folder is searched by ending, in any case, in the order of the names', async () => {
  expect((await find(scratch(TREE), ['a'])).files).toEqual(['A.SPC', 'b.spc', '曲 集/c.spc']);
});

test('names are relative to the deepest folder that holds all the paths', async () => {
  const root = scratch(TREE);
  expect((await find(root, ['a/b.spc'])).files).toEqual(['b.spc']);
  expect((await find(root, ['z/b.spc', 'a/b.spc'])).files).toEqual(['z/b.spc', 'a/b.spc']);
  expect((await find(root, ['a/曲 集', 'a/notes.txt'])).files).toEqual([
    '曲 集/c.spc',
    'notes.txt',
  ]);
});

test('a file that two paths reach is taken once, and counts as named', async () => {
  const { inputs } = await find(scratch(TREE), ['z', 'z/b.spc', 'z']);
  expect(inputs).toMatchObject([
    { file: 'Song [US].spc', named: false },
    { file: 'b.spc', named: true },
  ]);
});

test('a glob is expanded, unless a file has that very name', async () => {
  const root = scratch(TREE);
  expect((await find(root, ['*/b.spc'])).files).toEqual(['a/b.spc', 'z/b.spc']);
  expect((await find(root, ['a/*.spc'])).files).toEqual(['A.SPC', 'b.spc']);
  expect((await find(root, ['z/Song [US].spc'])).files).toEqual(['Song [US].spc']);
});

test('brackets in a folder, and round ones anywhere, stand for themselves', async () => {
  const root = scratch({ 'Set [v1] (曲)/a (US).spc': '', 'Set [v1] (曲)/b US.spc': '' });
  expect((await find(root, ['Set [v1] (曲)/*.spc'])).files).toEqual(['a (US).spc', 'b US.spc']);
  expect((await find(root, ['*/*(US).spc'])).files).toEqual(['a (US).spc']);
});

test.skipIf(process.platform !== 'linux')('a name that is not UTF-8 is said to be so', () => {
  const cwd = scratch();
  writeFileSync(Buffer.concat([Buffer.from(`${cwd}/`), Buffer.from('\x82\xb3.spc', 'latin1')]), '');
  expect(unspool(['dump', '.'], { cwd }).stderr).toContain('its name is not UTF-8');
});

test('a missing path and an empty glob are reported, and the rest is found', async () => {
  const { files, failures } = await find(scratch(TREE), ['gone', '*.zip', 'a/b.spc']);
  expect(files).toEqual(['b.spc']);
  expect(failures.map(({ message }) => message)).toEqual(
    Array(2).fill('no such file or directory'),
  );
});

test('links are followed, but not round a loop', async () => {
  const root = scratch({ 'in/a.spc': '', 'other/b.spc': '' });
  symlinkSync(join(root, 'in'), join(root, 'in/again'), 'junction');
  symlinkSync(join(root, 'other'), join(root, 'in/more'), 'junction');
  expect((await find(root, ['in'])).files).toEqual(['a.spc', 'more/b.spc']);
});

test('an output folder inside the input is not searched', async () => {
  const root = scratch({ 'a.spc': '', 'out/b.spc': '' });
  expect((await find(root, ['.'], join(root, 'out'))).files).toEqual(['a.spc']);
});
