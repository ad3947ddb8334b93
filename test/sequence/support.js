import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInBank } from '../../src/sequence/bank/built-in.ts';
import { render } from '../../src/sequence/codec.ts';
import { parseMml } from '../../src/sequence/mml/parse.ts';
import { Sequencer } from '../../src/sequence/player/sequencer.ts';
import { ROOT } from '../support/cli.js';

export const recordedPath = (name) => join(ROOT, 'test/sequence/recorded', name);
export const recorded = (name) => readFileSync(recordedPath(name));
export const RECORDED_SONGS = readdirSync(recordedPath('')).filter((name) => name.endsWith('.seq'));

export const songOf = (mml) => parseMml(mml);

/** The bytes after the header, in upper-case hexadecimal. */
export const bodyOf = ({ bytes }) =>
  Array.from(bytes.subarray(16), (byte) => byte.toString(16).padStart(2, '0').toUpperCase()).join(
    ' ',
  );

/** The DSP writes of each frame, as [register, value]. */
export function writesOf(song, frames, bank = builtInBank(song.driver)) {
  const writes = [];
  const sequencer = new Sequencer(song, bank, { write: (...write) => writes.at(-1).push(write) });
  while (writes.length < frames) {
    writes.push([]);
    sequencer.playFrame();
  }
  return writes;
}

/** The files that `render` makes of a source, with their facts. */
export function produce(file, contents, settings = {}) {
  const notices = [];
  const context = { settings, notice: (message) => notices.push(message) };
  const production = render({ file, bytes: Buffer.from(contents) }, context);
  const chunks = production.suffixes.map(() => []);
  const steps = production.produce();
  let step = steps.next();
  for (; !step.done; step = steps.next()) chunks[step.value[0]].push(Buffer.from(step.value[1]));
  return chunks.map((parts, index) => ({
    suffix: production.suffixes[index],
    bytes: Buffer.concat(parts),
    facts: step.value[index],
    notices,
  }));
}

export function wavChunk(wav, name) {
  for (let offset = 12; offset < wav.length;) {
    const size = wav.readUInt32LE(offset + 4);
    if (wav.toString('latin1', offset, offset + 4) === name)
      return wav.subarray(offset + 8, offset + 8 + size);
    offset += 8 + size + (size & 1);
  }
  return undefined;
}

/** The left and right samples of a WAV file. */
export function channelsOf(wav) {
  const data = wavChunk(wav, 'data');
  return [0, 2].map((side) =>
    Int16Array.from({ length: data.length / 4 }, (_, frame) => data.readInt16LE(4 * frame + side)),
  );
}

const SPC_RAM = 0x100;

/** The recorded instruments' snapshot, with more put in its RAM: bytes or text by address. */
export function spcWith(family, contents = {}) {
  const spc = recorded(`instruments-${family}.spc`);
  for (const [address, data] of Object.entries(contents))
    spc.set(Buffer.from(data), SPC_RAM + Number(address));
  return spc;
}

export const ramOf = (spc) => spc.subarray(SPC_RAM, SPC_RAM + 0x10000);

const word = (value) => [value & 0xff, (value >> 8) & 0xff];

/** A program that takes a song through the ports as the drivers do, and then sets MVOL to $55. */
export function standInDriver({
  songAddress,
  songSampleAddress,
  directory,
  tunings,
  firstSongSample,
}) {
  const whileNotZero = (body) => [...body, 0xd0, -body.length - 2];
  // mov port0,x; wait: cmp x,port0; beq wait; mov x,port0
  const answer = [0xd8, 0xf4, 0x3e, 0xf4, 0xf0, 0xfc, 0xf8, 0xf4];
  // mov a,port; mov [$00]+y,a; incw $00
  const store = (port) => [0xe4, 0xf4 + port, 0xd7, 0x00, 0x3a, 0x00];
  const receive = (address, ports) => [
    ...word(address).flatMap((byte, index) => [0x8f, byte, index]), // mov $00+index,#byte
    ...whileNotZero([...ports.flatMap(store), ...answer]),
  ];
  return [
    ...[0xf8, 0xf4, 0xf0, 0xfc], // wait: mov x,port0; beq wait
    ...receive(songAddress, [2]),
    ...answer,
    ...receive(songSampleAddress, [1, 2, 3]),
    ...receive(directory + 4 * firstSongSample, [2, 3]),
    ...receive(tunings + firstSongSample, [2]),
    ...[0xd8, 0xf4, 0xfe, 0xfe], // mov port0,x; pause: dbnz y,pause
    ...[0x8f, 0x0c, 0xf2, 0x8f, 0x55, 0xf3, 0x2f, 0xfe], // write MVOL; stop: bra stop
  ];
}

/**
 * A ROM with Final Fantasy IV's layout of music, made from the recorded instruments. `songs` maps
 * a slot to its bytes. Every song lists the samples 2, 1 and 5, so its @1 is the recorded @0.
 */
export function madeUpRom(family, songs) {
  const ram = ramOf(recorded(`instruments-${family}.spc`));
  const ff4Ram = ramOf(recorded('instruments-ff4.spc'));
  const rom = Buffer.alloc(0x100000);
  rom.write('FINAL FANTASY 4      ', 0x7fc0);

  const blocks =
    family === 'ff4'
      ? [
          [0x800, 16],
          [0x1d00, 64],
          [0xf900, 0x400],
        ]
      : [
          [0xb5f0, 16],
          [0x175a, 64],
          [0xfb00, 0x400],
        ];
  rom.set(
    blocks.flatMap(([start, size]) => [
      ...word(size),
      ...word(start),
      ...ram.subarray(start, start + size),
    ]),
    0x20683,
  );

  const [MUSIC, SONGS, SAMPLES, LISTS, LOOPS, TUNINGS] = [
    0x24000, 0x3721d, 0x24942, 0x2400f, 0x248cf, 0x2492b,
  ];
  const point = (from, to) => rom.writeUIntLE(to - MUSIC, from, 3);
  [SONGS, SAMPLES, LISTS, LOOPS, TUNINGS].forEach((table, index) =>
    point(MUSIC + 3 * index, table),
  );
  let free = 0x38000;
  function add(table, index, bytes) {
    point(table + 3 * index, free);
    rom.set([...word(bytes.length), ...bytes], free);
    free += 2 + bytes.length;
  }
  for (let id = 1; id <= 5; id++) {
    const start = 0x3000 + 18 * (id - 1);
    add(SAMPLES, id, ff4Ram.subarray(start, start + 18));
    rom[TUNINGS + id] = ff4Ram[0xff40 + id - 1];
  }
  for (let slot = 0; slot < 70; slot++) {
    add(SONGS, slot, songs[slot] ?? []);
    rom.set([2, 1, 5].flatMap(word), LISTS + 32 * slot);
  }
  return rom;
}
