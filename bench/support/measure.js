// Timing for every area. Contenders take turns, so that drift in the machine hits them alike.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const COMMAND = join(ROOT, 'dist/command/unspool.cjs');

/** The outside test data, if there is any. */
export const TESTDATA = process.env.UNSPOOL_TESTDATA;

// Loading extra certificates adds 30 ms to every start of Node, which would flatter the ratios.
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, UNSPOOL_EMEDF: undefined };

export const rounded = (value, digits = 2) => Number(value.toFixed(digits));
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median milliseconds of each named function, which may be async. */
export async function race(contenders, { rounds = 7, warmUps = 1 } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -warmUps; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const start = performance.now();
      await run();
      if (round >= 0) times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, median(list)]));
}

/** Runs a program to its end with its output discarded, and throws if it fails. */
export function runProgram(program, args, options = {}) {
  const stdio = ['ignore', 'ignore', 'pipe'];
  const result = spawnSync(program, args, { env: ENVIRONMENT, stdio, ...options });
  if (result.status !== 0) throw result.error ?? new Error(`${program}: ${result.stderr}`);
  return result;
}

export const runNode = (args, options) => runProgram(process.execPath, args, options);
export const runUnspool = (args, options) => runNode([COMMAND, ...args], options);

export const isInstalled = (program) => !spawnSync(program, ['--version']).error;

/** Node options that make a process end its stderr with its peak memory; see `peakMegabytes`. */
export const REPORT_PEAK = ['--require', join(ROOT, 'bench/support/report-peak.cjs')];
export const peakMegabytes = (stderr) => Number(/peak (\d+)\n$/.exec(stderr)[1]) / 1024;

const SCRATCH = mkdtempSync(join(tmpdir(), 'unspool-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

/** A folder that lasts until the benchmark exits. */
export const scratch = () => mkdtempSync(join(SCRATCH, 'area-'));
