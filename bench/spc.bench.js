// The sound engine on one thread, through the library, beside libgme. Both load the file and play it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderPcm } from 'unspool';
import { compileLibgme } from './libgme/peer.js';
import { STRESS } from './spc/stress.js';
import { median, ROOT, rounded, scratch, TESTDATA } from './support/measure.js';

const SONG_SECONDS = 60;
const STRESS_SECONDS = 10;
const ROUNDS = 3;

function listSongs(report) {
  if (!TESTDATA) report.without('the 40 songs (UNSPOOL_TESTDATA)');
  const folder = TESTDATA ? join(TESTDATA, 'spc/songs') : join(ROOT, 'corpora/spc');
  const names = readdirSync(folder).filter((name) => name.endsWith('.spc'));
  return names.map((name) => ({ name, path: join(folder, name) }));
}

function writeStressFiles() {
  const folder = scratch();
  return Object.entries(STRESS).map(([name, bytes]) => {
    const path = join(folder, `${name}.spc`);
    writeFileSync(path, bytes);
    return { name, path };
  });
}

async function timesRealTime(path, seconds) {
  const start = performance.now();
  let samples = 0;
  for await (const chunk of renderPcm(readFileSync(path), { seconds, fade: 0 }))
    samples += chunk.length;
  if (samples !== seconds * 64000) throw new Error(`${path}: the render has the wrong length`);
  return (seconds * 1000) / (performance.now() - start);
}

/** A row for each file, with the medians of rounds in which the two take turns. */
async function compare(files, seconds, libgme) {
  const rows = [];
  for (const { name, path } of files) {
    const ours = [];
    const theirs = [];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await timesRealTime(path, seconds));
      if (libgme) theirs.push(...libgme([path], seconds));
    }
    const row = { name, unspool: Math.round(median(ours)) };
    if (libgme) {
      row.libgme = Math.round(median(theirs));
      row.ratio = rounded(median(ours) / median(theirs));
    }
    rows.push(row);
  }
  return rows;
}

/** The least, median and greatest of each column. */
function summarise(rows) {
  const columns = Object.keys(rows[0]).slice(1);
  const measures = {
    least: (list) => Math.min(...list),
    median,
    most: (list) => Math.max(...list),
  };
  return Object.entries(measures).map(([name, measure]) => ({
    name,
    ...Object.fromEntries(columns.map((key) => [key, measure(rows.map((row) => row[key]))])),
  }));
}

export default async function (report) {
  const libgme = compileLibgme(report);
  const songs = listSongs(report);
  // Lets V8 finish compiling the kernel, which a batch pays for once.
  for (const { path } of songs) await timesRealTime(path, 5);

  const rows = await compare(songs, SONG_SECONDS, libgme);
  const summary = summarise(rows);
  report.table(`SPC, ${SONG_SECONDS} s of each song: times real time`, [...rows, ...summary]);
  if (libgme) report.headline('SPC to PCM, exact', 'libgme (inexact)', summary[1].ratio);

  const stress = await compare(writeStressFiles(), STRESS_SECONDS, libgme);
  report.table('SPC, worst cases: times real time', stress);
}
