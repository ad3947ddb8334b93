import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { dump } from '../../src/index.ts';
import { storedRar } from '../support/archives.js';
import { corpus, listFiles, scratch, unspool } from '../support/cli.js';
import { collect, firstFlags, scriptSetting } from '../support/scripts.js';

const [ONE, TWO] = [await scriptSetting(1), await scriptSetting(2)];
const SONG = readFileSync(corpus('spc/sakura.spc'));

async function dumpArchive(name, bytes) {
  const failures = [];
  const path = join(scratch({ [name]: bytes }), name);
  const records = await collect(dump(path, { onFailure: (failure) => failures.push(failure) }));
  return { flags: firstFlags(records), failures };
}

describe.each([
  ['set.zip', (members) => Buffer.from(zipSync(members, { level: 0 }))],
  ['set.RSN', storedRar],
])('%s', (name, pack) => {
  test('stands for its wanted members, in order', async () => {
    const members = {
      'x/b.emevd': TWO,
      'a.emevd': ONE,
      'info.txt': ONE,
      '__MACOSX/._a.emevd': ONE,
    };
    expect(await dumpArchive(name, pack(members))).toEqual({
      flags: [
        [`${name}/a.emevd`, 1],
        [`${name}/x/b.emevd`, 2],
      ],
      failures: [],
    });
  });

  test('loses only a damaged member', async () => {
    const archive = pack({ 'a.emevd': ONE, 'b.emevd': TWO });
    archive[archive.indexOf(TWO) + 20] ^= 1;
    const { flags, failures } = await dumpArchive(name, archive);
    expect(flags).toEqual([[`${name}/a.emevd`, 1]]);
    expect(failures).toMatchObject([{ path: expect.stringMatching(/\/b\.emevd$/) }]);
  });

  test('gives an error when it is cut off', async () => {
    const { failures } = await dumpArchive(name, pack({ 'a.emevd': ONE }).subarray(0, 100));
    expect(failures[0].message).toMatch(/cannot unpack/);
  });
});

test.each([
  ['set.zip', zipSync, ['C_/b.wav', 'a (2).wav', 'a.wav', 'c.wav']],
  ['set.rsn', storedRar, ['c.wav']],
])('no name in %s places a file outside the output folder', (name, pack, outputs) => {
  const members = { '../../a.spc': SONG, '/a.spc': SONG, 'C:\\..\\b.spc': SONG, 'c.spc': SONG };
  const cwd = scratch({ [`in/${name}`]: pack(members) });
  const { stderr } = unspool(['render', 'in', '-o', 'out', '--seconds', '0.1'], { cwd });
  expect(listFiles(cwd)).toEqual([`in/${name}`, ...outputs.map((path) => `out/set/${path}`)]);
  expect(stderr.match(/leads out of the archive/g) ?? []).toHaveLength(4 - outputs.length);
});

test('an archive that would expand past the limit is refused unopened', async () => {
  const zip = Buffer.from(zipSync({ 'a.emevd': ONE }));
  zip.writeUInt32LE(2 ** 31, zip.lastIndexOf('PK\x01\x02') + 24);
  for (const bytes of [zip, storedRar({ 'a.emevd': ONE }, 2 ** 31)]) {
    const { failures } = await dumpArchive('set.zip', bytes);
    expect(failures[0].message).toMatch(/larger than the limit of 1024 MiB/);
  }
});

test.each([
  ['さくら', '\x82\xb3\x82\xad\x82\xe7'],
  ['01 城', '01 \x8f\xe9'],
  ['BGM戦闘', 'BGM\x90\xed\x93\xac'],
  ['FFバトル', 'FF\x83o\x83g\x83\x8b'],
  ['Pokémon', 'Pok\x82mon'],
  ['Génération', 'G\x82n\x82ration'],
  ['Größe', 'Gr\x94\xe1e'],
  ['Café', 'Caf\x82'],
])('a ZIP made on Japanese or Western Windows has the name %s', async (name, stored) => {
  const placeholder = `${'A'.repeat(stored.length)}.emevd`;
  const zip = Buffer.from(zipSync({ [placeholder]: ONE }));
  for (let at; (at = zip.indexOf(placeholder)) >= 0;) zip.write(stored, at, 'latin1');
  expect((await dumpArchive('set.zip', zip)).flags).toEqual([[`set.zip/${name}.emevd`, 1]]);
});

test('padding after a ZIP is passed over', async () => {
  const zip = Buffer.concat([zipSync({ 'a.emevd': ONE }), Buffer.alloc(30)]);
  expect((await dumpArchive('set.zip', zip)).flags).toEqual([['set.zip/a.emevd', 1]]);
});
