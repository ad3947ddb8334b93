// Whole processes that write WAV files. The emulator alone is in spc.bench.js.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { render } from 'unspool';
import {
  COMMAND,
  median,
  peakMegabytes,
  REPORT_PEAK,
  ROOT,
  rounded,
  runNode,
  runProgram,
  runUnspool,
  scratch,
  TESTDATA,
} from './support/measure.js';

const SAKURA = join(ROOT, 'corpora/spc/sakura.spc');
const ROUNDS = 3;
const COPIES = 40;
const SNAPSHOT_SIZE = 0x10200;
const LENGTH_TAGS = [0xa9, 0xb1];
const RATE = 32_000;
/** The search follows a loop for two passes, and for this long at least. */
const LEAST_PROOF_FRAMES = 120 * RATE;
const MINUTE = ['--seconds', '60', '--fade', '0'];

const WORK = scratch();
const emptyFolder = () => mkdtempSync(join(WORK, 'run-'));

function readSongs(report) {
  if (!TESTDATA) {
    report.without('the 40 songs (UNSPOOL_TESTDATA)');
    return Array(COPIES).fill(readFileSync(SAKURA));
  }
  const folder = join(TESTDATA, 'spc/songs');
  return readdirSync(folder).map((name) => readFileSync(join(folder, name)));
}

/** Without their tagged lengths, at which ffmpeg would stop short of the minute. */
function songFolder(report) {
  const folder = emptyFolder();
  for (const [index, song] of readSongs(report).entries()) {
    const untimed = song.subarray(0, SNAPSHOT_SIZE).fill(0, ...LENGTH_TAGS);
    writeFileSync(join(folder, `${index}.spc`), untimed);
  }
  return folder;
}

const hasFfmpeg = () => /libgme/.test(spawnSync('ffmpeg', ['-demuxers']).stdout ?? '');

/** Two at a time, and at 32 kHz, which spares it the resampling. */
function runFfmpeg(songs, output) {
  const convert = 'ffmpeg -nostdin -v error -f libgme -sample_rate 32000 -i "$1" -t 60 "$2"';
  const input = songs.map((song) => `${song}\0${join(output, basename(song))}.wav\0`).join('');
  const stdio = ['pipe', 'ignore', 'pipe'];
  runProgram('xargs', ['-0', '-n2', '-P2', 'sh', '-c', convert, 'sh'], { input, stdio });
}

/** Like `race`, but each run gets an empty folder, and the time to delete it is left out. */
function raceIntoFolders(contenders) {
  const runs = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { run, times } of runs) {
      const output = emptyFolder();
      const start = performance.now();
      run(output);
      times.push(performance.now() - start);
      rmSync(output, { recursive: true });
    }
  }
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times)]));
}

function benchBatch(report, folder, songs) {
  const withJobs = (jobs) => (output) =>
    runUnspool(['render', folder, ...MINUTE, '--jobs', jobs, '-o', output]);
  const contenders = { 'unspool, 2 workers': withJobs('2'), 'unspool, 1 worker': withJobs('1') };
  const FFMPEG = 'ffmpeg -f libgme, 2 at a time';
  if (hasFfmpeg()) contenders[FFMPEG] = (output) => runFfmpeg(songs, output);
  else report.without('ffmpeg with libgme');

  const times = raceIntoFolders(contenders);
  const ours = times['unspool, 2 workers'];
  const rows = Object.entries(times).map(([program, time]) => ({
    program,
    seconds: rounded(time / 1000),
    'times ours': rounded(time / ours),
  }));
  report.table(`${songs.length} songs of 60 s to WAV files, whole process`, rows);
  if (times[FFMPEG]) report.headline('SPC files to WAV', FFMPEG, times[FFMPEG] / ours);
}

function benchMemory(report) {
  const rows = [60, 3600].map((seconds) => {
    const output = emptyFolder();
    const args = ['render', SAKURA, '--seconds', `${seconds}`, '-o', output];
    const { stderr } = runNode([...REPORT_PEAK, COMMAND, ...args]);
    rmSync(output, { recursive: true });
    return { seconds, 'peak MB': rounded(peakMegabytes(stderr), 0) };
  });
  report.table('Memory by length of audio', rows);
}

/** Through the library on this thread, with the writing of the files included. */
async function renderTimed(song, options) {
  const output = emptyFolder();
  const before = process.cpuUsage();
  let result;
  for await (result of render(song, { fade: 0, ...options, jobs: 1, output }));
  const { user, system } = process.cpuUsage(before);
  rmSync(output, { recursive: true });
  return { ...result, cpu: (user + system) / 1e6 };
}

async function benchExtras(report, songs) {
  const totals = { mix: 0, stems: 0, search: 0, span: 0 };
  const add = async (name, song, options) => {
    const result = await renderTimed(song, options);
    totals[name] += result.cpu;
    return result;
  };
  await renderTimed(songs[0], { loops: 1, stems: true });
  for (const song of songs) {
    await add('mix', song, { seconds: 60 });
    await add('stems', song, { seconds: 60, stems: true });
    const found = await renderTimed(song, { loops: 2, seconds: 0 });
    if (found.structure !== 'loop') continue;
    totals.search += found.cpu;
    const span = found.loopStart + Math.max(2 * found.loopLength, LEAST_PROOF_FRAMES);
    await add('span', song, { seconds: span / RATE });
  }
  const row = (job, cpu, plain) => ({
    job,
    'CPU seconds': rounded(cpu),
    'plain render': rounded(plain),
    ratio: rounded(cpu / plain),
  });
  report.table(`Against a plain render of the same span, ${songs.length} songs`, [
    row('nine stems', totals.stems, totals.mix),
    row('finding the loop', totals.search, totals.span),
  ]);
}

export default async function (report) {
  const folder = songFolder(report);
  const songs = readdirSync(folder).map((name) => join(folder, name));
  const some = songs.filter((_, index) => index % 5 === 0);
  benchBatch(report, folder, songs);
  benchMemory(report);
  await benchExtras(report, some);
}
