// Ends a process's stderr with its peak memory in KiB.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');

// On Linux maxRSS starts from the parent's, and the benchmark may be larger than what it measures.
const STATUS = '/proc/self/status';
const peak = () =>
  existsSync(STATUS)
    ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1]
    : process.resourceUsage().maxRSS;

if (process.getBuiltinModule('node:worker_threads').isMainThread) {
  process.on('exit', () => process.stderr.write(`peak ${peak()}\n`));
}
