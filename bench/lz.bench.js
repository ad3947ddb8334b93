// The bit-pool LZ on one thread, through the library, beside a straightforward C decoder and zlib.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { compressLz, decompressLz, decompressLzBatch, findLzStreams } from 'unspool';
import { randomBytes } from '../test/septentrion/random.js';
import {
  isInstalled,
  median,
  race,
  ROOT,
  rounded,
  runProgram,
  scratch,
  TESTDATA,
} from './support/measure.js';

const ROUNDS = 9;
const SECONDS_A_ROUND = 0.12;
const MEGABYTE = 1e6;
const EMPTY_EVENT_SIZE = 48;

const sizeOf = (list) => list.reduce((sum, { length }) => sum + length, 0);
const speed = (bytes, milliseconds) => rounded(bytes / 1e3 / milliseconds, 1);

function readRom(report) {
  if (TESTDATA) return readFileSync(join(TESTDATA, 'septentrion/stand-in.sfc'));
  report.without("Septentrion's events (UNSPOOL_TESTDATA)");
  return readFileSync(join(ROOT, 'corpora/septentrion/made-up.sfc'));
}

/** Machine code, source text, and the sound RAM of our own songs. */
function mixedData() {
  const read = (folder, ending) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => name.endsWith(ending))
      .map((name) => readFileSync(join(ROOT, folder, name)));
  const program = readFileSync(process.execPath);
  const excerpts = [0.2, 0.4, 0.6, 0.8].map((share) =>
    program.subarray(program.length * share).subarray(0, 0.4 * MEGABYTE),
  );
  const text = Buffer.concat([...read('src', '.ts'), ...read('test', '.ts')]);
  return Buffer.concat([...excerpts, text.subarray(0, MEGABYTE / 2), ...read('corpora', '.spc')]);
}

function compileBaseline(report) {
  if (!isInstalled('cc')) return void report.without('a C compiler, for the LZ baseline');
  const program = join(scratch(), 'baseline');
  runProgram('cc', ['-O2', '-o', program, join(ROOT, 'bench/lz/baseline.c')]);
  return program;
}

/** A round of the C decoder, which times itself. Its output is checked against ours. */
function baselineRound(program, streams, plains) {
  const file = `${program}.streams`;
  const sized = (stream) => [new Uint8Array(Uint32Array.of(stream.length).buffer), stream];
  writeFileSync(file, Buffer.concat(streams.flatMap(sized)));
  const hash = Buffer.concat(plains).reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  return () => {
    const { stdout } = runProgram(program, [file, SECONDS_A_ROUND], { stdio: 'pipe' });
    const [milliseconds, theirHash] = String(stdout).split(' ').map(Number);
    if (theirHash !== hash) throw new Error('the C decoder gave other bytes');
    return milliseconds;
  };
}

/** A round of our own, timed as the C decoder times itself: the median pass. */
const roundOf = (pass) => () => {
  const times = [];
  const deadline = performance.now() + SECONDS_A_ROUND * 1e3;
  for (let start = performance.now(); start < deadline; start = performance.now()) {
    pass();
    times.push(performance.now() - start);
  }
  return median(times);
};

function raceDecoders(report, title, streams, baseline) {
  const plains = decompressLzBatch(streams);
  const deflated = plains.map((plain) => [deflateRawSync(plain), { chunkSize: plain.length + 64 }]);
  const rounds = {
    ...(streams.length > 1 && { decompressLzBatch: roundOf(() => decompressLzBatch(streams)) }),
    decompressLz: roundOf(() => streams.map((stream) => decompressLz(stream))),
    ...(baseline && { 'C at -O2': baselineRound(baseline, streams, plains) }),
    zlib: roundOf(() => deflated.map((args) => inflateRawSync(...args))),
  };
  const results = Array.from({ length: ROUNDS }, () => Object.values(rounds).map((run) => run()));
  const times = Object.keys(rounds).map((name, at) => [
    name,
    median(results.map((all) => all[at])),
  ]);
  const [, cTime] = times.find(([name]) => name === 'C at -O2') ?? [];
  report.table(
    `LZ decompression of ${title}, ${sizeOf(plains)} bytes plain`,
    times.map(([decoder, time]) => ({
      decoder,
      'MB/s': speed(sizeOf(plains), time),
      ...(cTime && { 'against C': rounded(cTime / time) }),
    })),
  );
  if (cTime) report.headline(`LZ decompression, ${title}`, 'plain C at -O2', cTime / times[0][1]);
}

async function timeCompression(report, events, mixed) {
  const patterns = {
    zeros: [0],
    'a 3-byte repeat': [1, 2, 3],
    'a 37-byte repeat': randomBytes(37, 1),
  };
  const inputs = { events, 'mixed data': [mixed] };
  for (const [name, pattern] of Object.entries(patterns)) {
    for (const megabytes of [1, 10]) {
      const bytes = Buffer.alloc(megabytes * MEGABYTE, Uint8Array.from(pattern));
      inputs[`${megabytes} MB of ${name}`] = [bytes];
    }
  }
  const rows = [];
  for (const [input, plains] of Object.entries(inputs)) {
    let streams;
    const compress = () => (streams = plains.map((plain) => compressLz(plain)));
    const times = await race({ compress }, { rounds: 3 });
    rows.push({ input, 'MB/s': speed(sizeOf(plains), times.compress), bytes: sizeOf(streams) });
  }
  report.table('LZ compression', rows);
}

export default async function (report) {
  const rom = readRom(report);
  const events = findLzStreams(rom)
    .filter(({ plainSize }) => plainSize > EMPTY_EVENT_SIZE)
    .map(({ offset, size }) => rom.subarray(offset, offset + size));
  const mixed = mixedData();
  const baseline = compileBaseline(report);
  raceDecoders(report, `${events.length} events`, events, baseline);
  raceDecoders(report, 'mixed data', [compressLz(mixed)], baseline);
  await timeCompression(report, decompressLzBatch(events), mixed);

  const noise = randomBytes(16 * 2 ** 20, 1);
  const scans = [];
  for (const [input, bytes] of Object.entries({ 'the ROM': rom, '16 MiB of noise': noise })) {
    const { scan } = await race({ scan: () => findLzStreams(bytes) }, { rounds: 3 });
    scans.push({ input, 'MB/s': speed(bytes.length, scan), finds: findLzStreams(bytes).length });
  }
  report.table('LZ scan', scans);
}
