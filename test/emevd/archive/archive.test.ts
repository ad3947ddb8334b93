import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { scriptNames } from '../../../src/emevd/archive/names.ts';
import { findScripts } from '../../../src/emevd/archive/scripts.ts';
import { gameArchive, pathHash } from '../../support/archives.js';
import { parseNdjson, scratch, unspool } from '../../support/cli.js';
import { firstFlags, scriptSetting } from '../../support/scripts.js';
import { damaged, runs } from '../damage.js';

function keyPair() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return { privateKey, pem: publicKey.export({ type: 'pkcs1', format: 'pem' }) };
}

const { privateKey, pem } = keyPair();
const FILES = {
  '/event/common.emevd.dcx': await scriptSetting(1),
  '/event/m60.emevd.dcx': await scriptSetting(2),
  '/event/m60_41_38_10.emevd.dcx': await scriptSetting(3),
  '/chr/c0000.anibnd.dcx': Buffer.alloc(100),
};
const FLAGS = [
  ['event/common.emevd.dcx', 1],
  ['event/m60.emevd.dcx', 2],
  ['event/m60_41_38_10.emevd.dcx', 3],
];

function install(files, options, extra = {}) {
  const { bhd, bdt } = gameArchive(files, { privateKey, ...options });
  return scratch({
    'Game/Data0.bhd': bhd,
    'Game/Data0.bdt': bdt,
    'keys/a/data0.pem': pem,
    ...extra,
  });
}

function dumpIn(cwd, ...args) {
  const result = unspool(['dump', ...args], { cwd });
  return { ...result, flags: firstFlags(parseNdjson(result.stdout)) };
}

describe.each([32, 64])('with %i-bit hashes', (bits) => {
  test('a folder, either half of the pair, or both give the scripts', () => {
    const cwd = install(FILES, { bits });
    for (const paths of [['Game'], ['Game/Data0.bdt'], ['Game/Data0.*']]) {
      expect(dumpIn(cwd, ...paths, '--keys', 'keys')).toMatchObject({ status: 0, flags: FLAGS });
    }
  });

  test('any map name is found from its hash', () => {
    const pair = fc.nat(99).map((number) => String(number).padStart(2, '0'));
    const name = fc
      .tuple(pair, pair, pair, pair)
      .map((parts) => `/event/m${parts.join('_')}.emevd.dcx`);
    const hashes = fc
      .sample(name, { seed: bits, numRuns: 300 })
      .map((path) => pathHash(path, bits));
    const names = scriptNames(hashes, bits);
    expect(hashes.map((hash) => pathHash(names.get(hash), bits))).toEqual(hashes);
  });

  const { bhd, bdt } = gameArchive(FILES, { bits });
  const read = (offset, length) => Uint8Array.from(bdt.subarray(offset, offset + length));
  const errorsIn = async (index) =>
    (await findScripts(index, read).catch((error) => [{ error }])).flatMap(
      ({ error }) => error ?? [],
    );

  test('a damaged index gives an error or a result', async () => {
    const property = fc.asyncProperty(damaged([bhd]), async (index) => {
      for (const error of await errorsIn(index)) expect(error).toBeInstanceOf(InputError);
    });
    await fc.assert(property, runs(15));
  });

  test('enciphered ranges may not be countless, or add up to more than their file', async () => {
    const countAt = bhd.indexOf('sixteen byte key') + 16;
    const withRanges = (count, end) => {
      const index = Buffer.from(bhd);
      index.writeUInt32LE(count, countAt);
      for (const at of [4, 20])
        index.fill(0, countAt + at, countAt + at + 16).writeUInt32LE(end, countAt + at + 8);
      return index;
    };
    const smallest = Math.min(...FLAGS.map(([name]) => FILES[`/${name}`].length));
    expect(String(await errorsIn(withRanges(2, smallest & ~15)))).toMatch(/false enciphered range/);
    expect(String(await errorsIn(withRanges(5000, 16)))).toMatch(/more than 1024/);
  });
});

test('entries that share their bytes are held only up to a limit', async () => {
  const names = ['10', '11', '12', '13', '14', '15'].map((area) => `/event/m${area}.emevd.dcx`);
  const { bhd } = gameArchive(Object.fromEntries(names.map((name) => [name, Buffer.alloc(32)])), {
    bits: 64,
  });
  const shared = new Uint8Array(60 * 2 ** 20);
  for (let entry = 1; entry <= names.length; entry++)
    bhd.writeUInt32LE(shared.length, bhd.length - 40 * entry + 8);
  await expect(findScripts(bhd, () => shared)).rejects.toThrow(/limit of 256 MiB/);
});

test('another file whose 32-bit hash fits a script name is passed over', () => {
  const files = { ...FILES, '/event/m12_34_56_78.emevd.dcx': Buffer.from('not a script at all') };
  const result = dumpIn(install(files, { bits: 32 }), 'Game', '--keys', 'keys');
  expect(result).toMatchObject({ status: 0, flags: FLAGS });
});

test('only the scripts are read from a data file of several gigabytes', () => {
  const base = 5 * 2 ** 30;
  const { bhd, bdt } = gameArchive(FILES, { bits: 64, base });
  const cwd = scratch({ 'Data0.bhd': bhd, 'Data0.bdt': '' });
  truncateSync(join(cwd, 'Data0.bdt'), base);
  appendFileSync(join(cwd, 'Data0.bdt'), bdt);
  expect(dumpIn(cwd, '.').flags).toEqual(FLAGS);
});

test('without the right key, the message says what is needed', () => {
  const cwd = install(FILES, { bits: 64 }, { 'wrong/Data0.pem': keyPair().pem });
  expect(dumpIn(cwd, 'Game')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--keys.*Data0\.pem/),
  });
  expect(dumpIn(cwd, 'Game', '--keys', 'wrong').stderr).toMatch(/another game/);
  expect(dumpIn(cwd, 'Game', '--keys', '.').flags).toEqual(FLAGS);
});

test('an unpacked script keeps its name, and needs no key', async () => {
  const cwd = install(FILES, { bits: 64 }, { 'Game/event/m60.emevd.dcx': await scriptSetting(9) });
  const loose = ['event/m60.emevd.dcx', 9];
  expect(dumpIn(cwd, 'Game')).toMatchObject({ status: 0, flags: [loose] });
  expect(dumpIn(cwd, 'Game', '--keys', 'keys').flags).toEqual([
    FLAGS[0],
    ['Data0.bhd/event/m60.emevd.dcx', 2],
    FLAGS[2],
    loose,
  ]);
});
