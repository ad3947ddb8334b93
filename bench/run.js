// Runs every area in bench/, or those named: `npm run bench -- spc lz`.
// `--chart FILE` draws the headline ratios.
// An area's default export takes the `report` below.
import { readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { drawChart } from './support/chart.js';

const SUFFIX = '.bench.js';
const areas = readdirSync(new URL('.', import.meta.url))
  .filter((name) => name.endsWith(SUFFIX))
  .map((name) => name.slice(0, -SUFFIX.length));
const { values, positionals } = parseArgs({
  options: { chart: { type: 'string' } },
  allowPositionals: true,
});
const chosen = positionals.length > 0 ? positionals : areas;

const missing = new Set();
const headlines = [];
const report = {
  /** Prints rows, given as objects with the same keys, under a title. */
  table(title, rows) {
    console.log(`\n${title}`);
    console.table(rows);
  },
  /** Notes a peer or outside data that this run had to do without. */
  without: (what) => missing.add(what),
  /** A ratio for the chart: how many times as fast as `baseline` we do `job`. */
  headline: (job, baseline, ratio) => headlines.push({ job, baseline, ratio }),
};

const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`;
console.log(machine);
for (const area of chosen) await (await import(`./${area}${SUFFIX}`)).default(report);
for (const { job, baseline, ratio } of headlines) {
  console.log(`${job}: ${ratio.toFixed(2)}x ${baseline}`);
}
if (values.chart) writeFileSync(values.chart, drawChart(headlines, machine));
if (missing.size > 0) console.log(`\nWent without:\n- ${[...missing].join('\n- ')}`);
