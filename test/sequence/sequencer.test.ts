import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { bankOf } from '../../src/sequence/bank/bank.ts';
import { DRIVERS } from '../../src/sequence/drivers.ts';
import { warningsFor } from '../../src/sequence/lint.ts';
import { faultsOf } from '../../src/sequence/player/faults.ts';
import { timeSong } from '../../src/sequence/player/timing.ts';
import { ramOf, recorded, RECORDED_SONGS, songOf, writesOf } from './support.js';

const [ADSR1, VOLUME_LEFT, KEY_ON, FLAGS] = [0x05, 0x00, 0x4c, 0x6c];

function recordedWrites(name) {
  const frames = [];
  const lines = gunzipSync(recorded(name.replace('.seq', '.tsv.gz')))
    .toString()
    .trim()
    .split('\n');
  for (const [frame, ...write] of lines.slice(1).map((line) => line.split('\t'))) {
    if (frame >= 0) (frames[frame] ??= []).push(write.map((digits) => parseInt(digits, 16)));
  }
  return frames;
}

/** The driver repeats FLG while it waits for its echo buffer, and we do not wait. */
const withoutWaiting = (writes) =>
  writes.filter((write, n) => write[0] !== FLAGS || `${write}` !== `${writes[n - 1]}`).join(' ');

const valuesOf = (mml, register, frames = 400) =>
  writesOf(songOf(mml), frames)
    .flat()
    .flatMap(([to, value]) => (to === register ? value : []));

describe('the sequencer', () => {
  it('has all 30 recordings to go by', () => expect(RECORDED_SONGS).toHaveLength(30));

  it.each(RECORDED_SONGS)("makes the real driver's writes, in order, for %s", (name) => {
    const family = name.slice(0, 3);
    const driver = DRIVERS[family === 'ff4' ? 'ff4' : 'f4g-0-20211122'];
    const bank = bankOf({ driver, ram: ramOf(recorded(`instruments-${family}.spc`)) }, driver);
    const expected = recordedWrites(name);
    const actual = writesOf({ driver, bytes: recorded(name) }, expected.length, bank);
    expect(actual.map(withoutWaiting)).toEqual(expected.map(withoutWaiting));
  });

  describe('tells the two builds of F4G-0 apart', () => {
    const inBoth = (mml, register) =>
      ['f4g-0', 'f4g-0-20211122'].map((driver) => valuesOf(`#driver ${driver} ${mml}`, register));

    it('by whether an empty envelope keeps the level', () => {
      expect(inBoth('c8 %envelope 17 c8', VOLUME_LEFT).map((values) => values.at(-1))).toEqual([
        27, 0,
      ]);
    });

    it('by whether a rest ends a slur that look-ahead missed', () => {
      const keyOns = inBoth('r8 %slur r8 c8', KEY_ON).map(
        (values) => values.filter(Boolean).length,
      );
      expect(keyOns).toEqual([1, 0]);
    });

    it('by whether a pan fade on track 3 upsets vibrato', () => {
      const plain = inBoth('%vibrato 0,8,255 c1 #3 c1', 2);
      const faded = inBoth('%vibrato 0,8,255 c1 #3 p200,0 p9 c1', 2);
      expect(faded[0]).toEqual(plain[0]);
      expect(faded[1]).not.toEqual(plain[1]);
    });

    it('by which samples get an ADSR on loading', () => {
      const ram = ramOf(recorded('instruments-f4g.spc'));
      const first = ['f4g-0', 'f4g-0-20211122'].map((name) => {
        const song = songOf(`#driver ${name} #defaults off #0 @4 c %end`);
        const bank = bankOf({ driver: DRIVERS['f4g-0-20211122'], ram }, song.driver);
        return writesOf(song, 1, bank)[0].find(([register]) => register === ADSR1)[1];
      });
      expect(first).toEqual([0xff, 0]);
    });
  });
});

describe("a song's form, in ticks", () => {
  it.each([
    ['an ending', '#0 c d #1 c1', 192, 0],
    ['an intro and a loop', 'c d / e f g', 96, 144],
    ['an endless [ ]', 'c [ d e ]0', 48, 96],
    ['a phrase repeated inside the loop', '/ [ c d j e ]3 f', 0, 432],
    ['a call in the loop', 'c / d %call a #shared a: e %return', 48, 96],
    ['tracks of unequal loops', '#0 / c c #1 r8 / d d d', 24, 288],
    ['a track that ends while another loops', '#0 / c #1 c1', 192, 48],
    ['a loop of rests', '#0 c1 #1 c / r1', 192, 0],
    ['a loop of rests and tempos', '#0 c1 #1 / t120 r1', 192, 192],
    ['a tempo of 0', '/ c d t0 e', 96, 0],
    ['a first pass with the volume of the intro', 'v100 / c d v200 e', 96, 144],
    ['an octave that rises for ever', '[ c > ]0', 0, 48],
    ['loops that hardly ever meet', '#0 / c=1009 #1 / c=1013', 0, Infinity],
    ['loops nested for years', '[[[[ c ]255 ]255 ]255 ]255', 0, Infinity],
  ])('for %s', (_, mml, intro, period) => {
    expect(timeSong(songOf(mml)).ticks).toEqual({ intro, period });
  });

  it('starts the loop once the tempo has settled', () => {
    const { ticks, structure } = timeSong(songOf('t69 / c t139 d'));
    expect(ticks).toEqual({ intro: 48, period: 96 });
    expect(structure).toMatchObject({ kind: 'loop', length: 192 * 144 });
  });
});

describe('a song that cannot be played', () => {
  const raw = (body, driver = 'f4g-0') => ({
    ...songOf(`#driver ${driver} #defaults off #0 ${body}`),
    locate: undefined,
  });

  it.each([
    ['c %jump $9000', /^address \$17C1: a jump leads to \$9000, outside the song/],
    ['c %call $17B2', /^address \$17C1: a call leads to \$17B2/],
    ['[ c %branch 1,$0000 ]2', /^address \$17C3: a branch leads to \$0000/],
    ['c $F2 $00', /^address \$17C1: the song ends inside the operands of volume/],
    ['c $FE $02 $00', /^address \$17C1: the song ends inside the operands of tables/],
    ['c d', /^address \$17C1: the track runs off the end/],
    ['c a: o4 %jump a', /^address \$17C3: this loop takes no time/],
    ['[ > ]0', /^address \$17C3: this loop takes no time/],
    ['[[[[ > ]255 ]255 ]255 ]255 c %end', /this loop takes no time/],
    ['[ [ > < ]2 c64 ]2 %end', /^address \$17C6: this loop takes no time/],
    ['a: %call a', /^address \$17C0: this loop takes no time/],
    ['c %loop-end', /^address \$17C1: a loop ends that never began/],
    ['c %return', /^address \$17C1: a return comes before any call/],
  ])('is refused with its address: %s', (body, message) => {
    expect(faultsOf(raw(body)).map((fault) => fault.message)).toEqual([
      expect.stringMatching(message),
    ]);
    expect(() => timeSong(raw(body))).toThrow(message);
    expect(() => writesOf(raw(`t276 ${body}`), 200)).toThrow(/^address/);
  });

  it('is refused for what only the original cannot do', () => {
    expect(() => timeSong(raw('c %invalid-f6', 'ff4'))).toThrow('address $2011: F6 crashes');
    expect(faultsOf(raw('c a: ^ %jump a'))).toEqual([]);
    expect(faultsOf(raw('c a: ^ %jump a', 'ff4'))[0].message).toContain(
      'address $2012: a note is followed by an endless loop of ties',
    );
  });

  it('is placed in its MML as well', () => {
    expect(() => timeSong(songOf('c\n  [ > ]0'))).toThrow(
      /^line 2, column 7: this loop takes no time.*\(address \$17/,
    );
  });
});

describe('warnings', () => {
  const warnings = (mml) => warningsFor(songOf(mml)).map(({ message }) => message);

  it.each([
    ['c %gate 100 c', /^line 1, column 3: .*DE 64/],
    ['[[[[[ c ]]]]]', /^line 1, column 5: a fifth loop level/],
    ['/ [ c %branch 1,out ]3 out: d', /fifth loop level/],
    ['[ c j d ]2 ^', /^line 1, column 5: a tie lies behind this branch/],
    ['[ c j r ]2 %legato ^', /^line 1, column 5: a tie lies behind this branch/],
    ['c [ ^ [ d ]2 ]2 e', /^line 1, column 5: .*does not find this tie/],
    ['c4 > &c4', /^line 1, column 6: & only lengthens/],
    ['%tables 0,1,9,0 %envelope 32 c %envelope 33 c', /^line 1, column 32: no tables/],
    ['%vibrato-shape 1,8 c', /shape is 0, 2 or 4/],
    ['#driver ff4 %sample 6 c @15 c @16 c', /^line 1, column 31: the driver has no sample/],
    ['c t0 d', /^line 1, column 3: a tempo of 0/],
    ['%master 130,1 c', /master volume goes up to 129/],
    ['c'.repeat(4700), /too large: it has 4739 bytes, and f4g-0 has room for 4688/],
    ['c'.repeat(4200), /too large for the game: past 4176 bytes/],
    [`#driver ff4 ${'c'.repeat(4100)}`, /ff4 has room for 4096/],
    ['/ %tables 0,0 c', /^line 1, column 3: .*look-ahead would read these tables/],
    ['%call x #shared x: %call y c %return y: d %return', /^line 1, column 20: calls do not nest/],
    ['o7 g+ a', /^line 1, column 7: this note is outside/],
    ['#defaults off #0 t100 v100 c %end', /sets its envelope, sample/],
    ['#defaults off #0 v9 @0 %envelope 0 c %end', /no track sets a tempo/],
    ['#defaults off #0 t9 v9 @0 %envelope 0 %echo-on c %end', /the echo is silent/],
    ['%echo-setup 0,4 c', /filters 0 to 3/],
    ['%vibrato 0,8,8 c #3 p9,0 c', /pan fade on track 3/],
    ['@16 c', /does not set this sample's ADSR/],
    [
      '#defaults off #0 t9 v9 @2 %envelope 0 c %end',
      /20211122-0, and perhaps later builds, would not set/,
    ],
    ['#driver f4g-0-20211122 @2 c', /does not set this sample's ADSR/],
    [`%tables 0,${'1,9,'.repeat(21)}0 c`, /more than 20 added envelopes/],
    ['#0 / c1 #1 / c2.', /drift apart.*track 0: 192, track 1: 144/],
  ])('name the trap in song %#', (mml, message) => {
    expect(warnings(mml)).toEqual([expect.stringMatching(message)]);
  });

  it.each(['[ r j d ]2 ^', '[ c j ^ d ]2 ^', '%legato [ c j d ]2 ^', '[ c j d ]2 e ^', 'b+&b+'])(
    'leave alone a tie that the driver holds, or that has no note: %s',
    (mml) => expect(warnings(mml)).toEqual([]),
  );

  it('leave a sound song alone', () => {
    expect(warnings('#0 %gate 99 [[[[ c j d ]]]] e ^ / c1 #1 %echo-on / c2')).toEqual([]);
  });
});
