// Builds dist/: a WASM module for each target in asconfig.json, then the JavaScript.
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './bundle.js';

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

function isStale(output, sources) {
  const built = statSync(output, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return sources.some((source) => statSync(source).mtimeMs > built);
}

async function buildKernel(name, outFile) {
  const entry = `assembly/${name}/index.ts`;
  if (!isStale(outFile, ['asconfig.json', ...filesUnder(`assembly/${name}`)])) return;
  const asc = await import('assemblyscript/asc');
  const { error } = await asc.main([entry, '--target', name], { stderr: process.stderr });
  if (error) throw error;
}

const { targets } = JSON.parse(readFileSync('asconfig.json', 'utf8'));
for (const [name, { outFile }] of Object.entries(targets)) await buildKernel(name, outFile);

await bundle();
