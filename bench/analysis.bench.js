// xref, world, diff and merge beside dump, as whole processes: no other tool does these jobs.
import { cpSync, linkSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildRecords, diff, dump, world, xref } from 'unspool';
import { compose, event, op } from '../corpora/emevd/compose.js';
import { mapEvents } from '../corpora/emevd/samples.js';
import {
  COMMAND,
  peakMegabytes,
  race,
  REPORT_PEAK,
  ROOT,
  runNode,
  runUnspool,
  scratch,
  TESTDATA,
} from './support/measure.js';

const MAP = 'm10_00_00_00';
const FLAG = 10000800;
const COPIES = 10;
const MADE_UP_MAPS = 540;

const rounded = (value, digits = 2) => Number(value.toFixed(digits));

export default async function (report) {
  const folder = scratch();
  const base = join(folder, 'base');
  if (TESTDATA) cpSync(join(TESTDATA, 'emevd/elden-ring'), base, { recursive: true });
  else await makeUpSet(base);
  if (!TESTDATA) report.without('the Elden Ring scripts, and with them Kraken (UNSPOOL_TESTDATA)');
  const [records, rebuilt] = [join(folder, 'base.ndjson'), join(folder, 'rebuilt')];
  runUnspool(['dump', base, '-o', records]);
  runUnspool(['build', records, '-o', rebuilt]);
  const mods = TESTDATA
    ? ['small', 'randomized'].map((name) => join(TESTDATA, 'emevd/mods', `elden-ring-${name}`))
    : [await makeUpMod(folder, 1), await makeUpMod(folder, 2)];

  const sets = { base, rebuilt };
  sets.slower = await raised(base, join(folder, 'slower'), 1001, 0);
  sets.richer = await raised(base, join(folder, 'richer'), 2003, 4);
  const output = ['-o', join(folder, 'merged'), '--force'];
  await wholeProcess(report, {
    ...commandsOn(sets, output),
    'diff with a mod': ['diff', base, mods[0]],
    'merge of two mods': ['merge', base, ...mods, ...output],
  });
  await warmLibrary(report, base, rebuilt);
  const many = Object.fromEntries(Object.entries(sets).map(([name, set]) => [name, copies(set)]));
  growth(report, commandsOn(sets, output), commandsOn(many, output));
}

const commandsOn = ({ base, rebuilt, slower, richer }, output) => ({
  dump: ['dump', base],
  'xref of one flag': ['xref', base, '--flag', String(FLAG)],
  'xref of everything': ['xref', base],
  'world of one map': ['world', base, '--map', MAP],
  'diff with a rebuild': ['diff', base, rebuilt],
  'diff with a whole changed set': ['diff', base, slower],
  'merge of two whole sets': ['merge', base, slower, richer, ...output],
});

/** A copy of the set in which every instruction of one kind has a higher first argument. */
async function raised(base, output, bank, id) {
  async function* records() {
    for await (const record of dump(base)) {
      if (record.bank === bank && record.id === id && record.args) record.args[0]++;
      yield record;
    }
  }
  for await (const result of buildRecords(records(), { output })) void result;
  return output;
}

async function makeUpSet(folder) {
  cpSync(join(ROOT, 'corpora/emevd/event'), folder, { recursive: true });
  for (let map = 0; map < MADE_UP_MAPS; map++) {
    const bases = Array.from({ length: 1 + (map % 30) }, (_, at) => 2e7 + 1e4 * (map + at));
    const events = bases.flatMap(mapEvents);
    const bytes = await compose({ game: 'elden-ring', container: 'DFLT', events });
    writeFileSync(join(folder, `m60_${map}.emevd.dcx`), bytes);
  }
}

async function makeUpMod(parent, id) {
  const [first, ...others] = mapEvents(1e7);
  const start = event(0, [...first.instructions, op('2000:0', 0, id, 0)]);
  const events = [start, ...others, event(id, [op('2003:66', 0, id, 1)])];
  const folder = join(parent, `mod${id}`);
  mkdirSync(folder);
  writeFileSync(join(folder, `${MAP}.emevd`), await compose({ game: 'elden-ring', events }));
  return folder;
}

function copies(folder) {
  const parent = `${folder}-copies`;
  for (let copy = 0; copy < COPIES; copy++) {
    const target = join(parent, String(copy));
    mkdirSync(target, { recursive: true });
    for (const name of readdirSync(folder)) linkSync(join(folder, name), join(target, name));
  }
  return parent;
}

async function wholeProcess(report, commands) {
  const runs = Object.entries(commands).map(([name, args]) => [name, () => runUnspool(args)]);
  const times = await race(Object.fromEntries(runs), { rounds: 5 });
  report.table(
    'Script questions, whole process (targets: xref of one flag and diff 2x dump, world 1x)',
    Object.entries(times).map(([command, time]) => ({
      command,
      ms: rounded(time, 0),
      'x dump': rounded(time / times.dump),
    })),
  );
}

async function warmLibrary(report, base, rebuilt) {
  const drained = (records) => async () => {
    for await (const record of records()) void record;
  };
  const calls = {
    'xref of one flag': drained(() => xref(base, { flag: FLAG })),
    'world of one map': drained(() => world(base, { map: MAP })),
    'diff with a rebuild': drained(() => diff(base, rebuilt)),
  };
  const times = await race(calls, { rounds: 3 });
  const rows = Object.entries(times).map(([call, time]) => ({ call, ms: rounded(time, 0) }));
  report.table('Script questions, library, warm', rows);
}

function growth(report, once, many) {
  const measure = (args) => {
    const start = performance.now();
    const { stderr } = runNode([...REPORT_PEAK, COMMAND, ...args, '--quiet']);
    return [performance.now() - start, peakMegabytes(String(stderr))].map(Math.round);
  };
  const rows = Object.keys(once).map((command) => {
    const [[ms, MB], [manyMs, manyMB]] = [measure(once[command]), measure(many[command])];
    return { command, ms, MB, [`ms on ${COPIES}`]: manyMs, [`MB on ${COPIES}`]: manyMB };
  });
  report.table(`Script questions, on one install and on ${COPIES} copies`, rows);
}
