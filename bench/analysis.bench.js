// xref, world, diff and merge beside dump, as whole processes: no other tool does these jobs.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diff, world, xref } from 'unspool';
import { compose, event, op } from '../corpora/emevd/compose.js';
import { mapEvents } from '../corpora/emevd/samples.js';
import { race, ROOT, rounded, runUnspool, scratch, TESTDATA } from './support/measure.js';
import { makeMod } from './support/mods.js';

const MAP = 'm10_00_00_00';
const FLAG = 10000800;
const MADE_UP_MAPS = 540;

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

  const [slower, richer] = [await makeMod(base, 1001, 0), await makeMod(base, 2003, 4)];
  const output = ['-o', join(folder, 'merged'), '--force'];
  await wholeProcess(report, {
    dump: ['dump', base],
    'xref of one flag': ['xref', base, '--flag', String(FLAG)],
    'xref of everything': ['xref', base],
    'world of one map': ['world', base, '--map', MAP],
    'diff with a rebuild': ['diff', base, rebuilt],
    'diff with a whole changed set': ['diff', base, slower],
    'merge of two whole sets': ['merge', base, slower, richer, ...output],
    'diff with a mod': ['diff', base, mods[0]],
    'merge of two mods': ['merge', base, ...mods, ...output],
  });
  await warmLibrary(report, base, rebuilt);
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
