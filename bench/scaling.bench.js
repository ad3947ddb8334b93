// Every command and its library call on one small input, a usual batch and ten times that.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  COMMAND,
  peakMegabytes,
  REPORT_PEAK,
  ROOT,
  runNode,
  runUnspool,
  scratch,
  TESTDATA,
} from './support/measure.js';
import { makeMod } from './support/mods.js';

const corpus = (path) => join(ROOT, 'corpora', path);
const outside = (path, ours) => (TESTDATA ? join(TESTDATA, path) : corpus(ours));

/** For each kind of input, a small one and a usual batch. */
const INPUTS = {
  scripts: [corpus('emevd/event/common_func.emevd.dcx'), outside('emevd/mods', 'emevd/event')],
  install: [corpus('emevd/event'), outside('emevd/elden-ring', 'emevd/event')],
  songs: [corpus('spc/sakura.spc'), outside('spc/archives', 'spc')],
  sequences: [corpus('sequence/ode-to-joy.mml'), outside('f4g/traces', 'sequence')],
  MML: [corpus('sequence/ode-to-joy.mml'), corpus('sequence')],
  game: [corpus('septentrion/made-up.sfc'), outside('septentrion', 'septentrion')],
};

/** The kind of input, the command's words, and the same as a call. Capitals are filled in. */
const JOBS = [
  ['scripts', 'dump IN', 'dumpNdjson(IN)'],
  ['scripts', 'show IN', 'show(IN)'],
  ['scripts', 'build RECORDS -o OUT', 'build(RECORDS, { output: OUT })'],
  ['scripts', 'xref IN --flag 8302', 'xref(IN, { flag: 8302 })'],
  ['scripts', 'diff IN IN', 'diff(IN, IN)'],
  ['install', 'dump IN', 'dumpNdjson(IN)'],
  ['install', 'xref IN', 'xref(IN)'],
  ['install', 'world IN --map m10_00_00_00', "world(IN, { map: 'm10_00_00_00' })"],
  ['install', 'diff IN SLOWER', 'diff(IN, SLOWER)'],
  ['install', 'merge IN SLOWER RICHER -o OUT', 'merge(IN, [SLOWER, RICHER], { output: OUT })'],
  ['songs', 'dump IN', 'dump(IN)'],
  [
    'songs',
    'render IN -o OUT --seconds 10 --fade 0',
    'render(IN, { output: OUT, seconds: 10, fade: 0 })',
  ],
  ['songs', 'samples IN -o OUT --seconds 10', 'samples(IN, { output: OUT, seconds: 10 })'],
  ['piece', 'trace IN --seconds LENGTH', 'trace(IN, { seconds: Number(LENGTH) })'],
  ['sequences', 'dump IN', 'dump(IN)'],
  ['sequences', 'show IN', 'show(IN)'],
  ['sequences', 'render IN -o OUT --seconds 10', 'render(IN, { output: OUT, seconds: 10 })'],
  ['sequences', 'render IN -o OUT --to midi', "render(IN, { output: OUT, to: 'midi' })"],
  ['MML', 'build IN -o OUT', 'build(IN, { output: OUT })'],
  ['game', 'dump IN', 'dump(IN)'],
  ['game', 'lz scan IN', 'scanLzFiles(IN)'],
  ['game', 'lz compress IN -o OUT', 'compressLzFiles(IN, { output: OUT })'],
  ['game', 'lz decompress PACKED -o OUT', 'decompressLzFiles(PACKED, { output: OUT })'],
];
const PLACEHOLDER = /\b(IN|OUT|RECORDS|SLOWER|RICHER|PACKED|LENGTH)\b/g;

function measure(args) {
  const start = performance.now();
  const { stderr } = runNode([...REPORT_PEAK, ...args], { cwd: ROOT, maxBuffer: 2 ** 26 });
  const seconds = (performance.now() - start) / 1000;
  return `${seconds.toFixed(2)} s, ${Math.round(peakMegabytes(stderr))} MB`;
}

/** What the jobs on each kind of input need beside it. */
const DERIVED = {
  scripts(input) {
    const RECORDS = join(scratch(), 'scripts.ndjson');
    runUnspool(['dump', input, '-o', RECORDS]);
    return { RECORDS };
  },
  install: async (input) => ({
    SLOWER: await makeMod(input, 1001, 0),
    RICHER: await makeMod(input, 2003, 4),
  }),
  game(input) {
    const PACKED = scratch();
    runUnspool(['lz', 'compress', input, '-o', PACKED]);
    return { PACKED };
  },
};

function tenCopies(folder) {
  const copies = scratch();
  for (let copy = 0; copy < 10; copy++) {
    cpSync(folder, join(copies, `${copy}`), { recursive: true });
  }
  return copies;
}

/** By kind and size, what the capitals stand for. */
async function prepareInputs() {
  const IN = outside('spc/songs/ff6-214.spc', 'spc/sakura.spc');
  const piece = {
    small: { IN, LENGTH: '1' },
    usual: { IN, LENGTH: '60' },
    '10x': { IN, LENGTH: '600' },
  };
  const sets = { piece };
  for (const [kind, [small, usual]] of Object.entries(INPUTS)) {
    sets[kind] = {};
    for (const [size, IN] of Object.entries({ small, usual, '10x': tenCopies(usual) })) {
      sets[kind][size] = { IN, ...(await DERIVED[kind]?.(IN)) };
    }
  }
  return sets;
}

export default async function (report) {
  if (!TESTDATA) report.without('real batches of every format (UNSPOOL_TESTDATA)');
  const sets = await prepareInputs();
  const OUT = join(scratch(), 'out');
  const rows = JOBS.flatMap(([kind, words, call]) => {
    const ways = {
      command: (values) => [COMMAND, ...words.split(' ').map((word) => values[word] ?? word)],
      library: (values) => [
        ...['--input-type=module', '-e'],
        `import * as unspool from 'unspool';
         for await (const result of unspool.${call.replace(PLACEHOLDER, (name) => JSON.stringify(values[name]))});`,
      ],
    };
    return Object.entries(ways).map(([way, argsFor]) => {
      const row = { input: kind, job: words.replace(' -o OUT', ''), way };
      for (const [size, values] of Object.entries(sets[kind])) {
        row[size] = measure(argsFor({ ...values, OUT }));
        rmSync(OUT, { recursive: true, force: true });
      }
      return row;
    });
  });
  report.table('Every job, whole process, one run each', rows);
}
