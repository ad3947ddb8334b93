import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { event, op } from '../../../corpora/emevd/compose.js';
import { xref } from '../../../src/api/xref.ts';
import { toNdjson } from '../../../src/core/output.ts';
import { corpus, listFiles, parseNdjson, ROOT, unspool } from '../../support/cli.js';
import { layout } from './layouts.js';
import { ask, call, folderOf, give, script, setFlag } from './support.js';

const INSTALL = corpus('emevd/event');
const EMEDF = ['--emedf', corpus('emevd/er-sample.emedf.json')];
const schema = JSON.parse(readFileSync(join(ROOT, 'docs/schema/analysis.schema.json'), 'utf8'));
const validate = new Ajv2020({ allowUnionTypes: true }).compile(schema);

/** The records of a run, each held to the schema. */
function recordsOf(args, status = 0, options = {}) {
  const run = unspool(args, options);
  expect(run.status, run.stderr).toBe(status);
  const records = parseNdjson(run.stdout);
  expect(records.filter((record) => !validate(record))).toEqual([]);
  return records;
}

const typesOf = (records) => [...new Set(records.map(({ type }) => type))].sort();

describe('xref', () => {
  it('prints every use as NDJSON', () => {
    const roles = new Set(recordsOf(['xref', INSTALL]).map(({ role }) => role));
    expect([...roles].sort()).toEqual(['completion', 'entity', 'event', 'flag', 'map']);
  });

  it("prints the very text of the library's records", async () => {
    const { records } = await ask(xref, INSTALL, { emedf: EMEDF[1] });
    expect(records.some(({ name, via }) => name && via)).toBe(true);
    expect(unspool(['xref', INSTALL, ...EMEDF]).stdout).toBe(toNdjson(records));
  });

  it('lists the uses of a flag, with names from an EMEDF', () => {
    const { stdout } = unspool(['xref', INSTALL, '--flag', '10000800', '--to', 'text', ...EMEDF]);
    expect(stdout).toContain(
      'common_func.emevd.dcx event 90001010 #4: writes flag 10000800 (m10_00, byte 100 bit 7)  [2003:66 Turn flag]\n' +
        '    via m10_00_00_00.emevd.dcx event 0 #0\n',
    );
  });

  it('draws the calls, with any file name kept as text', async () => {
    const folder = await folderOf({
      'a&b".emevd': script({ 0: [call(1), call(1), call(2)], 1: [] }),
    });
    expect(unspool(['xref', folder, '--to', 'dot']).stdout.split('\n').slice(3)).toEqual([
      String.raw`  "0\na&amp;b\".emevd" -> "1\na&amp;b\".emevd";`,
      String.raw`  "2\nnot defined" [style=dashed, color=red];`,
      String.raw`  "0\na&amp;b\".emevd" -> "2\nnot defined";`,
      '}',
      '',
    ]);
  });
});

describe('world', () => {
  it('takes flags with commas, spaces or several times', () => {
    const flags = ['--flags', '1, 2', '--flags', '10000800'];
    const records = recordsOf(['world', INSTALL, '--map', 'm10_00_00_00', ...flags]);
    expect(records.find(({ entity }) => entity === 10001800)).toMatchObject({
      state: 'disabled',
      flags: [10000800],
    });
  });

  it('prints parts as records and in a listing', async () => {
    const cwd = await folderOf({
      'm10_00_00_00.emevd': script({ 0: [op('2012:1', 5, 1)] }, { game: 'sekiro' }),
      'castle.msb': layout([['gate\x1b', 0, 5]]),
    });
    const args = ['world', '.', '--map', 'm10_00', '--layout', 'castle.msb'];
    expect(typesOf(recordsOf(args, 0, { cwd }))).toEqual(['world.part', 'world.state']);
    expect(unspool([...args, '--to', 'text'], { cwd }).stdout).toMatch(
      /enabled +map-piece +gate\\u001b/,
    );
  });
});

describe('diff and merge', () => {
  const mods = () =>
    folderOf({
      'base/m.emevd': script({ 0: [give(1)] }),
      'base/n.emevd': script({ 0: [give(1)] }),
      'a/m.emevd': script([event(0, [give(2), setFlag(5)], { rest: 1 }), event(7, [])]),
      'a/o.emevd': script({ 0: [] }),
      'b/m.emevd': script({ 0: [give(3), setFlag(5)] }),
    });

  it('exit with 0 on a difference, and list it', async () => {
    const cwd = await mods();
    const records = recordsOf(['diff', 'base', 'a'], 0, { cwd });
    expect(typesOf(records)).toEqual(['diff.event', 'diff.instruction', 'diff.script']);
    expect(unspool(['diff', 'base', 'a', '--to', 'text'], { cwd }).stdout.split('\n')).toEqual([
      'm.emevd',
      '  event 0',
      '  -       rest 0',
      '  +       rest 1',
      '  -    0  2003:4 (1)',
      '  +    0  2003:4 (2)',
      '  +    1  2003:66 (0, 5, 1)',
      '  event 7: added',
      'n.emevd: removed',
      'o.emevd: added',
      '',
    ]);
  });

  it('exit with 1 on a conflict, and replace nothing without --force', async () => {
    const cwd = await mods();
    const records = recordsOf(['merge', 'base', 'a', 'b', '-o', 'out'], 1, { cwd });
    expect(typesOf(records)).toEqual(['merge.conflict', 'merge.flag', 'merge.result']);
    expect(listFiles(join(cwd, 'out'))).toEqual(['o.emevd']);
    expect(unspool(['merge', 'base', 'a', '-o', 'out'], { cwd }).stderr).toContain('--force');
    expect(unspool(['merge', 'base', 'a', '-o', 'a', '--force'], { cwd }).stderr).toContain(
      'is an input',
    );
  });
});

it.each([
  [['xref', INSTALL, '--flag', '1', '--entity', '2'], 2],
  [['xref', INSTALL, '--map', 'castle'], 2],
  [['world', INSTALL, '--map', 'm10_00', '--flags', 'on'], 2],
  [['world', INSTALL, '--map', 'm99_00'], 1],
  [['diff', INSTALL, join(INSTALL, 'absent')], 1],
])('%j prints nothing and exits with %i', (args, status) => {
  expect(recordsOf(args, status)).toEqual([]);
});
