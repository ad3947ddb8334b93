// Sequences to audio, from the MML text to the bytes of the WAV file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { assembleMml, renderStream } from 'unspool';
import { randomMml } from '../test/sequence/random-song.js';
import { compileLibgme } from './libgme/peer.js';
import {
  COMMAND,
  median,
  peakMegabytes,
  race,
  REPORT_PEAK,
  ROOT,
  rounded,
  scratch,
  TESTDATA,
} from './support/measure.js';

const SECONDS = 60;
const PEER_SECONDS = 20;
const ROUNDS = 5;
/** It has eight voices that all sound throughout, with echo and vibrato. */
const HEADLINE_SONG = 'canon.mml';

const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

function peerSongs(report) {
  if (TESTDATA) return filesIn(join(TESTDATA, 'spc/songs'));
  report.without('the 40 songs (UNSPOOL_TESTDATA)');
  return [join(ROOT, 'corpora/spc/sakura.spc')];
}

async function play(path) {
  let size = 0;
  for await (const { length } of renderStream(path, { seconds: SECONDS, fade: 0 })) size += length;
  if (size < SECONDS * 32_000 * 4) throw new Error(`${path} gave only ${size} bytes`);
}

async function benchSpeed(report) {
  const folder = join(ROOT, 'corpora/sequence');
  const names = [HEADLINE_SONG, 'greensleeves.mml', 'korobeiniki.mml'];
  const contenders = Object.fromEntries(
    names.map((name) => [name, () => play(join(folder, name))]),
  );
  const libgme = compileLibgme(report);
  const songs = peerSongs(report);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const times = await race(contenders, { rounds: 3, warmUps: round === 0 ? 2 : 0 });
    rounds.push({ times, peer: libgme && median(libgme(songs, PEER_SECONDS)) });
  }

  const speedOf = (name) => (1000 * SECONDS) / median(rounds.map(({ times }) => times[name]));
  const peer = libgme && median(rounds.map((round) => round.peer));
  const row = (song, speed) => ({
    song,
    'times real time': Math.round(speed),
    ...(peer && { 'times libgme': rounded(speed / peer) }),
  });
  report.table('A minute of a sequence, on one thread', [
    ...names.map((name) => row(name, speedOf(name))),
    ...(peer ? [row(`libgme, median of ${songs.length} .spc files`, peer)] : []),
  ]);
  if (peer)
    report.headline('Eight-voice sequence to audio', 'libgme', speedOf(HEADLINE_SONG) / peer);
}

/** Each WAV is deleted once it is reported, since a thousand would fill 8 GB. */
async function renderMany(count) {
  const [input, output] = [scratch(), scratch()];
  for (let seed = 0; seed < count; seed++) {
    const { bytes } = assembleMml(randomMml(seed, seed % 2 ? 'ff4' : 'f4g-0'));
    writeFileSync(join(input, `${seed}.seq`), bytes);
  }
  const start = performance.now();
  const args = ['render', input, '--seconds', `${SECONDS}`, '--jobs', '2', '-o', output];
  const child = spawn(process.execPath, [...REPORT_PEAK, COMMAND, ...args]);
  const [stderr, closed] = [text(child.stderr), once(child, 'close')];
  let songs = 0;
  for await (const line of createInterface(child.stdout)) {
    rmSync(join(output, JSON.parse(line).output));
    songs++;
  }
  if ((await closed)[0] !== 0) throw new Error(await stderr);
  const seconds = rounded((performance.now() - start) / 1000, 1);
  return { songs, seconds, 'peak MB': Math.round(peakMegabytes(await stderr)) };
}

export default async function (report) {
  await benchSpeed(report);
  report.table('Random one-minute songs to WAV files, whole process, two workers', [
    await renderMany(100),
    await renderMany(1000),
  ]);
}
