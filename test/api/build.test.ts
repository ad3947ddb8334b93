// How `build` reads its stream, whatever the format.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JsonValues } from '../../src/api/build/json-values.ts';
import { build, buildRecords, dumpEmevd } from '../../src/index.ts';
import { listFiles, scratch, unspool } from '../support/cli.js';
import { collect, scriptSetting } from '../support/scripts.js';

const NAMES = ['a.emevd', '曲/b.emevd', 'c.emevd'];
const SCRIPTS = await Promise.all(NAMES.map((_, index) => scriptSetting(100 * index, 3)));
const RECORDS = (
  await Promise.all(NAMES.map((file, at) => dumpEmevd(SCRIPTS[at], { file })))
).flat();
const LINES = RECORDS.map((record) => JSON.stringify(record));
const NDJSON = `${LINES.join('\n')}\n`;
const PER_FILE = LINES.length / NAMES.length;

/** Builds, and checks that whatever was written is right. */
async function buildText(text) {
  const root = scratch({ 'in.ndjson': text, 'out/.keep': '' });
  const output = join(root, 'out');
  const [failures, notices] = [[], []];
  const onFailure = (failure) => failures.push(failure);
  await collect(
    build(join(root, 'in.ndjson'), { output, onFailure, onNotice: (n) => notices.push(n) }),
  );
  const built = NAMES.filter((name) => listFiles(output).includes(name));
  for (const name of built) {
    expect(readFileSync(join(output, name)).equals(SCRIPTS[NAMES.indexOf(name)])).toBe(true);
  }
  return { built, failures, notices };
}

const withLine = (index, text, remove = 1) => LINES.toSpliced(index, remove, text).join('\n');
const indented = (value) => JSON.stringify(value, null, 2);

test.each(
  Object.entries({
    'CRLF and a byte-order mark': `\uFEFF${NDJSON.replaceAll('\n', '\r\n')}`,
    'blank lines and no last line end': `\n  \n${LINES.join('\n\n')}`,
    "PowerShell's UTF-16": Buffer.from(`\uFEFF${NDJSON.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\uFEFF${NDJSON}`, 'utf16le').swap16(),
    'joined files with marks': withLine(PER_FILE, `\uFEFF${LINES[PER_FILE]}`),
    'jq without -c': RECORDS.map(indented).join('\n'),
    'jq -s': indented(RECORDS),
    'jq -cs': JSON.stringify(RECORDS),
    'sorted keys': RECORDS.map((r) => JSON.stringify(r, Object.keys(r).sort())).join('\n'),
  }),
)('%s builds as clean NDJSON does', async (_, text) => {
  expect(await buildText(text)).toMatchObject({ built: NAMES, failures: [] });
});

test.each([0, 2, PER_FILE - 1])(
  'a malformed line %i of a file loses only that file',
  async (at) => {
    const index = PER_FILE + at;
    const { built, failures } = await buildText(withLine(index, LINES[index].slice(0, -1)));
    expect(built).toEqual([NAMES[0], NAMES[2]]);
    expect(failures[0]).toMatchObject({
      place: { line: index + 1 },
      message: expect.stringMatching(/^not JSON/),
    });
  },
);

test('a bad line between two files that names neither stops both', async () => {
  expect((await buildText(withLine(PER_FILE, '{"type":"emevd.event"}', 0))).built).toEqual([
    NAMES[2],
  ]);
});

test('a fault in indented JSON is reported once, with its line', async () => {
  const lines = RECORDS.map(indented).join('\n').split('\n');
  const index = lines.indexOf('  "bank": 2003,');
  const { built, failures } = await buildText(lines.with(index, '  "bank": 2003,,').join('\n'));
  expect(built).toEqual(NAMES.slice(1));
  expect(failures.filter(({ message }) => message.startsWith('not JSON'))).toMatchObject([
    { place: { line: index + 1 } },
  ]);
});

test('a dump cut off anywhere never gives a shortened file', async () => {
  for (let end = NDJSON.length - 2; end > NDJSON.length * 0.7; end -= 13) {
    const { built, failures } = await buildText(NDJSON.slice(0, end));
    expect([built, failures.length > 0]).toEqual([NAMES.slice(0, 2), true]);
  }
});

test('a misspelt type is refused rather than dropped', async () => {
  const { built, failures } = await buildText(
    withLine(2, LINES[2].replace('instruction', 'instrction')),
  );
  expect(built).toEqual(NAMES.slice(1));
  expect(failures).toMatchObject([
    { place: { line: 3 }, message: expect.stringMatching(/unknown record type/) },
  ]);
});

test("a record apart from its file's others takes that file back", async () => {
  const { built, failures } = await buildText(NDJSON + LINES[2]);
  expect(built).toEqual(NAMES.slice(1));
  expect(failures[0].message).toMatch(/must stand together/);
});

test('under --force, that brings back the file that was replaced', () => {
  const cwd = scratch({ 'out/a.emevd': 'old', 'out/c.emevd': 'old' });
  const { stderr } = unspool(['build', '-', '-o', 'out', '-f'], { cwd, input: NDJSON + LINES[2] });
  expect(stderr).toContain('2 inputs done, 1 error');
  expect(listFiles(join(cwd, 'out'))).toEqual(NAMES.toSorted());
  expect(readFileSync(join(cwd, 'out/a.emevd'), 'utf8')).toBe('old');
  expect(readFileSync(join(cwd, 'out/c.emevd')).equals(SCRIPTS[2])).toBe(true);
});

test.each([1, 7, 100])('a one-line array gives values as it comes, in pieces of %i', (size) => {
  const records = [...RECORDS, { text: 'a  b ', number: 1234.5 }];
  const text = `\n ${JSON.stringify(records)}`;
  const found = [];
  const values = new JsonValues({ value: (...args) => found.push(args), malformed: expect.fail });
  for (let at = 0; at < text.length; at += size) values.push(text.slice(at, at + size));
  expect(found).toEqual(records.map((record) => [record, 2]));
});

test('read-only records are named, and fail a run that has nothing else', async () => {
  const line = '{"type":"spc.file","file":"a.spc"}\n';
  const mixed = await buildText(line + line + NDJSON);
  expect(mixed).toMatchObject({
    built: NAMES,
    failures: [],
    notices: [{ message: expect.stringMatching(/read-only/) }],
  });
  expect((await buildText(line)).failures).toHaveLength(1);
});

test('text in another encoding is refused by name', async () => {
  const { failures } = await buildText(Buffer.from(NDJSON.replaceAll('曲', 'é'), 'latin1'));
  expect(failures).toMatchObject([
    { place: { line: PER_FILE + 1 }, message: expect.stringMatching(/save it as UTF-8/) },
  ]);
});

test('so is UTF-16 with no byte-order mark', async () => {
  const { failures } = await buildText(Buffer.from(NDJSON.replaceAll('曲', 'e'), 'utf16le'));
  expect(failures).toMatchObject([{ message: expect.stringMatching(/save it as UTF-8/) }]);
});

test('a game file given by mistake is not taken for text in another encoding', () => {
  const cwd = scratch({ 'a.emevd': SCRIPTS[0] });
  expect(unspool(['build', 'a.emevd', '-o', 'out'], { cwd }).stderr).toMatch(/a.emevd: not NDJSON/);
});

test('stdin and records in memory build too', async () => {
  const [piped, direct] = [scratch(), scratch()];
  expect(unspool(['build', '-', '-o', piped], { input: NDJSON }).status).toBe(0);
  const results = await collect(buildRecords(RECORDS, { output: direct }));
  expect(results.map(({ output }) => output)).toEqual(NAMES);
  expect([listFiles(piped), listFiles(direct)]).toEqual([NAMES.toSorted(), NAMES.toSorted()]);
});
