import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DRIVERS } from '../../src/sequence/drivers.ts';
import { listFiles, parseNdjson, scratch, unspool } from '../support/cli.js';
import {
  madeUpRom,
  ramOf,
  recorded,
  recordedPath,
  RECORDED_SONGS,
  songOf,
  spcWith,
  standInDriver,
} from './support.js';

const seq = (mml) => Buffer.from(songOf(mml).bytes);

/** Runs commands in a folder that holds `files`. */
function inFolder(files) {
  const cwd = scratch(files);
  const run = (line, input?) => unspool(line.split(' '), { cwd, input });
  return {
    run,
    pipe: (from, to) => run(to, run(from).bytes),
    read: (path) => readFileSync(join(cwd, path)),
    list: (path) => listFiles(join(cwd, path)),
  };
}

describe('.seq and .mml files', () => {
  it.each(['show', 'dump'])('come back under their own names from %s | build', (command) => {
    const files = Object.fromEntries(
      RECORDED_SONGS.map((name) => [`in/曲 "${name[0]}"/${name}`, recorded(name)]),
    );
    const { pipe, read, list } = inFolder({ ...files, 'in/a.seq': seq('c') });
    expect(pipe(`${command} in`, 'build - -o out').status).toBe(0);
    expect(list('out')).toEqual(list('in'));
    for (const name of list('in')) expect(read(`out/${name}`)).toEqual(read(`in/${name}`));
  });

  it('are built alike however the text was saved, and named after it', () => {
    const text = '#song "other"\n#title "序曲"\nt120 c d ; メモ\ne\n';
    const { run, read, list } = inFolder({
      'in/bom.MML': `\ufeff${text.replaceAll('\n', '\r\n')}`,
      'in/stale.seq': seq('c'),
      'in/wide.mml': Buffer.from(`\ufeff${text}`, 'utf16le'),
    });
    expect(run('build in -o out').status).toBe(0);
    expect(list('out')).toEqual(['bom.seq', 'wide.seq']);
    for (const name of list('out')) expect(read(`out/${name}`)).toEqual(seq(text));
  });

  it('render each song of a text that has several, and none outside the output folder', () => {
    const { run, list } = inFolder({
      'a.mml': '#song "x" c #song "X" d',
      'b.mml': '#song "../../up" c #song "y" d',
    });
    expect(run('render a.mml -o out').status).toBe(0);
    expect(run('render b.mml -o out').status).toBe(1);
    expect(run('build b.mml -o out').status).toBe(1);
    expect(list('.')).toEqual(['a.mml', 'b.mml', 'out/a/X (2).wav', 'out/a/x.wav']);
  });

  it('lose no song of a text to another that cannot be played', () => {
    const { run, list } = inFolder({ 'a.mml': '#song "x" c #song "y" [ > ]0 #song "z" d' });
    expect(run('render a.mml -o out')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('song y: this loop takes no time'),
    });
    expect(list('out')).toEqual(['a/x.wav', 'a/z.wav']);
  });

  it.each(['build', 'render'])('lose no song of a text to a mistake in another: %s', (command) => {
    const { run, list } = inFolder({
      'a.mml': [
        '#song "one" c',
        '#song "typo" c x ; #song "comment"',
        '#title "#song" #define late d',
        '#song "two" (late) #song "open" [ c #song unquoted c',
        '#song "three" e #song "unknown" #driver ff5 c #song "heir" c',
        '#song "four" #driver ff4 c',
      ].join('\n'),
    });
    const { status, stderr } = run(`${command} a.mml -o out`);
    expect([status, ...stderr.match(/line \d+(?=.*: song)|(?<=: song )\w+/g)].join()).toBe(
      '1,line 2,typo,line 4,open,line 4,untitled,line 5,unknown,line 5,heir',
    );
    expect(list('out').map((path) => /(\w+)\.\w+$/.exec(path)[1])).toEqual([
      'four',
      'one',
      'three',
      'two',
    ]);
  });

  it('say so when an edit to their records is one that build ignores', () => {
    const { run } = inFolder({ 'a.mml': 'c' });
    const { stdout } = run('dump a.mml');
    const notes = (text) => run('build - -o out --force', text).stderr.match(/line \d+.*informs/g);
    expect(notes(stdout)).toBeNull();
    expect(notes(stdout.replace('"opcode":5,', '"opcode":6,'))).toEqual([
      'line 11: a.mml: opcode only informs',
    ]);
    expect(notes(stdout.replace(':6064,', ':4096,'))).toEqual([
      'line 1: a.mml: address only informs',
    ]);
  });

  it.each([1, 2])('do not let track %i play on when its records are deleted', (track) => {
    const { run } = inFolder({ 'a.mml': '#0 c #1 / d #2 e' });
    const records = parseNdjson(run('dump a.mml').stdout).filter((each) => each.track !== track);
    const build = () => run('build - -o out', records.map((r) => JSON.stringify(r)).join('\n'));
    expect(build().stderr).toContain(`track ${track} has no commands left`);
    records[0].tracks[track] = null;
    expect(build().status).toBe(0);
  });

  it('are refused whole if of a later version', () => {
    const { run, list } = inFolder({ 'a.mml': '#mml 2 #song "x" c #song "y" d' });
    expect(run('build a.mml -o out').stderr).toContain('MML version 2');
    expect(list('.')).toEqual(['a.mml']);
  });

  it('are listed with their faults, but not played', () => {
    const bytes = seq('#defaults off #0 c %jump $9000');
    const { run, read } = inFolder({
      'bad.seq': bytes,
      'foreign.seq': 'pQES and so on, and so on',
    });
    const shown = run('show bad.seq');
    expect([shown.status, shown.stderr]).toEqual([
      1,
      expect.stringContaining('bad.seq: address $17C1: a jump'),
    ]);
    expect(run('build - -o out', shown.bytes).stderr).toContain('the song will not play');
    expect(read('out/bad.seq')).toEqual(bytes);
    expect(run('render bad.seq -o out')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('$17C1'),
    });
    expect(run('dump foreign.seq')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not a song of FF4'),
    });
  });

  it('are refused by name if cut from a ROM with their length', () => {
    const song = seq('#driver ff4 c d e');
    const { run } = inFolder({ 'a.seq': Buffer.from([song.length, 0, ...song]) });
    expect(run('render a.seq -o out')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('starts with its length'),
    });
  });

  it("are traced in the driver's frames", () => {
    const args = ['--frames', '2', '--instruments', recordedPath('instruments-f4g.spc')];
    const records = parseNdjson(
      unspool(['trace', recordedPath('ff4_01_notes.seq'), ...args]).stdout,
    );
    // KOFF starts at $FF only in the original, so the instruments did not change the driver.
    expect(records[0]).toMatchObject({ type: 'dsp.write', frame: 0, register: 0x5c, value: 0xff });
    expect(records.findLast(({ register }) => register === 0x4c)).toMatchObject({
      frame: 1,
      sample: 144,
      value: 3,
    });
  });

  it('are drawn as a piano roll, with their titles as text', () => {
    const { stdout } = inFolder({ 'a.mml': '#title "<b>&" c1 / e2 %slide 0,9,2 g2' }).run(
      'show a.mml --to svg',
    );
    const notes = [...stdout.matchAll(/<rect x="(\d+)" y="(\d+)" width="(\d+)" height="6"/g)];
    expect(notes.map((match) => match.slice(1).map(Number))).toEqual([
      [36, 125, 119],
      [156, 97, 59],
      [216, 76, 59],
    ]);
    expect(stdout).toMatch(/^<svg xmlns.*>&#60;b&#62;&#38; \(120 BPM\)<.*>loop<.*fill="none"/s);
  });

  it('give the samples that they play', () => {
    const { run, list } = inFolder({ 'a.mml': '@1 c @2 r @3 c' });
    run('samples a.mml -o out');
    expect(list('out')).toEqual(['a/0A.brr', 'a/0A.wav', 'a/0C.brr', 'a/0C.wav']);
  });
});

describe('an .spc', () => {
  const song = seq('#driver ff4 c / d #1 [ e ]0');
  const withSong = () =>
    spcWith('ff4', { 0x2000: [...song, 5, 5, 0xf1] })
      .fill('Theme\nc', 0x2e, 0x35)
      .fill(0x1a, 0x23, 0x24);

  it('gives its tags and its song, without what an earlier song left behind', () => {
    const { run, pipe, read } = inFolder({ 'a.spc': withSong() });
    const [tags, header] = parseNdjson(run('dump a.spc').stdout);
    expect([tags.type, header.driver]).toEqual(['spc.file', 'ff4']);
    expect(run('show a.spc').stdout).toMatch(/^;\s+Title\s+Theme/m);

    for (const command of ['show', 'dump']) {
      expect(pipe(`${command} a.spc`, `build - -o ${command}`).status).toBe(0);
      expect(read(`${command}/a.seq`)).toEqual(song);
    }
    expect(parseNdjson(run('render a.spc --to midi -o out').stdout)[0]).toMatchObject({
      output: 'a.mid',
      structure: 'loop',
    });
  });

  it.each(['20211224-0', '20211201-0'])(
    'of F4G-0 %s gives its notes even where its tables have moved',
    (build) => {
      const { run } = inFolder({
        'a.spc': spcWith('f4g', { 0xb5f0: `F4G-0\0${build}`, 0x175a: [0, 0], 0x17b0: seq('c') }),
        'a.mml': 'c',
      });
      expect(run('render a.spc --to midi -o out').status).toBe(0);
      expect(run('show a.spc --to svg').status).toBe(0);
      expect(run('render a.mml --instruments a.spc -o out').stderr).toContain('cannot be read');
    },
  );

  it('is read without a signature only if a driver is named', () => {
    const { run } = inFolder({ 'a.spc': withSong().fill(0, 0x900, 0x910) });
    expect(run('dump a.spc').stdout).not.toContain('sequence.');
    expect(run('dump a.spc --driver ff4').stdout).toContain('sequence.command');
    expect(run('dump a.spc --driver f4g-0').stdout).not.toContain('sequence.');
  });

  it('with no song, or a later build, is still an .spc', () => {
    const later = spcWith('f4g', { 0xfe70: 'F4G-0\x0020220222-0', 0x17b0: seq('c') });
    const { run, list } = inFolder({
      'in/empty.spc': spcWith('f4g'),
      'in/later.spc': later,
      'a.mml': 'c',
    });
    const { status, stdout, stderr } = run('dump in');
    expect([status, ...parseNdjson(stdout).map(({ type }) => type)]).toEqual([
      0,
      'spc.file',
      'spc.file',
    ]);
    expect(stderr).toMatch(/holds no song.*20220222-0 is later/s);
    run('render in --seconds 0.1 -o out');
    expect(list('out')).toEqual(['empty.wav', 'later.wav']);
    expect(run('render a.mml --instruments in/later.spc -o out')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('renumber'),
    });
  });

  it.each([
    ['ff4', 'ff4'],
    ['f4g', 'f4g-0'],
  ])('is made by handing a song to the driver of %s', (family, name) => {
    const driver = DRIVERS[name];
    // The original's signature is its first instructions, up to the middle of a loop.
    const start = driver.entry + (family === 'ff4' ? 15 : 0);
    const snapshot = spcWith(family, { [start]: standInDriver(driver) });
    const mml = `#driver ${name} #title "Long" t139 ${'c64 d64 '.repeat(320)}`;
    const { run, read } = inFolder({
      'i.spc': snapshot,
      'a.mml': mml,
      'b.seq': seq(`#driver ${name} @9 c`),
    });
    const { status, stderr } = run('build a.mml b.seq --to spc --instruments i.spc -o out');
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/b.seq: the instruments have no sample/),
    ]);

    const expected = Buffer.from(ramOf(snapshot));
    expected.set(seq(mml), driver.songAddress);
    // The older build does not give every sample an ADSR, as the song's own would.
    if (driver.isF4g) expected.fill(0xff, 0x16a7, 0x16b7).fill(0xe0, 0x16c7, 0x16d7);
    expect(ramOf(read('out/a.spc')).subarray(0x200).equals(expected.subarray(0x200))).toBe(true);
    expect(parseNdjson(run('dump out/a.spc').stdout)[0]).toMatchObject({
      title: 'Long',
      seconds: 18,
    });
    expect(parseNdjson(run('trace out/a.spc --frames 1000').stdout)).toMatchObject([
      { register: 0x0c, value: 0x55 },
    ]);
  });

  it('is not made without a driver that can play the song', () => {
    const { run } = inFolder({
      'i.spc': spcWith('f4g', { 0x491: [0x2f, 0xfe] }),
      'a.mml': 'c',
      'old.mml': '#driver ff4 c',
      'big.mml': 'c'.repeat(5000),
    });
    const build = (args) => run(`build --to spc -o out ${args}`);
    expect(build('a.mml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('needs --instruments'),
    });
    expect(build('a.mml --instruments i.spc')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('does not answer'),
    });
    expect(build('old.mml big.mml --instruments i.spc').stderr).toMatch(
      /(?=.*the song is for ff4)(?=.*too large)/s,
    );
  });
});

describe('a ROM', () => {
  const first = '#driver ff4 @1 %envelope 2 c e';
  const songs = { 1: seq(first), 13: seq('#driver ff4 @2 g'), 69: seq('#driver ff4 d') };

  it('gives a .seq for each song, with or without a copier header', () => {
    const { pipe, read, list } = inFolder({
      'ff4.smc': Buffer.concat([Buffer.alloc(512), madeUpRom('ff4', songs)]),
    });
    for (const command of ['show', 'dump']) {
      expect(pipe(`${command} ff4.smc`, `build - -o ${command}`).status).toBe(0);
      expect(list(command)).toEqual(['ff4/01.seq', 'ff4/0D.seq', 'ff4/45.seq']);
      expect(read(`${command}/ff4/0D.seq`)).toEqual(songs[13]);
    }
  });

  it.each(['ff4', 'f4g'])(
    'of %s renders every song with its own samples, and loses none to a bad one',
    (family) => {
      const converted =
        family === 'f4g' ? { 2: seq(first.replace('ff4', 'f4g-0')) } : { 2: songs[1] };
      const { run, read, list } = inFolder({
        'game.sfc': madeUpRom(family, {
          ...songs,
          ...converted,
          5: seq('#driver ff4 c %jump $9000'),
        }),
        'same.mml': first.replace('@1', '@0'),
        'i.spc': recorded('instruments-ff4.spc'),
      });
      expect(run('render game.sfc -o out')).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('song 05: a jump'),
      });
      expect(list('out')).toEqual(['game/01.wav', 'game/02.wav', 'game/0D.wav', 'game/45.wav']);
      run('render same.mml --instruments i.spc -o out');
      expect(read('out/game/01.wav').equals(read('out/same.wav'))).toBe(true);
      expect(read('out/game/02.wav').equals(read('out/same.wav'))).toBe(true);
    },
  );

  it('is traced song by song, and loses none to a bad one', () => {
    const rom = madeUpRom('ff4', { ...songs, 5: seq('#driver ff4 %jump $9000') });
    const { status, stdout, stderr } = inFolder({ 'a.sfc': rom }).run('trace a.sfc --frames 2');
    const files = new Set(parseNdjson(stdout).map(({ file }) => file));
    expect([...files]).toEqual(['a.sfc/01', 'a.sfc/0D', 'a.sfc/45']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('song 05: a jump')]);
  });

  it('counts only the slots that hold a song, and is refused if none does', () => {
    const { run } = inFolder({ 'a.sfc': madeUpRom('ff4', songs), 'b.sfc': madeUpRom('ff4', {}) });
    expect(run('render a.sfc --to midi -o out').stderr).toContain(' 3 inputs done');
    expect(run('render b.sfc -o out')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('has none in it'),
    });
  });

  it('that is cut off is refused once', () => {
    const { status, stderr } = inFolder({
      'a.sfc': madeUpRom('ff4', songs).subarray(0, 0x30000),
    }).run('render a.sfc -o out');
    expect([status, stderr.match(/cut off/g).length]).toEqual([1, 1]);
  });
});
