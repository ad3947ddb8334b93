import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { DRIVERS } from '../../src/sequence/drivers.ts';
import { assembleMml, sequenceToMml, sequenceToRecords } from '../../src/sequence/index.ts';
import { SongGatherer } from '../../src/sequence/records/build.ts';
import { ROOT } from '../support/cli.js';
import { randomMml, seededRandom } from './random-song.js';
import { produce, recorded, RECORDED_SONGS, songOf } from './support.js';

const schema = JSON.parse(readFileSync(join(ROOT, 'docs/schema/sequence.schema.json'), 'utf8'));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

const hexOf = (bytes) => Buffer.from(bytes).toString('hex');
const dump = (bytes, options?) =>
  JSON.parse(JSON.stringify(sequenceToRecords(bytes, 'a.seq', options)));

function build(records) {
  const gatherer = new SongGatherer(undefined);
  records.forEach((record, index) => gatherer.add(record, index + 1));
  return gatherer.finish()[0].song.bytes;
}

function expectRoundTrip(bytes, options?) {
  expect(hexOf(songOf(sequenceToMml(bytes, options)).bytes)).toBe(hexOf(bytes));
  const records = dump(bytes, options);
  expect(records.filter((record) => !validate(record))).toEqual([]);
  expect(hexOf(build(records))).toBe(hexOf(bytes));
}

/** Noise that is rich in commands, and in addresses that lie inside it. */
function noise(random, { songAddress }) {
  const size = 17 + random(200);
  const address = () =>
    [songAddress + random(size + 4)].flatMap((word) => [word & 0xff, word >> 8]);
  const bytes = Array.from({ length: 8 }, () =>
    random(3) ? address() : [random(256), random(2)],
  ).flat();
  const pieces = [
    () => [random(256)],
    () => [0xd2 + random(46)],
    () => [0xe0, random(4)],
    () => [0xf0],
  ];
  pieces.push(
    () => [0xf4 + 2 * random(2), ...address()],
    () => [0xf5, random(4), ...address()],
  );
  while (bytes.length < size) bytes.push(...pieces[random(pieces.length)]());
  return Uint8Array.from(bytes.slice(0, size));
}

describe('MML and records give back the same bytes', () => {
  it.each(RECORDED_SONGS)('for %s', (name) => expectRoundTrip(recorded(name)));

  it('for an endless loop of $FF inside another', () =>
    expectRoundTrip(songOf('[ %loop 255 c %loop-end j d ]3').bytes));

  it('for a song with no tracks', () => expectRoundTrip(new Uint8Array(16)));

  it.each(['f4g-0', 'ff4'])('for random songs of %s', (driver) => {
    for (let seed = 0; seed < 25; seed++) expectRoundTrip(songOf(randomMml(seed, driver)).bytes);
  });

  it.each(['f4g-0', 'ff4'])('for noise read as %s', (driver) => {
    const random = seededRandom(7);
    for (let n = 0; n < 300; n++) expectRoundTrip(noise(random, DRIVERS[driver]), { driver });
  });
});

describe('damaged input is played or refused, and nothing else', () => {
  function isPlayed(file, contents, driver?) {
    try {
      return produce(file, contents, { to: 'midi', seconds: 1, driver }).length > 0;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  it('as bytes', () => {
    const random = seededRandom(1);
    const outcomes = Array.from({ length: 120 }, () => {
      const bytes = recorded(RECORDED_SONGS[random(30)]);
      for (let n = 0; n < 3; n++) bytes[random(bytes.length)] = 0xc0 + random(64);
      return isPlayed('a.seq', bytes);
    });
    expect(new Set(outcomes).size).toBe(2);
  });

  it('as text', () => {
    const random = seededRandom(2);
    const outcomes = Array.from({ length: 60 }, (_, seed) => {
      const text = [...randomMml(seed, 'f4g-0')];
      text[random(text.length)] = ' []{}/j#%$(:,.=&"09'[random(19)];
      return isPlayed('a.mml', text.join(''));
    });
    expect(new Set(outcomes).size).toBe(2);
  });
});

describe('an edited dump', () => {
  const bytesOf = (mml) => assembleMml(`#defaults off ${mml}`).bytes;
  const records = () => dump(bytesOf('#0 t100 a: v9 c [ d j e ]2 %jump a #1 f %jump a'));
  const command = (fields) => ({ type: 'sequence.command', file: 'a.seq', ...fields });

  it('keeps its jumps when commands go, even those that are jumped to', () => {
    const kept = records().filter(({ name }) => name !== 'tempo' && name !== 'volume');
    expect(build(kept)).toEqual(bytesOf('#0 a: c [ d j e ]2 %jump a #1 f %jump a'));
  });

  it('keeps its jumps when commands come or change', () => {
    const edited = records().flatMap((record) =>
      record.note === 'd'
        ? [command({ name: 'pan', ticks: 0, value: 5 }), { ...record, note: 'g+', ticks: 3 }]
        : record,
    );
    edited.push(command({ name: 'end' }));
    expect(build(edited)).toEqual(
      bytesOf('#0 t100 a: v9 c [ p5 g+64 j e ]2 %jump a #1 f %jump a %end'),
    );
  });

  it('has every key in its first command', () => {
    const [first, second] = records().filter(({ type }) => type === 'sequence.command');
    expect(Object.keys(first).sort()).toEqual(
      Object.keys(schema.$defs['sequence.command'].properties).sort(),
    );
    expect(second).toEqual(
      command({
        song: null,
        address: 0x17c4,
        track: 0,
        opcode: 0xf2,
        name: 'volume',
        ticks: 0,
        value: 9,
      }),
    );
  });

  it('is refused wherever it is cut off', () => {
    const all = records();
    for (let n = 1; n < all.length; n++) expect(() => build(all.slice(0, n))).toThrow('cut off');
  });

  it.each([
    [{ name: 'note', note: 'c', ticks: 5 }, 'ticks must be one of 192'],
    [{ name: 'note', note: 'h', ticks: 3 }, 'note must be one of'],
    [{ name: 'octave', value: 256 }, 'value must be a whole number from 0 to 255'],
    [{ name: 'octave', value: 1, depth: 1 }, 'unknown field "depth"'],
    [{ name: 'jump', target: 'nowhere' }, 'there is no label "nowhere"'],
    [{ name: 'tables', instruments: [[1, 2]] }, 'the length of each of instruments'],
    [{ name: 'halt-f7' }, 'is a command of ff4'],
    [{ type: 'sequence.song', version: 2 }, 'version 2 needs a newer unspool'],
    [{ name: 'end', song: '0D' }, 'sequence.song record that opens this song is missing'],
  ])('is refused for %j', (fields, message) => {
    expect(() => build([...records(), command(fields)])).toThrow(message);
  });
});
