// EMEVD to NDJSON and back: on the Elden Ring scripts if they are at hand, else on a made-up set.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import Benchmark from 'benchmark';
import { compose } from '../corpora/emevd/compose.js';
import { mapEvents } from '../corpora/emevd/samples.js';
import { dumpEmevdNdjson } from 'unspool';
import { parseLooseJson, referenceDump, referenceTable } from '../test/emevd/reference.js';
import {
  COMMAND,
  REPORT_PEAK,
  ROOT,
  TESTDATA,
  peakMegabytes,
  race,
  rounded,
  runNode,
  runUnspool,
  scratch,
} from './support/measure.js';

const GAME = 'elden-ring';
const MADE_UP_SCRIPTS = 546;
const SLOW_READER_STALL = 2000;

const readFolder = (folder) =>
  readdirSync(folder).map((file) => ({ file, bytes: readFileSync(join(folder, file)) }));

export default async function (report) {
  const folder = scratch();
  const set = TESTDATA ? realSet(folder) : await madeUpSet(folder);
  if (!TESTDATA) report.without('the Elden Ring scripts, and with them Kraken (UNSPOOL_TESTDATA)');
  report.without('SoulsFormatsNEXT, which needs .NET');

  await warmThread(report, set);
  await wholeProcess(report, set);
  await building(report, set, folder);
  await pool(report, set, folder);
}

function realSet(folder) {
  const packed = join(TESTDATA, 'emevd', GAME);
  const set = { packed, bare: join(folder, 'bare'), dump: join(folder, 'dump.ndjson') };
  runUnspool(['dump', packed, '-o', set.dump]);
  runUnspool(['build', set.dump, '--container', 'none', '-o', set.bare]);
  const emedf = join(TESTDATA, 'emevd/emedf/er-common.emedf.json');
  return { ...set, emedf, small: join(packed, 'm10_01_00_00.emevd.dcx') };
}

/** As many scripts as the real set, with about as many instructions. */
async function madeUpSet(folder) {
  const set = { bare: join(folder, 'bare'), dump: join(folder, 'dump.ndjson') };
  mkdirSync(set.bare);
  for (let script = 0; script < MADE_UP_SCRIPTS; script++) {
    const maps = Array.from({ length: 1 + (script % 30) }, (_, map) => 1e7 + 1e4 * (script + map));
    const bytes = await compose({ game: GAME, events: maps.flatMap(mapEvents) });
    writeFileSync(join(set.bare, `m60_${script}.emevd`), bytes);
  }
  runUnspool(['dump', set.bare, '-o', set.dump]);
  const emedf = join(ROOT, 'corpora/emevd/er-sample.emedf.json');
  return { ...set, emedf, small: join(ROOT, 'corpora/emevd/event/common_func.emevd.dcx') };
}

async function secondsFor(run) {
  const benchmark = new Benchmark({
    defer: true,
    maxTime: 1.5,
    fn: (deferred) => run().then(() => deferred.resolve()),
  });
  for (let warmUp = 0; warmUp < 5; warmUp++) await run();
  await new Promise((resolve) => benchmark.on('complete', resolve).run({ async: true }));
  return benchmark.stats.mean;
}

/** Both sides start from bare scripts in memory, and end with the UTF-8 of the named records. */
async function warmThread(report, set) {
  const scripts = readFolder(set.bare);
  const emedf = [{ file: 'er.emedf.json', bytes: readFileSync(set.emedf) }];
  const table = referenceTable(GAME, parseLooseJson(emedf[0].bytes.toString()));
  let instructions = 0;
  for (const { file, bytes } of scripts) {
    referenceDump(bytes, file, table, (record) => (instructions += 'bank' in record));
  }

  const output = Buffer.alloc(2 ** 26);
  const ours = await secondsFor(async () => {
    for (const { file, bytes } of scripts) {
      let at = 0;
      const write = (lines) => (output.set(lines, at), (at += lines.length));
      await dumpEmevdNdjson(bytes, write, { file, emedf });
    }
  });
  const plain = await secondsFor(async () => {
    for (const { file, bytes } of scripts) {
      let lines = '';
      referenceDump(bytes, file, table, (record) => (lines += `${JSON.stringify(record)}\n`));
      output.write(lines);
    }
  });

  const baseline = 'a plain reader with JSON.stringify';
  const row = (reader, seconds) => ({
    reader,
    'M instructions/s': rounded(instructions / seconds / 1e6),
    ratio: rounded(plain / seconds),
  });
  report.table('EMEVD dump: one thread, warm, with names', [
    row('unspool', ours),
    row(baseline, plain),
  ]);
  report.headline('EMEVD to NDJSON', baseline, plain / ours);
}

function reportTimes(report, title, times) {
  const [[name, base]] = Object.entries(times);
  const rows = Object.entries(times).map(([run, ms]) => ({
    run,
    ms: rounded(ms, 0),
    [`x ${name}`]: rounded(ms / base),
  }));
  report.table(title, rows);
}

async function wholeProcess(report, { bare, packed, small, emedf }) {
  const times = await race({
    'node -e 0': () => runNode(['-e', '0']),
    'one small file': () => runUnspool(['dump', small]),
    'the set, bare': () => runUnspool(['dump', bare]),
    'the set, bare, with names': () => runUnspool(['dump', bare, '--emedf', emedf]),
    ...(packed && { 'the set, in KRAK': () => runUnspool(['dump', packed]) }),
    'show: the set, bare': () => runUnspool(['show', bare]),
  });
  reportTimes(report, 'EMEVD dump: the whole process', times);
}

const PARSE_LINES = `
  for (const line of require('node:fs').readFileSync(process.argv[1], 'utf8').split('\\n')) {
    if (line) JSON.parse(line);
  }`;

async function building(report, { dump }, folder) {
  let runs = 0;
  const build = (...flags) =>
    runUnspool(['build', dump, '-o', join(folder, `${runs++}`), ...flags]);
  const times = await race(
    {
      'JSON.parse': () => runNode(['-e', PARSE_LINES, dump]),
      'build --container none': () => build('--container', 'none'),
      build: () => build(),
    },
    { rounds: 5 },
  );
  reportTimes(report, 'EMEVD build: the whole process', times);
}

/** Hard links, so that a hundred thousand files take neither room nor much time. */
function copies(source, count, folder) {
  const target = join(folder, `${count} copies`);
  const files = readdirSync(source);
  for (let copy = 0; copy < count; copy++) {
    mkdirSync(join(target, `${copy}`), { recursive: true });
    for (const file of files) linkSync(join(source, file), join(target, `${copy}`, file));
  }
  return target;
}

async function peakBehindSlowReader(input) {
  const child = spawn(process.execPath, [...REPORT_PEAK, COMMAND, 'dump', input]);
  const ending = Promise.all([text(child.stderr), once(child, 'close')]);
  await setTimeout(SLOW_READER_STALL);
  child.stdout.resume();
  return peakMegabytes((await ending)[0]);
}

async function pool(report, { bare, packed }, folder) {
  const source = join(folder, 'source');
  mkdirSync(source);
  for (const { file, bytes } of readFolder(packed ?? bare))
    writeFileSync(join(source, file), bytes);

  const rows = [];
  for (const count of [20, 200]) {
    const input = copies(source, count, folder);
    const { one, two } = await race(
      {
        one: () => runUnspool(['dump', input, '--jobs', '1']),
        two: () => runUnspool(['dump', input, '--jobs', '2']),
      },
      { rounds: 3, warmUps: 0 },
    );
    const { stderr } = runNode([...REPORT_PEAK, COMMAND, 'dump', input]);
    rows.push({
      copies: count,
      'one worker, ms': rounded(one, 0),
      'two, ms': rounded(two, 0),
      gain: rounded(one / two),
      'peak MB': rounded(peakMegabytes(stderr), 0),
      'behind a slow reader': rounded(await peakBehindSlowReader(input), 0),
    });
    rmSync(input, { recursive: true });
  }
  report.table('EMEVD dump: copies of the set', rows);
}
