// What users stored with a release must build the same in every later one. Each folder holds
// NDJSON and MML of one format version, and in built.json the SHA-256 of what that release built
// from them. Never edit a folder; add one for a new version.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { build } from 'unspool';
import { describe, expect, test } from 'vitest';
import { corpus, scratch } from '../support/cli.js';

// Compressors and patch writers may improve, so only the plain results are held.
const OPTIONS = { container: 'none', rom: corpus('septentrion/made-up.sfc') };
const PATCH = /\.(bps|ips)$/;

describe.each(['version-1'])('%s', (version) => {
  const read = (name) => readFileSync(join(import.meta.dirname, version, name));

  test.each(Object.entries(JSON.parse(read('built.json'))))('%s', async (stored, expected) => {
    const name = stored.replace(/\.gz$/, '');
    const folder = scratch({ [name]: name === stored ? read(stored) : gunzipSync(read(stored)) });
    const hashes = {};
    for await (const { output } of build(join(folder, name), { ...OPTIONS, output: folder })) {
      if (PATCH.test(output)) continue;
      const bytes = readFileSync(join(folder, output));
      hashes[output] = createHash('sha256').update(bytes).digest('hex');
    }
    expect(hashes).toEqual(expected);
  });
});
