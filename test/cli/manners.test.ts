import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { COMMAND, corpus, listFiles, parseNdjson, scratch, unspool } from '../support/cli.js';
import { firstFlags, scriptSetting } from '../support/scripts.js';

const SCRIPT = await scriptSetting(7);
const SONG = readFileSync(corpus('spc/sakura.spc'));
const BRIEFLY = ['--seconds', '0.1', '--fade', '0'];
const onUnix = test.skipIf(process.platform === 'win32');

const start = (args, cwd) => spawn(process.execPath, [COMMAND, ...args], { cwd });

test('a bad file gets one line, the run goes on, and only data goes to stdout', () => {
  const cwd = scratch({
    'in/a.emevd': SCRIPT.subarray(0, 150),
    'in/b.emevd': SCRIPT,
    'in/c.txt': '',
  });
  const { status, stdout, stderr } = unspool(['dump', 'in'], { cwd });
  expect([status, firstFlags(parseNdjson(stdout))]).toEqual([1, [['b.emevd', 7]]]);
  expect(stderr).toMatch(
    /^unspool: in.a\.emevd: offset 0x\w+: .+\nunspool: 1 input done, 1 error in .* s\n$/,
  );
});

test('a named file goes by its bytes; one that is unknown, or finding nothing, is an error', () => {
  const cwd = scratch({ script: SCRIPT, 'in/notes.txt': 'hello' });
  expect(unspool(['dump', 'script', '-q'], { cwd })).toMatchObject({ status: 0, stderr: '' });
  expect(unspool(['dump', 'in/notes.txt'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/notes.txt: not a/),
  });
  expect(unspool(['dump', 'in'], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/found nothing/),
  });
});

test.each([
  '',
  'frobnicate',
  'dump',
  'dump . --game tetris',
  'dump . --jobs 0',
  'dump . --emedf missing.json',
  'dump . -o new/',
  'dump . -o .',
  'samples . -o -',
  'xref . --flag 1 --flag 2',
  'render .',
  'render . -o a.spc',
  'render . -o out --seconds soon',
  'render . -o out --voices 8',
  'render . -o out --force --skip-existing',
  'render . -o -',
])('"unspool %s" is a wrong call', (line) => {
  const cwd = scratch({ 'a.spc': SONG, 'b.spc': SONG });
  expect(unspool(line.split(' ').filter(Boolean), { cwd })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^(unspool: [^\n]+\n$|Usage)/),
  });
  expect(listFiles(cwd)).toEqual(['a.spc', 'b.spc']);
});

test.each(['Elden Ring', 'eldenring', 'ELDEN_RING'])('--game takes "%s"', (game) => {
  const { stdout } = unspool(['dump', '.', '--game', game], {
    cwd: scratch({ 'a.emevd': SCRIPT }),
  });
  expect(parseNdjson(stdout)[0].game).toBe('elden-ring');
});

onUnix("a file's name cannot command the terminal", () => {
  const { stderr } = unspool(['dump', '.'], { cwd: scratch({ '\x1b[2J\n.emevd': '' }) });
  expect(stderr).toContain('\\u001b[2J\\u000a.emevd');
});

test('dump -o replaces nothing unasked, and never an input', () => {
  const cwd = scratch({ 'a.emevd': SCRIPT, old: 'old' });
  const statuses = [['old'], ['a.emevd', '-f'], ['new/a.ndjson']].map(
    (rest) => unspool(['dump', 'a.emevd', '-o', ...rest], { cwd }).status,
  );
  expect(statuses).toEqual([1, 1, 0]);
  expect(readFileSync(join(cwd, 'old'), 'utf8')).toBe('old');
  expect(readFileSync(join(cwd, 'new/a.ndjson'), 'utf8')).toBe(
    unspool(['dump', 'a.emevd'], { cwd }).stdout,
  );
});

onUnix('dump -o writes into a pipe, and through a link', async () => {
  const cwd = scratch({ 'a.emevd': SCRIPT, old: 'old' });
  const expected = unspool(['dump', 'a.emevd'], { cwd }).stdout;
  spawnSync('mkfifo', ['pipe'], { cwd });
  start(['dump', 'a.emevd', '-o', 'pipe'], cwd);
  expect(await readFile(join(cwd, 'pipe'), 'utf8')).toBe(expected);

  symlinkSync('old', join(cwd, 'link'));
  const dumpToLink = (...rest) => unspool(['dump', 'a.emevd', '-o', 'link', ...rest], { cwd });
  expect(dumpToLink().stderr).toBe('unspool: link exists; use --force\n');
  expect([dumpToLink('-f').status, readFileSync(join(cwd, 'old'), 'utf8')]).toEqual([0, expected]);
});

test('--voices may be repeated', () => {
  const hear = (...flags) =>
    unspool(['render', corpus('spc/sakura.spc'), '-o', '-', '--seconds', '3', ...flags]).bytes;
  const both = hear('--voices', '0', '--voices', '1');
  expect([both.equals(hear('--voices', '0,1')), both.equals(hear('--voices', '1'))]).toEqual([
    true,
    false,
  ]);
});

test('--skip-existing resumes a run', () => {
  const cwd = scratch({ 'in/a.spc': SONG, 'in/deep/b.spc': SONG, 'out/a.wav': 'old' });
  const { status, stdout, stderr } = unspool(
    ['render', 'in', '-o', 'out', '--skip-existing', ...BRIEFLY],
    { cwd },
  );
  expect([status, stderr]).toEqual([0, expect.stringContaining('1 input done, 1 skipped')]);
  expect(parseNdjson(stdout)).toMatchObject([
    { type: 'render.result', file: 'deep/b.spc', output: 'deep/b.wav' },
  ]);
});

test('a closed pipe ends the run quietly', async () => {
  const child = start(['dump', '.'], scratch({ 'a.emevd': await scriptSetting(1, 20_000) }));
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([status, stderr]).toEqual([0, []]);
});

test.skipIf(!existsSync('/dev/full'))('a full disk under stdout is named', () => {
  const options = {
    cwd: scratch({ 'a.emevd': SCRIPT }),
    stdio: ['ignore', openSync('/dev/full', 'w'), 'pipe'],
  };
  const { status, stderr } = spawnSync(process.execPath, [COMMAND, 'dump', '.'], options);
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining('no space left')]);
});

describe.each(['1', '2'])('with --jobs %s', (jobs) => {
  async function stopMidway(signal) {
    const cwd = scratch({ 'in/a.spc': SONG, 'in/b.spc': SONG, 'out/.keep': '' });
    const child = start(['render', 'in', '-o', 'out', '--seconds', '20000', '-j', jobs], cwd);
    const outputs = () => listFiles(join(cwd, 'out')).filter((name) => name !== '.keep');
    await vi.waitUntil(() => outputs().length > 0, { timeout: 60_000, interval: 10 });
    child.kill(signal);
    const [status] = await once(child, 'close');
    return { status, left: outputs() };
  }

  onUnix('Ctrl-C leaves nothing behind', async () => {
    expect(await stopMidway('SIGINT')).toEqual({ status: 130, left: [] });
  });

  test('a killed run leaves no file under a final name', async () => {
    const { left } = await stopMidway('SIGKILL');
    expect(new Set(left.map((name) => name.split('.').pop()))).toEqual(new Set(['partial']));
  });
});
